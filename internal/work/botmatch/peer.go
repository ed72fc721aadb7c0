package botmatch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/sameframe/sameframe/internal/files/atomicfile"
	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/sim"
)

// DefaultTicks is the length of a match that nothing else ends.
const DefaultTicks = 600

// PeerOptions are the flags of replaycheck peer.
type PeerOptions struct {
	// Host is the address to listen on, or Join the host's. Record is a file to write.
	Host, Join, Code, Record string
	// Serve is Host with no player. Its Ticks may be 0 if the game's rules end the match.
	Serve string
	// Ticks is the length of the host's match. A guest plays to the host's end,
	// or leaves after Ticks if that is not 0 and comes sooner.
	Ticks, Players int
	Seed           uint64
	// Pins has at most one choice: this peer's.
	Pins lineup.Pins
	// Timeout is how long the other side may be silent; 0 is 10 seconds.
	Timeout time.Duration
}

func (o PeerOptions) check() error {
	switch {
	case len(slices.DeleteFunc([]string{o.Host, o.Serve, o.Join}, func(address string) bool { return address == "" })) != 1:
		return errors.New("give either --host ADDR or --join ADDR, or --serve ADDR")
	case o.Serve != "" && len(o.Pins.Choices) > 0:
		return errors.New("--serve has no player; give each guest its --choice")
	case o.Join != "" && o.Code == "":
		return errors.New("--join needs the --code that the host printed or was given")
	case o.Ticks < 0 || o.Ticks == 0 && o.Host != "":
		return fmt.Errorf("--ticks is %d; use 1 or more", o.Ticks)
	case len(o.Pins.Choices) > 1:
		return errors.New("a peer has one player, so give one --choice")
	case o.Join != "" && o.Pins.Options != nil:
		return errors.New("the host sets a match's --options; leave them out with --join")
	case o.Players < 0 || o.Players == 1 || o.Players > sim.MaxPlayers:
		return fmt.Errorf("--players is %d; use 2 to %d", o.Players, sim.MaxPlayers)
	}
	if info, err := os.Stat(o.Record); err == nil && info.IsDir() {
		return fmt.Errorf("--record %q is a folder; name a file", o.Record)
	}
	return nil
}

func (o PeerOptions) length() string {
	if o.Ticks == 0 {
		return "a match that the rules had not ended"
	}
	return strconv.Itoa(o.Ticks)
}

// Peer plays one bot over UDP, or serves others, in real time. A finding is a desync or a panic.
// A desync is saved beside the recording, or else in the temporary folder.
func Peer(ctx context.Context, newGame func() (*sim.Game, error), o PeerOptions, out io.Writer, progress func()) (finding bool, err error) {
	if err := o.check(); err != nil {
		return false, err
	}
	g, err := newGame()
	if err != nil {
		return false, err
	}
	sweep, err := lineup.Of(g).Sweep(1, o.Pins)
	if err != nil {
		return false, err
	}
	own := sweep.Single(o.Seed)
	// The file is written only at the end, so that it is whole or absent.
	var recording bytes.Buffer
	options := netplay.Options{
		Code: o.Code, Ticks: o.Ticks, Choices: own.Choices,
		Match:   sim.Match{Seed: o.Seed, Players: cmp.Or(o.Players, max(g.Config().Players, 2)), Options: own.Options},
		Timeout: cmp.Or(o.Timeout, 10*time.Second), DesyncDir: os.TempDir(),
	}
	if o.Serve != "" {
		if o.Ticks == 0 && (*core.Game)(g).Ending() == nil {
			o.Ticks = DefaultTicks
		}
		options.Choices, options.Ticks = nil, o.Ticks
	}
	if o.Record != "" {
		options.Record, options.DesyncDir = &recording, filepath.Dir(o.Record)
	}
	session, socket, err := connect(g, o, options, out)
	if err != nil {
		return false, err
	}
	session.Predicted()
	err = playLive(ctx, &player{session: session, seed: o.Seed, buttons: len(g.Config().Buttons)}, g.Config().Rate, o, out, progress)
	stats := session.Stats()
	saveErr := errors.Join(session.Close(), socket.Close())
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if saveErr == nil && recording.Len() > 0 {
		saveErr = atomicfile.Write(o.Record, recording.Bytes())
	}
	switch {
	case isFinding(err):
		fmt.Fprintf(out, "FAIL  %s\n", say.Lines(err.Error()))
		return true, saveErr
	case err != nil:
		return false, errors.Join(err, saveErr)
	}
	hashes := hashesOf(session.Confirmed())
	fmt.Fprintf(out, "ok    %s, state hash %016x, playback hash %016x\n", say.Count(stats.Confirmed, "tick"), hashes.State, hashes.Playback)
	fmt.Fprintf(out, "      %s, %s, %s sent, %d dropped\n", say.Count(stats.Rollbacks, "rollback"), say.Count(stats.Stalls, "stall"),
		say.Count(stats.PacketsSent, "packet"), stats.Damaged+stats.Invalid)
	return false, saveErr
}

