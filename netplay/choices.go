package netplay

import (
	"bytes"
	"slices"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

// choices has an entry for each of one peer's players. It waits for the next match
// that is set up, and a nil entry keeps what that player had in the last one.
type choices [][]byte

// firstChoices takes an empty entry for none, as a peer needs one entry for each player.
func firstChoices(given [][]byte, count int) choices {
	c := make(choices, count)
	for i, choice := range given {
		if len(choice) > 0 {
			c[i] = slices.Clone(choice)
		}
	}
	return c
}

// change takes a rematch's entries as they are, so an empty one clears a choice.
func (c choices) change(given [][]byte) {
	for i, choice := range given {
		c[i] = append([]byte{}, choice...)
	}
}

// spend forgets the choices that a new match has. Any other waits for the next.
func (c choices) spend(match [][]byte, players wire.Players) {
	for i, player := range slices.Collect(players.All()) {
		if bytes.Equal(c[i], match[player]) {
			c[i] = nil
		}
	}
}

// applyTo writes the players' new choices over those of a match.
func (c choices) applyTo(match [][]byte, players wire.Players) {
	for i, player := range slices.Collect(players.All()) {
		if c[i] != nil {
			match[player] = c[i]
		}
	}
}
