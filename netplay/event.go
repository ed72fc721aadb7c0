package netplay

import (
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/sim"
)

// Why a session ended or a player left, for [errors.Is].
var (
	// ErrIncompatible means that two peers differ in game, version, rate, buttons,
	// state layout, sheets or data. The message names each difference.
	ErrIncompatible = errors.New("the peers cannot play together")
	// ErrFull means that the host has no place for these players or this spectator.
	ErrFull = errors.New("the match has no room")
	// ErrRefused means that the game does not declare a choice, or that the host's Options.Admit gave an error.
	ErrRefused = errors.New("refused by the host")
	// ErrTimeout means that a peer fell silent, or that the host never answered.
	ErrTimeout = errors.New("timed out")
	// ErrHostLeft means that the host closed its session, which ends the match.
	ErrHostLeft = errors.New("the host left")
	// ErrDropped means that the host removed the peer.
	ErrDropped = errors.New("dropped by the host")
	// ErrDesync means that two peers' worlds parted. Those two get a [*Desync].
	ErrDesync = errors.New("desync")
	// ErrClosed means that the session was closed.
	ErrClosed = errors.New("the session is closed")
)

// ErrTooFrequent means that [Session.SendMessage] was called too often. The session goes on.
var ErrTooFrequent = errors.New("too many messages")

// Kind is what an [Event] tells.
type Kind uint8

// The kinds of event. More may be added.
const (
	// Started: a match has begun, and the session has new worlds.
	Started Kind = iota + 1
	// Finished: the match has run its Options.Ticks or met the game's EndWhen, and every player has the same world.
	Finished

	// Confirmed: the confirmed world emitted Emission. It comes exactly once for each.
	Confirmed
	// Announced: Emission is new to a game that draws [Session.Predicted]. It
	// comes once, however often its tick is run again, and Confirmed or Cancelled
	// follows with the same ID. An event that no guess foresaw is announced just
	// before it is confirmed.
	Announced
	// Cancelled: an announced Emission did not happen after all.
	Cancelled

	// Joined: Player has come back, or, at the host, has entered before the start.
	Joined
	// Left: Player is gone, and the world gets sim.Disconnected after their last
	// input. At the host, Err says why, and is nil if they left on purpose.
	Left
	// Interrupted: nothing has come from Player for 750 ms. Player is -1 for a host that has none.
	Interrupted
	// Resumed: an interrupted Player is heard again.
	Resumed
	// Paused: Player has paused the match.
	Paused
	// Unpaused: Player no longer pauses the match.
	Unpaused
	// RematchAsked: Player has called [Session.Rematch], or is ready again.
	RematchAsked

	// SpectatorJoined comes only at the host.
	SpectatorJoined
	// SpectatorLeft comes only at the host. Err is as for Left.
	SpectatorLeft
	// Refused: the host turned a peer away because of Err, and waits on. If it refused
	// only the new choices of Player's peer, that peer stays, and gets this event too.
	Refused
	// RecordingFailed: the replay stops here, or lacks a note, because of Err. The match goes on.
	RecordingFailed
	// Message: a member sent Text with [Session.SendMessage]. Player is its first, if it has any.
	Message
)

func (k Kind) String() string {
	names := [...]string{
		"started", "finished", "confirmed", "announced", "cancelled", "joined", "left", "interrupted", "resumed",
		"paused", "unpaused", "rematch asked", "spectator joined", "spectator left", "refused", "recording failed", "message",
	}
	if k == 0 || int(k) > len(names) {
		return fmt.Sprintf("kind %d", k)
	}
	return names[k-1]
}

// Event is something that happened in the game or to the session.
type Event struct {
	Kind Kind
	// Tick is the tick of an Emission, and otherwise the confirmed world's.
	Tick sim.Tick
	// Player is counted from 0, or -1 if the event is of no player.
	Player int
	// Emission is the game's own event; read it with sim.Event.From. ID tells it
	// from every other in the session. Both are zero unless Kind is [Confirmed],
	// [Announced] or [Cancelled].
	Emission sim.Emission
	ID       uint64
	Err      error
	// Name and Text are a [Message]'s sender and content. Both are someone else's words.
	Name, Text string
}

// String gives a line for a log, such as "tick 300: player 1 interrupted".
func (e Event) String() string {
	text := e.Kind.String()
	if name := e.Emission.Name(); name != "" {
		text = fmt.Sprintf("%q %s", name, text)
	}
	if e.Player >= 0 {
		text = fmt.Sprintf("player %d %s", e.Player, text)
	}
	if e.Kind == Message {
		text += fmt.Sprintf(" from %q: %q", e.Name, e.Text)
	}
	if e.Err != nil {
		text += ": " + e.Err.Error()
	}
	return fmt.Sprintf("tick %d: %s", e.Tick, text)
}
