package machine_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestFreezeHoldsTimeButNotTransitions(t *testing.T) {
	k := newKnight(t)
	k.do("attack")
	k.run(6)
	anim.Freeze(k.w, k.e, 4)

	assert.Empty(t, k.run(4))
	assert.Equal(t, fixed.Ratio(5, 18), k.time())
	assert.Equal(t, "hit spark", k.run(1))
	assert.True(t, anim.Entered(k.w, k.e, 8))

	anim.Freeze(k.w, k.e, 3)
	k.do("struck")
	assert.Equal(t, "swing>stun ouch", k.run(3))
	assert.Zero(t, k.time())

	k.run(8)
	anim.Freeze(k.w, k.e, 5)
	assert.Empty(t, k.run(8), "a finished clip's time is held too")
	assert.Equal(t, "stun>stand breath", k.run(1))
}

func TestFreezeFromAnEarlierSystemSparesThisTick(t *testing.T) {
	k := newKnightWith(t, func(w *sim.World, e sim.Entity) {
		if w.Tick() == 3 {
			anim.Freeze(w, e, 2)
		}
	})
	k.run(5)
	assert.Equal(t, fixed.Ratio(3, 12), k.time())
	assert.Equal(t, 50*anim.Millisecond, anim.TimeOf(k.w, k.e))
}

func TestSpeedSetInASystemCountsFromTheNextTick(t *testing.T) {
	var k *knight
	k = newKnightWith(t, func(w *sim.World, e sim.Entity) { k.MustNumber("pace").Set(w, e, fixed.Int(int32(w.Tick()))) })
	k.run(4)
	assert.Equal(t, fixed.Ratio(1+2+3, 24), k.time())
	assert.True(t, anim.Entered(k.w, k.e, 4))
}

func TestItFollowsPauseAndSeek(t *testing.T) {
	k := newKnight(t)
	k.do("pace=1")
	k.run(4)
	anim.Pause(k.w, k.e)
	assert.Empty(t, k.run(30))
	assert.Equal(t, fixed.Ratio(3, 24), k.time())

	anim.Resume(k.w, k.e)
	anim.Seek(k.w, k.e, 6)
	assert.Equal(t, "left", k.run(6))
	assert.Equal(t, fixed.One, k.time())
}

func TestAnotherClipPanics(t *testing.T) {
	k := newKnight(t)
	k.run(3)
	anim.Play(k.w, k.e, knightSheet(t).MustClip("walk"))
	defer func() {
		assert.ErrorContains(t, recover().(error), `is in state "stand" of machine "knight", but its clip was changed`)
	}()
	k.run(1)
}

func TestReload(t *testing.T) {
	frames := func(d anim.Time) func(*anim.Grid) { return func(g *anim.Grid) { g.Duration = d * anim.Millisecond } }
	tests := []struct {
		name    string
		actions string
		before  int
		change  func(*anim.Grid)
		quiet   int
		then    string
	}{
		{"longer frames move a marker", "pace=1", 7, frames(200), 17, "right"},
		// 300 ms into a cycle that is now 200 ms is 100 ms into it.
		{"a shorter cycle wraps the phase", "pace=1", 19, frames(50), 5, "left"},
		{"a marker past the new end never fires", "pace=1", 2, func(g *anim.Grid) { g.Tags[1].To = 4 }, 10, "left"},
		{"a longer clip ends later", "attack", 14, frames(200), 22, "swing>stand breath"},
		{"a clip cut short ends at once", "attack", 14, frames(50), 0, "swing>stand breath"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			k := newKnight(t)
			k.do(tt.actions)
			k.run(tt.before)

			require.NoError(t, anim.Replace(k.w.Game(), knightSheet(t, tt.change), k.w))

			assert.Empty(t, k.run(tt.quiet))
			assert.Equal(t, tt.then, k.run(1))
		})
	}
}
