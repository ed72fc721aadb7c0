package botmatch

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/bot"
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

func hashesOf(w *sim.World) netplay.Hashes {
	return netplay.Hashes{State: w.Hash(), Playback: anim.Hash(w)}
}

// player is a bot at a session.
type player struct {
	session *netplay.Session
	buttons int
	seed    uint64
	bot     *bot.Bot
	// number is its player, and left is set once it has closed its session on purpose. Only a soak uses them.
	number         int
	left, finished bool
	err            error
}

func (p *player) update() []netplay.Event {
	// A server has no player, and a guest none before its match.
	inputs := make([]sim.Input, len(p.session.Players()))
	if _, ok := p.session.InputTick(); ok {
		if p.bot == nil {
			p.bot = bot.New(p.seed, p.session.Players()[0], p.buttons)
		}
		inputs[0] = p.bot.Next()
	}
	events, err := p.session.Update(inputs...)
	p.finished = p.finished || slices.ContainsFunc(events, func(e netplay.Event) bool { return e.Kind == netplay.Finished })
	p.err = err
	return events
}

// soakMatch is one match between bots on the simulated network.
type soakMatch struct {
	SoakOptions
	define    func() (*sim.Game, error)
	match     sim.Match
	network   *netsim.Network
	reference *offline
	// players holds the latest session of each, and all those that have left too.
	players, all []*player
}

func play(ctx context.Context, define func() (*sim.Game, error), o SoakOptions, match sim.Match, alive func()) outcome {
	m := soakMatch{SoakOptions: o, define: define, match: match, network: netsim.New(match.Seed, o.conditions()), players: make([]*player, o.Players)}
	g, err := define()
	if err == nil {
		m.reference, err = newOffline(g, match)
	}
	for number := 0; number < o.Players && err == nil; number++ {
		err = m.enter(number)
	}
	if err == nil {
		err = m.run(ctx, alive)
	}
	if err != nil {
		return outcome{err: err}
	}
	return m.judge()
}

// enter gives a player a new session, in a game of its own.
func (m *soakMatch) enter(number int) error {
	g, err := m.define()
	if err != nil {
		return err
	}
	p := &player{number: number, seed: m.match.Seed, buttons: len(g.Config().Buttons)}
	options := netplay.Options{
		Match: sim.Match{Seed: m.match.Seed, Players: m.match.Players, Options: m.match.Options}, Ticks: m.Ticks,
		Players: []int{number}, Choices: m.match.Choices[number : number+1], Timeout: patience,
		OnTick: func(w *sim.World) { m.reference.see(number, w) },
	}
	endpoint := m.network.Endpoint(netsim.Addr(fmt.Sprint("peer ", len(m.all))))
	if number == 0 {
		p.session, err = netplay.Host(g, endpoint, options)
	} else {
		options.Code = m.players[0].session.Code()
		p.session, err = netplay.Join(g, endpoint, netsim.Addr("peer 0"), options)
	}
	if err != nil {
		return err
	}
	if number > 0 {
		// The host alone runs each tick once, so state kept outside the world shows.
		p.session.Predicted()
	}
	period := time.Second / time.Duration(g.Config().Rate)
	endpoint.Every(period, func() {
		if !p.left {
			p.update()
		}
	})
	m.network.Run(period / time.Duration(m.Players))
	m.players[number], m.all = p, append(m.all, p)
	return nil
}

// absence is when a guest leaves and when it returns, by the host's confirmed tick.
type absence struct {
	player      int
	from, until sim.Tick
}

// planAbsence leaves the first half of a match undisturbed, and time to return in.
func (m *soakMatch) planAbsence() absence {
	random := rand.New(rand.NewPCG(m.match.Seed, 0))
	eighth := int32(m.Ticks/8 + 1)
	from := sim.Tick(int32(m.Ticks/2) + random.Int32N(eighth))
	return absence{player: 1 + int(m.match.Seed%uint64(m.Players-1)), from: from, until: from + sim.Tick(random.Int32N(min(eighth, 300)))}
}

// run plays until the match is finished or a session is over.
func (m *soakMatch) run(ctx context.Context, alive func()) error {
	const slice = 50 * time.Millisecond
	away := m.planAbsence()
	var reached sim.Tick
	var reachedAt time.Duration
	for slices.ContainsFunc(m.players, func(p *player) bool { return !p.finished && p.err == nil }) {
		if err := ctx.Err(); err != nil {
			return err
		}
		alive()
		m.network.Run(slice)
		if slices.ContainsFunc(m.all, func(p *player) bool { return p.err != nil && !errors.Is(p.err, netplay.ErrDesync) }) {
			return nil
		}
		if w := m.players[0].session.Confirmed(); w != nil && w.Tick() > reached {
			reached, reachedAt = w.Tick(), m.network.Now()
		} else if m.network.Now()-reachedAt > 3*patience {
			return fmt.Errorf("the match is stuck at tick %d; the network is too bad to play on", reached)
		}
		if err := m.comeAndGo(away, reached); err != nil {
			return err
		}
	}
	return nil
}

func (m *soakMatch) comeAndGo(away absence, reached sim.Tick) error {
	switch p := m.players[away.player]; {
	case len(m.all) > m.Players || p.err != nil || p.finished || p.session.Confirmed() == nil:
	case !p.left && reached >= away.from:
		p.left, m.reference.excused = true, away.player
		return p.session.Close()
	case p.left && (reached >= away.until || m.players[0].finished || m.players[0].err != nil):
		return m.enter(away.player)
	}
	return nil
}

// judge prefers the peers' own account of a fault, then the offline run's.
func (m *soakMatch) judge() outcome {
	for _, p := range m.all {
		_, traced := errors.AsType[*netplay.Desync](p.err)
		if _, panicked := errors.AsType[*sim.PanicError](p.err); traced || panicked {
			return outcome{err: fmt.Errorf("player %d: %w", p.number, p.err)}
		}
	}
	if m.reference.err != nil {
		return outcome{err: m.reference.err}
	}
	var result outcome
	for _, p := range m.all {
		if errors.Is(p.err, netplay.ErrIncompatible) {
			return outcome{err: fmt.Errorf("%w: the Game function defines another game on each call: %w", netplay.ErrDesync, p.err)}
		} else if p.err != nil {
			return outcome{err: fmt.Errorf("player %d: %w", p.number, p.err)}
		}
		addStats(&result.stats, p.session.Stats())
	}
	return result
}
