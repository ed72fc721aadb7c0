package netplay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/netplay/internal/conn"
	"github.com/sameframe/sameframe/netplay/internal/wire"
)

func firstPlayers(count int) wire.Players { return wire.Players(uint(1)<<count - 1) }

// firstOf is the lowest of some players, or -1.
func firstOf(players wire.Players) int {
	for player := range players.All() {
		return player
	}
	return -1
}

// pick returns the wanted players, or else the lowest count, or none if they are not free.
func pick(free, wanted wire.Players, count int) wire.Players {
	picked := wanted
	for player := range free.All() {
		if picked.Count() < count {
			picked |= 1 << player
		}
	}
	if picked&^free != 0 || picked.Count() != count {
		return 0
	}
	return picked
}

func (h *host) handleJoin(p *peer, m *joinMessage) bool {
	if cmp.Or(m.Build.Manifest.Check(), checkChoices(m.Choices), checkName(m.Name)) != nil || m.Players != 0 && m.Players.Count() != len(m.Choices) {
		return false
	}
	if slices.ContainsFunc(m.Build.Manifest.Sheets, func(s manifest.Sheet) bool { return !s.IsStub() }) {
		return false
	}
	h.compareBuilds(p, m)
	return true
}

// refuse turns away a peer that has no place yet.
func (h *host) refuse(p *peer, reason error) {
	h.dismiss(p, reason)
	h.emit(Refused, -1, reason)
}

// admitPeers decides on the requests: each is granted, refused, or left waiting.
func (h *host) admitPeers() {
	for _, p := range h.peers {
		if p.request == nil {
			continue
		}
		players, found, refusal := h.findPlace(p)
		if found && h.match != nil && !h.match.snapshotReady(h.port.Now) {
			return
		}
		if found {
			refusal = h.admit(p, players)
		}
		if refusal != nil {
			h.refuse(p, refusal)
		}
		// A snapshot takes time, so the players pay for at most one in an update.
		if found && h.match != nil {
			break
		}
	}
	h.match.dropSnapshot()
}

// findPlace changes nothing. With no place and no refusal, one may yet come free.
func (h *host) findPlace(p *peer) (players wire.Players, found bool, refusal error) {
	wanted, count := p.request.Players, len(p.request.Choices)
	if count == 0 {
		if h.countPeers(func(other *peer) bool { return other.standing == watching }) == MaxSpectators {
			return 0, false, fmt.Errorf("%w: it has %d spectators, the limit", ErrFull, MaxSpectators)
		}
		return 0, true, nil
	}
	free := h.everyone &^ h.local &^ h.barred
	var silent, replaceable wire.Players
	for _, other := range h.peers {
		if !other.standing.admitted() {
			continue
		}
		free &^= other.players
		if other.presence != interrupted {
			continue
		}
		silent |= other.players
		// A restarted process need not wait for its former self to time out, and without a timeout nobody could.
		if other.players == wanted || h.timeout < 0 {
			replaceable |= other.players
		}
	}
	for _, offered := range []wire.Players{free, free | replaceable} {
		if players = pick(offered, wanted, count); players != 0 {
			return players, true, nil
		}
	}
	if pick(free|silent, wanted, count) == 0 && h.port.Now-p.since > 2*conn.InterruptAfter {
		refusal = fmt.Errorf("%w: the guest asked for %s, and of the match's %d the free ones are %v",
			ErrFull, spellRequest(wanted, count), h.everyone.Count(), slices.Collect(free.All()))
	}
	return 0, false, refusal
}

func spellRequest(wanted wire.Players, count int) string {
	if wanted != 0 {
		return fmt.Sprint("players ", slices.Collect(wanted.All()))
	}
	return say.Count(count, "player")
}

// admit gives a peer its players, which are none for a spectator. If it fails, nobody else is affected.
func (h *host) admit(p *peer, players wire.Players) error {
	join := p.request
	wanted := wishes{
		name: join.Name, choices: firstChoices(join.Choices, players.Count()),
		ready: join.Ready && players != 0 && h.match == nil, serial: join.Serial,
	}
	if err := h.vet(p, players, &wanted); err != nil {
		return err
	}
	replaced := slices.DeleteFunc(slices.Clone(h.peers), func(other *peer) bool {
		return !other.standing.admitted() || other.players&players == 0
	})
	p.players, p.supplies = players, players
	var world, start []byte
	if h.match != nil {
		var err error
		if world, start, err = h.matchSoFar(p, replaced); err != nil {
			return fmt.Errorf("%w: %w", ErrDropped, err)
		}
	}
	for _, other := range replaced {
		h.dismiss(other, fmt.Errorf("%w: another peer took its place", ErrTimeout))
	}
	p.wishes, p.request = wanted, nil
	h.shared.version++
	p.matchNumber = h.status.Match
	switch {
	case players == 0:
		p.standing = watching
		h.emit(SpectatorJoined, -1, nil)
	case h.match == nil:
		h.seat(p)
	default:
		p.standing = catchingUp
	}
	if start != nil {
		p.Post(snapshotKind, world)
		h.sendStart(p, start, h.match.late.tick)
	}
	return nil
}
