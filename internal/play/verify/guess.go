package verify

import (
	"math/rand/v2"
	"slices"

	"github.com/sameframe/sameframe/sim"
)

// guesser chooses the wrong inputs of the rollback check. The same replay gets the same guesses on every machine.
//
// A guess lasts some ticks, and holds one input for some of the players. Where
// a real input changes, that is mostly the input from before, as in netplay.
// Elsewhere it is made up, or a replay that holds steady would never be guessed wrong.
type guesser struct {
	random *rand.PCG
	depth  int
	// buttons are the bits that a made-up input may flip: the named ones, and any others that were pressed.
	buttons sim.Input
	// latest is each player's real input on the previous tick, and earlier the one before its last change.
	latest, earlier []sim.Input

	// left is the ticks until the guess is dropped. For the first wrongLeft of them, the players in wrong play held.
	left, wrongLeft int
	wrong           []int
	held, inputs    []sim.Input
	// madeUp is set for a guess that netplay would not make.
	madeUp bool
}

func newGuesser(w *sim.World, depth int) *guesser {
	g := &guesser{random: rand.NewPCG(1, 2), depth: depth, buttons: 1<<len(w.Game().Config().Buttons) - 1}
	for player := range w.Players() {
		g.latest = append(g.latest, w.Input(player))
	}
	g.earlier, g.held = slices.Clone(g.latest), slices.Clone(g.latest)
	return g
}

func (g *guesser) below(n int) int { return int(g.random.Uint64() % uint64(n)) }

// next returns the inputs to play in place of a tick's real ones, and whether they start a new guess.
func (g *guesser) next(actual []sim.Input) (inputs []sim.Input, starts bool) {
	repeat := !slices.Equal(actual, g.latest) && g.below(4) > 0
	if starts = g.left == 0 || repeat; starts {
		g.start(actual, repeat)
	}
	g.inputs = append(g.inputs[:0], actual...)
	if g.wrongLeft > 0 {
		for _, player := range g.wrong {
			g.inputs[player] = g.held[player]
		}
	}
	g.left, g.wrongLeft = g.left-1, g.wrongLeft-1
	for player, input := range actual {
		if input != g.latest[player] {
			g.earlier[player], g.latest[player] = g.latest[player], input
		}
		g.buttons |= input &^ sim.Disconnected
	}
	return g.inputs, starts
}

// drop ends the guess.
func (g *guesser) drop() { g.left = 0 }

func (g *guesser) start(actual []sim.Input, repeat bool) {
	g.madeUp, g.wrong = !repeat, g.wrong[:0]
	g.left = 1 + g.below(g.depth)
	// Netplay also plays right inputs on a state that is already wrong.
	g.wrongLeft = min(g.left, 1+g.below(2*g.left))
	for player, input := range actual {
		if g.held[player] = g.latest[player]; !repeat {
			g.held[player] = g.makeUp(player, input)
		}
		if g.held[player] != input {
			g.wrong = append(g.wrong, player)
		}
	}
	// Half the time one player is the local one, whose input is never guessed.
	if len(g.wrong) > 1 && g.below(2) == 0 {
		local := g.below(len(g.wrong))
		g.wrong = slices.Delete(g.wrong, local, local+1)
	}
}

func (g *guesser) makeUp(player int, actual sim.Input) sim.Input {
	if earlier := g.earlier[player]; actual&sim.Disconnected != 0 || earlier != actual && g.below(2) == 0 {
		return earlier
	}
	for {
		if flip := sim.Input(g.random.Uint64()) & max(g.buttons, 1); flip != 0 {
			return actual ^ flip
		}
	}
}
