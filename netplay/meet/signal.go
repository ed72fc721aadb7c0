package meet

import (
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

// signal is what two peers tell each other, through the server, to find a direct path. It has one of three parts.
type signal struct {
	Abilities *abilities `json:"abilities,omitempty"`
	// Description begins an attempt: an ICE agent's user and password, or SDP if Channel is set.
	Description string `json:"description,omitempty"`
	Channel     bool   `json:"channel,omitempty"`
	Candidate   string `json:"candidate,omitempty"`
}

// abilities are the kinds of direct path that a peer can and will take.
type abilities struct {
	ICE       bool `json:"ice"`
	Channel   bool `json:"channel"`
	RelayOnly bool `json:"relayOnly"`
}

const attemptSize = 4

// signalContext is a signal's associated data, so that the server can neither reflect
// one nor pass it off as another guest's or another attempt's.
func signalContext(fromHost bool, guest frame.ID, attempt []byte) []byte {
	direction := byte('g')
	if fromHost {
		direction = 'h'
	}
	return append(append([]byte{direction}, guest[:]...), attempt...)
}

func (p *peer) guestID() frame.ID {
	if p.room.isHost {
		return p.id
	}
	return p.room.token.ID()
}

func (p *peer) tell(now time.Duration, attempt uint32, s signal) {
	number := binary.LittleEndian.AppendUint32(nil, attempt)
	context := signalContext(p.room.isHost, p.guestID(), number)
	p.relay(now, relaySignal, p.room.signalKey.Seal(number, nil, must(json.Marshal(s)), context))
}

func (p *peer) unseal(payload []byte) (attempt uint32, s signal, ok bool) {
	if len(payload) < attemptSize {
		return 0, s, false
	}
	plain, err := p.room.signalKey.Open(nil, nil, payload[attemptSize:], signalContext(!p.room.isHost, p.guestID(), payload[:attemptSize]))
	ok = err == nil && json.Unmarshal(plain, &s) == nil
	return binary.LittleEndian.Uint32(payload), s, ok
}
