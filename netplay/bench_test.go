package netplay_test

import (
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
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
