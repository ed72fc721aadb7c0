package core

import "slices"

// Transition is one of a state machine's, as coverage names it.
type Transition struct {
	Machine string `json:"machine"`
	// Number is its place in the machine's list, from 0.
	Number int      `json:"number"`
	From   []string `json:"from"`
	To     string   `json:"to"`
}

// AddTransition appends to [Game.Transitions], whose indexes [World.Take] takes.
func (g *Game) AddTransition(t Transition) {
	t.From = slices.Clone(t.From)
	g.transitions = append(g.transitions, t)
}

// Transitions lists those of every machine. They are shared.
func (g *Game) Transitions() []Transition { return g.transitions }

// WatchTransitions has visit called for each transition that is taken.
func (w *World) WatchTransitions(visit func(index int)) { w.watchTransitions = visit }

// Take notes that a transition is being taken.
func (w *World) Take(transition int) {
	if w.watchTransitions != nil {
		w.watchTransitions(transition)
	}
}

// RowCount is the number of rows in the table at that place of [Game.Schema].
func (w *World) RowCount(table int) int {
	_, count := w.stores[w.game.byName[table]].live()
	return count
}

// Rows returns some rows' canonical bytes, which last until the next call. RowCount must come first.
func (w *World) Rows(table, from, to int) []byte {
	return w.stores[w.game.byName[table]].canonical(from, to, &w.scratch)
}

// Size is a little more than the bytes that a clone takes.
func (w *World) Size() int {
	const perTable, perEntity = 512, 4
	size := perEntity * (len(w.entities.slots) + len(w.entities.free))
	for index, s := range w.stores {
		_, count := s.live()
		size += perTable
		if count > 0 {
			// Padding and the allocator's rounding can double a row.
			size += count*(2*w.game.tables[index].schema.RowSize()+8) + perEntity*len(w.entities.slots)
		}
	}
	return size
}
