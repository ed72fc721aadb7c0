package platform_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/platform"
)

func newHome(t *testing.T) string {
	home := t.TempDir()
	for _, variable := range []string{"HOME", "USERPROFILE", "AppData", "XDG_CONFIG_HOME"} {
		t.Setenv(variable, home)
	}
	return home
}

func TestWhatIsSavedIsLoaded(t *testing.T) {
	newHome(t)
	_, err := platform.Load("game/a.bin")
	require.ErrorIs(t, err, fs.ErrNotExist)

	require.NoError(t, platform.Save("game/a.bin", []byte("old")))
	require.NoError(t, platform.Save("game/a.bin", []byte{0xff, 0}))

	data, err := platform.Load("game/a.bin")
	require.NoError(t, err)
	assert.Equal(t, []byte{0xff, 0}, data)
	assert.ErrorContains(t, platform.Save("../a.bin", nil), "no name to save under")
}

func TestDownloadReplacesNothing(t *testing.T) {
	downloads := filepath.Join(newHome(t), "Downloads")

	require.NoError(t, platform.Download("a.replay", []byte("first")))
	require.NoError(t, platform.Download("a.replay", []byte("second")))

	for name, want := range map[string]string{"a.replay": "first", "a-2.replay": "second"} {
		data, err := os.ReadFile(filepath.Join(downloads, name))
		require.NoError(t, err)
		assert.Equal(t, want, string(data))
	}
	for _, name := range []string{"", ".", "..", "../a", "a/b", `a\b`} {
		assert.ErrorContains(t, platform.Download(name, nil), "with no folder")
	}
}
