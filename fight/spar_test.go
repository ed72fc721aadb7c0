package fight_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/replay/replaytest"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

type bout struct {
	*spar
	w    *sim.World
	a, b sim.Entity
}

func newBout(t *testing.T) bout {
	s, err := newSpar()
	require.NoError(t, err)
	m := bout{spar: s}
	m.w, err = s.game.NewWorld(sim.Match{})
	require.NoError(t, err)
	for e := range s.boxers.All(m.w) {
		m.a, m.b = m.b, e
	}
	return m
}

func (m bout) wait(ticks int) {
	for range ticks {
		m.w.Step(0, 0)
	}
}

// heldFor counts the ticks until an entity's playback moves again.
func (m bout) heldFor(e sim.Entity) (ticks int) {
	for before := anim.TimeOf(m.w, e); ; ticks++ {
		if m.wait(1); anim.TimeOf(m.w, e) != before {
			return ticks
		}
	}
}

func box(x0, y0, x1, y1 int) anim.Box {
	return anim.Box{Min: fixed.Vec{X: fixed.Int(x0), Y: fixed.Int(y0)}, Max: fixed.Vec{X: fixed.Int(x1), Y: fixed.Int(y1)}}
}

func TestContactsComeInTheSheetsOrder(t *testing.T) {
	m := newBout(t)
	for range 4 {
		m.w.Step(punch, punch)
	}
	contacts := func(attacker, target sim.Entity) (all []fight.Contact) {
		for c := range fight.Contacts(m.w, attacker, m.hit, target, m.hurt) {
			all = append(all, c)
		}
		return all
	}
	// The tip reaches 28 to 32 pixels ahead, and the arm ends where the tip starts.
	assert.Equal(t, []fight.Contact{{
		Hit: anim.SliceBox{Box: box(10, 8, 14, 12), Index: 1, Data: "sweet"}, Hurt: anim.SliceBox{Box: box(10, 0, 26, 32)}, Area: box(10, 8, 14, 12),
	}}, contacts(m.a, m.b))

	m.boxers.Get(m.w, m.a).X += fixed.Int(3)
	m.wait(1)
	both := contacts(m.b, m.a)
	require.Len(t, both, 2)
	assert.Equal(t, []int{1, 2}, []int{both[0].Hit.Index, both[1].Hit.Index})
	assert.Equal(t, box(-10, 8, -7, 12), both[1].Area)
	assert.Equal(t, fixed.Vec{X: fixed.Ratio(-17, 2), Y: fixed.Int(10)}, both[1].Area.Center())
	assert.Equal(t, int16(88), m.boxers.Get(m.w, m.a).Health, "a move hits once")
}

func TestVictimsAreHitOnce(t *testing.T) {
	w := newBout(t).w
	var v fight.Victims
	assert.False(t, v.Has(sim.Entity{}))
	assert.False(t, v.Add(sim.Entity{}))
	for range 32 {
		e := w.Spawn()
		assert.False(t, v.Has(e))
		assert.True(t, v.Add(e))
		assert.True(t, v.Has(e))
		assert.False(t, v.Add(e))
		w.Despawn(e)
	}
	assert.False(t, v.Add(w.Spawn()), "a target that cannot be remembered would be hit on every tick")
}

func TestASuperFreezeSuspendsHitstop(t *testing.T) {
	m := newBout(t)
	m.freezer.Hitstop(m.w, m.a, 12)
	m.freezer.Hitstop(m.w, m.b, 12)
	assert.Equal(t, 12, m.freezer.HitstopOf(m.w, m.b))
	m.wait(1)

	m.freezer.SuperFreeze(m.w, 40, m.a)

	for tick := range 41 {
		assert.Equal(t, 11, m.freezer.HitstopOf(m.w, m.b))
		assert.True(t, m.freezer.Suspended(m.w, m.b))
		assert.Equal(t, max(0, 11-tick), m.freezer.HitstopOf(m.w, m.a))
		assert.False(t, m.freezer.Suspended(m.w, m.a))
		m.wait(1)
	}
	assert.False(t, m.freezer.Suspended(m.w, m.b))
	assert.Equal(t, 10, m.heldFor(m.b))
}

func TestHowLongPlaybackHolds(t *testing.T) {
	const forever = 1<<31 - 1
	tests := []struct {
		name string
		do   func(m bout)
		want int
	}{
		{"the longer hitstop stands", func(m bout) { m.freezer.Hitstop(m.w, m.b, 9); m.freezer.Hitstop(m.w, m.b, 4) }, 9},
		{"hitstop ends", func(m bout) { m.freezer.Hitstop(m.w, m.b, forever); m.wait(3); m.freezer.EndHitstop(m.w, m.b) }, 0},
		{"a super freeze alone", func(m bout) { m.freezer.SuperFreeze(m.w, 40) }, 40},
		{"the chosen go on", func(m bout) { m.freezer.SuperFreeze(m.w, 40, m.a, m.b) }, 0},
		{"two freezes do not add up", func(m bout) { m.freezer.SuperFreeze(m.w, 40); m.wait(5); m.freezer.SuperFreeze(m.w, 40) }, 40},
		{"a shorter one changes nothing", func(m bout) { m.freezer.SuperFreeze(m.w, 40); m.freezer.SuperFreeze(m.w, 7) }, 40},
		{"hitstop in a freeze comes after it", func(m bout) { m.freezer.SuperFreeze(m.w, 40); m.wait(5); m.freezer.Hitstop(m.w, m.b, 8) }, 43},
		{"ending hitstop leaves the freeze", func(m bout) {
			m.freezer.Hitstop(m.w, m.b, forever)
			m.freezer.SuperFreeze(m.w, 40)
			m.freezer.EndHitstop(m.w, m.b)
		}, 40},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			m := newBout(t)
			m.wait(1)
			tt.do(m)
			assert.Equal(t, tt.want, m.heldFor(m.b))
		})
	}
}

func TestExploreFindsNothingInAGameThatUsesEveryPart(t *testing.T) {
	replaytest.Explore(t, func() (*sim.Game, error) {
		s, err := newSpar()
		if err != nil {
			return nil, err
		}
		s.game.Invariant("boxers are apart and within the ropes", func(w *sim.World) error {
			first, second := s.pair(w)
			if a, b := first.pushbox(), second.pushbox(); a.Overlaps(b.Box) || a.Min.X < ropes.Left || b.Max.X > ropes.Right {
				return fmt.Errorf("they stand at %v and %v", first.X, second.X)
			}
			return nil
		})
		return s.game, nil
	}, 100_000)
}
