package meet

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Why a room cannot be used, for [errors.Is]. [Enter] returns ErrBadLink. The others
// come from [Room.Connected], and from the Update of a session in the room.
var (
	// ErrBadLink means that a link is cut short, mistyped, or not a room's.
	ErrBadLink = errors.New("the link is not right")
	// ErrNoRoom means that the host has closed the room, or is gone.
	ErrNoRoom = errors.New("the room is closed")
	// ErrRoomFull means that the room has as many guests as its server allows.
	ErrRoomFull = errors.New("the room is full")
	// ErrUnreachable means that no meet server answered.
	ErrUnreachable = errors.New("cannot reach the server")
	// ErrRefused means that the server turned this peer away for another reason, which the message gives.
	ErrRefused = errors.New("refused by the server")
)

// defaultConnectTimeout tells of a dead server within two seconds.
const defaultConnectTimeout = 1700 * time.Millisecond

// Options adjusts a room. A native host needs Server, and nobody else anything.
type Options struct {
	// Server is a meet server's URL, such as "https://play.example". In a browser the
	// default is where the page came from. A link names its own, so [Enter] uses
	// Server only when it is given a bare code.
	Server string
	// Page is the URL that [Room.Link] opens, for a game that is hosted elsewhere
	// than on its server. The default is Server, or in a browser the page itself.
	Page string
	// RelayOnly seeks no direct path, which keeps this peer's IP address from the others.
	RelayOnly bool
	// ConnectTimeout is how long each step of connecting to the server may take. Zero is 1.7 seconds.
	ConnectTimeout time.Duration
}

func (o *Options) check() error {
	if o.ConnectTimeout != 0 && o.ConnectTimeout < time.Millisecond {
		return fmt.Errorf("Options.ConnectTimeout is %v; use a positive time, as in 5 * time.Second", o.ConnectTimeout)
	}
	return nil
}

// Open makes a room with a new code, for the host of a session. It does not wait for the network.
func Open(o Options) (*Room, error) { return open(o, thisPlatform()) }

// Enter goes into the room that a link names, for a guest or a spectator. It also
// takes a bare code, if it has a server. It does not wait for the network.
func Enter(link string, o Options) (*Room, error) { return enter(link, o, thisPlatform()) }

// PageLink returns the link by which a browser opened this page. It is empty if the
// page's URL has no fragment, and outside a browser.
func PageLink() string {
	if page, fragment := location(); fragment != "" {
		return page + "#" + fragment
	}
	return ""
}

func open(o Options, p platform) (*Room, error) {
	where, err := o.invite(newCode())
	if err = cmp.Or(err, o.check()); err != nil {
		return nil, err
	}
	return newRoom(where, true, o, p), nil
}

func enter(link string, o Options, p platform) (*Room, error) {
	where, err := parseLink(link, &o)
	if err = cmp.Or(err, o.check()); err != nil {
		return nil, err
	}
	return newRoom(where, false, o, p), nil
}
