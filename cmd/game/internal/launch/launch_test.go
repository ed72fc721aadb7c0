package launch_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/cmd/game/internal/settings"
)

func TestParseFindsTheMode(t *testing.T) {
	for args, want := range map[string]launch.Mode{
		"":                                    launch.Menu,
		"--scale 2 --mute --server localhost": launch.Menu,
		"menu --seconds 30":                   launch.Menu,
		"play":                                launch.Play,
		"--skill 80":                          launch.Play,
		"join http://localhost/#code":         launch.Join,
		"--lag 100ms":                         launch.Play,
		"--assets art":                        launch.Train,
		"local --seconds 30":                  launch.Local,
		"host --players 4":                    launch.Host,
		"join localhost:7000 code":            launch.Join,
		"watch localhost:7000 code":           launch.Watch,
		"replay a.replay":                     launch.Replay,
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
		"host --server localhost --code a-code-of-my-own": "leave --code and --listen out",
		"host --relay-only":   "needs a server",
		"join localhost:7000": "<code>",
	} {
		_, err := launch.Parse(strings.Fields(args))
		assert.ErrorContains(t, err, want, args)
	}
}

func TestOnlyGivenFlagsWinOverSavedSettings(t *testing.T) {
	c, err := launch.Parse(strings.Fields("host --delay 2 --mute"))
	require.NoError(t, err)

	got := c.Override(settings.Settings{View: settings.Predicted, Delay: 5, Skill: 10})

	assert.Equal(t, settings.Settings{View: settings.Predicted, Delay: 2, Skill: 10, Mute: true}, got)
}

func TestParseGuestFindsAnAddressAndItsCode(t *testing.T) {
	address := launch.Guest{Address: "10.0.0.2:7000", Code: "AB-CD"}
	for text, want := range map[string]launch.Guest{
		"10.0.0.2:7000 AB-CD\r\n":                     address,
		"  game watch 10.0.0.2:7000  AB-CD":           address,
		"Run this: `game join 10.0.0.2:7000 AB-CD`":   address,
		"game join [fd00::2]:7000 AB-CD":              {Address: "[fd00::2]:7000", Code: "AB-CD"},
		"game join 10.0.0.2:7000 'my code, http://#'": {Address: "10.0.0.2:7000", Code: "my code, http://#"},
	} {
		assert.Equal(t, want, launch.ParseGuest(text), text)
	}
}

func TestParseGuestLeavesALinkInItsSentence(t *testing.T) {
	for _, text := range []string{
		"https://play.example/#AB-CD",
		"Link: play.example/#AB-CD",
		"At 20:30 on http://10.0.0.2:7080/#AB-CD ok?",
		"The rules are at https://rules.example:8080 and we play at https://play.example/#AB-CD",
		"10.0.0.2:7000",
	} {
		assert.Equal(t, launch.Guest{Address: text}, launch.ParseGuest(text))
	}
}
