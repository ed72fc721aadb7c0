// Package frame is the protocol between a meet server and its clients: one frame
// in each WebSocket message. docs/meet.md describes it.
package frame

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

// Version is the protocol's version. It is the second byte of a hello in every
// version, and a refusal keeps its form.
const Version = 1

// Route is where a server takes WebSockets, below its URL.
const Route = "meet"

// Sizes in bytes.
const (
	// Max is the size of the largest frame.
	Max = 4096
	// Header is what goes before a relayed payload: its kind, and the guest's slot.
	Header = 2
)

// MaxGuests is the most that a slot can number.
const MaxGuests = 255

// The first byte of a frame is its kind.
const (
	// Open and Enter are the hellos of a host and of a guest. See [Hello].
	Open = 1 + iota
	Enter
	// Welcome or Refuse answers a hello.
	Welcome
	Refuse
	// Arrived and Left tell the host which guest has a slot, and that it is free again.
	Arrived
	Left
	// Ping comes back unchanged.
	Ping
	// Bye closes the host's room, and is passed on to its guests.
	Bye

	// Relayed and every higher kind goes from a guest to the host, or from the host
	// to the guest in a slot. The server reads only the header.
	Relayed = 0x80
)

// ID names a room, or the holder of a token.
type ID [16]byte

// Token is a client's random secret. It proves who is back after a lost connection.
type Token [16]byte

// ID is the name under which others know a token's holder.
func (t Token) ID() ID {
	sum := sha256.Sum256(t[:])
	return ID(sum[:])
}

// Hello is a client's first frame.
type Hello struct {
	// Kind is Open or Enter.
	Kind  byte
	Room  ID
	Token Token
	// Host is zero, unless a guest returns to the host that it knows.
	Host ID
}

// Bytes encodes the frame.
func (h Hello) Bytes() []byte {
	b := append([]byte{h.Kind, Version}, h.Room[:]...)
	return append(append(b, h.Token[:]...), h.Host[:]...)
}

// ParseHello decodes a hello. Its error is a [Refusal].
func ParseHello(b []byte) (Hello, error) {
	switch {
	case len(b) < 2 || b[0] != Open && b[0] != Enter:
		return Hello{}, Malformed
	case b[1] != Version:
		return Hello{}, OtherVersion
	case len(b) != 2+3*len(ID{}):
		return Hello{}, Malformed
	}
	return Hello{b[0], ID(b[2:]), Token(b[18:]), ID(b[34:])}, nil
}

// Terms are what a Welcome frame holds.
type Terms struct {
	Host ID
	// Rate is the bytes a second that the client may send. See [Allowance].
	Rate uint32
	// STUN is "host:port", or ":port" on the server's own host, or empty for none.
	STUN string
}

// Bytes encodes the frame.
func (t Terms) Bytes() []byte {
	b := binary.LittleEndian.AppendUint32(append([]byte{Welcome}, t.Host[:]...), t.Rate)
	return append(b, t.STUN...)
}

// ParseWelcome decodes the answer to a hello. Its error is a [Refusal].
func ParseWelcome(b []byte) (Terms, error) {
	switch {
	case len(b) >= 2 && b[0] == Refuse:
		return Terms{}, Refusal(b[1])
	case len(b) < 21 || b[0] != Welcome:
		return Terms{}, Malformed
	}
	return Terms{ID(b[1:]), binary.LittleEndian.Uint32(b[17:]), string(b[21:])}, nil
}

// Refusal is why a server ends a connection.
type Refusal byte

// The refusals.
const (
	Malformed Refusal = 1 + iota
	OtherVersion
	NoRoom
	RoomFull
	RoomTaken
	ServerFull
	TooManyRooms
	TooManyConnections
	TooFast
	Origin
	NoCluster
)

// Bytes encodes the frame.
func (r Refusal) Bytes() []byte { return []byte{Refuse, byte(r), Version} }

func (r Refusal) Error() string {
	texts := [...]string{
		Malformed:          "a frame was malformed",
		OtherVersion:       "the server and the game speak different versions of the protocol; update the older one",
		NoRoom:             "no such room",
		RoomFull:           "the room is full",
		RoomTaken:          "another host has the room",
		ServerFull:         "the server is full; try again later",
		TooManyRooms:       "this address has too many rooms open; close one, or wait a minute",
		TooManyConnections: "this address has too many connections; close one, or wait a minute",
		TooFast:            "frames came too fast",
		Origin:             "the server does not allow this page; add the page's host to its --origin",
		NoCluster:          "the server cannot reach the others of its cluster; try again later",
	}
	if r == 0 || int(r) >= len(texts) {
		return fmt.Sprintf("reason %d", byte(r))
	}
	return texts[r]
}
