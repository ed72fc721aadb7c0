package netplay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// maxMatchesBehind is how many rematches a follower may have yet to follow.
const maxMatchesBehind = 64

// plan also serves the first match.
func (h *host) plan(o RematchOptions) error {
	if o.Snapshot != nil {
		w, _, err := snapshot.NewWorld(h.game, o.Snapshot)
		if err != nil {
			return fmt.Errorf("cannot resume: %w", err)
		}
		if _, err := encode(&startMessage{Snapshot: o.Snapshot}); err != nil {
			return err
		}
		o.Match, o.Snapshot = w.Match(), slices.Clone(o.Snapshot)
	}
	o.Match.Players = cmp.Or(o.Match.Players, h.everyone.Count(), h.game.Config().Players)
	if err := core.Match(o.Match).Check(); err != nil {
		return err
	}
	if h.everyone != 0 && o.Match.Players != h.everyone.Count() {
		return fmt.Errorf("a rematch keeps its %d players; for %d, host a new session", h.everyone.Count(), o.Match.Players)
	}
	o.Match = sim.Match(core.Match(o.Match).Clone())
	h.everyone = firstPlayers(o.Match.Players)
	h.next = &o
	return nil
}

func (h *host) startWhenReady() {
	switch {
	case !h.allReady():
	case h.state == waiting:
		h.startMatch()
	case !h.finishIsDue():
		h.endMatch()
	}
}

// finishIsDue reports whether the rules have ended the match, or may have at a
// guest that is ahead of the host. A rematch must then wait, or nobody would get Finished.
func (h *host) finishIsDue() bool {
	m := h.match
	if m.finished || !h.build.summary.Ends {
		return false
	}
	return m.over || slices.ContainsFunc(h.peers, func(p *peer) bool {
		return p.standing == seated && m.Tick < min(p.readyAt, m.Frontier(), m.Head)
	})
}

func (h *host) startMatch() {
	before := h.match
	start := startMessage{Match: core.Match(h.next.Match), Snapshot: h.next.Snapshot, Last: sim.MaxTick}
	if before != nil {
		// The ticks in doubt go with the old match.
		for _, p := range h.peers {
			p.trace.conclude()
		}
		h.settleTraces()
		start.Number = h.status.Match + 1
		copy(start.Match.Choices, before.World.Match().Choices)
	}
	h.choices.applyTo(start.Match.Choices, h.local)
	for _, p := range h.peers {
		if p.standing.admitted() {
			p.choices.applyTo(start.Match.Choices, p.players)
		}
	}
	w, err := h.newWorld(&start)
	if err != nil {
		h.abort(err, fmt.Errorf("%w: %w", ErrHostLeft, err))
		return
	}
	if ticks := sim.Tick(h.next.Ticks); ticks > 0 {
		start.Last = w.Tick() + min(ticks, sim.MaxTick-w.Tick())
	}
	h.beginMatch(w, &start)
	h.match.late.Reserve((*core.World)(w))
	chosen := w.Match().Choices
	h.choices.spend(chosen, h.local)
	for _, p := range h.peers {
		if p.standing.admitted() {
			p.choices.spend(chosen, p.players)
			p.ready = false
		}
	}
	h.shared.version++
	for _, p := range h.peers {
		if p.standing.admitted() {
			h.bringAlong(p, start, before)
		}
	}
}

// bringAlong sends a follower the match that has just begun.
func (h *host) bringAlong(p *peer, start startMessage, before *match) {
	if h.status.Match-p.matchNumber > maxMatchesBehind {
		h.dismiss(p, fmt.Errorf("%w: it fell more than %d matches behind", ErrDropped, maxMatchesBehind))
		return
	}
	if p.players != 0 {
		h.seat(p)
		// The guest starts when the message reaches it.
		h.match.startDelay = max(h.match.startDelay, min(int(p.Ping/2/h.period), MaxWindow))
	}
	if before != nil {
		start.Before = before.tailAfter(p.confirmed)
	}
	start.Absent = h.status.Absent
	if data, err := h.encodeStart(p, start); err != nil {
		h.dismiss(p, err)
	} else {
		h.sendStart(p, data, h.match.Tick)
	}
}

// sendStart sends the lobby first, so that a game knows the names when it gets Started.
func (h *host) sendStart(p *peer, start []byte, tick sim.Tick) {
	h.sendLobby(p)
	p.Post(startKind, start)
	p.progress = newProgress(tick)
}

// encodeStart completes a start message with the match as it is now.
func (h *host) encodeStart(p *peer, start startMessage) ([]byte, error) {
	start.Number, start.Last = h.status.Match, h.match.Last
	start.Yours, start.Hosts = p.players, h.local
	start.Seated = p.standing == seated
	return encode(&start)
}

func (m *match) tailAfter(tick sim.Tick) *tail {
	t := &tail{Last: m.Tick, Digest: m.digest(m.Tick), Finished: m.finished}
	for player := range m.World.Players() {
		t.Inputs = append(t.Inputs, m.Between(player, tick, m.Tick))
	}
	return t
}
