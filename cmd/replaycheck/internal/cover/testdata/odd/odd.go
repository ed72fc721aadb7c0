// Package odd starts with a byte order mark. It has many ways to reach a function, and operators in awkward places.
// A line that ends in "step" can run in one, and one that ends in "not" cannot.
package odd

import (
	"cmp"
	"slices"

	"github.com/sameframe/sameframe/sim"
)

type flag bool

const always = 1 < 2 && 3 > 2

type mover interface{ move() int }

type walker struct{}

func (walker) move() int {
	return 1 // step
}

func (walker) draw() int {
	return 2 // not
}

var moves = map[string]func(*int){"jab": jab, "kick": func(n *int) {
	*n += 2 // step
}}

func jab(n *int) {
	*n++ // step
}

func larger[T cmp.Ordered](a, b T) bool {
	return a > b // step
}

func descending(a, b int) int {
	return b - a // step
}

func last(*sim.World) {
	_ = [len([2]bool{1 < 2})]int{} // step
}

func prepare() error {
	return nil // not
}

// Game defines the rules.
func Game() (*sim.Game, error) {
	g := sim.NewGame(sim.Config{Name: "odd", Rate: 60, Players: 1}) // not
	var m mover = walker{}
	g.Setup(func(*sim.World, sim.Match) error {
		return prepare() // not
	})
	g.Invariant("drawn", func(*sim.World) error {
		walker{}.draw() // not
		return nil
	})
	g.System("first", func(w *sim.World) {
		n := m.move() // step
		var f flag = n < 3&&flag(always) ||
			1<<n >=
				4
		if seen := map[bool]int{n == 1: 2}; f && seen[n != 1e3] <= n && flag(larger(n, 0)) {
			moves["jab"](&n) // step
		}
		slices.SortFunc([]int{n}, descending)
	})
	for name, system := range map[string]func(*sim.World){"last": last} {
		g.System(name, system) // not
	}
	return g, g.Err()
}
