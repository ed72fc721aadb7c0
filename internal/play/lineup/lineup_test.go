package lineup_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/state/core"
)

func numbered(count int) (entries []core.Named) {
	for i := range count {
		entries = append(entries, core.Named{Name: fmt.Sprint("number ", i), Bytes: []byte{byte(i)}})
	}
	return entries
}

func TestSweepPlaysEveryOneAndThenEveryPair(t *testing.T) {
	for choices := 1; choices <= 7; choices++ {
		for options := 1; options <= 7; options++ {
			sweep, err := lineup.Declared{Choices: numbered(choices), Options: numbered(options)}.Sweep(2, lineup.Pins{})
			require.NoError(t, err)
			firsts, stages := map[byte]bool{}, map[byte]bool{}
			pairs, staged := map[[2]byte]bool{}, map[[2]byte]bool{}
			for n := range sweep.Len() {
				m := sweep.Match(uint64(n + 1))
				if n < max(choices, options) {
					firsts[m.Choices[0][0]], stages[m.Options[0]] = true, true
				}
				pairs[[2]byte{m.Choices[0][0], m.Choices[1][0]}] = true
				staged[[2]byte{m.Choices[0][0], m.Options[0]}] = true
			}
			assert.Equal(t, []int{choices, options, choices * choices, choices * options}, []int{len(firsts), len(stages), len(pairs), len(staged)})
		}
	}
}

func TestPinsLeaveTheRestToBeSwept(t *testing.T) {
	declared := lineup.Declared{Choices: numbered(3), Options: numbered(2)}
	sweep, err := declared.Sweep(2, lineup.Pins{Choices: []string{"Number 2"}, Options: new("ff")})
	require.NoError(t, err)

	require.Equal(t, 3, sweep.Len())
	for seed := range byte(3) {
		m := sweep.Match(uint64(seed) + 1)
		assert.Equal(t, [][]byte{{2}, {seed}}, m.Choices)
		assert.Equal(t, []byte{0xff}, m.Options)
	}
	assert.Equal(t, `choices "number 2", "number 0" and options "ff"`, declared.Describe(sweep.Match(1)))
	_, err = declared.Sweep(1, lineup.Pins{Choices: []string{"00", "01"}})
	assert.ErrorContains(t, err, "2 times for 1 player")
}

func TestNamesAndBytes(t *testing.T) {
	declared := lineup.Declared{Choices: []core.Named{
		{Name: "Ed", Bytes: []byte{1}}, {Name: "01", Bytes: []byte{2}}, {Name: "ryu", Bytes: []byte{3}}, {Name: "RYU", Bytes: []byte{4}},
	}}
	for text, want := range map[string][]byte{"ed": {1}, " RYU ": {4}, "0x01": {1}, "0a 0B": {10, 11}, "": {}} {
		got, err := declared.Choice(text)
		require.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for text, want := range map[string]string{"Ryu": "match the letter case", "01": `the bytes of "Ed"`, "ken": `the game's are "Ed", "01"`} {
		_, err := declared.Choice(text)
		assert.ErrorContains(t, err, want)
	}
}
