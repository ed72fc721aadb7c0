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
// folder and those inside it, in name order. It follows links, and enters each
// folder once. Finding none is an error.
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
	files, err = walk(path, map[string]bool{})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s: no *.replay file is in this folder; make one with: replaycheck record", path)
	}
	return files, err
}

// walk searches dir, unless its real path is among those entered.
func walk(dir string, entered map[string]bool) (files []string, err error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil || entered[resolved] {
		return nil, err
	}
	entered[resolved] = true
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case isFolder(path, entry):
			inside, problem := walk(path, entered)
			files, err = append(files, inside...), errors.Join(err, problem)
		// macOS leaves "._" files of metadata beside the real ones in archives.
		case strings.EqualFold(filepath.Ext(path), ".replay") && !strings.HasPrefix(entry.Name(), "._"):
			files = append(files, path)
		}
	}
	return files, err
}

func isFolder(path string, entry fs.DirEntry) bool {
	if entry.Type().IsRegular() {
		return false
	}
	info, err := os.Stat(path)
	return entry.IsDir() || err == nil && info.IsDir()
}
