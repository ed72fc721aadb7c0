package settings_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/game/internal/settings"
)

func load(t *testing.T, text string) (settings.Settings, error) {
	path := filepath.Join(t.TempDir(), "settings.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return settings.Load(path)
}

func TestSavedSettingsComeBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.json")
	first, err := settings.Load(path)
	require.NoError(t, err)
	require.Equal(t, settings.Settings{View: "confirmed", Delay: 2, Skill: 60, Seconds: 99}, first)
	want := settings.Settings{Name: `<"ann">`, Server: "localhost:7080", RelayOnly: true, View: "predicted", Seconds: 30, Mute: true}

	require.NoError(t, want.Save(path))

	got, err := settings.Load(path)
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestLoadReadsAFileEditedByHand(t *testing.T) {
	got, err := load(t, "\ufeff{\r\n \"View\": \"Predicted\", \"name\": \"Zoë of the long name\"\r\n}")

	require.NoError(t, err)
	assert.Equal(t, settings.Settings{Name: "Zo? of the long ", View: "predicted", Delay: 2, Skill: 60, Seconds: 99}, got)
}

func TestAMistakeIsNamedAndGivesTheDefaults(t *testing.T) {
	for text, want := range map[string]string{
		`{"skill": 1, "delay": 61}`: "delay", `{"view": "future"}`: `"confirmed" or "predicted"`, `{"dealy": 3}`: "dealy", `[`: "settings.json",
	} {
		got, err := load(t, text)

		assert.ErrorContains(t, err, want)
		assert.Equal(t, settings.Default(), got)
	}
}
