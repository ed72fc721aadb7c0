package machine

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"
)

// digest covers what the machine does, and not how its definition was ordered
// or spaced. Replays hold it, so the form must stay as it is.
func (g *graph) digest() []byte {
	h := xxh3.New()
	fmt.Fprintf(h, "initial %q keep %t\n", g.initial.spec.Name, g.keepTriggers)
	for _, p := range g.ordered {
		fmt.Fprintf(h, "param %q %v %d\n", p.name, p.kind, int64(p.start))
	}
	// An edge is written out once, however many states it leaves.
	numbers := map[*edge]int{}
	for _, name := range slices.Sorted(maps.Keys(g.states)) {
		s := g.states[name]
		fmt.Fprintf(h, "state %q %q %q %t %d %q\n", name, s.spec.Sheet, s.spec.Clip, s.spec.Once, int64(s.spec.Speed), s.spec.SpeedParam)
		for _, m := range s.markers {
			fmt.Fprintf(h, "marker %d %d\n", m.position, m.id.Name)
		}
		for _, e := range s.edges {
			if numbers[e] == 0 {
				numbers[e] = len(numbers) + 1
				fmt.Fprintf(h, "to %q %t %d\n", e.to.spec.Name, e.onEnd, int64(e.exitTime))
				for _, t := range e.tests {
					fmt.Fprintf(h, "when %q %d %d\n", t.param.name, t.accept, int64(t.value))
				}
			}
			fmt.Fprintf(h, "edge %d\n", numbers[e])
		}
	}
	return h.Sum(nil)
}
