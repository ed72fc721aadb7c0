package netplay_test

import (
	"net"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// A pause lets the confirmed world reach the present, while the predicted one still holds a wrong guess.
func TestAGuessFromBeforeAPauseIsNotCarriedOn(t *testing.T) {
	tb, a, b := duo(t, usual())
	tb.input = func(player int, tick sim.Tick) sim.Input { return sim.Input(int(tick)*7+player) % 32 }
	a.runTo(10)
	a.afterUpdate = func() {
		stats, want := a.Stats(), a.Confirmed().Clone()
		for want.Tick() < stats.Tick {
			tick := want.Tick() + 1
			want.Step(tb.input(0, tick), tb.input(1, min(tick, stats.Tick-sim.Tick(stats.Depth))))
		}
		require.Equal(t, observe(want), observe(a.Predicted()))
	}
	for range 20 {
		a.SetPaused(true)
		// With no later input to confirm, both worlds stand on one tick when play goes on.
		caughtUp := false
		a.onReceive = func(netplay.Datagram) bool {
			caughtUp = caughtUp || a.Confirmed().Tick() == a.Stats().Tick
			return !caughtUp
		}
		tb.network.Run(10 * period)
		a.SetPaused(false)
		tb.network.Run(3 * period)
		a.onReceive = nil
		b.runTo(b.Stats().Tick + 17)
	}
	assert.Positive(t, a.Stats().Rollbacks)
}

func TestALateAcknowledgementDoesNotBringBackOldInputs(t *testing.T) {
	o := overhear(t)
	var late netplay.Datagram
	o.a.onReceive = func(d netplay.Datagram) bool {
		late, o.a.onReceive = d, nil
		late.Data = slices.Clone(d.Data)
		return false
	}
	var firsts []sim.Tick
	o.a.onSend = func(_ net.Addr, data []byte) bool {
		var p wire.Packet
		if body, _, ok := o.keys[o.b].Open(nil, data); ok && p.Parse(body) && p.Sent&1 != 0 {
			firsts = append(firsts, p.Runs[0].First)
		}
		return true
	}
	o.a.runTo(115)

	o.a.onReceive = func(netplay.Datagram) bool { return false }
	o.a.inject(late.From, late.Data)
	o.network.Run(3 * period)

	assert.Greater(t, len(firsts), 10)
	assert.IsNonDecreasing(t, firsts)
}
