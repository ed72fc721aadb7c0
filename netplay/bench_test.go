package netplay_test

import (
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// botMatch is sessions that keep no history, for measuring.
type botMatch struct {
	network  *netsim.Network
	sessions []*netplay.Session
}

func newBotMatch(t testing.TB, define func() (*sim.Game, error), c netsim.Conditions, players, ticks int) *botMatch {
	m := &botMatch{network: netsim.New(1, c)}
	for player := range players {
		g, err := define()
		require.NoError(t, err)
		endpoint := m.network.Endpoint(netsim.Addr(fmt.Sprint(player)))
		o := netplay.Options{Code: code, Match: sim.Match{Players: players}, Ticks: ticks}
		s, err := netplay.Host(g, endpoint, o)
		if player > 0 {
			s, err = netplay.Join(g, endpoint, netsim.Addr("0"), o)
		}
		require.NoError(t, err)
		hands := bot.New(1, player, len(g.Config().Buttons))
		endpoint.Every(period, func() {
			if _, err := s.Update(hands.Next()); err != nil {
				t.Fatal(err)
			}
		})
		m.network.Run(period / 3)
		m.sessions = append(m.sessions, s)
	}
	return m
}

func (m *botMatch) runTo(tick sim.Tick) {
	for _, s := range m.sessions {
		for s.Confirmed() == nil || s.Confirmed().Tick() < tick {
			m.network.Run(period)
		}
	}
}

// steadyDuel returns the allocations, packets and bytes of one peer in a tick.
func steadyDuel(t testing.TB) (allocations, packets, bytes float64) {
	const ticks = 3000
	m := newBotMatch(t, duel.Game, usual(), 2, 0)
	m.sessions[1].Predicted()
	m.runTo(20_000)
	before := m.sessions[1].Stats()
	allocations = testing.AllocsPerRun(ticks-1, func() { m.network.Run(period) })
	after := m.sessions[1].Stats()
	played := float64(after.Tick - before.Tick)
	return allocations, float64(after.PacketsSent-before.PacketsSent) / played, float64(after.BytesSent-before.BytesSent) / played
}

func TestSteadyDuelIsLean(t *testing.T) {
	long(t)
	allocations, packets, bytes := steadyDuel(t)
	assert.Zero(t, allocations)
	assert.InDelta(t, 1, packets, 0.001)
	assert.LessOrEqual(t, bytes, 48.0)
}

func TestProtocolNeverAllocates(t *testing.T) {
	m := newBotMatch(t, emptyGame, usual(), 2, 0)
	m.sessions[1].Predicted()
	m.runTo(1000)
	assert.Zero(t, testing.AllocsPerRun(1, func() { m.network.Run(1000 * period) }))
}

func BenchmarkRatioDuelBytesPerTick(b *testing.B) {
	for b.Loop() {
		allocations, packets, bytes := steadyDuel(b)
		b.ReportMetric(bytes, "ratio")
		b.ReportMetric(48, "at-most")
		b.ReportMetric(packets, "packets")
		b.ReportMetric(allocations, "allocs")
	}
}

func BenchmarkRatioHeapAfter100000Ticks(b *testing.B) {
	for b.Loop() {
		m := newBotMatch(b, duel.Game, netsim.Conditions{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.02}, 2, 0)
		m.runTo(10_000)
		before := liveHeap()
		m.runTo(100_000)
		b.ReportMetric(float64(liveHeap())/float64(before), "ratio")
		b.ReportMetric(1.05, "at-most")
		m.runTo(100_001)
	}
}

// emptyGame has the duel's buttons and no state, which leaves little but the session's own work.
func emptyGame() (*sim.Game, error) {
	return sim.NewGame(sim.Config{Name: "empty", Rate: 60, Players: 2, Buttons: []string{"1", "2", "3", "4", "5", "6", "7"}}), nil
}

// BenchmarkRatioSessionOverhead overstates the session's time: it also counts the
// simulated network, the bots, and stepping, copying and hashing an empty world.
func BenchmarkRatioSessionOverhead(b *testing.B) {
	m := newBotMatch(b, emptyGame, usual(), 2, 0)
	m.runTo(1000)
	block, err := aes.NewCipher(make([]byte, 16))
	require.NoError(b, err)
	gcm, err := cipher.NewGCM(block)
	require.NoError(b, err)
	stats := m.sessions[0].Stats()
	const header, tag = 5, 16
	nonce, body, sealed := make([]byte, 12), make([]byte, stats.BytesSent/stats.PacketsSent-header-tag), make([]byte, 0, 128)
	ratio.AtMost(b, 8, func() { m.network.Run(period) }, func() {
		for range m.sessions {
			if _, err := gcm.Open(body[:0], nonce, gcm.Seal(sealed, nonce, body, nil), nil); err != nil {
				b.Fatal(err)
			}
		}
	})
}

const rollbackTicks = 8

type body struct{ Position, Velocity fixed.Vec }

// crowd is n animated entities and one system that moves them all.
func crowd(b *testing.B, n int) (*sim.Game, *sim.Table[body]) {
	sheet, err := anim.NewGrid("walker", anim.Grid{
		ImageWidth: 256, ImageHeight: 32, FrameWidth: 32, FrameHeight: 32,
		Duration: 100 * anim.Millisecond, Tags: []anim.Tag{{Name: "walk", From: 1, To: 8}},
	})
	require.NoError(b, err)
	g := sim.NewGame(sim.Config{Name: "crowd", Rate: 60, Players: 2})
	anim.Install(g, sheet)
	bodies := sim.NewTable[body](g, "body")
	g.Setup(func(w *sim.World, _ sim.Match) error {
		for range n {
			e := w.Spawn()
			bodies.Set(w, e, body{Velocity: fixed.Vec{X: w.Rand().Between(0, fixed.Ratio(2, 1)), Y: w.Rand().Between(0, fixed.Ratio(2, 1))}})
			anim.Play(w, e, sheet.MustClip("walk"))
		}
		return nil
	})
	g.System("move", func(w *sim.World) {
		wind := fixed.Num(w.Input(1))
		for _, row := range bodies.All(w) {
			row.Position.X += row.Velocity.X + wind
			row.Position.Y += row.Velocity.Y
		}
	})
	return g, bodies
}

// onlineTick returns a tick of a real match. If wrong, both peers guess wrong on every update,
// and run 8 ticks again. The guest is eager so that its rollbacks are as deep as the host's.
func onlineTick(b *testing.B, g *sim.Game, wrong bool) func() {
	network := netsim.New(1, netsim.Conditions{Latency: 9*period - period/4})
	o := netplay.Options{Code: code, Delay: new(1), Window: new(12), Eager: true}
	first, second := network.Endpoint("A"), network.Endpoint("B")
	host, err := netplay.Host(g, first, o)
	require.NoError(b, err)
	guest, err := netplay.Join(g, second, first.Addr(), o)
	require.NoError(b, err)
	for endpoint, s := range map[*netsim.Endpoint]*netplay.Session{first: host, second: guest} {
		s.Predicted()
		var input sim.Input
		endpoint.Every(period, func() {
			if wrong {
				input++
			}
			if _, err := s.Update(input); err != nil {
				b.Fatal(err)
			}
		})
	}
	network.Run(10 * time.Second)
	before := host.Stats().Resimulated + guest.Stats().Resimulated
	network.Run(10 * period)
	var redone int64
	if wrong {
		redone = 2 * 10 * (rollbackTicks - 1)
	}
	require.Equal(b, redone, host.Stats().Resimulated+guest.Stats().Resimulated-before,
		"the confirmed step is the first of the 8")
	return func() { network.Run(period) }
}

// asGGPO is a tick of two peers that each load, then step, save and hash the ticks redone and the new one.
func asGGPO(b *testing.B, g *sim.Game, redone int, load, save func(w *sim.World, slot int)) func() {
	w, err := g.NewWorld(sim.Match{})
	require.NoError(b, err)
	save(w, 0)
	slot := 0
	return func() {
		for range 2 {
			if redone > 0 {
				load(w, slot)
			}
			for i := range redone + 1 {
				w.Step(0, sim.Input(i))
				save(w, (slot+1+i)%ggpoSlots)
				w.Hash()
				anim.Hash(w)
			}
			slot = (slot + 1) % ggpoSlots
		}
	}
}

const ggpoSlots = 10

func savingCopies(b *testing.B, g *sim.Game, redone int) func() {
	var slots [ggpoSlots]*sim.World
	return asGGPO(b, g, redone, func(w *sim.World, slot int) { w.CopyFrom(slots[slot]) }, func(w *sim.World, slot int) {
		if slots[slot] == nil {
			slots[slot] = w.Clone()
		}
		slots[slot].CopyFrom(w)
	})
}

// BenchmarkDeepRollback is a tick of two peers that each run 8 ticks again.
func BenchmarkDeepRollback(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		g, _ := crowd(b, n)
		for tick := onlineTick(b, g, true); b.Loop(); {
			tick()
		}
	})
}

// BenchmarkRatioRightGuessesInAHeavyGame is where two worlds lose: with no
// rollback every tick is still stepped twice, and here stepping is most of the cost.
func BenchmarkRatioRightGuessesInAHeavyGame(b *testing.B) {
	g, bodies := crowd(b, 1000)
	g.System("steer", func(w *sim.World) {
		for _, row := range bodies.All(w) {
			for range 8 {
				row.Velocity = fixed.Vec{X: fixed.One}.Rotate(row.Velocity.Angle() + fixed.Half)
			}
		}
	})
	ratio.Cost(b, onlineTick(b, g, false), savingCopies(b, g, 0))
}
