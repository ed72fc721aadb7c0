package duel_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	// closeIn leaves the fighters touching, at 178 and 206.
	closeIn = "40 right | left; 2;"
	// quarterCircle ends on the tick of the button.
	quarterCircle = "2 down; 2 down+right; 1 right+light;"
)

func at(x, y int) fixed.Vec { return fixed.Vec{X: fixed.Int(x), Y: fixed.Int(y)} }

func TestWalking(t *testing.T) {
	m := fighting(t, "").play("8 right | right")
	assert.Equal(t, at(132+14, 190), m.fighter(0).At)
	assert.Equal(t, at(252+10, 190), m.fighter(1).At, "backwards is slower")

	m.play("8 left+right | down+left")
	assert.Equal(t, at(146, 190), m.fighter(0).At, "opposites cancel")
	assert.Equal(t, at(262, 190), m.fighter(1).At, "crouching stands still")

	m.play("300 right")
	assert.Equal(t, at(360-28, 190), m.fighter(0).At)
	assert.Equal(t, at(360, 190), m.fighter(1).At, "pushed as far as the wall")
}

func TestJumping(t *testing.T) {
	// Leaving at 8 a tick and losing 7/16, it is down after 38 ticks, 95 further on.
	m := fighting(t, "").play("1 up+right; 45")
	assert.Equal(t, 1, m.only(duel.CueJump).tick)
	assert.Equal(t, 38, m.only(duel.CueLand).tick)

	m = fighting(t, "").play("1 up+left; 45")
	assert.Equal(t, at(132-95, 190), m.only(duel.CueLand).At)

	m = fighting(t, closeIn).play("1 up+right; 50")
	assert.Greater(t, m.fighter(0).At.X, m.fighter(1).At.X)
	assert.True(t, m.fighter(0).FacingLeft, "both turn round after a cross-up")
	assert.False(t, m.fighter(1).FacingLeft)
}

func TestFrameData(t *testing.T) {
	tests := []struct {
		buttons                     string
		startup, active, recovery   int
		hitstop, hitstun, blockstun int
		damage                      int16
	}{
		{"light", 3, 3, 7, 6, 12, 9, 5},
		{"medium", 6, 3, 12, 8, 18, 13, 9},
		{"heavy", 10, 4, 18, 11, 23, 16, 14},
		{"down+light", 4, 3, 7, 6, 12, 9, 4},
		{"down+medium", 7, 3, 13, 8, 18, 13, 8},
		// A launch is 27 ticks in the air, one to notice the floor, and 30 to rise.
		{"down+heavy", 6, 7, 22, 11, 27 + 1 + 30, 14, 13},
	}
	for _, tt := range tests {
		contact, end := 1+tt.startup, 1+tt.startup+tt.active+tt.recovery
		t.Run(tt.buttons+" whiffs", func(t *testing.T) {
			m := fighting(t, "")
			assert.Equal(t, [2]int{end, 0}, m.freed("1 "+tt.buttons+"; 90"))
			assert.Equal(t, contact+tt.active, m.only(duel.CueWhiff).tick)
		})
		t.Run(tt.buttons+" hits", func(t *testing.T) {
			m := fighting(t, closeIn)
			assert.Equal(t, [2]int{end + tt.hitstop, contact + tt.hitstop + tt.hitstun}, m.freed("1 "+tt.buttons+"; 90"))
			assert.Equal(t, contact, m.only(duel.CueHit).tick)
			assert.Equal(t, 100-tt.damage, m.fighter(1).Health)
			assert.Empty(t, m.heard(duel.CueWhiff))
		})
		t.Run(tt.buttons+" is blocked", func(t *testing.T) {
			m := fighting(t, closeIn)
			assert.Equal(t, [2]int{end + tt.hitstop, contact + tt.hitstop + tt.blockstun}, m.freed("1 "+tt.buttons+" | down+right; 90 | down+right"))
			assert.Equal(t, contact, m.only(duel.CueBlock).tick)
			assert.EqualValues(t, 100, m.fighter(1).Health)
		})
	}
}

func TestReach(t *testing.T) {
	// A jab reaches 40 and a body is 13 thick, so it lands from 52 and not from 53.
	for gap, want := range map[int]int{52: 1, 53: 0} {
		for side, script := range []string{"1 light; 20", "1 | light; 20"} {
			m := fighting(t, "")
			m.fighter(1).At.X = m.fighter(0).At.X + fixed.Int(gap)
			assert.Len(t, m.play(script).heard(duel.CueHit), want, "side %d from %d", side, gap)
		}
	}
}

func TestGuard(t *testing.T) {
	// The defender backs into the corner first, so that holding back keeps it in reach.
	const cornered = "200 right | right;"
	tests := []struct {
		name, script string
		want         duel.CueKind
	}{
		{"standing stops a mid", "1 medium | right; 30 | right", duel.CueBlock},
		{"standing loses to a low", "1 down+medium | right; 30 | right", duel.CueHit},
		{"standing stops an overhead", "26 up | right; 1 light | right; 30 | right", duel.CueBlock},
		{"crouching loses to an overhead", "26 up | down+right; 1 light | down+right; 30 | down+right", duel.CueHit},
		{"crouching alone is no guard", "1 medium | down; 30 | down", duel.CueHit},
		{"an attacker cannot block", "1 light | heavy; 30 | right", duel.CueHit},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			assert.EqualValues(t, 1, fighting(t, cornered).play(tt.script).only(tt.want).Side)
		})
	}
}

