package fight_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/sim"
)

const (
	left sim.Input = 1 << iota
	right
	up
	down
	punch
	kick
	slash
)

var (
	buttons  = []string{"left", "right", "up", "down", "punch", "kick", "heavy slash"}
	controls = fight.Controls{Left: left, Right: right, Up: up, Down: down, Buffer: 4}
	numpad   = [10]sim.Input{1: down | left, 2: down, 3: down | right, 4: left, 6: right, 7: up | left, 8: up, 9: up | right}
)

func swapSides(in sim.Input) sim.Input { return in&^(left|right) | in&left<<1 | in&right>>1 }

// inputs reads words such as "3", "6P" and "1x45": a direction, the buttons P, K
// and S, and a count of ticks, which is 2 if left out.
func inputs(script string) (all []sim.Input) {
	for word := range strings.FieldsSeq(script) {
		held, count, counted := strings.Cut(word, "x")
		in, ticks := numpad[held[0]-'0'], 2
		for _, letter := range held[1:] {
			in |= punch << strings.IndexRune("PKS", letter)
		}
		if counted {
			ticks, _ = strconv.Atoi(count)
		}
		for range ticks {
			all = append(all, in)
		}
	}
	return all
}

func feed(p *fight.Pad, script string, stance fight.Stance) {
	for _, in := range inputs(script) {
		if stance.FacingLeft {
			in = swapSides(in)
		}
		p.Feed(controls, in, stance)
	}
}

func TestDirectionsAreNumpadDigitsFacingRight(t *testing.T) {
	var p fight.Pad
	assert.Equal(t, 5, p.Direction(), "a pad that was never fed")
	facingLeft := [10]int{0, 3, 2, 1, 6, 5, 4, 9, 8, 7}
	lean := [10]int{0, -1, 0, 1, -1, 0, 1, -1, 0, 1}
	for digit := 1; digit <= 9; digit++ {
		p.Feed(controls, numpad[digit], fight.Stance{})
		assert.Equal(t, digit, p.Direction())
		assert.Equal(t, lean[digit], p.Lean())
		p.Feed(controls, numpad[digit], fight.Stance{FacingLeft: true})
		assert.Equal(t, facingLeft[digit], p.Direction())
		assert.Equal(t, -lean[digit], p.Lean())
	}
}

func TestOppositeDirections(t *testing.T) {
	const both, vertical = left | right, up | down
	tests := []struct {
		name   string
		rule   fight.Opposites
		inputs []sim.Input
		want   []int
	}{
		{"by default up wins, and sides cancel", 0, []sim.Input{down, vertical, left, both, both | vertical}, []int{2, 8, 4, 5, 8}},
		{"both cancel", fight.BothCancel, []sim.Input{down, vertical, left | vertical, both | up}, []int{2, 5, 4, 8}},
		{"the last wins while both are held", fight.LastWins, []sim.Input{left, both, both, left, right, both, both}, []int{4, 6, 6, 4, 6, 4, 4}},
		{"the last wins on each axis", fight.LastWins, []sim.Input{up | right, vertical | right, vertical | both}, []int{9, 3, 1}},
		{"neither is last", fight.LastWins, []sim.Input{both, both, right}, []int{5, 5, 6}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var p fight.Pad
			c := controls
			c.Opposites = tt.rule
			for i, in := range tt.inputs {
				p.Feed(c, in, fight.Stance{})
				assert.Equal(t, tt.want[i], p.Direction(), "tick %d", i)
				for _, direction := range []sim.Input{left, right, up, down} {
					assert.Equal(t, numpad[tt.want[i]]&direction != 0, p.Held(direction), "tick %d", i)
				}
			}
		})
	}
}

func TestHeldPressedAndReleased(t *testing.T) {
	var p fight.Pad
	var got [][3]bool
	for _, in := range []sim.Input{kick, punch, punch | kick, 0, 0} {
		p.Feed(controls, in, fight.Stance{})
		got = append(got, [3]bool{p.Held(punch), p.Pressed(punch), p.Released(punch)})
	}
	assert.Equal(t, [][3]bool{{}, {true, true, false}, {true, false, false}, {false, false, true}, {}}, got)
}

func TestAPressIsBuffered(t *testing.T) {
	t.Run("for the chosen ticks", func(t *testing.T) {
		var p fight.Pad
		feed(&p, "5Px4", fight.Stance{})
		assert.True(t, p.Buffered(punch))
		assert.False(t, p.Buffered(kick))
		feed(&p, "5Px1", fight.Stance{})
		assert.False(t, p.Buffered(punch))
	})
	t.Run("for its own tick with no buffer", func(t *testing.T) {
		var p fight.Pad
		p.Feed(fight.Controls{}, punch, fight.Stance{})
		assert.True(t, p.Buffered(punch))
		p.Feed(fight.Controls{}, punch, fight.Stance{})
		assert.False(t, p.Buffered(punch))
	})
	t.Run("until it is consumed", func(t *testing.T) {
		var p fight.Pad
		feed(&p, "5PKx1", fight.Stance{})
		assert.True(t, p.Consume(punch))
		assert.False(t, p.Consume(punch))
		assert.True(t, p.Buffered(kick))
	})
	t.Run("through hitstop", func(t *testing.T) {
		var p fight.Pad
		feed(&p, "5Px1 5x300", fight.Stance{Frozen: true})
		feed(&p, "5x3", fight.Stance{})
		assert.True(t, p.Buffered(punch))
		feed(&p, "5x1", fight.Stance{})
		assert.False(t, p.Buffered(punch))
	})
	t.Run("only among the first 24 buttons", func(t *testing.T) {
		var p fight.Pad
		p.Feed(controls, 3<<23, fight.Stance{})
		assert.True(t, p.Buffered(1<<23))
		assert.True(t, p.Pressed(1<<24))
		assert.PanicsWithValue(t, "fight: a pad buffers only a game's first 24 buttons, and 0x1000000 has others; put it earlier in Config.Buttons",
			func() { p.Buffered(1 << 24) })
	})
}

func TestDisconnectedIsNeutral(t *testing.T) {
	var p fight.Pad
	p.Feed(controls, sim.Disconnected|right|punch, fight.Stance{})
	assert.Equal(t, 5, p.Direction())
	assert.False(t, p.Held(^sim.Input(0)))
	assert.False(t, p.Buffered(punch))
}
