package netplay

import (
	"time"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// patienceFor is how long play goes on before the host stops to wait for a snapshot. It is
// hundreds of times what encoding takes, so only a session in virtual time comes to it.
func patienceFor(w *core.World) time.Duration {
	const perByte, longest = 500 * time.Nanosecond, 10 * time.Second
	return min(time.Duration(w.Size())*perByte, longest)
}

// maxSnapshotAge keeps the inputs since a snapshot well within those that are remembered.
const maxSnapshotAge = 600

// lateSnapshot is the confirmed world for a peer that joins late. The players go on
// while it is encoded, so the peer starts from a tick that is a little old.
type lateSnapshot struct {
	core.Aside[encoded]
	// tick and over are the match's when the work began.
	tick     sim.Tick
	over     bool
	deadline time.Duration
}

type encoded struct {
	message []byte
	err     error
}

// snapshotReady starts the work if none is under way, and reports whether to take its result now.
func (m *match) snapshotReady(now time.Duration) bool {
	late := &m.late
	if !late.Started() {
		late.tick, late.over = m.Tick, m.over
		late.deadline = now + patienceFor((*core.World)(m.World))
		late.Start((*core.World)(m.World), encodeSnapshot)
	}
	return late.Done() || now >= late.deadline || m.Tick-late.tick >= maxSnapshotAge
}

func encodeSnapshot(w *core.World) encoded {
	data, err := snapshot.Marshal((*sim.World)(w))
	if err == nil {
		data, err = encode(&snapshotMessage{data})
	}
	return encoded{data, err}
}

// dropSnapshot forgets one that nobody waits for, before it grows stale.
func (m *match) dropSnapshot() {
	if m != nil && m.late.Done() {
		m.late.Take()
	}
}

// matchSoFar makes the two messages for a peer that joins late.
func (h *host) matchSoFar(p *peer, replaced []*peer) (world, start []byte, err error) {
	m, late := h.match, &h.match.late
	result := late.Take()
	if result.err != nil {
		return nil, nil, result.err
	}
	message := startMessage{Over: late.over, Digest: m.Check(late.tick - 1).Digest, Absent: h.status.Absent}
	for _, other := range replaced {
		message.Absent |= other.players
	}
	for player := range p.players.All() {
		message.Pending = append(message.Pending, m.Between(player, late.tick, m.Known[player]))
	}
	start, err = h.encodeStart(p, message)
	return result.message, start, err
}

// enterFirst begins this peer's first match, from the snapshot that came before if it joins late.
func (f *follower) enterFirst(_ *peer, start *startMessage) bool {
	if f.snapshot != nil {
		late, ok := decode[snapshotMessage](snapshotKind, f.snapshot)
		if !ok {
			return false
		}
		start.Snapshot, f.snapshot = late.Snapshot, nil
	}
	return f.enter(start)
}
