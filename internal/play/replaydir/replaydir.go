// Package replaydir finds replay files.
package replaydir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Search returns path if it is a file, and otherwise every *.replay in that
// folder and those inside it, in name order. Finding none is an error.
func Search(path string) (files []string, err error) {
	info, err := os.Stat(path)
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, inner.Err)
	} else if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{path}, nil
	}
	// The separator makes the walk follow a path that is itself a link.
	err = filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		// macOS leaves "._" files of metadata beside the real ones in archives.
		if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(file), ".replay") && !strings.HasPrefix(entry.Name(), "._") {
			files = append(files, file)
		}
		return err
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: no *.replay file is in this folder; make one with: replaycheck record", path)
	}
	return files, err
}
