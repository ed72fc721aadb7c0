package fight_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/sim"
)

// naiveCommand is a command before it is written as text.
type naiveCommand struct {
	directions               []int
	charged, circle          bool
	stillHeld, strict        bool
	presses, releases        sim.Input
	gap, charge, chord, hold int
}

func (c naiveCommand) String() string {
	var text strings.Builder
	for i, digit := range c.directions {
		if i == 0 && c.charged {
			fmt.Fprintf(&text, "[%d]", digit)
		} else {
			fmt.Fprint(&text, digit)
		}
	}
	if c.circle {
		text.WriteString("360")
	}
	sign := " "
	if c.stillHeld {
		sign = "+"
	}
	for i, name := range buttons {
		if c.presses>>i&1 != 0 {
			text.WriteString(sign + name)
			sign = "+"
		}
		if c.releases>>i&1 != 0 {
			text.WriteString(sign + "]" + name + "[")
			sign = "+"
		}
	}
	fmt.Fprintf(&text, " gap=%d charge=%d chord=%d hold=%d", c.gap, c.charge, c.chord, c.hold)
	if c.strict {
		text.WriteString(" strict")
	}
	return text.String()
}

func randomCommand(r *rand.Rand) naiveCommand {
	c := naiveCommand{gap: r.IntN(12), charge: 1 + r.IntN(20), chord: r.IntN(6), hold: 3600, strict: r.IntN(4) == 0, circle: r.IntN(6) == 0}
	if r.IntN(3) == 0 {
		c.hold = 1 + r.IntN(6)
	}
	for n := r.IntN(6); n > 0 && !c.circle; n-- {
		c.directions = append(c.directions, []int{1, 2, 2, 3, 4, 4, 6, 6, 8}[r.IntN(9)])
	}
	c.charged = len(c.directions) > 0 && r.IntN(4) == 0
	if len(c.directions) < 2 || r.IntN(4) > 0 {
		c.presses = []sim.Input{punch, punch, kick, punch | kick}[r.IntN(4)]
		if r.IntN(4) == 0 {
			c.presses, c.releases = c.presses&kick, c.presses&punch
		}
		c.stillHeld = (c.circle || len(c.directions) > 0) && r.IntN(4) == 0
	}
	return c
}

// naivePad keeps every tick, and tries every way to match.
type naivePad struct {
	// inputs starts with a tick 0 on which nothing is held.
	inputs     []sim.Input
	frozen     []bool
	facingLeft bool
	// spent is the last tick of a consumed motion.
	spent    int
	consumed map[naiveEdge]bool
}

// naiveEdge is a press or a release on a tick, or with no button a change of direction.
type naiveEdge struct {
	button sim.Input
	tick   int
}

func (p *naivePad) direction(tick int) int {
	in := p.inputs[tick] & (left | right | up | down)
	if p.facingLeft {
		in = swapSides(in)
	}
	if in == 0 {
		return 5
	}
	return slices.Index(numpad[:], in)
}

func (p *naivePad) latest(is func(tick int) bool) int {
	tick := len(p.inputs) - 1
	for tick > 0 && !is(tick) {
		tick--
	}
	return tick
}

// trigger gives the latest of each edge that a command needs, and the last tick among them.
func (p *naivePad) trigger(c naiveCommand) (needed []naiveEdge, last int) {
	for button := punch; button <= kick; button <<= 1 {
		for down, wanted := range map[sim.Input]sim.Input{button: c.presses, 0: c.releases} {
			if wanted&button != 0 {
				needed = append(needed, naiveEdge{button, p.latest(func(t int) bool { return p.inputs[t]&button == down && p.inputs[t-1]&button != down })})
			}
		}
	}
	if len(needed) == 0 {
		final := c.directions[len(c.directions)-1]
		needed = []naiveEdge{{0, p.latest(func(t int) bool { return p.direction(t) == final && p.direction(t-1) != final })}}
	}
	for _, edge := range needed {
		last = max(last, edge.tick)
	}
	return needed, last
}

func (p *naivePad) matches(c naiveCommand) bool {
	needed, last := p.trigger(c)
	for _, edge := range needed {
		if edge.tick == 0 || last-edge.tick > c.chord || edge.tick == last && p.consumed[edge] {
			return false
		}
	}
	age := 0
	for _, frozen := range p.frozen[last+1:] {
		if !frozen {
			age++
		}
	}
	if age >= int(controls.Buffer) {
		return false
	}
	orders := [][]int{c.directions}
	if c.circle {
		orders = permutations([]int{2, 4, 6, 8})
	} else if len(c.directions) == 0 {
		return true
	}
	earliest := last - c.gap - 1
	if c.stillHeld || c.presses|c.releases == 0 {
		earliest = last
	}
	for _, order := range orders {
		for end := last; end >= earliest; end-- {
			if p.ends(c, order, end, last+1) {
				return true
			}
		}
	}
	return false
}

