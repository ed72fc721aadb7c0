package netplay_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// gather seats that many players, with no prediction, as only their pace matters.
func gather(t *testing.T, c netsim.Conditions, players int, o netplay.Options) *table {
	tb := newTable(t, 1, c)
	o.Match.Players = players
	tb.host(o).predict = false
	for i := 1; i < players; i++ {
		tb.join(fmt.Sprint("P", i), o).predict = false
	}
	return tb
}

// meanDepths plays for a while, and returns each peer's mean prediction depth.
func (tb *table) meanDepths(d time.Duration) []float64 {
	depths, updates := make([]float64, len(tb.peers)), make([]float64, len(tb.peers))
	for i, p := range tb.peers {
		p.afterUpdate = func() {
			updates[i]++
			depths[i] += (float64(p.Stats().Depth) - depths[i]) / updates[i]
		}
	}
	tb.network.Run(d)
	return depths
}

func TestBothGuessEquallyFarAtAnyRate(t *testing.T) {
	t.Parallel()
	links := []netsim.Conditions{{Latency: 40 * time.Millisecond}, {Latency: 75 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02}}
	for _, link := range links {
		for rate := 50; rate <= 60; rate += shortened(1, 5) {
			for slow := range 2 {
				tb := gather(t, link, 2, netplay.Options{})
				tb.peers[slow].Every(time.Second/time.Duration(rate), tb.peers[slow].update)

				depths := tb.meanDepths(20 * time.Second)

				what := fmt.Sprintf("peer %d at %d a second, %v each way: depths %.2f", slow, rate, link.Latency, depths)
				assert.InDelta(t, depths[0], depths[1], 1.5, what)
				assert.Less(t, tb.peers[slow].Stats().Waits+tb.peers[slow].Stats().Stalls, int64(10), "%s: the slow one is held up too", what)
				assert.InDelta(t, rate, tb.peers[slow].Stats().UpdateRate, 0.1, what)
				assert.InDelta(t, 60, tb.peers[1-slow].Stats().UpdateRate, 0.1, what)
				assert.InDelta(t, rate, tb.peers[1-slow].Stats().Peers[0].UpdateRate, 0.1, what)
			}
		}
	}
}

func TestFastGuestKeepsPaceWithASlowOneThroughTheHost(t *testing.T) {
	tb := gather(t, usual(), 3, netplay.Options{})
	tb.peers[2].Every(time.Second/52, tb.peers[2].update)

	depths := tb.meanDepths(20 * time.Second)

	assert.InDelta(t, depths[1], depths[2], 1.5)
}

func TestOneLongFrameIsNoWrongRate(t *testing.T) {
	tb := gather(t, usual(), 2, netplay.Options{})
	a, b := tb.peers[0], tb.peers[1]
	a.runTo(200)
	b.stop()
	tb.network.Run(400 * time.Millisecond)
	b.Every(period, b.update)
	b.afterUpdate = func() { require.InDelta(t, 60, b.Stats().UpdateRate, 0.1) }

	tb.network.Run(4 * time.Second)

	assert.InDelta(t, 60, a.Stats().Peers[0].UpdateRate, 0.1)
}

// speed is the share of its ticks that the slowest peer confirms in 20 seconds.
func (tb *table) speed() float64 {
	tb.peers[0].runTo(1)
	tb.network.Run(time.Second)
	var before []sim.Tick
	for _, p := range tb.peers {
		before = append(before, p.Stats().Confirmed)
	}
	tb.network.Run(20 * time.Second)
	least := sim.MaxTick
	for i, p := range tb.peers {
		least = min(least, p.Stats().Confirmed-before[i])
	}
	return float64(least) / (20 * 60)
}

func roundTrip(millis time.Duration) netsim.Conditions {
	return netsim.Conditions{Latency: millis * time.Millisecond / 2, Jitter: 5 * time.Millisecond, Loss: 0.01}
}

