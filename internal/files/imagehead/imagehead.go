// Package imagehead reads an image's size from its header, without decoding any pixels.
package imagehead

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image"
	_ "image/gif"  // registers the format
	_ "image/jpeg" // registers the format
	_ "image/png"  // registers the format
	"io"
	"io/fs"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/sniff"
)

// Size takes the results of an Open call, and closes the file. Its errors leave out the file's name.
func Size(file fs.File, err error) (width, height int, _ error) {
	if err != nil {
		return 0, 0, Cause(err)
	}
	defer file.Close() //nolint:errcheck // only read
	config, _, err := Config(io.LimitReader(file, jsondoc.MaxSize))
	return config.Width, config.Height, err
}

// Config is [image.DecodeConfig] with errors in plain words.
func Config(r io.Reader) (config image.Config, format string, err error) {
	buffered := bufio.NewReader(r)
	config, format, err = image.DecodeConfig(buffered)
	if errors.Is(err, image.ErrFormat) {
		head, _ := buffered.Peek(buffered.Size()) // a shorter file gives what it has
		err = cmp.Or(sniff.Refuse(head, "an image", "export a PNG"), errors.New("not a PNG, JPEG or GIF image"))
	} else if err != nil {
		err = fmt.Errorf("the image is damaged: %w", err)
	}
	return config, format, err
}

// Cause strips the operation and the path from a file system's error, for a message that names the file itself.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
