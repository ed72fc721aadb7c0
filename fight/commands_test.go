package fight_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

func newGame() *sim.Game {
	return sim.NewGame(sim.Config{Name: "test", Rate: 60, Players: 2, Buttons: buttons})
}

func compile(t require.TestingT, texts ...string) *fight.Commands {
	g := newGame()
	c := fight.NewCommands(g, "hero", texts...)
	require.NoError(t, g.Err())
	return c
}

func matches(c *fight.Commands, p *fight.Pad) bool {
	_, ok := c.Match(p)
	return ok
}

func TestCommands(t *testing.T) {
	const never = 0
	tests := []struct {
		command, script string
		// tick is the first on which it matches, from 1.
		tick int
	}{
		{"236 punch", "2 3 6 5P", 7},
		{"236 punch", "2 3 6P", 5},
		{"236 punch", "2 6 5P", never},
		{"236 punch", "2 3 5x11 6 5P", never},
		{"236 punch", "2 3 5x10 6 5P", 17},
		{"236 punch", "2 3 6 5x10 5P", 17},
		{"236 punch", "2 3 6 5x11 5P", never},
		{"236 punch", "2 3P 6P", never},
		{"236 punch", "2 3 6 5K", never},
		{"236 punch", "2x70000 3 6P", 70003},
		{"236 punch", "2 1 3 9 6 4P", 11},
		{"236 punch strict", "2 1 3 6P", never},
		{"236 punch strict", "2 5 3 6 5P", 9},
		{"236 punch gap=3", "2 5x3 3 6P", 8},
		{"236 punch gap=3", "2 5x4 3 6P", never},
		{"236 punch hold=8", "2x99 3 6x7 6P", 109},
		{"236 punch hold=8", "2 3 6x8 6P", never},
		{"2+punch", "2 2P", 3},
		{"2+punch", "2 5P", never},
		{"2 punch", "2 5P", 3},
		{"1/2/3+punch", "6 3P", 3},
		{"1/2/3+punch", "2 4P", never},
		{"[2]7/8/9 kick", "2x45 7K", 46},
		{"5+punch", "5P", 1},
		{"[4]6 punch", "1x45 6 5P", 48},
		{"[4]6 punch", "1x44 6 5P", never},
		{"[4]6 punch", "1x15 4x15 7x15 5 6P", 48},
		{"[4]6 punch", "4x30 5x1 4x30 6P", never},
		{"[4]6 punch", "4x45 5x11 6P", never},
		{"[4]6 punch charge=30", "4x30 6P", 31},
		{"[2]8 kick", "1x15 2x15 3x15 8K", 46},
		{"[1]9 kick", "1x44 4 9K", never},
		{"66", "6x20", never},
		{"66", "6 5 6", 5},
		{"66", "6 3 6", never},
		{"66", "6 5x10 6", 13},
		{"66", "6 5x11 6", never},
		{"656", "6 5x11 6", never},
		{"66 hold=8", "6x9 5 6", never},
		{"22 punch", "2 5 2P", 5},
		{"360 punch", "6 3 2 1 4 7 8P", 13},
		{"360 punch", "8 2 6 4 5P", 9},
		{"360 punch", "6 3 2 1 4 7 9P", never},
		{"360 punch", "6 2 5x11 4 8P", never},
		{"punch+kick", "5PK", 1},
		{"punch+kick", "5P 5PK", 3},
		{"punch+kick", "5Kx1 5x1 5P", 3},
		{"punch+kick", "5Px3 5PK", never},
		{"punch+kick", "5P", never},
		{"punch+kick chord=6", "5Px6 5PK", 7},
		{"236 ]punch[", "5P 2P 3P 6P 6", 9},
		{"236 ]punch[", "2 3 6P", never},
		{" 236PUNCH + Heavy Slash\tGAP=4\r\n", "2 3 6PS", 5},
	}
	for _, tt := range tests {
		for _, facingLeft := range []bool{false, true} {
			t.Run(fmt.Sprint(tt.command, " by ", tt.script, " facing left ", facingLeft), func(t *testing.T) {
				c, first := compile(t, tt.command), never
				var p fight.Pad
				for i, in := range inputs(tt.script) {
					if facingLeft {
						in = swapSides(in)
					}
					p.Feed(controls, in, fight.Stance{FacingLeft: facingLeft})
					if first == never && matches(c, &p) {
						first = i + 1
					}
				}
				assert.Equal(t, tt.tick, first)
			})
		}
	}
}

func TestTheFirstCommandThatMatchesWins(t *testing.T) {
	c := compile(t, "214 punch", "623 punch", "236 punch", "kick", "punch")
	var p fight.Pad
	feed(&p, "6 2 3 6 5P", fight.Stance{})

	index, ok := c.Match(&p)

	assert.True(t, ok)
	assert.Equal(t, 1, index)
	assert.Equal(t, []int{1, 2, 4}, slices.Collect(c.Matches(&p)))
}

func TestHistoryIsReadWithThePresentFacing(t *testing.T) {
	c := compile(t, "236 punch", "214 punch")
	var p fight.Pad
	feed(&p, "2 1 4", fight.Stance{})
	p.Feed(controls, punch, fight.Stance{FacingLeft: true})
	assert.Equal(t, []int{0}, slices.Collect(c.Matches(&p)))
}

func TestACommandEnteredInHitstopWaits(t *testing.T) {
	for command, script := range map[string]string{"236 punch": "2 3 6P 4 5x40", "66": "6 5 6 5x40"} {
		c := compile(t, command)
		var p fight.Pad
		feed(&p, script, fight.Stance{Frozen: true})
		feed(&p, "5x3", fight.Stance{})
		assert.True(t, matches(c, &p), command)
		feed(&p, "5x1", fight.Stance{})
		assert.False(t, matches(c, &p), command)
	}
}

