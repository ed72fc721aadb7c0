package netplay

import (
	"slices"

	"github.com/sameframe/sameframe/sim"
)

// lobby is the host's latest, with what this peer knows better.
func (f *follower) lobby() *lobbyMessage {
	m := f.heard
	if len(m.Members) == 0 {
		return &m
	}
	m.Members = slices.Clone(m.Members)
	m.Members[0].Interrupted = f.host.presence == interrupted
	own := &m.Members[m.You]
	own.Ready, own.Ping, own.Interrupted = f.ready && f.standing != watching, f.host.Ping, false
	own.Relayed, own.Reason = f.host.via.Relayed, f.host.via.Reason
	if f.hasNewChoices() {
		own.Choices = f.choices
	}
	return &m
}

// hasNewChoices reports whether the host has yet to answer the latest change of them.
func (f *follower) hasNewChoices() bool { return f.chosenAt > f.heard.Heard }

func (f *follower) handleLobby(_ *peer, m *lobbyMessage) bool {
	unfit := func(e member) bool { return checkName(e.Name) != nil || len(e.Choices) != e.Players.Count() }
	if m.Players < 1 || m.Players > sim.MaxPlayers || m.You < 1 || m.You >= len(m.Members) || slices.ContainsFunc(m.Members, unfit) ||
		m.Members[m.You].Players.Count() != len(f.choices) {
		return false
	}
	f.heard = *m
	if m.Refusal != nil {
		f.emit(Refused, firstOf(m.Members[m.You].Players), m.Refusal.err())
		// A player who was ready with the refused choices is asked again. With newer ones, those decide.
		if f.ready && !f.hasNewChoices() {
			f.setReady(false)
		}
	}
	return true
}

// speak sends this peer's messages, and the latest of its wishes. Those that come
// too fast are merged, so that no call has to be refused.
func (f *follower) speak() {
	if len(f.heard.Members) == 0 {
		return
	}
	for _, text := range f.unsent {
		f.host.post(&textMessage{Text: text})
	}
	f.unsent = nil
	now := f.port.Now
	if f.sentSerial == f.wishSerial || f.standing == watching || !f.host.wishAllowance.has(now, sendersPace()) || f.host.Undelivered(wishKind) >= messageBurst {
		return
	}
	wish := &wishMessage{Serial: f.wishSerial, Round: f.round(), Ready: f.ready, Heard: f.heard.Heard}
	if f.chosenAt > f.sentSerial {
		wish.Choices = f.choices
	}
	f.host.post(wish)
	f.host.wishAllowance.spend(now, sendersPace())
	f.sentSerial = f.wishSerial
}
