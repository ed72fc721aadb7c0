package netplay

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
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

// orElse returns the players' new choices, and for those who have none the ones in a match.
func (c choices) orElse(match [][]byte, players wire.Players) [][]byte {
	chosen := slices.Clone(c)
	for i, player := range slices.Collect(players.All()) {
		if c[i] == nil {
			chosen[i] = match[player]
		}
	}
	return chosen
}

// applyTo writes the players' new choices over those of a match.
func (c choices) applyTo(match [][]byte, players wire.Players) {
	for i, player := range slices.Collect(players.All()) {
		if c[i] != nil {
			match[player] = c[i]
		}
	}
}

// checkDeclared refuses a choice that the game does not know. A game that declares none takes any.
func checkDeclared(g *sim.Game, choices [][]byte) error {
	declared := (*core.Game)(g).Choices()
	for _, choice := range choices {
		known := func(n core.Named) bool { return bytes.Equal(n.Bytes, choice) }
		if len(choice) == 0 || len(declared) == 0 || slices.ContainsFunc(declared, known) {
			continue
		}
		var names []string
		for _, n := range declared {
			names = append(names, n.Name)
		}
		return fmt.Errorf("the game declares no choice with the bytes %.40q; give those of %s", choice, say.Known(names))
	}
	return nil
}
