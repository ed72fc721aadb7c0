package sheetreport

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
)

// loadAll reads one sheet, or merges several.
func loadAll(paths []string, options sheetfile.Options) (*sheetfile.File, error) {
	files := make([]*sheetfile.File, len(paths))
	for i, path := range paths {
		data, err := readFile(path)
		if err != nil {
			return nil, err
		}
		options.Name, options.ReadFile = "sheet", readFile
		options.ImageSize = func(image string) (int, int, error) { return imageSize(filepath.FromSlash(image), path) }
		if files[i], err = sheetfile.Parse(filepath.ToSlash(path), data, options); err != nil {
			return nil, err
		}
	}
	if len(files) == 1 {
		return files[0], nil
	}
	return sheetfile.Merge(options.Name, files...)
}

func readFile(path string) ([]byte, error) {
	source, err := os.Open(filepath.FromSlash(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", say.Text(path), imagehead.Cause(err))
	}
	defer source.Close() //nolint:errcheck // only read
	return jsondoc.ReadAll(say.Text(path), source)
}

// imageSize has no asset root to go by, from which a TurtleBrains sheet names
// its image. So after the working directory it tries each folder above the sheet.
func imageSize(image, sheet string) (width, height int, err error) {
	width, height, err = imagehead.Size(os.Open(image))
	dir, absErr := filepath.Abs(sheet)
	for errors.Is(err, fs.ErrNotExist) && absErr == nil && !filepath.IsAbs(image) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
		width, height, err = imagehead.Size(os.Open(filepath.Join(dir, image)))
	}
	return width, height, err
}
