//go:build !js

package store

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/sameframe/sameframe/internal/files/atomicfile"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

func path(name string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	if !filepath.IsLocal(name) {
		return "", fmt.Errorf("%q is no name to save under; use one such as mygame/settings.json", name)
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for %s: %w", name, err)
	}
	return filepath.Join(dir, name), nil
}

// Place says where a name is kept, for messages.
func Place(name string) string {
	if path, err := path(name); err == nil {
		return path
	}
	return name
}

// Load returns what was saved.
func Load(name string) ([]byte, error) {
	path, err := path(name)
	if err != nil {
		return nil, err
	}
	return jsondoc.ReadFile(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// Save replaces what was saved, whole or not at all.
func Save(name string, data []byte) error {
	path, err := path(name)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}