func TestHitstopThenPushback(t *testing.T) {
	m := fighting(t, closeIn).play("1 light; 9")
	assert.Equal(t, at(206, 190), m.fighter(1).At)
	// 2.5 + 2.25 + ... + 0.25
	slide := fixed.Ratio(55, 4)
	assert.Equal(t, fixed.Int(206)+slide, m.play("30").fighter(1).At.X)

	m = fighting(t, "300 right; 1").play("1 light; 40")
	assert.Equal(t, fixed.Int(360-28)-slide, m.fighter(0).At.X, "in the corner the attacker slides")
}

func TestAttacksOnTheSameTickTrade(t *testing.T) {
	m := fighting(t, closeIn).play("1 medium | medium; 60")
	assert.EqualValues(t, 91, m.fighter(0).Health)
	assert.EqualValues(t, 91, m.fighter(1).Health)
	assert.Equal(t, fixed.Int(384), m.fighter(0).At.X+m.fighter(1).At.X)
}

func TestChainComboScalesItsDamage(t *testing.T) {
	// The defender tries to block from the first hit on.
	m := fighting(t, closeIn).play(`4 light; 4 | right; 16 medium | right; 14 heavy | right
		2 down | right; 2 down+right | right; 1 right+light | right; 40 | right`)
	var damage []int16
	for _, hit := range m.heard(duel.CueHit) {
		damage = append(damage, hit.Damage)
	}
	assert.Equal(t, []int16{5, 9 * 9 / 10, 14 * 8 / 10, 12 * 7 / 10}, damage)
	assert.EqualValues(t, 4, m.fighter(1).Combo)
}

func TestAWhiffCannotBeCancelled(t *testing.T) {
	assert.Equal(t, "light", fighting(t, "").play("4 light; 4 medium").state(0))
}

func TestAPressWaitsSixTicks(t *testing.T) {
	// A jab pressed on tick 1 ends on tick 14, so the next attack can start on tick 15.
	assert.Equal(t, "heavy", fighting(t, "").play("9 light; 6 heavy").state(0))
	assert.Equal(t, "idle", fighting(t, "").play("8 light; 7 heavy").state(0))
}

func TestUppercutBeatsAJump(t *testing.T) {
	m := fighting(t, "").play("1 | up+left; 22; 1 down+heavy; 20")
	assert.EqualValues(t, 1, m.only(duel.CueHit).Side)
	assert.Equal(t, "fall", m.state(1))
}

func TestQuarterCircle(t *testing.T) {
	tests := []struct{ name, script, want string }{
		{"clean", quarterCircle, "fireball"},
		{"the button after letting go", "2 down; 2 down+right; 2 right; 2; 1 heavy", "fireball"},
		{"as slow as allowed", "1 down; 18 down+right; 1 right+light", "fireball"},
		{"too slow", "1 down; 19 down+right; 1 right+light", "light"},
		{"no diagonal", "2 down; 1 right+light", "light"},
		{"backwards", "2 down; 2 down+left; 1 left+light", "light"},
		{"back down again", "2 down; 2 down+right; 2 right; 1 down+light", "crouch_light"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { assert.Equal(t, tt.want, fighting(t, "").play(tt.script).state(0)) })
	}
}

func TestFireball(t *testing.T) {
	t.Run("leaves the hand and hits", func(t *testing.T) {
		m := fighting(t, "").play(quarterCircle + "60")
		assert.Equal(t, heard{duel.Cue{Kind: duel.CueFireball, At: at(132+38, 190-44)}, 5 + 12}, m.only(duel.CueFireball))
		// Its nose starts at 180 and must pass 239, at 4 a tick from the tick of the throw.
		assert.Equal(t, 17+14, m.only(duel.CueHit).tick)
		assert.EqualValues(t, 88, m.fighter(1).Health)
		assert.Zero(t, m.Fireballs.Len(m.w))
	})
	t.Run("chips, but never knocks out", func(t *testing.T) {
		m := fighting(t, "")
		m.fighter(1).Health = 4
		assert.EqualValues(t, 2, m.play(quarterCircle+"60 | down+right").fighter(1).Health)
		assert.EqualValues(t, 1, m.play(quarterCircle+"60 | down+right").fighter(1).Health)
	})
	t.Run("two cancel out", func(t *testing.T) {
		m := fighting(t, "").play("2 down | down; 2 down+right | down+left; 1 right+light | left+light; 60")
		assert.Equal(t, at(192, 146), m.only(duel.CueClash).At)
		assert.Equal(t, at(252-38, 146), m.heard(duel.CueFireball)[1].At)
		assert.Empty(t, m.heard(duel.CueHit))
	})
	t.Run("one at a time, until it leaves the stage", func(t *testing.T) {
		m := fighting(t, "100 left | right").play(quarterCircle + "44;" + quarterCircle)
		assert.Equal(t, "light", m.state(0))
		m.play("17; 1 | up; 60")
		require.Empty(t, m.heard(duel.CueHit))
		assert.Equal(t, "fireball", m.play(quarterCircle).state(0))
	})
}
