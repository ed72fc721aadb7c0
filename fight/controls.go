package fight

import "github.com/sameframe/sameframe/sim"

// Opposites says what two opposite directions mean when both are held, as a
// keyboard or a leverless stick allows.
type Opposites uint8

// The rules for opposite directions.
const (
	// UpWins makes up and down up, and left and right neutral.
	UpWins Opposites = iota
	// BothCancel makes either pair neutral.
	BothCancel
	// LastWins takes the one that was pressed later. Pressed on one tick, they cancel.
	LastWins
)

// Controls says how a [Pad] reads a game's inputs.
type Controls struct {
	// The buttons that are the stick.
	Left, Right, Up, Down sim.Input
	Opposites             Opposites
	// Buffer is the ticks for which a press waits to be consumed, its own included. 0 counts as 1.
	Buffer uint8
}

// resolve takes opposite directions out of in. was is the last tick's input, and
// resolved what became of that.
func (c *Controls) resolve(in, was, resolved sim.Input) sim.Input {
	for _, pair := range [...]sim.Input{c.Left | c.Right, c.Up | c.Down} {
		if in&pair != pair || pair&(pair-1) == 0 {
			continue
		}
		var winner sim.Input
		switch {
		case c.Opposites == UpWins:
			winner = pair & c.Up
		case c.Opposites == LastWins && was&pair == pair:
			winner = pair & resolved
		case c.Opposites == LastWins && was&pair != 0:
			winner = pair &^ was
		}
		in = in&^pair | winner
	}
	return in
}

// direction returns the numpad digit of a resolved input, with 6 for right.
func (c *Controls) direction(in sim.Input) uint8 {
	digit := uint8(neutral)
	if in&c.Left != 0 {
		digit--
	} else if in&c.Right != 0 {
		digit++
	}
	if in&c.Down != 0 {
		digit -= 3
	} else if in&c.Up != 0 {
		digit += 3
	}
	return digit
}

const neutral = 5

// mirror swaps left and right in a numpad digit.
func mirror(digit uint8) uint8 { return digit + 2 - (digit-1)%3*2 }
