package core

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"
)

// Match is sim.Match.
type Match struct {
	Seed    uint64   `msgpack:"seed"`
	Players int      `msgpack:"players"`
	Options []byte   `msgpack:"options"`
	Choices [][]byte `msgpack:"choices"`
}

// Check refuses a match outside the limits.
func (m Match) Check() error {
	switch {
	case m.Players < 1 || m.Players > MaxPlayers:
		return fmt.Errorf("the match has %d players; use 1 to %d", m.Players, MaxPlayers)
	case len(m.Options) > MaxOptionBytes:
		return fmt.Errorf("the match has %d bytes of options; the limit is %d", len(m.Options), MaxOptionBytes)
	case len(m.Choices) > m.Players:
		return fmt.Errorf("the match has choices for %d players but only %d players", len(m.Choices), m.Players)
	}
	for player, choice := range m.Choices {
		if len(choice) > MaxChoiceBytes {
			return fmt.Errorf("the choice of player %d has %d bytes; the limit is %d", player, len(choice), MaxChoiceBytes)
		}
	}
	return nil
}

// Clone returns a deep copy with one choice for each player, and nil for what is empty.
func (m Match) Clone() Match {
	choices := make([][]byte, m.Players)
	for player, choice := range m.Choices {
		choices[player] = append([]byte(nil), choice...)
	}
	m.Options, m.Choices = append([]byte(nil), m.Options...), choices
	return m
}

// fixedMatch is a match that no one changes, so copies of a world share it.
type fixedMatch struct {
	Match
	digest uint64
}

func fixMatch(m Match) *fixedMatch {
	m = m.Clone()
	b := binary.LittleEndian.AppendUint64(nil, m.Seed)
	b = binary.LittleEndian.AppendUint32(b, uint32(m.Players))
	for _, part := range slices.Insert(slices.Clone(m.Choices), 0, m.Options) {
		b = append(binary.LittleEndian.AppendUint32(b, uint32(len(part))), part...)
	}
	return &fixedMatch{m, xxh3.Hash(b)}
}
