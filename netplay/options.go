package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// Limits of a session.
const (
	MaxDelay      = 60
	MaxWindow     = 60
	MaxSpectators = 32
	// MaxName and MaxMessage are in bytes.
	MaxName    = 64
	MaxMessage = 512
	// MaxDatagram is the most bytes that a session sends at once.
	MaxDatagram = wire.MaxDatagram
)

const (
	defaultDelay   = 2
	defaultWindow  = 8
	defaultTimeout = 5 * time.Second
)

// Options adjusts a session. A host needs none of them, and a guest only Code.
type Options struct {
	// Code is the shared secret that keys every packet: at least 16 characters.
	// A host that gives none gets a random one; see [Session.Code].
	Code string

	// Match is the host's seed, player count and options. Leave its Choices
	// empty: each peer sends its own. Guests get the match from the host.
	Match sim.Match
	// Snapshot makes the host resume from a saved world, in place of Match.
	Snapshot []byte
	// Ticks makes the host end the match after that many. 0 is no limit.
	Ticks int

	// Name is shown to the others in the [Lobby]: one line of at most [MaxName] bytes.
	Name string
	// Lobby makes the first match wait until this peer calls [Session.SetReady].
	// Without it, a peer is ready as soon as it is there.
	Lobby bool
	// Admit lets the host turn away a peer, or its new choices, by returning an
	// error, which that peer is told. A panic counts as one. It is asked about
	// spectators too, who have no Players or Choices. It is called inside Update,
	// and may read the session but not change it.
	Admit func(m Member) error

	// Choices has one entry for each player at this peer, such as a character. If
	// the game declares its choices, each must be one of those, or empty.
	Choices [][]byte
	// Players asks for these players, counted from 0 and in rising order, as when
	// coming back to a match. Without it a peer gets the lowest free ones: one
	// for each of Choices, or one if there are none.
	Players []int

	// Delay is the ticks from reading an input to using it, as in new(3). Nil is 2.
	Delay *int
	// AutoDelay raises the delay to half the time that the slowest input travels,
	// and follows the ping from then on. It goes no lower than Delay, and raises it to at most 8.
	AutoDelay bool
	// Window is the most ticks that this peer runs ahead of the inputs it has.
	// new(0) is lockstep. Nil is 8, and with three or more players, or a host
	// that only relays, as much more as the measured path needs.
	Window *int
	// Eager makes a guest whose only fellow player is the host confirm its own
	// inputs without hearing that they arrived. Its confirmed world is then half a
	// round trip fresher, but if it is cut off or dropped, its last few ticks can
	// hold inputs that the host replaced by sim.Disconnected.
	Eager bool
	// Timeout is how long a peer may be silent before it counts as gone. Zero is
	// 5 seconds, and a negative one is never.
	Timeout time.Duration

	// Record gets a replay of the confirmed ticks, complete once the match is
	// over or the session closed. If writing fails, the match goes on. Update
	// writes to it about once a second, so it must not block as a pipe may.
	Record io.Writer
	// Notes gives the game's own notes for each recording. It is asked at the start,
	// for such as names and the date, and again at the end, for a result. It may read
	// the session but not change it. The limits are those of replay.NewWriterWithNotes.
	// A note past them, or a panic, gives [RecordingFailed] at the end, and a replay that lacks only notes.
	Notes func(w *sim.World) map[string]string
	// DesyncDir is the folder in which a desync is saved; see [Desync.Save].
	DesyncDir string
	// OnTick is called with the confirmed world after each of its steps, of which
	// an update may make several. It must not call the session's methods.
	OnTick func(w *sim.World)
}

// RematchOptions is what may change from one match to the next. Each field is
// as in [Options], except that nil Choices keeps the last ones. Nothing else
// carries over, so each match needs its own Record. The players stay the same.
type RematchOptions struct {
	Match    sim.Match
	Snapshot []byte
	Ticks    int
	Choices  [][]byte
	Record   io.Writer
}

// localPlayers is how many players the options ask for.
func (o *Options) localPlayers() int { return max(len(o.Choices), len(o.Players), 1) }

func (o *Options) wantedPlayers() (wanted wire.Players) {
	for _, player := range o.Players {
		wanted |= 1 << player
	}
	return wanted
}

// firstMatch leaves out the choices, of which an empty one means none here.
func (o *Options) firstMatch() RematchOptions {
	return RematchOptions{Match: o.Match, Snapshot: o.Snapshot, Ticks: o.Ticks, Record: o.Record}
}

func (o *Options) check() error {
	switch {
	case o.Timeout > 0 && o.Timeout < time.Millisecond:
		return fmt.Errorf("Options.Timeout is %v; give it a unit, as in 5 * time.Second", o.Timeout)
	case o.localPlayers() > sim.MaxPlayers:
		return fmt.Errorf("%d players at one peer are too many; the limit is %d", o.localPlayers(), sim.MaxPlayers)
	case len(o.Choices) > 0 && len(o.Players) > 0 && len(o.Choices) != len(o.Players):
		return fmt.Errorf("there are %d Choices for %d Players; give one each", len(o.Choices), len(o.Players))
	}
	for i, player := range o.Players {
		if player < 0 || player >= sim.MaxPlayers || i > 0 && player <= o.Players[i-1] {
			return fmt.Errorf("Options.Players is %v; list players from 0 to %d in rising order", o.Players, sim.MaxPlayers-1)
		}
	}
	first := o.firstMatch()
	return cmp.Or(checkRange("Delay", valueOr(o.Delay, 0), MaxDelay), checkRange("Window", valueOr(o.Window, 0), MaxWindow),
		first.check(), checkChoices(o.Choices), checkName(o.Name))
}

func (o *RematchOptions) check() error {
	if len(o.Match.Choices) > 0 {
		return errors.New("Match.Choices is set; each peer gives its own players' in the options' Choices")
	}
	return cmp.Or(checkRange("Ticks", o.Ticks, int(sim.MaxTick)), checkChoices(o.Choices))
}

func checkChoices(choices [][]byte) error {
	return core.Match{Players: sim.MaxPlayers, Choices: choices}.Check()
}

func checkName(name string) error {
	switch {
	case len(name) > MaxName:
		return fmt.Errorf("Options.Name has %d bytes; the limit is %d", len(name), MaxName)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, breaksLayout):
		return fmt.Errorf("Options.Name is %q; use one line of UTF-8 text, with no control characters", name)
	}
	return nil
}

// breaksLayout reports whether a character would move or reverse the text that is drawn after a name.
func breaksLayout(r rune) bool {
	embedsOrIsolates := '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
	return embedsOrIsolates || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
}

// panicToError is deferred around a call of one of the options' functions.
func panicToError(name string, err *error) {
	if value := recover(); value != nil {
		*err = fmt.Errorf("%s panicked: %v", name, value)
	}
}

func checkRange(name string, value, limit int) error {
	if value < 0 || value > limit {
		return fmt.Errorf("%s is %d; use 0 to %d", name, value, limit)
	}
	return nil
}

func valueOr(value *int, fallback int) int {
	if value == nil {
		return fallback
	}
	return *value
}
