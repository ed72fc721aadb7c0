package arena_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/arena"
	"github.com/sameframe/sameframe/replay/replaytest"
	"github.com/sameframe/sameframe/sim"
)

func TestGoldens(t *testing.T)  { replaytest.Verify(t, arena.Game, "testdata") }
func TestRollback(t *testing.T) { replaytest.Rollback(t, arena.Game, "testdata", 8) }
func FuzzGame(f *testing.F)     { replaytest.Fuzz(f, arena.Game) }

func TestCrossfire(t *testing.T) {
	replaytest.Golden(t, arena.Game, "testdata/crossfire.replay", `
		120 fire | fire | fire | fire
		240 fire+thrust+left | fire+thrust | fire+right | disconnected
		120 fire+thrust | fire+left | fire+thrust | fire`)
}

// Two ships start 160 pixels apart, face to face, and warp in for 60 ticks.
func TestRules(t *testing.T) {
	tests := []struct {
		name, script   string
		bullets, score int
	}{
		{"a ship cannot fire while it warps in", "59 fire", 0, 0},
		{"it fires every sixth tick", "60 nothing, 13 fire", 3, 0},
		{"a bullet flies for a second", "12 left, 48 nothing, fire, 59 nothing", 1, 0},
		{"and is then gone", "12 left, 48 nothing, fire, 60 nothing", 0, 0},
		{"a hit scores and uses the bullet up", "60 nothing, fire, 55 nothing", 0, 1},
		{"a player who has left cannot be hit", "60 nothing, fire, 55 - | disconnected", 1, 0},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			rules := newRules(t)

			w := replaytest.Script(t, rules.Game, "players = 2\n"+tt.script)

			score := 0
			for _, ship := range rules.Ships.All(w) {
				score += int(ship.Score)
			}
			assert.Equal(t, tt.bullets, rules.Bullets.Len(w), "bullets")
			assert.Equal(t, tt.score, score, "score")
		})
	}
}

func TestBotsFillTheField(t *testing.T) {
	rules := newRules(t)
	w, err := rules.Game.NewWorld(sim.Match{Seed: 1})
	require.NoError(t, err)

	most := 0
	for range 1800 {
		w.Step(rules.Bot(w, 0), rules.Bot(w, 1), rules.Bot(w, 2), rules.Bot(w, 3))
		shown := 0
		for range anim.All(w) {
			shown++
		}
		most = max(most, shown)
	}

	assert.Greater(t, most, 200)
	assert.Less(t, most, 1000, "bullets, sparks and gems must expire")
}

func TestRefusesAFifthPlayer(t *testing.T) {
	_, err := newRules(t).Game.NewWorld(sim.Match{Players: 5})

	assert.ErrorContains(t, err, "holds 4 players")
}

func Example() {
	rules, err := arena.New()
	if err != nil {
		panic(err)
	}
	w, err := rules.Game.NewWorld(sim.Match{Players: 2})
	if err != nil {
		panic(err)
	}
	for range 120 {
		w.Step(arena.Fire, 0)
	}
	for _, ship := range rules.Ships.All(w) {
		fmt.Println("player", ship.Player, "has", ship.Score)
	}
	// Output:
	// player 0 has 1
	// player 1 has 0
}

func newRules(t *testing.T) *arena.Rules {
	t.Helper()
	rules, err := arena.New()
	require.NoError(t, err)
	return rules
}
