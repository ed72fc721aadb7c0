package timeline

import (
	"slices"

	"github.com/sameframe/sameframe/sim"
)

const (
	// Span is the ticks of inputs and hashes that are remembered.
	Span = 4096
	// MaxAhead is further than any delay and window let an honest peer run ahead.
	MaxAhead = 256
	// MaxBehind is how far a peer may lag before the inputs that it needs are overwritten.
	MaxBehind = Span - 4*MaxAhead
)

// ring holds a value for each of the latest ticks.
type ring[T any] [Span]T

func (r *ring[T]) at(tick sim.Tick) *T { return &r[uint32(tick)%Span] }

// Inputs is the input queue of every player. An input never changes once it is known.
type Inputs struct {
	// Known is each player's latest tick with a real input. Only read it.
	Known [sim.MaxPlayers]sim.Tick
	// Last is the match's last tick, after which no input is kept.
	Last sim.Tick

	rings []ring[sim.Input]
	row   []sim.Input
}

// newInputs starts from the inputs that made w's tick, as the first guess repeats them.
func newInputs(w *sim.World, last sim.Tick) Inputs {
	q := Inputs{Last: last, rings: make([]ring[sim.Input], w.Players()), row: make([]sim.Input, w.Players())}
	for player := range q.rings {
		q.Known[player] = w.Tick()
		*q.rings[player].at(w.Tick()) = w.Input(player) &^ sim.Disconnected
	}
	return q
}

// Input returns a known input that is at most [Span] ticks old.
func (q *Inputs) Input(player int, tick sim.Tick) sim.Input { return *q.rings[player].at(tick) }

// Read fills inputs with a player's, from the tick first on.
func (q *Inputs) Read(inputs []sim.Input, player int, first sim.Tick) {
	ring := &q.rings[player]
	for i := range inputs {
		inputs[i] = *ring.at(first + sim.Tick(i))
	}
}

// Contradict reports whether inputs, from the tick first on, differ from any that is known and remembered.
func (q *Inputs) Contradict(inputs []sim.Input, player int, first sim.Tick) bool {
	ring, known := &q.rings[player], q.Known[player]
	for i, input := range inputs {
		if tick := first + sim.Tick(i); input != *ring.at(tick) && tick <= known && tick > known-Span {
			return true
		}
	}
	return false
}

// Latest returns a player's newest known input.
func (q *Inputs) Latest(player int) sim.Input { return q.Input(player, q.Known[player]) }

// Fill gives a player one input for every unknown tick up to another.
func (q *Inputs) Fill(player int, to sim.Tick, input sim.Input) {
	for q.Known[player] < min(to, q.Last) {
		q.Known[player]++
		*q.rings[player].at(q.Known[player]) = input
	}
}

// Between returns a player's inputs after one tick, up to another.
func (q *Inputs) Between(player int, after, last sim.Tick) []sim.Input {
	var inputs []sim.Input
	for tick := after + 1; tick <= last; tick++ {
		inputs = append(inputs, q.Input(player, tick))
	}
	return inputs
}

// Frontier is the latest tick for which every input is known.
func (q *Inputs) Frontier() sim.Tick { return slices.Min(q.Known[:len(q.rings)]) }

// rowAt returns a tick's inputs, guessing that those not yet known are unchanged.
func (q *Inputs) rowAt(tick sim.Tick) []sim.Input {
	for player := range q.row {
		q.row[player] = q.Input(player, min(tick, q.Known[player]))
	}
	return q.row
}
