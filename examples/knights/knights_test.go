package knights_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/knights"
	"github.com/sameframe/sameframe/replay/replaytest"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestGoldensVerify(t *testing.T) { replaytest.Verify(t, knights.Game, "testdata") }

func TestGoldensSurviveRollbacks(t *testing.T) {
	if testing.Short() {
		t.Skip("plays every tick many times")
	}
	replaytest.Rollback(t, knights.Game, "testdata", 8)
}

type match struct {
	*knights.Rules
	w *sim.World
}

// fighting starts a round with the fighters so many hundredths apart, and their meters full.
func fighting(t *testing.T, first, second string, apart int) match {
	r, err := knights.New()
	require.NoError(t, err)
	w, err := r.Game.NewWorld(sim.Match{Choices: [][]byte{[]byte(first), []byte(second)}})
	require.NoError(t, err)
	for _, f := range r.Fighters.All(w) {
		f.At.X, f.Meter = fixed.Ratio(apart*(2*int(f.Side)-1), 200), knights.MaxMeter
	}
	for r.Bout.Get(w).Phase != knights.Fighting {
		w.Step(0, 0)
	}
	return match{r, w}
}

func (m match) fighter(side int8) (sim.Entity, *knights.Fighter) {
	for e, f := range m.Fighters.All(m.w) {
		if f.Side == side {
			return e, f
		}
	}
	panic("no such side")
}

func (m match) lost() (health [2]int16) {
	for _, f := range m.Fighters.All(m.w) {
		health[f.Side] = knights.MaxHealth - f.Health
	}
	return health
}

func mirror(in sim.Input) sim.Input {
	return in&^(knights.Left|knights.Right) | in&knights.Left<<1 | in&knights.Right>>1
}

