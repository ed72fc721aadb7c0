package library_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/game/internal/library"
)

func minute(n int) string { return library.Name(time.Date(2030, 3, 4, 5, n, 0, 0, time.UTC), "host") }

func record(t *testing.T, l library.Library, name string, pieces ...string) (string, error) {
	file, place, err := l.Create(name)
	require.NoError(t, err)
	for _, piece := range pieces {
		_, err := io.WriteString(file, piece)
		require.NoError(t, err)
	}
	return place, file.Close()
}

func contents(t *testing.T, l library.Library) (texts []string) {
	places, err := l.List()
	require.NoError(t, err)
	for _, place := range places {
		file, err := l.Open(place)
		require.NoError(t, err)
		data, err := io.ReadAll(file)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		texts = append(texts, string(data))
	}
	return texts
}

func TestDescribe(t *testing.T) {
	assert.Equal(t, "4 Mar 2030, 05:06  host", library.Describe(minute(6)))
	assert.Equal(t, "best", library.Describe("best.replay"))
}

func TestAFolderListsItsNewestFirstAndReplacesNone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	folder := library.Folder(dir)
	require.Empty(t, contents(t, folder))

	first, err := record(t, folder, minute(0), "first")
	require.NoError(t, err)
	require.NoError(t, os.Chtimes(first, time.Time{}, time.Now().Add(-time.Hour)))
	_, err = record(t, folder, minute(0), "second")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o644))
	require.NoError(t, os.Mkdir(filepath.Join(dir, "folder.replay"), 0o755))

	assert.Equal(t, []string{"second", "first"}, contents(t, folder))
}

func TestStorageKeepsTheLatestTenForTheNextVisit(t *testing.T) {
	prefix := filepath.Join(t.TempDir(), "slot")
	visit := library.NewStored(prefix)
	for n := range 12 {
		_, err := record(t, visit, minute(n), "\n", string(rune('a'+n)))
		require.NoError(t, err)
	}

	assert.Equal(t, "lkjihgfedcba", strings.ReplaceAll(strings.Join(contents(t, visit), ""), "\n", ""))
	assert.Equal(t, "\nl\nk\nj\ni\nh\ng\nf\ne\nd\nc", strings.Join(contents(t, library.NewStored(prefix)), ""))
}

func TestALongRecordingLastsForThisVisit(t *testing.T) {
	prefix := filepath.Join(t.TempDir(), "slot")
	visit, rest := library.NewStored(prefix), strings.Repeat("x", 300_000)

	_, err := record(t, visit, minute(0), "start", rest)

	assert.ErrorContains(t, err, "download it to keep it all")
	assert.Equal(t, []string{"start" + rest}, contents(t, visit))
	assert.Equal(t, []string{"start"}, contents(t, library.NewStored(prefix)))
}
