// Package art holds the duel's pictures, sounds and effects. The effects and the
// shader are source files; artgen makes the rest.
package art

import (
	"embed"
	"errors"
	"io/fs"
	"os"

	"github.com/sameframe/sameframe/examples/duel"
)

//go:generate go run ../artgen files

//go:embed files
var embedded embed.FS

// layers opens a file from the first folder that has it.
type layers []fs.FS

func (l layers) Open(name string) (file fs.File, err error) {
	for _, folder := range l {
		if file, err = folder.Open(name); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return file, err
}

func builtIn() layers {
	files, _ := fs.Sub(embedded, "files") // Only an invalid name fails.
	return layers{files, duel.Files()}
}

// Files returns the art and the duel's sheets as one folder. A file in dir, if
// that is not empty, takes the place of the built-in one.
func Files(dir string) fs.FS {
	if dir == "" {
		return builtIn()
	}
	return layers{os.DirFS(dir), builtIn()}
}

// Export copies the built-in files to dir. It overwrites nothing.
func Export(dir string) error {
	for _, folder := range builtIn() {
		if err := os.CopyFS(dir, folder); err != nil {
			return err
		}
	}
	return nil
}
