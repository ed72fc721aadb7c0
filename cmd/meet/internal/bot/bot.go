// Package bot is meet bot: it plays the duel headless in a room, in real time.
package bot

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/files/atomicfile"
	inputs "github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/meet"
	"github.com/sameframe/sameframe/sim"
)

const defaultTicks = 600

// ErrFinding means that the peers' worlds parted, or that the game panicked. The output has the report.
var ErrFinding = errors.New("a finding")

// Command holds the flags of meet bot.
type Command struct {
	Open           string        `placeholder:"URL" help:"Open a room on this server, and print its link as the first line."`
	Enter          string        `placeholder:"LINK" help:"Play in the room of this link."`
	Watch          bool          `help:"With --enter, be a spectator."`
	Ticks          int           `placeholder:"N" help:"The length of the match. The default is 600. A guest plays to the host's end, or leaves after N."`
	Players        int           `default:"2" placeholder:"N" help:"With --open, how many players to wait for. The default is 2."`
	Seed           uint64        `default:"1" placeholder:"N" help:"The seed of the match and of this bot's buttons. The default is 1."`
	RelayOnly      bool          `help:"Seek no direct path."`
	Record         string        `placeholder:"FILE" help:"Save the match as a replay."`
	Timeout        time.Duration `default:"10s" placeholder:"D" help:"How long another peer may be silent. The default is 10s."`
	ConnectTimeout time.Duration `placeholder:"D" help:"How long each step of connecting to the server may take. The default is 1.7s."`
}

func (c *Command) check() error {
	switch {
	case (c.Open == "") == (c.Enter == ""):
		return errors.New("give either --open URL or --enter LINK")
	case c.Watch && c.Open != "":
		return errors.New("--watch goes with --enter")
	case c.Ticks < 0 || c.Ticks > int(sim.MaxTick):
		return fmt.Errorf("--ticks is %d; use 1 to %d", c.Ticks, sim.MaxTick)
	case c.Players < 2 || c.Players > sim.MaxPlayers:
		return fmt.Errorf("--players is %d; use 2 to %d", c.Players, sim.MaxPlayers)
	case c.Timeout < time.Millisecond:
		return fmt.Errorf("--timeout is %v; use a positive duration, such as 10s", c.Timeout)
	}
	if info, err := os.Stat(c.Record); err == nil && info.IsDir() {
		return fmt.Errorf("--record %q is a folder; name a file", c.Record)
	}
	return nil
}

// Run plays one match, and reports on the standard output.
func (c *Command) Run(ctx context.Context) error {
	game, err := duel.Game()
	if err = cmp.Or(c.check(), err); err != nil {
		return err
	}
	m := match{Command: c, path: "relay"}
	if err := m.connect(game); err != nil {
		return err
	}
	err = m.play(ctx)
	stats := m.session.Stats()
	saveErr := errors.Join(m.session.Close(), m.room.Close())
	if saveErr == nil && m.recording.Len() > 0 {
		saveErr = atomicfile.Write(c.Record, m.recording.Bytes())
	}
	if _, panicked := errors.AsType[*sim.PanicError](err); panicked || errors.Is(err, netplay.ErrDesync) {
		fmt.Printf("FAIL  %s\n", say.Lines(err.Error()))
		return ErrFinding
	}
	if err = errors.Join(err, saveErr); err != nil {
		return err
	}
	fmt.Printf("ping %v, %s, %s\n", m.ping.Round(100*time.Microsecond), say.Count(stats.Rollbacks, "rollback"), say.Count(stats.Stalls, "stall"))
	fmt.Printf("ok %d ticks, hash %016x, path %s\n", m.tick, m.hash, m.path)
	return nil
}

// match is a bot in a room.
type match struct {
	*Command
	room      *meet.Room
	session   *netplay.Session
	recording bytes.Buffer
	buttons   *inputs.Bot
	// announced is set once the host has printed its link.
	announced bool

	// tick and hash are the confirmed world's, up to the tick after which a guest leaves.
	tick sim.Tick
	hash uint64
	// path and ping are the worst among the peers, as of the latest update of the match that had any.
	path  string
	ping  time.Duration
	paths []string
}

