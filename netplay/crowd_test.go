package netplay_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// crowd describes a game of many moving bodies.
type crowd struct {
	entities int
	// heavy makes a step cost hundreds of times a copy.
	heavy bool
	// animated gives each body a looping clip.
	animated bool
	// churning restarts 10 clips and replaces one entity on each tick.
	churning bool
}

type body struct{ Position, Velocity fixed.Vec }

func (b *body) move(wind fixed.Vec) {
	b.Position.X += b.Velocity.X + wind.X
	b.Position.Y += b.Velocity.Y + wind.Y
}

// think is work that costs the same in any language: each round waits for the last.
func (b *body) think() {
	z := uint64(b.Position.X)
	for range 128 {
		z = (z ^ z>>29) * 0xbf58476d1ce4e5b9
	}
	b.Velocity.X = fixed.Num(z >> 32)
}

func (c crowd) game(t testing.TB) *sim.Game {
	g := sim.NewGame(sim.Config{Name: "crowd", Rate: 60, Players: 2})
	bodies := sim.NewTable[body](g, "body")
	var walk anim.Clip
	if c.animated {
		sheet, err := anim.NewGrid("walker", anim.Grid{
			ImageWidth: 256, ImageHeight: 32, FrameWidth: 32, FrameHeight: 32,
			Duration: 100 * anim.Millisecond, Tags: []anim.Tag{{Name: "walk", From: 1, To: 8}},
		})
		require.NoError(t, err)
		anim.Install(g, sheet)
		walk = sheet.MustClip("walk")
	}
	spawn := func(w *sim.World) {
		e := w.Spawn()
		bodies.Set(w, e, body{Velocity: fixed.Vec{X: w.Rand().Between(0, fixed.One), Y: w.Rand().Between(0, fixed.One)}})
		if c.animated {
			anim.Play(w, e, walk)
			anim.SetTime(w, e, anim.Time(w.Rand().IntN(800))*anim.Millisecond)
		}
	}
	g.Setup(func(w *sim.World, _ sim.Match) error {
		for range c.entities {
			spawn(w)
		}
		return nil
	})
	g.System("move", func(w *sim.World) {
		wind := fixed.Vec{X: fixed.Num(w.Input(0) % 128), Y: fixed.Num(w.Input(1) % 128)}
		for _, b := range bodies.All(w) {
			b.move(wind)
		}
	})
	if c.heavy {
		g.System("think", func(w *sim.World) {
			for _, b := range bodies.All(w) {
				b.think()
			}
		})
	}
	if c.churning {
		g.System("churn", func(w *sim.World) {
			all := (*core.Table[body])(bodies).In((*core.World)(w)).Living().Owners
			for range 10 {
				anim.Restart(w, sim.Entity(all[w.Rand().IntN(len(all))]))
			}
			w.Despawn(sim.Entity(all[w.Rand().IntN(len(all))]))
			spawn(w)
		})
	}
	return g
}

// cycleTicks is after how many ticks the players' changes of input repeat, so that every cycle is the same work.
const cycleTicks = 150

// pressure is how hard the network and the players make a match.
type pressure struct {
	latency       time.Duration
	delay, window int
	eager         bool
	// changes is how often in a cycle each player's input changes.
	changes int
	// guessed is how many ticks each peer has run before it has their input. It follows from the rest.
	guessed [2]int
}

func everyday() pressure {
	return pressure{latency: 50 * time.Millisecond, delay: 2, window: 8, changes: cycleTicks / 6, guessed: [2]int{2, 1}}
}

// deepRollbacks has both peers guess wrong on every update, and run 8 or 9 ticks again.
func deepRollbacks() pressure {
	return pressure{latency: 9*period - period/4, delay: 1, window: 12, eager: true, changes: cycleTicks, guessed: [2]int{9, 8}}
}

// inputs returns a player's input for each tick.
func (p pressure) inputs(player int) func(sim.Tick) sim.Input {
	var cycle [cycleTicks]sim.Input
	for _, tick := range rand.New(rand.NewPCG(1, uint64(player))).Perm(cycleTicks)[:p.changes] {
		for ; tick < cycleTicks; tick++ {
			cycle[tick]++
		}
	}
	return func(tick sim.Tick) sim.Input { return cycle[tick%cycleTicks] % sim.Input(p.changes) }
}

// crowdMatch is two predicting peers.
type crowdMatch struct {
	network     *netsim.Network
	host, guest *netplay.Session
	spectators  int
	// around has, for each peer, a function that makes its updates.
	around [2]func(update func())
}

func newCrowdMatch(t testing.TB, c crowd, p pressure, hostOptions func(*netplay.Options)) *crowdMatch {
	m := &crowdMatch{network: netsim.New(1, netsim.Conditions{Latency: p.latency})}
	for player, session := range []**netplay.Session{&m.host, &m.guest} {
		endpoint := m.network.Endpoint(netsim.Addr("AB"[player : player+1]))
		o := netplay.Options{Code: code, Delay: &p.delay, Window: &p.window, Eager: p.eager}
		var err error
		if player > 0 {
			*session, err = netplay.Join(c.game(t), endpoint, netsim.Addr("A"), o)
		} else {
			if hostOptions != nil {
				hostOptions(&o)
			}
			*session, err = netplay.Host(c.game(t), endpoint, o)
		}
		require.NoError(t, err)
		s, input := *session, p.inputs(player)
		s.Predicted()
		update := func() {
			tick, _ := s.InputTick()
			if _, err := s.Update(input(tick)); err != nil {
				t.Fatal(err)
			}
		}
		m.around[player] = untimed
		endpoint.Every(period, func() { m.around[player](update) })
		m.network.Run(period / 3)
	}
	m.cycle()
	m.cycle()
	return m
}

func untimed(update func()) { update() }

// timeBoth is a [ratio.Cycle].
func (m *crowdMatch) timeBoth(timed func(update func())) {
	m.around[0], m.around[1] = timed, timed
	m.cycle()
}

// watch adds a spectator.
func (m *crowdMatch) watch(t testing.TB, g *sim.Game) (*netplay.Session, *netsim.Endpoint) {
	m.spectators++
	endpoint := m.network.Endpoint(netsim.Addr(fmt.Sprint("S", m.spectators)))
	s, err := netplay.Watch(g, endpoint, netsim.Addr("A"), netplay.Options{Code: code})
	require.NoError(t, err)
	endpoint.Every(period, func() {
		if _, err := s.Update(); err != nil {
			t.Fatal(err)
		}
	})
	return s, endpoint
}

func (m *crowdMatch) cycle() { m.network.Run(cycleTicks * period) }
