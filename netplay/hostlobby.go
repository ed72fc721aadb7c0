package netplay

import (
	"fmt"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

// renewPingsEvery is the time between two lobbies that differ only in their pings.
const renewPingsEvery = time.Second

// sharedLobby is what tells the host that its followers' copies of the lobby are out of date.
type sharedLobby struct {
	// version rises with each change.
	version   uint32
	renewedAt time.Duration
	// The host's own wishes, the silent players and the paths, as of that version.
	wishSerial  uint32
	silent      wire.Players
	pathChanges uint32
}

func (h *host) lobby() *lobbyMessage {
	own := h.describe(h.local, &wishes{name: h.name, choices: h.choices, ready: h.ready})
	m := &lobbyMessage{Players: h.everyone.Count(), Members: []member{own}}
	for _, p := range h.peers {
		if p.standing.admitted() {
			entry := h.describe(p.players, &p.wishes)
			entry.Ping, entry.Interrupted = p.Ping, p.presence == interrupted
			entry.Relayed, entry.Reason = p.via.Relayed, p.via.Reason
			m.Members = append(m.Members, entry)
		}
	}
	return m
}

func (h *host) describe(players wire.Players, w *wishes) member {
	m := member{Name: w.name, Players: players, Ready: w.ready, Choices: w.choices.orElse(h.lastChoices(), players)}
	if h.next != nil && h.next.Snapshot != nil {
		m.Choices = make(choices, players.Count()).orElse(h.next.Match.Choices, players)
	}
	return m
}

// lastChoices returns a copy of every player's choice in the latest match.
func (h *host) lastChoices() [][]byte {
	if h.match == nil {
		return make([][]byte, h.everyone.Count())
	}
	return h.match.World.Match().Choices
}

// shareLobby sends each follower one lobby at a time, so one that is slow to answer holds no memory.
func (h *host) shareLobby() {
	shared, now := &h.shared, h.port.Now
	betweenMatches := h.match == nil || h.match.finished || h.ready || h.status.Rematch != 0
	changed := shared.wishSerial != h.wishSerial || shared.silent != h.status.Silent || shared.pathChanges != h.pathChanges
	if changed || betweenMatches && now-shared.renewedAt >= renewPingsEvery {
		*shared = sharedLobby{shared.version + 1, now, h.wishSerial, h.status.Silent, h.pathChanges}
	}
	for _, p := range h.peers {
		if p.standing.admitted() && p.lobbyVersion != shared.version && p.Undelivered(lobbyKind) == 0 {
			h.sendLobby(p)
		}
	}
}

func (h *host) sendLobby(to *peer) {
	m := h.lobby()
	m.Heard = to.serial
	for _, p := range h.peers {
		if p.standing.admitted() {
			m.You++
		}
		if p == to {
			break
		}
	}
	if to.refusal != nil {
		m.Refusal = newEndMessage(to.refusal)
	}
	to.post(m)
	to.lobbyVersion, to.refusal = h.shared.version, nil
}

func (h *host) handleWish(p *peer, m *wishMessage) bool {
	if len(m.Choices) > 0 && len(m.Choices) != p.players.Count() || checkChoices(m.Choices) != nil {
		return false
	}
	if p.standing == dismissed {
		return true
	}
	h.shared.version++
	p.serial = m.Serial
	if len(m.Choices) > 0 {
		wanted := wishes{name: p.name, choices: make(choices, len(m.Choices))}
		wanted.choices.change(m.Choices)
		if p.refusal = h.vet(p, p.players, &wanted); p.refusal != nil {
			p.ready, p.refusedSerial = false, m.Serial
			h.emit(Refused, firstOf(p.players), p.refusal)
			return true
		}
		p.choices, p.refusedSerial = wanted.choices, 0
	}
	// A wish can come after the match that it was for has begun. Its choices then wait for the next.
	if m.Round == h.round() {
		// A guest that has yet to hear of a refusal is ready with choices that it will not get.
		p.ready = m.Ready && m.Heard >= p.refusedSerial
		p.readyAt = p.confirmed
	}
	return true
}

// vet asks the game's declarations, and then the host's own check, about what a peer wants.
func (h *host) vet(p *peer, players wire.Players, wanted *wishes) error {
	err := checkDeclared(h.game, wanted.choices)
	if err == nil && h.admits != nil {
		asked := member{Name: wanted.name, Players: players, Ping: p.Ping, Choices: wanted.choices.orElse(h.lastChoices(), players)}
		asked.Relayed, asked.Reason = p.via.Relayed, p.via.Reason
		err = h.askAdmit(asked.public())
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return nil
}

// askAdmit takes a panic for a refusal, so that no peer can end the session by what it asks for.
func (h *host) askAdmit(m Member) (err error) {
	defer panicToError("Options.Admit", &err)
	return h.admits(m)
}

// allReady reports whether the next match may start. The first waits for every
// player, and a rematch for those who are seated, of whom there must be one.
func (h *host) allReady() bool {
	if !h.ready || h.match == nil && h.status.Absent != 0 || h.status.Absent == h.everyone {
		return false
	}
	for _, p := range h.peers {
		if p.standing == seated && !p.ready {
			return false
		}
	}
	return true
}