func permutations(of []int) (all [][]int) {
	if len(of) == 0 {
		return [][]int{nil}
	}
	for i := range of {
		for _, rest := range permutations(slices.Delete(slices.Clone(of), i, i+1)) {
			all = append(all, append(rest, of[i]))
		}
	}
	return all
}

// ends reports whether the last of steps was left on tick end, with what follows it starting on tick next.
func (p *naivePad) ends(c naiveCommand, steps []int, end, next int) bool {
	if end <= p.spent || end+1 < next && p.direction(end+1) == p.direction(end) {
		return false
	}
	for tick := end + 1; tick < next; tick++ {
		if c.strict && p.direction(tick) != 5 {
			return false
		}
	}
	index := len(steps) - 1
	digit, charging := steps[index], c.charged && index == 0
	start := end + 1
	for start-1 > p.spent && (p.direction(start-1) == digit || charging && numpad[p.direction(start-1)]&numpad[digit] == numpad[digit]) {
		start--
	}
	held := end + 1 - start
	if charging || held == 0 {
		return held >= c.charge
	}
	tapped := !c.circle && index+1 < len(c.directions) && c.directions[index+1] == digit
	if index == 0 {
		cut := p.spent > 0 && start == p.spent+1 && p.direction(p.spent) == digit
		opening := c.circle || len(c.directions) > 1 && !tapped
		return opening || held <= c.hold && (!tapped || !cut)
	}
	needsNeutral := steps[index-1] == digit && (index > 1 || !c.charged)
	for before := start - 1; before >= start-1-c.gap && before > p.spent && held <= c.hold; before-- {
		if !needsNeutral && p.ends(c, steps[:index], before, start) {
			return true
		}
		needsNeutral = needsNeutral && p.direction(before) != 5
	}
	return false
}

func (p *naivePad) consume(c naiveCommand) {
	needed, last := p.trigger(c)
	for _, edge := range needed {
		p.consumed[edge] = true
	}
	if c.circle || c.charged || len(c.directions) > 1 {
		p.spent = last
	}
}

// perform mostly plays a command, sloppily, so that many matches and near misses come up.
func perform(r *rand.Rand, c naiveCommand, facingLeft bool) (played []sim.Input) {
	directions := c.directions
	if c.circle {
		directions = permutations([]int{2, 4, 6, 8})[r.IntN(24)]
	}
	var in sim.Input
	hold := func(digit, ticks int) {
		if in = in&(punch|kick) | numpad[digit]; facingLeft {
			in = swapSides(in)
		}
		for range ticks {
			if r.IntN(8) == 0 {
				in ^= punch << r.IntN(2)
			}
			played = append(played, in)
		}
	}
	for i, digit := range directions {
		if i == 0 && c.charged {
			hold(digit, c.charge-1)
		}
		hold(digit, r.IntN(5))
		for r.IntN(2) == 0 {
			hold([]int{5, 1 + r.IntN(9)}[r.IntN(2)], r.IntN(c.gap+2))
		}
	}
	in ^= c.presses | c.releases
	hold(1+r.IntN(9), 1+r.IntN(6))
	return played
}

func TestTheMatcherAgreesWithANaiveOneAndWithItsMirror(t *testing.T) {
	matched := 0
	rapid.Check(t, func(t *rapid.T) {
		r := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		var naive []naiveCommand
		var texts []string
		for range 8 {
			c := randomCommand(r)
			naive, texts = append(naive, c), append(texts, c.String())
		}
		commands := compile(t, texts...)
		model := naivePad{inputs: []sim.Input{0}, frozen: []bool{false}, consumed: map[naiveEdge]bool{}}
		var pad, mirror fight.Pad
		frozen := false
		for range 40 {
			for _, in := range perform(r, naive[r.IntN(len(naive))], model.facingLeft) {
				model.facingLeft = model.facingLeft != (r.IntN(80) == 0)
				frozen = frozen != (r.IntN(12) == 0)
				model.inputs, model.frozen = append(model.inputs, in), append(model.frozen, frozen)
				pad.Feed(controls, in, fight.Stance{FacingLeft: model.facingLeft, Frozen: frozen})
				mirror.Feed(controls, swapSides(in), fight.Stance{FacingLeft: !model.facingLeft, Frozen: frozen})

				var want []int
				for i, c := range naive {
					if model.matches(c) {
						want = append(want, i)
					}
				}
				if got := slices.Collect(commands.Matches(&pad)); !slices.Equal(want, got) {
					t.Fatalf("commands %v match, not %v, of %q after %v", got, want, texts, model.inputs)
				}
				require.Equal(t, want, slices.Collect(commands.Matches(&mirror)), "mirrored")
				if len(want) > 0 && r.IntN(6) == 0 {
					chosen := want[r.IntN(len(want))]
					model.consume(naive[chosen])
					require.True(t, commands.Consume(&pad, chosen) && commands.Consume(&mirror, chosen))
					matched++
				}
			}
		}
	})
	require.Greater(t, matched, 100, "too few matches to show anything")
}
