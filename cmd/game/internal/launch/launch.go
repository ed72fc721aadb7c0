// Package launch reads the game's command line. It needs no display.
package launch

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sameframe/sameframe/cmd/game/internal/settings"
)

// Exit codes.
const (
	ExitFailed = 1
	ExitUsage  = 2
)

// Mode is the command's verb.
type Mode string

// The modes.
const (
	Menu   Mode = "menu"
	Play   Mode = "play"
	Local  Mode = "local"
	Train  Mode = "train"
	Host   Mode = "host"
	Join   Mode = "join"
	Watch  Mode = "watch"
	Replay Mode = "replay"
)

const (
	maxLag   = time.Second
	maxScale = 16
)

// MaxPlayers is the most who take turns in one match.
const MaxPlayers = 8

// Guest is where to find a host: a link, or an address and a code.
type Guest struct {
	Address string `arg:"" help:"The match's link, or the host's address, such as 192.168.1.20:7000."`
	Code    string `arg:"" optional:"" help:"With an address, the join code that the host was given."`
}

// ParseGuest reads what a player pastes: an address and a code, alone or in the command
// that a host printed. It leaves anything else whole, as a link or a sentence around one.
func ParseGuest(text string) Guest {
	words := strings.Fields(text)
	if at := slices.IndexFunc(words, isAddress); at >= 0 && at < len(words)-1 {
		return Guest{unquote(words[at]), unquote(strings.Join(words[at+1:], " "))}
	}
	return Guest{Address: strings.Join(words, " ")}
}

func unquote(text string) string { return strings.Trim(text, "\"'`") }

// isAddress tells HOST:PORT from a link and from a time of day.
func isAddress(word string) bool {
	at := strings.LastIndexByte(word, ':')
	host := word[:max(at, 0)]
	_, err := strconv.ParseUint(unquote(word[at+1:]), 10, 16)
	return err == nil && !strings.Contains(host, "/") && strings.Trim(host, "0123456789:") != ""
}

// Command is the command line.
type Command struct {
	Mode Mode `kong:"-"`
	// given has the flags that were on the command line.
	given []string

	Menu  struct{} `cmd:"" help:"Open the title menu. This is the default."`
	Play  struct{} `cmd:"" default:"1" help:"Play against the computer. This is the default with a flag that is about a match."`
	Local struct{} `cmd:"" help:"Two players at this machine."`
	Train struct{} `cmd:"" help:"Practise on a dummy, with no clock and no recording."`
	Host  struct {
		Listen  string `default:":7000" placeholder:"ADDRESS" help:"The UDP address to wait on. The default is :7000."`
		Code    string `help:"A join code of 16 characters or more. The default is a random one."`
		Players int    `default:"2" placeholder:"N" help:"How many play, from 2 to 8. The winner stays on."`
	} `cmd:"" help:"Open an online match."`
	Join   Guest `cmd:"" help:"Play in someone's online match."`
	Watch  Guest `cmd:"" help:"Watch someone's online match."`
	Replay struct {
		File string `arg:"" help:"A recording of the duel."`
	} `cmd:"" help:"Play a recording, with pause, steps, speed and a seek bar."`

	Skill     int              `default:"60" placeholder:"N" help:"The computer's skill, from 0 to 100. The default is 60."`
	Seconds   int              `default:"99" placeholder:"N" help:"The length of a round, from 1 to 99. The default is 99."`
	View      string           `default:"confirmed" enum:"confirmed,predicted" help:"The world to draw under lag: confirmed, the default, or predicted for classic rollback."`
	Lag       time.Duration    `placeholder:"D" help:"Add this much to the round trip, such as 150ms. Offline, the second player is put that far away."`
	Delay     int              `default:"2" placeholder:"TICKS" help:"The input delay online. The default is 2."`
	Timeout   time.Duration    `default:"5s" placeholder:"D" help:"How long a peer may be silent. The default is 5s."`
	Server    string           `placeholder:"URL" help:"Host through this meet server, for a link that works behind any router."`
	RelayOnly bool             `help:"Play a link's match only through its server, which keeps your address from the others."`
	Assets    string           `placeholder:"DIR" help:"Train with the files in this folder, and reload them as they are saved. An empty or new folder gets the built-in files."`
	RecordDir string           `placeholder:"DIR" help:"Where recordings go. The default is sameframe/replays in your data folder."`
	Scale     int              `default:"3" placeholder:"N" help:"The window's size, in multiples of 384x216. The default is 3."`
	Mute      bool             `help:"Start with the sound off."`
	Version   kong.VersionFlag `help:"Print the version."`
}