// inputs reads words such as "3", "6L" and "4x45": a numpad direction, the buttons L and H, and ticks, or else 2.
func inputs(script string) (all []sim.Input) {
	for word := range strings.FieldsSeq(script) {
		held, count, counted := strings.Cut(word, "x")
		digit, ticks := held[0]-'1', 2
		in := [...]sim.Input{knights.Left, 0, knights.Right}[digit%3] | [...]sim.Input{knights.Down, 0, knights.Up}[digit/3]
		for _, letter := range held[1:] {
			in |= knights.Light << strings.IndexRune("LH", letter)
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

// play runs each side's script, with 6 toward the other, and then waits for 3 seconds.
func (m match) play(first, second string) {
	a, b := inputs(first+" 5x400"), inputs(second+" 5x400")
	for tick := range len(a) - 220 {
		m.w.Step(a[tick], mirror(b[tick]))
	}
}

func TestMoves(t *testing.T) {
	tests := []struct {
		name, character string
		apart           int
		attack, defence string
		damage          [2]int16
	}{
		{"a thrust", "paladin", 180, "5L", "", [2]int16{0, 5}},
		{"a thrust out of reach", "paladin", 260, "5L", "", [2]int16{}},
		{"a cut", "paladin", 180, "5H", "", [2]int16{0, 11}},
		{"a sweep", "paladin", 160, "3L", "", [2]int16{0, 6}},
		{"a jump-in", "paladin", 280, "9x28 5H", "", [2]int16{0, 9}},
		{"a lunge", "paladin", 300, "2 3 6L", "", [2]int16{0, 11}},
		{"a rising blade", "paladin", 140, "6 2 3L", "", [2]int16{0, 13}},
		{"a super's four hits scale down", "paladin", 200, "2 3 6 2 3 6H", "", [2]int16{0, 10 + 9 + 8 + 7}},
		{"a cut cancels into a lunge", "paladin", 150, "5H 5x10 2 3 6L", "", [2]int16{0, 11 + 9}},
		{"a punch", "raider", 130, "5L", "", [2]int16{0, 6}},
		{"a chop", "raider", 190, "5H", "", [2]int16{0, 16}},
		{"a kick", "raider", 130, "2L", "", [2]int16{0, 7}},
		{"a falling chop", "raider", 280, "9x28 5H", "", [2]int16{0, 11}},
		{"a ram", "raider", 280, "1x45 6L", "", [2]int16{0, 13}},
		{"an upheaval", "raider", 160, "2 5 2H", "", [2]int16{0, 15}},
		{"a whirlwind", "raider", 200, "6 3 2 1 4H", "", [2]int16{0, 11 + 9 + 8 + 7}},

		{"back blocks", "paladin", 140, "5H", "4x30", [2]int16{}},
		{"but not a low", "paladin", 140, "2L", "4x30", [2]int16{0, 6}},
		{"which is blocked crouching", "paladin", 140, "2L", "1x30", [2]int16{}},
		{"unlike a jump-in", "paladin", 280, "9x30 5H", "1x60", [2]int16{0, 9}},
		{"a throw beats a block", "raider", 100, "5LH", "1x60", [2]int16{0, 14}},
		{"also with one button late", "paladin", 100, "5L 5LH", "1x60", [2]int16{0, 14}},
		{"a jump escapes it", "paladin", 100, "5LH", "8", [2]int16{}},
		{"two grabs miss", "paladin", 100, "5LH", "5LH", [2]int16{}},
		{"blows trade", "paladin", 180, "5L", "5L", [2]int16{5, 5}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			m := fighting(t, tt.character, "paladin", tt.apart)
			m.play(tt.attack, tt.defence)
			assert.Equal(t, tt.damage, m.lost())
		})
	}
}

func TestASuperTakesTheMeterAndStopsTheFoeAndTheClock(t *testing.T) {
	m := fighting(t, "raider", "paladin", 400)
	for _, in := range inputs("6 3 2 1 4Hx1") {
		m.w.Step(in, 0)
	}
	foe, _ := m.fighter(1)
	time, clock := anim.TimeOf(m.w, foe), m.Bout.Get(m.w).Ticks
	for range 30 {
		m.w.Step(0, knights.Left)
	}
	_, raider := m.fighter(0)
	assert.Zero(t, raider.Meter)
	assert.Equal(t, time, anim.TimeOf(m.w, foe))
	assert.Equal(t, clock, m.Bout.Get(m.w).Ticks)
}

func TestNeitherSideHasAnEdge(t *testing.T) {
	random, ended := rand.New(rand.NewPCG(1, 2)), 0
	for _, first := range knights.Characters() {
		for _, second := range knights.Characters() {
			m, swapped := fighting(t, first, second, 200), fighting(t, second, first, 200)
			var in [2]sim.Input
			for m.Bout.Get(m.w).Phase != knights.MatchOver {
				if random.IntN(2) == 0 {
					in[random.IntN(2)] ^= 1 << random.IntN(6)
				}
				m.w.Step(in[0], in[1])
				swapped.w.Step(mirror(in[1]), mirror(in[0]))
				for side := range int8(2) {
					_, f := m.fighter(side)
					if _, twin := swapped.fighter(1 - side); f.At != (fixed.Vec{X: -twin.At.X, Y: twin.At.Y}) || f.Health != twin.Health {
						t.Fatalf("%s against %s, tick %d: side %d is at %v with %d, its twin at %v with %d", first, second, m.w.Tick(), side, f.At, f.Health, twin.At, twin.Health)
					}
				}
			}
			if wins := m.Bout.Get(m.w).Wins; max(wins[0], wins[1]) == knights.WinsNeeded {
				ended++
			}
		}
	}
	assert.Equal(t, 4, ended)
}

func TestSetUpRefuses(t *testing.T) {
	g, err := knights.Game()
	require.NoError(t, err)
	_, err = g.NewWorld(sim.Match{Players: 3})
	assert.ErrorContains(t, err, "knights is for 2 players, not 3")
	_, err = g.NewWorld(sim.Match{Choices: [][]byte{[]byte("wizard"), nil}})
	assert.ErrorContains(t, err, `no character is called "wizard"`)
}

func TestTheRulesStayShortEnoughToRead(t *testing.T) {
	files, err := filepath.Glob("*.go")
	require.NoError(t, err)
	lines := 0
	for _, file := range files {
		if text, err := os.ReadFile(file); assert.NoError(t, err) && !strings.HasSuffix(file, "_test.go") {
			lines += bytes.Count(text, []byte("\n"))
		}
	}
	assert.Less(t, lines, 600)
}