func connect(g *sim.Game, o PeerOptions, options netplay.Options, out io.Writer) (session *netplay.Session, socket *netplay.Socket, err error) {
	var host net.Addr
	if o.Join == "" {
		socket, err = netplay.Listen(cmp.Or(o.Host, o.Serve))
	} else {
		socket, host, err = netplay.Dial(o.Join)
	}
	if err != nil {
		return nil, nil, err
	}
	switch {
	case o.Host != "":
		session, err = netplay.Host(g, socket, options)
	case o.Serve != "":
		session, err = netplay.Serve(g, socket, options)
	default:
		session, err = netplay.Join(g, socket, host, options)
	}
	switch {
	case err != nil:
		return nil, nil, errors.Join(err, socket.Close())
	case o.Join != "":
		fmt.Fprintf(out, "joining %v\n", host)
	case o.Code == "":
		fmt.Fprintf(out, "listening on %v\ncode %s\n", socket.Addr(), session.Code())
	default:
		fmt.Fprintf(out, "listening on %v\n", socket.Addr())
	}
	return session, socket, nil
}

// playLive returns nil once the match has been played and agreed to its end.
func playLive(ctx context.Context, p *player, rate int, o PeerOptions, out io.Writer, progress func()) error {
	ticker := time.NewTicker(time.Second / time.Duration(rate))
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
		progress()
		var short error
		agreed := p.session.Stats().Agreed
		for _, e := range p.update() {
			switch e.Kind {
			case netplay.Confirmed, netplay.Announced, netplay.Cancelled:
				continue
			case netplay.Refused:
				// A server waits on for the right guests.
				if o.Serve == "" && errors.Is(e.Err, netplay.ErrIncompatible) {
					short = e.Err
				}
			case netplay.Left:
				if o.Join == "" && p.session.Confirmed() != nil && (o.Ticks == 0 || agreed < sim.Tick(o.Ticks)) && !hasPlayers(p.session.Stats()) {
					short = errors.Join(fmt.Errorf("player %d left at tick %d of %s, so the rest was not checked", e.Player, e.Tick, o.length()), e.Err)
				}
			}
			fmt.Fprintln(out, say.Lines(e.String()))
		}
		switch {
		case p.finished:
			return nil
		case p.err != nil:
			return p.err
		case short != nil:
			// Stay until the other side has heard why.
			for range rate / 2 {
				<-ticker.C
				p.update()
			}
			return short
		case o.Join != "" && o.Ticks > 0 && agreed > sim.Tick(o.Ticks):
			return nil
		}
	}
}

func hasPlayers(stats netplay.Stats) bool {
	for _, peer := range stats.Peers {
		if len(peer.Players) > 0 {
			return true
		}
	}
	return false
}
