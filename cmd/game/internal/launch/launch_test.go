package launch_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
)

func TestParseFindsTheMode(t *testing.T) {
	for args, want := range map[string]launch.Mode{
		"":                          launch.Play,
		"--lag 100ms":               launch.Play,
		"--assets art":              launch.Train,
		"local --seconds 30":        launch.Local,
		"host --players 4":          launch.Host,
		"join localhost:7000 code":  launch.Join,
		"watch localhost:7000 code": launch.Watch,
		"replay a.replay":           launch.Replay,
	} {
		c, err := launch.Parse(strings.Fields(args))
		require.NoError(t, err, args)
		assert.Equal(t, want, c.Mode, args)
		assert.Equal(t, "confirmed", c.View, args)
	}
}

func TestParseNamesWhatIsWrong(t *testing.T) {
	for args, want := range map[string]string{
		"host --assets art":         "--assets is for training",
		"replay a.replay --lag 1ms": "--lag does not apply",
		"--lag 2s":                  "--lag is 2s; use 0s to 1s",
		"--seconds 300":             "--seconds is 300; use 1 to 99",
		"--scale 0":                 "--scale is 0",
		"--timeout 0s":              "--timeout is 0s",
		"--view future":             `"confirmed","predicted"`,
		"host --players 1":          "--players is 1",
		"join localhost:7000":       "<code>",
	} {
		_, err := launch.Parse(strings.Fields(args))
		assert.ErrorContains(t, err, want, args)
	}
}