func TestAfterConsuming(t *testing.T) {
	tests := []struct {
		name, consumed, before, command, after string
		want                                   bool
	}{
		{"the press is gone", "236 punch", "2 3 6Px1", "punch", "6Px1", false},
		{"the motion does not match again", "236 punch", "2 3 6Px1", "236 punch", "6x1 6P", false},
		{"nor with another button", "236 punch", "2 3 6Px1", "236 kick", "6K", false},
		{"nor on the release", "236 punch", "2 3 6Px1", "236 ]punch[", "6", false},
		{"nor with its last direction again", "236 punch", "2 3 6Px1", "236 punch", "5 6P", false},
		{"a new motion does", "236 punch", "2 3 6Px1", "236 punch", "2 3 6P", true},
		{"the held direction starts another", "236 punch", "2 3 6Px1", "623 punch", "6 2 3P", true},
		{"a charge is spent", "[4]6 punch", "4x45 6Px1", "[4]6 punch", "4 6P", false},
		{"a third tap is no second dash", "66", "6 5 6x1", "66", "6 5 6", false},
		{"a fourth is", "66", "6 5 6x1", "66", "6 5 6 5 6", true},
		{"a jab keeps a charge", "1+punch", "1x45 1Px1", "[4]6 punch", "6 6P", true},
		{"a jab can still become a chord", "punch", "5Px1", "punch+kick", "5PK", true},
		{"a chord takes both presses", "punch+kick", "5PKx1", "kick", "5PKx1", false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			c := compile(t, tt.consumed)
			var p fight.Pad
			feed(&p, tt.before, fight.Stance{})
			require.True(t, c.Consume(&p, 0))
			require.False(t, c.Consume(&p, 0))

			feed(&p, tt.after, fight.Stance{})

			assert.Equal(t, tt.want, matches(compile(t, tt.command), &p))
		})
	}
}

func TestAMistakeNamesTheCommandAndTheCharacter(t *testing.T) {
	for text, want := range map[string]string{
		"236 pnuch":          `at character 5, 'p': no button has this name; the buttons are "left", "right"`,
		"23x6 punch":         `at character 3, 'x': no button has this name`,
		"236 punchy":         `at character 5, 'p': no button has this name`,
		"2 3 6 punch":        `at character 3, '3': directions come first and have no spaces`,
		"↓↘→ punch":          `at character 1, '↓': no button has this name`,
		"720 punch":          `at character 3, '0': directions are 1 to 9`,
		"":                   `at its end: a direction or a button is missing`,
		"360":                `at its end: a button is missing`,
		"68/9":               `at its end: a button is missing`,
		"1/ punch":           `at character 3, ' ': a direction must follow /`,
		"[4]":                `at its end: a button is missing`,
		"[5]6 punch":         `at character 2, '5': a charge is one direction other than neutral`,
		"[46 punch":          `at character 3, '6': a charge is one direction and a closing bracket`,
		"6[4] punch":         `at character 2, '[': a charge must come first`,
		"55 punch":           `at character 2, '5': neutral cannot be tapped twice`,
		"236 ]punch":         `at its end: a release ends with [, as in ]punch[`,
		"punch+":             `at its end: no button has this name`,
		"punch+punch":        `at character 7, 'p': this button is named twice`,
		"punch kick":         `at character 7, 'k': only settings may follow`,
		"66 gap=-1":          `at character 4, 'g': write gap=N with no spaces, where N is 0 to 3600 ticks`,
		"[4]6 kick charge=0": `at character 11, 'c': write charge=N`,
		"666666666":          `at character 9, '6': a command has at most 16 directions`,
	} {
		g := newGame()
		c := fight.NewCommands(g, "hero", "kick", text)
		assert.ErrorContains(t, g.Err(), fmt.Sprintf(`command 1 of "hero", %q: %s`, text, want))

		var p fight.Pad
		feed(&p, "2 3 6P", fight.Stance{})
		assert.False(t, matches(c, &p), "a command with a mistake never matches")
	}
}

func TestACommandUsesOnlyButtonsThatAreBuffered(t *testing.T) {
	g := sim.NewGame(sim.Config{Name: "test", Rate: 60, Players: 2, Buttons: strings.Split("abcdefghijklmnopqrstuvwxy", "")})
	fight.NewCommands(g, "hero", "x")
	require.NoError(t, g.Err())
	fight.NewCommands(g, "rival", "y")
	assert.ErrorContains(t, g.Err(), "only the first 24 of Config.Buttons")
}

func TestCommandsAreDeclaredAsData(t *testing.T) {
	g := newGame()
	fight.NewCommands(g, "hero", "236 punch", "66 gap=8")
	text, _ := (*core.Game)(g).DataText("commands of hero")
	assert.Equal(t, "236 punch\n66 gap=8", text)
}

func FuzzNotation(f *testing.F) {
	for _, text := range []string{"236 punch", "[4]6+]kick[ charge=3", "66 strict hold=2", "360 heavy slash+punch chord=0"} {
		f.Add(text, []byte{8, 10, 2, 18, 0, 2, 33})
	}
	f.Fuzz(func(t *testing.T, text string, played []byte) {
		c := fight.NewCommands(newGame(), "hero", text)
		var p, mirror fight.Pad
		for _, in := range played {
			p.Feed(controls, sim.Input(in), fight.Stance{})
			mirror.Feed(controls, swapSides(sim.Input(in)), fight.Stance{FacingLeft: true})
			if lower := strings.ToLower(text); !strings.Contains(lower, "left") && !strings.Contains(lower, "right") {
				require.Equal(t, c.Consume(&p, 0), c.Consume(&mirror, 0))
			}
		}
	})
}