func TestMorePlayersRunAtFullSpeed(t *testing.T) {
	t.Parallel()
	for _, players := range []int{4, 3, 8}[:shortened(3, 1)] {
		for _, rtt := range []time.Duration{150, 250} {
			tb := gather(t, roundTrip(rtt), players, netplay.Options{})
			speed := tb.speed()
			t.Logf("%d players at %d ms: %.3f, window %d", players, rtt, speed, tb.peers[1].Stats().Window)
			assert.GreaterOrEqual(t, speed, 0.99, "%d players at %d ms", players, rtt)
			tb.verify()
		}
	}
}

func TestWindowGrowsOnlyIfUnsetAndNeeded(t *testing.T) {
	for name, tb := range map[string]*table{
		"a duel":     gather(t, roundTrip(400), 2, netplay.Options{}),
		"set":        gather(t, roundTrip(250), 3, netplay.Options{Window: new(8)}),
		"short path": gather(t, roundTrip(20), 3, netplay.Options{}),
	} {
		tb.peers[0].runTo(120)
		for _, p := range tb.peers {
			assert.Equal(t, 8, p.Stats().Window, name)
		}
	}
}

func TestAutoDelayIsHalfThePath(t *testing.T) {
	t.Parallel()
	// A tick is 16.7 ms, and an input travels for half of the round trip.
	for rtt, want := range map[time.Duration]int{10: 1, 130: 2, 200: 3, 330: 5, 900: 8} {
		tb := gather(t, netsim.Conditions{Latency: rtt * time.Millisecond / 2}, 2, netplay.Options{AutoDelay: true, Delay: new(1)})
		tb.peers[0].runTo(200)
		for _, p := range tb.peers {
			assert.Equal(t, want, p.Stats().Delay, "%d ms", rtt)
		}
		tb.verify()
	}
}

func TestAutoDelayFollowsThePingAndHoldsUnderJitter(t *testing.T) {
	tb := gather(t, netsim.Conditions{Latency: 72 * time.Millisecond, Jitter: 10 * time.Millisecond}, 2, netplay.Options{AutoDelay: true})
	a, b := tb.peers[0], tb.peers[1]
	a.runTo(1)
	changes, last := 0, a.Stats().Delay
	a.afterUpdate = func() {
		if delay := a.Stats().Delay; delay != last {
			changes, last = changes+1, delay
		}
	}
	a.runTo(900)
	assert.LessOrEqual(t, changes, 1)

	require.NoError(t, b.SetDelay(3))
	a.SetPath(b.Endpoint, netsim.Conditions{Latency: 330 * time.Millisecond})
	b.SetPath(a.Endpoint, netsim.Conditions{Latency: 70 * time.Millisecond})
	tb.network.Run(10 * time.Second)

	assert.InDelta(t, 6, a.Stats().Delay, 1)
	assert.Equal(t, 3, b.Stats().Delay, "SetDelay takes over")
	tb.verify()
}

// The figures that open docs/netplay.md.
func TestFramesUntilAPlayerSeesTheirOwnInput(t *testing.T) {
	tb := gather(t, netsim.Conditions{Latency: 60 * time.Millisecond}, 2, netplay.Options{})
	eager := gather(t, netsim.Conditions{Latency: 60 * time.Millisecond}, 2, netplay.Options{Eager: true})
	lag := func(tb *table, i int) (confirmed, predicted int) {
		tb.peers[0].runTo(600)
		// The next update takes an input for this tick, and is frame 0.
		tick, _ := tb.peers[i].InputTick()
		stats := tb.peers[i].Stats()
		return int(tick - stats.Confirmed - 1), int(tick - stats.Tick - 1)
	}
	for _, tt := range []struct {
		name            string
		tb              *table
		peer, confirmed int
	}{{"host", tb, 0, 4}, {"guest", tb, 1, 8}, {"eager guest", eager, 1, 4}} {
		confirmed, predicted := lag(tt.tb, tt.peer)
		assert.Equal(t, [2]int{tt.confirmed, 2}, [2]int{confirmed, predicted}, tt.name)
	}
}
