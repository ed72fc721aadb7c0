package netplay

import (
	"fmt"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

const (
	// A peer may send messageBurst messages at once, and then one in each messageEvery.
	messageBurst = 16
	messageEvery = 200 * time.Millisecond
	// maxMessagesBehind is how many messages the host keeps for a follower that does not take them.
	maxMessagesBehind = 1024
)

// textMessage is what [Session.SendMessage] sent. The host adds who it is from.
type textMessage struct {
	Text    []byte       `msgpack:"text"`
	Name    string       `msgpack:"name"`
	Players wire.Players `msgpack:"players"`
}

// SendMessage gives every member, this one too, a [Message] event with the text: for chat,
// or any other bytes that are no part of the match. Messages arrive once, and in
// the same order everywhere. One that is sent before this peer is admitted waits.
// One that is still on its way when either side closes is lost.
//
// It refuses more than [MaxMessage] bytes. After 16 messages in a burst it takes
// five a second, and refuses others with [ErrTooFrequent].
func (s *Session) SendMessage(text string) error {
	s.begin("SendMessage")
	defer s.end()
	switch {
	case s.state == closed:
		return s.outcome
	case len(text) > MaxMessage:
		return fmt.Errorf("the message has %d bytes; the limit is %d", len(text), MaxMessage)
	case !s.textAllowance.has(s.port.Now, sendersPace()):
		return fmt.Errorf("%w; after %d at once, send one every %v", ErrTooFrequent, messageBurst, messageEvery)
	case len(s.unsent)+s.role.undeliveredTexts() >= messageBurst:
		return fmt.Errorf("%w; the last %d have yet to reach the host", ErrTooFrequent, messageBurst)
	}
	s.textAllowance.spend(s.port.Now, sendersPace())
	s.unsent = append(s.unsent, []byte(text))
	return nil
}

func (s *side) emitText(m *textMessage) {
	s.emit(Message, firstOf(m.Players), nil)
	e := &s.work.events[len(s.work.events)-1]
	e.Name, e.Text = m.Name, string(m.Text)
}

func (*host) undeliveredTexts() int { return 0 }

func (h *host) handleText(p *peer, m *textMessage) bool {
	if len(m.Text) > MaxMessage {
		return false
	}
	if p.standing != dismissed {
		h.relay(&textMessage{Text: m.Text, Name: p.name, Players: p.players})
	}
	return true
}

func (h *host) relay(m *textMessage) {
	h.emitText(m)
	for _, p := range h.peers {
		switch {
		case !p.standing.admitted() || h.state == closing:
		case p.Undelivered(textKind) >= maxMessagesBehind:
			h.dismiss(p, fmt.Errorf("%w: it fell more than %d messages behind", ErrDropped, maxMessagesBehind))
		default:
			p.post(m)
		}
	}
}

func (f *follower) undeliveredTexts() int {
	if f.host.Conn == nil {
		return 0
	}
	return f.host.Undelivered(textKind)
}

func (f *follower) handleText(_ *peer, m *textMessage) bool {
	fits := len(m.Text) <= MaxMessage && checkName(m.Name) == nil
	if fits {
		f.emitText(m)
	}
	return fits
}

// rateLimit is a burst, and the time that it takes to earn back one of it.
type rateLimit struct {
	burst int
	every time.Duration
}

func sendersPace() rateLimit { return rateLimit{messageBurst, messageEvery} }

// hostsPatience leaves room for an honest sender's messages to be held up and arrive together.
func hostsPatience() rateLimit { return rateLimit{2 * messageBurst, messageEvery / 2} }

// allowance is a token bucket, kept as the time at which it is full again.
type allowance struct{ fullAt time.Duration }

func (a *allowance) has(now time.Duration, limit rateLimit) bool {
	return a.fullAt-now <= time.Duration(limit.burst-1)*limit.every
}

func (a *allowance) spend(now time.Duration, limit rateLimit) {
	a.fullAt = max(a.fullAt, now) + limit.every
}
