// Package bot makes seeded inputs that look like a person's: buttons are held
// for a while, then released for a while.
package bot

import (
	"math/rand/v2"

	"github.com/sameframe/sameframe/sim"
)

// unnamedButtons is how many bits are played for a game that names none.
const unnamedButtons = 8

// Bot is one player. The same arguments to New give the same inputs on every machine.
type Bot struct {
	random *rand.PCG
	held   sim.Input
	// waits is the ticks until each button changes.
	waits []uint64
}

// New returns the bot of a player in a game with that many buttons.
func New(seed uint64, player, buttons int) *Bot {
	if buttons == 0 {
		buttons = unnamedButtons
	}
	b := &Bot{random: rand.NewPCG(seed, uint64(player)), waits: make([]uint64, buttons)}
	for i := range b.waits {
		b.waits[i] = b.random.Uint64() % 30
	}
	return b
}

// Next returns the next tick's input.
func (b *Bot) Next() sim.Input {
	for i := range b.waits {
		if b.waits[i] == 0 {
			b.held ^= 1 << i
			b.waits[i] = b.wait(b.held&(1<<i) != 0)
		}
		b.waits[i]--
	}
	return b.held
}

// wait mixes taps with long holds, and rests about twice as long as it presses.
func (b *Bot) wait(held bool) uint64 {
	longest := [...]uint64{4, 8, 16, 48}[b.random.Uint64()%4]
	if !held {
		longest *= 2
	}
	return 1 + b.random.Uint64()%longest
}

// Team is a bot for each player.
type Team struct {
	bots   []*Bot
	inputs []sim.Input
}

// NewTeam returns bots for players 0 to players-1.
func NewTeam(seed uint64, players, buttons int) *Team {
	t := &Team{inputs: make([]sim.Input, players)}
	for player := range players {
		t.bots = append(t.bots, New(seed, player, buttons))
	}
	return t
}

// Next returns the next tick's inputs, which last until the next call.
func (t *Team) Next() []sim.Input {
	for player, b := range t.bots {
		t.inputs[player] = b.Next()
	}
	return t.inputs
}
