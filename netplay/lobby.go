package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

// Lobby is who is in a session, and what each wants of the next match.
type Lobby struct {
	// Players is the match's number of them. The first match waits until all are there.
	Players int
	// Members starts with the host, and goes on in the order of arrival.
	Members []Member
}

// Member is one peer in a [Lobby].
type Member struct {
	// Name is its Options.Name.
	Name string
	// Players are those who sit there: none for a spectator, or a host from [Serve].
	Players []int
	// Choices has what each of Players will be in the next match.
	Choices [][]byte
	// Ready says that it agrees to start the next match. A spectator is not asked.
	Ready bool
	// Ping is its round trip to the host, and so zero for the host.
	Ping time.Duration
	// Local marks this peer.
	Host, Local, Interrupted bool
	// Path is how it reaches the host, and so zero for the host.
	Path Path
}

// Lobby returns a copy of what the host last said. A guest has no members until
// it is admitted, and sees its own changes at once. Pings are renewed every
// second, except in the middle of a match.
func (s *Session) Lobby() Lobby {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	m := s.role.lobby()
	lobby := Lobby{Players: m.Players}
	for i, entry := range m.Members {
		member := entry.public()
		member.Host, member.Local = i == 0, i == m.You
		lobby.Members = append(lobby.Members, member)
	}
	return lobby
}

// SetChoices changes what this peer's players will be in the next match, with one
// entry for each. If the host's Options.Admit refuses them, a [Refused] event
// follows: the earlier ones stay, and this peer is no longer ready.
func (s *Session) SetChoices(choices ...[]byte) error {
	s.begin("SetChoices")
	defer s.end()
	if s.state == closed {
		return s.outcome
	}
	if err := s.checkOwnChoices(choices); err != nil {
		return err
	}
	s.choose(choices)
	return nil
}

// SetReady agrees to start the next match, or takes that back. The match starts
// when the host and every player are ready, and each is then no longer ready.
// [Session.Rematch] is SetReady(true) with options for that match, which are kept
// if it is taken back. A spectator's call has no effect.
func (s *Session) SetReady(ready bool) {
	s.begin("SetReady")
	defer s.end()
	if ready == s.ready || s.standing == watching {
		return
	}
	if s.next == nil {
		// Empty options cannot be refused.
		_ = s.role.plan(RematchOptions{})
	}
	s.setReady(ready)
}

// Rematch asks for another match among the same peers. It starts, with a
// [Started] event, once every player who is still there has asked. Until then
// the present one goes on. Spectators follow by themselves, and need to call it
// only to record the next match.
func (s *Session) Rematch(o RematchOptions) error {
	s.begin("Rematch")
	defer s.end()
	switch {
	case s.state == closed:
		return s.outcome
	case s.match == nil:
		return errors.New("there can be no rematch before the first match has started")
	case s.ready:
		return errors.New("a rematch was already asked for; wait for the Started event, or call SetReady(false) first")
	}
	err := o.check()
	if o.Choices != nil {
		err = cmp.Or(err, s.checkOwnChoices(o.Choices))
	}
	if err == nil {
		err = s.role.plan(o)
	}
	if err != nil {
		return err
	}
	s.choose(o.Choices)
	s.setReady(true)
	return nil
}

func (s *side) checkOwnChoices(choices [][]byte) error {
	if len(choices) != len(s.choices) {
		return fmt.Errorf("there are %d Choices for %d players at this peer; give one each", len(choices), len(s.choices))
	}
	return cmp.Or(checkChoices(choices), checkDeclared(s.game, choices))
}

func (s *side) choose(choices [][]byte) {
	if len(choices) > 0 {
		s.choices.change(choices)
		s.wishSerial++
		s.chosenAt = s.wishSerial
	}
}

func (s *side) setReady(ready bool) {
	s.ready = ready
	s.wishSerial++
}

// round tells one wait for a match from the next. It is 0 before the first.
func (s *side) round() int {
	if s.match == nil {
		return 0
	}
	return int(s.status.Match) + 1
}

// lobbyMessage is the whole lobby, so a newer one can replace one that was not yet sent.
type lobbyMessage struct {
	Players int      `msgpack:"players"`
	Members []member `msgpack:"members"`
	// You is the receiver's index in Members.
	You int `msgpack:"you"`
	// Heard is the Serial of the receiver's latest wish, and Refusal why its latest choices were refused. That is said once.
	Heard   uint32      `msgpack:"heard"`
	Refusal *endMessage `msgpack:"refusal"`
}

type member struct {
	Name        string        `msgpack:"name"`
	Players     wire.Players  `msgpack:"players"`
	Choices     [][]byte      `msgpack:"choices"`
	Ready       bool          `msgpack:"ready"`
	Ping        time.Duration `msgpack:"ping"`
	Interrupted bool          `msgpack:"interrupted"`
	Relayed     bool          `msgpack:"relayed,omitempty"`
	Reason      string        `msgpack:"reason,omitempty"`
}

// wishMessage is a guest's readiness in one round, and its new choices if it has any.
type wishMessage struct {
	Serial  uint32   `msgpack:"serial"`
	Round   int      `msgpack:"round"`
	Ready   bool     `msgpack:"ready"`
	Choices [][]byte `msgpack:"choices"`
	// Heard repeats that of the guest's latest lobby, which tells whether it knows of a refusal.
	Heard uint32 `msgpack:"heard"`
}

func (m member) public() Member {
	public := Member{Name: m.Name, Players: slices.Collect(m.Players.All()), Ready: m.Ready, Ping: m.Ping, Interrupted: m.Interrupted}
	public.Path.Relayed = m.Relayed
	// It may be the host's text, so it is held to the rules of a name.
	if checkName(m.Reason) == nil {
		public.Path.Reason = m.Reason
	}
	for _, choice := range m.Choices {
		public.Choices = append(public.Choices, append([]byte(nil), choice...))
	}
	return public
}
