package netplay_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

func largeDuo(t *testing.T, faultAt sim.Tick) (tb *table, a, b *peer) {
	long(t)
	tb = newTable(t, 1, usual())
	return tb, tb.add("host", "A", build{crowd: 1500}, netplay.Options{}), tb.add("join", "B", build{crowd: 1500, faultAt: faultAt}, netplay.Options{})
}

func TestDesyncOfALargeWorldIsResimulatedAndSaysSo(t *testing.T) {
	tb, a, b := largeDuo(t, 100)

	tb.untilOver(a, b)

	for i, p := range tb.peers {
		d := desyncOf(t, p.err)
		here, _ := p.match().at(100)
		there, _ := tb.peers[1-i].match().at(100)
		assert.True(t, d.Resimulated)
		assert.Equal(t, here.hashes, d.Local)
		assert.Equal(t, there.hashes, d.Remote)
		assert.Regexp(t, `(?s)^desync at tick 100 .*fighter\.Damage.*was re-simulated`, d.Error())
		summary, err := replay.Verify(p.arena.game, bytes.NewReader(d.Replay), replay.Options{})
		require.NoError(t, err)
		assert.Equal(t, 100, summary.Ticks)
		p.verifyRecording()
	}
}

func TestAWriteThroughAPointerShowsAtOnceInAWorldOfAnySize(t *testing.T) {
	for _, crowd := range []int{900, 1500} {
		tb := newTable(t, 1, usual())
		a, b := tb.add("host", "A", build{crowd: crowd}, netplay.Options{}), tb.add("join", "B", build{crowd: crowd}, netplay.Options{})
		b.runTo(40)
		written := b.Confirmed().Tick()

		for _, row := range b.arena.onlookers.All(b.Confirmed()) {
			row.Face++
			break
		}

		tb.untilOver(a, b)
		d := desyncOf(t, a.err)
		assert.Equal(t, written+1, d.Tick)
		assert.Equal(t, crowd > 1000, d.Resimulated)
		if d.Resimulated {
			assert.ErrorContains(t, d, "re-simulating the tick gave another state there")
			assert.ErrorContains(t, b.err, "re-simulating the tick gave another state here")
		} else {
			assert.Len(t, d.Fields, 1)
		}
	}
}

func TestDesyncInALargeWorldsPlaybackAlone(t *testing.T) {
	tb, a, b := largeDuo(t, 0)
	require.NoError(t, anim.Replace(b.arena.game, heroSheet(50*anim.Millisecond)))

	tb.untilOver(a, b)

	d := desyncOf(t, a.err)
	assert.LessOrEqual(t, d.Tick, sim.Tick(3+64), "it shows from tick 3, and each row has its turn once in 64")
	assert.Equal(t, d.Local.State, d.Remote.State)
	assert.ErrorContains(t, d, "frameOf")
}

func TestALargeWorldsSteadyTickNeverAllocates(t *testing.T) {
	long(t)
	m := newCrowdMatch(t, crowd{entities: 1200, animated: true, churning: true}, everyday(), nil)
	for range 8 {
		m.cycle()
	}
	assert.Zero(t, testing.AllocsPerRun(8, m.cycle))
}
