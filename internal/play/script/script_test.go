package script_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/sim"
)

const right, down, punch sim.Input = 1, 2, 4

func parse(text string) (script.Script, error) {
	return script.Parse("bug.txt", []byte(text), sim.Config{Players: 2, Buttons: []string{"right", "down", "punch", "a", "A"}}, lineup.Declared{})
}

func run(ticks int, inputs ...sim.Input) script.Run { return script.Run{Ticks: ticks, Inputs: inputs} }

func TestParse(t *testing.T) {
	sentence := script.Runs{run(30, right, 0), run(1, punch, 0)}
	tests := []struct {
		name, text string
		want       script.Runs
	}{
		{"a sentence", "30 ticks of right, then punch", sentence},
		{"a step on each line", "30 right\npunch\n", sentence},
		{"as Notepad saves it", "\ufeff30 right\r\n\r\npunch\r\n", sentence},
		{"as PowerShell saves it", testgame.UTF16(binary.LittleEndian, "30 right\r\npunch\r\n"), sentence},
		{"old Mac line ends", "30 right\rpunch", sentence},
		{"any case and spacing", "  30\tTicks OF\u00a0Right ;THEN Punch ", sentence},
		{"comments", "# walk = in\n30 right # then down\npunch", sentence},
		{"chords and players", "2 down+right | down punch", script.Runs{run(2, down|right, down|punch)}},
		{"only the second player", "3 |punch", script.Runs{run(3, 0, punch)}},
		{"equal steps join", "5 nothing, 2 -, 3 ticks", script.Runs{run(10, 0, 0)}},
		{"raw bits and leaving", "0x30+right | disconnected", script.Runs{run(1, 0x31, sim.Disconnected)}},
		{"names that differ only in case", "a | A", script.Runs{run(1, 8, 16)}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s, err := parse(tt.text)

			require.NoError(t, err)
			assert.Equal(t, tt.want, s.Runs)
			assert.False(t, s.HasSeed)
		})
	}
}

func TestParseRefuses(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"no inputs", "# nothing\nseed = 1", "bug.txt: it has no inputs"},
		{"an unknown button", "right\n\n3 kick", `bug.txt:3: "kick" is no button; the game's are "right", "down"`},
		{"zero ticks", "0 right", `"0" is no number of ticks`},
		{"a fraction", "1.5 right", `"1.5" is no number of ticks`},
		{"a grouped number", "1,500 right", "comma between digits"},
		{"a grouped number after a step", "punch, 1,500 right", "comma between digits"},
		{"too many players", "right | down | punch", "more than the match's 2 players"},
		{"a late setting", "right\nseed = 2", "bug.txt:2: a setting follows the inputs"},
		{"a setting twice", "seed = 1\nSeed = 2", "seed is set twice"},
		{"an unknown setting", "stage = 2", `"stage" is no setting`},
		{"a negative seed", "seed = -1", "use a whole number"},
		{"nine players", "players = 9", "use 1 to 8"},
		{"half a byte", "options = 123", "pairs of hexadecimal digits"},
		{"a choice of nobody", "choice 2 = 00", `no player "2"`},
		{"a choice of a dropped player", "choice 1 = 00\nplayers = 1", "player 1 has a choice"},
		{"UTF-16 without a mark", "3\x000\x00", "save it as UTF-8"},
		{"Latin-1", "3 \xe9p\xe9e", "save it as UTF-8"},
		{"too many ticks", "5000000 right, down", "limit of 5000000 ticks"},
		{"too many changes", strings.Repeat("a\nA\n", 250_001), "limit of 500000 times"},
		{"too long a line", strings.Repeat("a ", 1<<19+1), "break it into several lines"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := parse(tt.text)

			require.ErrorContains(t, err, tt.want)
		})
	}
}

func TestWriteReadsBackWhateverButtonsAreCalled(t *testing.T) {
	buttons := []string{"right", "low kick", "then", "7", "nothing"}
	s := script.Script{
		Match:   sim.Match{Seed: 7, Players: 3, Options: []byte{1, 0xff}, Choices: [][]byte{nil, {2}}},
		HasSeed: true, Runs: script.Runs{run(4, 0b1111, 0, sim.Disconnected), run(1, 0b10000, 1<<40, 0)},
	}
	var text strings.Builder

	require.NoError(t, s.Write(&text, buttons))

	assert.Equal(t, "seed = 7\nplayers = 3\noptions = 01ff\nchoice 1 = 02\n4 right+0xe | - | disconnected\n1 nothing | 0x10000000000 | -\n", text.String())
	again, err := script.Parse("", []byte(text.String()), sim.Config{Players: 2, Buttons: buttons}, lineup.Declared{})
	require.NoError(t, err)
	assert.Equal(t, s, again)
}

func TestResize(t *testing.T) {
	runs := script.Runs{run(3, right), run(2, punch)}

	assert.Equal(t, script.Runs{run(3, right), run(1, punch)}, runs.Resize(4))
	assert.Equal(t, script.Runs{run(3, right), run(2, punch), run(4)}, runs.Resize(9))
	assert.Equal(t, 5, runs.Ticks())
}