func (m *match) connect(game *sim.Game) (err error) {
	where := meet.Options{Server: m.Open, RelayOnly: m.RelayOnly, ConnectTimeout: m.ConnectTimeout}
	if m.Open != "" {
		m.room, err = meet.Open(where)
	} else {
		m.room, err = meet.Enter(m.Enter, where)
	}
	if err != nil {
		return err
	}
	options := netplay.Options{Code: m.room.Code(), Name: "bot", Timeout: m.Timeout, DesyncDir: os.TempDir(), OnTick: m.note}
	if m.Record != "" {
		options.Record, options.DesyncDir = &m.recording, filepath.Dir(m.Record)
	}
	switch {
	case m.Open != "":
		m.Ticks = cmp.Or(m.Ticks, defaultTicks)
		options.Match, options.Ticks = sim.Match{Seed: m.Seed, Players: m.Players}, m.Ticks
		m.session, err = netplay.Host(game, m.room, options)
	case m.Watch:
		m.session, err = netplay.Watch(game, m.room, m.room.Host(), options)
	default:
		m.session, err = netplay.Join(game, m.room, m.room.Host(), options)
	}
	if err != nil {
		return errors.Join(err, m.room.Close())
	}
	m.session.Predicted()
	return nil
}

func (m *match) note(w *sim.World) {
	if m.Ticks == 0 || m.tick == 0 || w.Tick() <= sim.Tick(m.Ticks) {
		m.tick, m.hash = w.Tick(), w.Hash()
	}
}

// play returns nil once the match has been played and agreed to its end.
func (m *match) play(ctx context.Context) error {
	ticker := time.NewTicker(time.Second / duel.Rate)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return errors.New("interrupted")
		case <-ticker.C:
		}
		// The link is printed once it works.
		if connected, _ := m.room.Connected(); connected && m.Open != "" && !m.announced {
			m.announced = true
			fmt.Println(m.room.Link())
		}
		before := m.session.Stats()
		m.notePaths(before)
		events, err := m.session.Update(m.nextInputs()...)
		if finished, short := m.report(events, before); finished || short != nil {
			return short
		}
		if err != nil || m.Enter != "" && m.Ticks > 0 && before.Agreed > sim.Tick(m.Ticks) {
			return err
		}
	}
}

func (m *match) nextInputs() []sim.Input {
	players := m.session.Players()
	held := make([]sim.Input, len(players))
	if _, ok := m.session.InputTick(); ok && len(players) > 0 {
		if m.buttons == nil {
			m.buttons = inputs.New(m.Seed, players[0], len(m.session.Game().Config().Buttons))
		}
		held[0] = m.buttons.Next()
	}
	return held
}

// report prints the session's events. short is set if the host is left with no other player.
func (m *match) report(events []netplay.Event, before netplay.Stats) (finished bool, short error) {
	for _, e := range events {
		switch e.Kind {
		case netplay.Confirmed, netplay.Announced, netplay.Cancelled:
			continue
		case netplay.Finished:
			finished = true
			m.note(m.session.Confirmed())
		case netplay.Left:
			alone := !slices.ContainsFunc(m.session.Stats().Peers, func(p netplay.PeerStats) bool { return len(p.Players) > 0 })
			if m.Open != "" && m.session.Confirmed() != nil && alone && before.Agreed < sim.Tick(m.Ticks) {
				short = errors.Join(fmt.Errorf("player %d left at tick %d of %d, so the rest was not checked", e.Player, e.Tick, m.Ticks), e.Err)
			}
		}
		fmt.Println(say.Lines(e.String()))
	}
	if finished {
		return true, nil
	}
	return false, short
}

// notePaths prints each peer's path when it changes.
func (m *match) notePaths(stats netplay.Stats) {
	// Guests leave one by one after the last tick, and the match's path is not that of the last to go.
	if len(stats.Peers) == 0 || m.Open != "" && stats.Confirmed >= sim.Tick(m.Ticks) {
		return
	}
	var lines []string
	m.path, m.ping = "direct", 0
	for _, peer := range stats.Peers {
		who := "a spectator"
		if m.Enter != "" {
			who = "the host"
		} else if len(peer.Players) > 0 {
			who = fmt.Sprint("player ", peer.Players[0])
		}
		line := fmt.Sprintf("path to %s: %v", who, peer.Path)
		if peer.Path.Relayed {
			m.path = "relay"
			line += " (" + peer.Path.Reason + ")"
		}
		if !slices.Contains(m.paths, line) {
			fmt.Printf("tick %d: %s\n", stats.Confirmed, line)
		}
		lines, m.ping = append(lines, line), max(m.ping, peer.Ping)
	}
	m.paths = lines
}
