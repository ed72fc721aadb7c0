package netplay

import (
	"time"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// After either of these the host stops to wait for a snapshot, which only a session in virtual time comes to.
const (
	snapshotPatience      = 10 * time.Second
	snapshotPatienceTicks = 600
)

// lateSnapshot is the confirmed world for a peer that joins late. The players go on
// while it is encoded, so the peer starts from a tick that is a little old.
type lateSnapshot struct {
	core.Aside[encoded]
	// tick and over are the match's when the work began, at the time since.
	tick  sim.Tick
	over  bool
	since time.Duration
}

type encoded struct {
	message []byte
	err     error
}

// snapshotReady starts the work if none is under way, and reports whether to take its result now.
func (m *match) snapshotReady(now time.Duration) bool {
	late := &m.late
	if !late.Started() {
		late.tick, late.over, late.since = m.Tick, m.over, now
		late.Start((*core.World)(m.World), encodeSnapshot)
	}
	return late.Done() || now-late.since >= snapshotPatience || m.Tick-late.tick >= snapshotPatienceTicks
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
