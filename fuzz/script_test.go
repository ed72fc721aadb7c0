package fuzz_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/sim"
)

// FuzzScript checks that whatever is accepted reads back the same once written, for any button names.
func FuzzScript(f *testing.F) {
	f.Add("30 ticks of right, then punch", "right,punch")
	f.Add("\ufeffseed = 7\r\nplayers = 3\noptions = 01ff\nchoice 2 = 02\n4 A+0xe | - | disconnected # gone", "a,A,low kick,then")
	f.Add("nothing; 2 0xffffffffffffffff", "nothing,disconnected,7,é")
	f.Fuzz(func(t *testing.T, text, buttons string) {
		config := sim.Config{Name: "script", Rate: 60, Players: 2, Buttons: strings.Split(buttons, ",")}
		if sim.NewGame(config).Err() != nil {
			return
		}
		first, err := script.Parse("fuzz.txt", []byte(text), config, lineup.Declared{})
		if err != nil {
			require.ErrorContains(t, err, "fuzz.txt:")
			return
		}
		require.LessOrEqual(t, first.Runs.Ticks(), script.MaxTicks)
		var written, rewritten bytes.Buffer
		require.NoError(t, first.Write(&written, config.Buttons))
		second, err := script.Parse("fuzz.txt", written.Bytes(), config, lineup.Declared{})
		require.NoError(t, err)
		require.Equal(t, first.Runs, second.Runs)
		require.NoError(t, second.Write(&rewritten, config.Buttons))
		require.Equal(t, written.String(), rewritten.String())
	})
}
