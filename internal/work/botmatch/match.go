package botmatch

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// patience is how much virtual time may pass in silence, or without a confirmed tick.
const patience = time.Minute

type outcome struct {
	stats netplay.Stats
	err   error
}

// trail folds every tick's hashes into one number, so a long match takes no more memory.
type trail uint64

func (t *trail) add(h netplay.Hashes) {
	for _, hash := range [...]uint64{h.State, h.Playback} {
		*t = trail(bits.RotateLeft64(uint64(*t), 5)^hash) * 0x9e3779b97f4a7c15
	}
}

func hashesOf(w *sim.World) netplay.Hashes {
	return netplay.Hashes{State: w.Hash(), Playback: anim.Hash(w)}
}

// player is a bot at a session.
type player struct {
	session  *netplay.Session
	buttons  int
	seed     uint64
	bot      *bot.Bot
	trail    trail
	finished bool
	err      error
}

func (p *player) update() []netplay.Event {
	var input sim.Input
	if _, ok := p.session.InputTick(); ok {
		if p.bot == nil {
			p.bot = bot.New(p.seed, p.session.Players()[0], p.buttons)
		}
		input = p.bot.Next()
	}
	events, err := p.session.Update(input)
	p.finished = p.finished || slices.ContainsFunc(events, func(e netplay.Event) bool { return e.Kind == netplay.Finished })
	p.err = err
	return events
}

// offline runs the host's confirmed inputs in a game of its own, with no session.
type offline struct {
	world  *sim.World
	inputs []sim.Input
	trail  trail
	err    error
}

func (r *offline) follow(live *sim.World, hashes netplay.Hashes) {
	if r.err != nil {
		return
	}
	for player := range r.inputs {
		if r.inputs[player] = live.Input(player); r.inputs[player] == sim.Disconnected {
			r.err = fmt.Errorf("player %d timed out before tick %d; the network is too bad to play on", player, live.Tick())
			return
		}
	}
	if failure := step.Try(r.world, r.inputs); failure != nil {
		r.err = fmt.Errorf("the offline run: %w", failure)
		return
	}
	own := hashesOf(r.world)
	if r.trail.add(own); own == hashes {
		return
	}
	text := ""
	want, wantErr := capture.Take(r.world)
	got, gotErr := capture.Take(live)
	if errors.Join(wantErr, gotErr) == nil {
		fields, _ := capture.Compare(want, got)
		for _, field := range fields[:min(len(fields), 12)] {
			text += "\n  " + field.String()
		}
	}
	r.err = fmt.Errorf("%w at tick %d between an offline run and the host%s", netplay.ErrDesync, live.Tick(), text)
}

func playSeed(ctx context.Context, define func() (*sim.Game, error), o SoakOptions, seed uint64, alive func()) outcome {
	match := sim.Match{Seed: seed, Players: o.Players}
	g, err := define()
	if err != nil {
		return outcome{err: err}
	}
	reference := &offline{inputs: make([]sim.Input, o.Players)}
	if reference.world, err = g.NewWorld(match); err != nil {
		return outcome{err: err}
	}
	network := netsim.New(seed, o.conditions())
	var players []*player
	for number := range o.Players {
		if g, err = define(); err != nil {
			return outcome{err: err}
		}
		p := &player{seed: seed, buttons: len(g.Config().Buttons)}
		options := netplay.Options{Match: match, Ticks: o.Ticks, Players: []int{number}, Timeout: patience, OnTick: func(w *sim.World) {
			hashes := hashesOf(w)
			if p.trail.add(hashes); number == 0 {
				reference.follow(w, hashes)
			}
		}}
		endpoint := network.Endpoint(netsim.Addr(fmt.Sprint("player ", number)))
		if number == 0 {
			p.session, err = netplay.Host(g, endpoint, options)
		} else {
			options.Code = players[0].session.Code()
			p.session, err = netplay.Join(g, endpoint, netsim.Addr("player 0"), options)
		}
		if err != nil {
			return outcome{err: err}
		}
		if number > 0 {
			// The host alone runs each tick once, so state kept outside the world shows.
			p.session.Predicted()
		}
		period := time.Second / time.Duration(g.Config().Rate)
		endpoint.Every(period, func() { p.update() })
		network.Run(period / time.Duration(o.Players))
		players = append(players, p)
	}
	if err := run(ctx, network, players, alive); err != nil {
		return outcome{err: err}
	}
	return judge(players, reference)
}

// run plays until the match is finished or the host's session is over.
func run(ctx context.Context, network *netsim.Network, players []*player, alive func()) error {
	var reached sim.Tick
	var reachedAt time.Duration
	for slices.ContainsFunc(players, func(p *player) bool { return !p.finished && p.err == nil }) {
		if err := ctx.Err(); err != nil {
			return err
		}
		alive()
		network.Run(250 * time.Millisecond)
		if slices.ContainsFunc(players, func(p *player) bool { return p.err != nil && !errors.Is(p.err, netplay.ErrDesync) }) {
			return nil
		}
		if w := players[0].session.Confirmed(); w != nil && w.Tick() > reached {
			reached, reachedAt = w.Tick(), network.Now()
		} else if network.Now()-reachedAt > 3*patience {
			return fmt.Errorf("the match is stuck at tick %d; the network is too bad to play on", reached)
		}
	}
	return nil
}

// judge prefers the peers' own account of a fault, then the offline run's.
func judge(players []*player, reference *offline) outcome {
	var result outcome
	for number, p := range players {
		_, traced := errors.AsType[*netplay.Desync](p.err)
		if _, panicked := errors.AsType[*sim.PanicError](p.err); traced || panicked {
			return outcome{err: fmt.Errorf("player %d: %w", number, p.err)}
		}
	}
	if reference.err != nil {
		return outcome{err: reference.err}
	}
	for number, p := range players {
		if p.err != nil {
			return outcome{err: fmt.Errorf("player %d: %w", number, p.err)}
		}
	}
	for number, p := range players {
		if p.trail != reference.trail {
			return outcome{err: fmt.Errorf("%w: player %d differs from the offline run, though the peers agreed", netplay.ErrDesync, number)}
		}
		addStats(&result.stats, p.session.Stats())
	}
	return result
}
