//go:build !js

package platform

import (
	"os"
	"path/filepath"

	"github.com/sameframe/sameframe/internal/files/atomicfile"
)

func download(name string, data []byte) error {
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	file, err := atomicfile.CreateNew(filepath.Join(home, "Downloads", name))
	if err != nil {
		return err
	}
	if err = file.Close(); err == nil {
		err = atomicfile.Write(file.Name(), data)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // It is empty, and err says more.
	}
	return err
}
