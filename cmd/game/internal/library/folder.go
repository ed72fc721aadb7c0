package library

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/sameframe/sameframe/internal/files/atomicfile"
)

// Folder is a library of the files in a folder.
type Folder string

// DefaultFolder is in the user's data folder.
func DefaultFolder() (Folder, error) {
	dir, err := dataDir()
	return Folder(filepath.Join(dir, "sameframe", "replays")), err
}

func dataDir() (string, error) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

// Create implements [Library].
func (f Folder) Create(name string) (io.WriteCloser, string, error) {
	file, err := atomicfile.CreateNew(filepath.Join(string(f), name))
	if err != nil {
		return nil, "", err
	}
	return syncedFile{file}, file.Name(), nil
}

type syncedFile struct{ *os.File }

func (f syncedFile) Close() error { return cmp.Or(f.Sync(), f.File.Close()) }

// List implements [Library].
func (f Folder) List() (paths []string, err error) {
	entries, err := os.ReadDir(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	changed := map[string]time.Time{}
	for _, entry := range entries {
		path := filepath.Join(string(f), entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && strings.EqualFold(filepath.Ext(path), extension) {
			paths, changed[path] = append(paths, path), info.ModTime()
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(changed[b].Compare(changed[a]), cmp.Compare(b, a)) })
	return paths, err
}

// Open implements [Library]. It takes any path.
func (Folder) Open(path string) (io.ReadSeekCloser, error) { return os.Open(path) }
