package duel

import "github.com/sameframe/sameframe/sim"

// The buttons.
const (
	Left sim.Input = 1 << iota
	Right
	Up
	Down
	Light
	Medium
	Heavy

	attacks = Light | Medium | Heavy
	buttons = Left | Right | Up | Down | attacks
)

const (
	// motionTicks is how long a quarter circle may take, its button included.
	motionTicks = 20
	// bufferTicks is how long a press waits for the fighter to be able to act.
	bufferTicks = 6
)

// pad is the input buffer: a fighter's latest inputs, newest first. It is state,
// so a half-made motion rolls back with everything else.
type pad [motionTicks]uint8

// push adds this tick's input. Opposite directions cancel out.
func (p *pad) push(in sim.Input) {
	for _, pair := range [...]sim.Input{Left | Right, Up | Down} {
		if in&pair == pair {
			in &^= pair
		}
	}
	copy(p[1:], p[:])
	p[0] = uint8(in & buttons)
}

func (p *pad) holds(button sim.Input) bool { return sim.Input(p[0])&button != 0 }

// pressed returns the attacks that went down on this tick.
func (p *pad) pressed() sim.Input { return sim.Input(p[0]&^p[1]) & attacks }

// quarterCircle reports whether the pad went down, down-forward, forward, and has
// not gone down again since.
func (p *pad) quarterCircle(forward sim.Input) bool {
	backwards, found := [...]sim.Input{forward, Down | forward, Down}, 0
	for _, in := range p {
		if sim.Input(in)&^attacks == backwards[found] {
			if found++; found == len(backwards) {
				return !p.holds(Down)
			}
		}
	}
	return false
}