// Parse reads the arguments. For --help and --version it prints and exits.
func Parse(args []string) (*Command, error) {
	var c Command
	parser := kong.Must(&c, kong.Name("game"), kong.Description("The sameframe duel. A flag wins over what was saved in its Settings menu."),
		kong.Vars{"version": version()}, kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}))
	verb, err := parser.Parse(args)
	if err == nil {
		c.Mode = Mode(strings.Fields(verb.Command())[0])
		for _, step := range verb.Path {
			if step.Flag != nil {
				c.given = append(c.given, step.Flag.Name)
			}
		}
		if c.Mode == Play && c.Assets != "" {
			c.Mode = Train
		} else if c.Mode == Play && !slices.Contains(args, string(Play)) && !slices.ContainsFunc(c.given, isAboutAMatch) {
			c.Mode = Menu
		}
		err = c.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%w; see game --help", err)
	}
	return &c, nil
}

func isAboutAMatch(flag string) bool {
	return !slices.Contains([]string{"scale", "mute", "server", "relay-only"}, flag)
}

// Override returns saved settings with the flags that were given in their place.
func (c *Command) Override(s settings.Settings) settings.Settings {
	for _, flag := range c.given {
		switch flag {
		case "server":
			s.Server = c.Server
		case "relay-only":
			s.RelayOnly = c.RelayOnly
		case "view":
			s.View = c.View
		case "delay":
			s.Delay = c.Delay
		case "skill":
			s.Skill = c.Skill
		case "seconds":
			s.Seconds = c.Seconds
		case "mute":
			s.Mute = c.Mute
		}
	}
	return s
}

// MustParse is Parse of the process's arguments, and exits if they are wrong.
func MustParse() *Command {
	c, err := Parse(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "game:", err)
		os.Exit(ExitUsage)
	}
	return c
}

func (c *Command) check() error {
	guest := cmp.Or(c.Join, c.Watch)
	switch {
	case guest.Address != "" && guest.Code == "" && !strings.ContainsAny(guest.Address, "/#"):
		return errors.New(`expected "<code>" after an address; give both, or a link`)
	case c.Mode == Host && c.Server != "" && (c.Host.Code != "" || slices.Contains(c.given, "listen")):
		return errors.New("a match on a --server has a random code and no port; leave --code and --listen out")
	case c.Mode == Host && c.RelayOnly && c.Server == "", guest.Code != "" && c.RelayOnly:
		return errors.New("--relay-only needs a server to relay through; host with --server, or join a link")
	case c.Assets != "" && c.Mode != Train:
		return fmt.Errorf("--assets is for training, since edited sheets would not match a peer or a recording; leave it out of %q", c.Mode)
	case c.Lag != 0 && (c.Mode == Train || c.Mode == Replay):
		return fmt.Errorf("--lag does not apply to %q; leave it out", c.Mode)
	case c.Timeout <= 0:
		return fmt.Errorf("--timeout is %v; use a positive duration, such as 5s", c.Timeout)
	}
	return errors.Join(within("skill", c.Skill, 0, settings.MaxSkill), within("seconds", c.Seconds, 1, settings.MaxSeconds), within("lag", c.Lag, 0, maxLag),
		within("delay", c.Delay, 0, settings.MaxDelay), within("scale", c.Scale, 1, maxScale), within("players", c.Host.Players, 2, MaxPlayers))
}

func within[T int | time.Duration](flag string, value, low, high T) error {
	if value < low || value > high {
		return fmt.Errorf("--%s is %v; use %v to %v", flag, value, low, high)
	}
	return nil
}

func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		module = info.Main.Version
	}
	return fmt.Sprintf("game %s, built with %s for %s/%s", module, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
