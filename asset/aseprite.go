package asset

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/klauspost/compress/zlib"

	"github.com/sameframe/sameframe/internal/files/ase"
	"github.com/sameframe/sameframe/internal/files/sniff"
	"github.com/sameframe/sameframe/internal/say"
)

// tooLarge makes another package's error match ErrTooLarge.
type tooLarge struct{ error }

func (tooLarge) Unwrap() error { return ErrTooLarge }

// drawSprite composes the frames of the job's .aseprite file, on the pages that package sheetfile gives it.
func (j *job) drawSprite(data []byte) ([]*Handle[image.Image], error) {
	sprite, err := ase.Parse(data)
	if err != nil {
		return nil, err
	}
	layout, err := sprite.Layout()
	if err != nil {
		return nil, err
	}
	pictures, err := sprite.Draw(layout, j.loader.options.MaxPixels, zlib.NewReader)
	if errors.Is(err, ase.ErrTooLarge) {
		return nil, tooLarge{err}
	} else if err != nil {
		return nil, err
	}
	for _, warning := range sprite.Warnings() {
		j.warn("%s", warning)
	}
	pages := make([]*Handle[image.Image], len(pictures))
	for i, picture := range pictures {
		pages[i] = Of(ase.PagePath(j.path, i), picture)
	}
	return pages, nil
}

// spritePage returns one page of an .aseprite file. All of them are drawn together, once.
func (j *job) spritePage(name string, page int) (image.Image, error) {
	pages, err := await(j, load(j.loader, "sprite pages", name, nil, func(j *job) ([]*Handle[image.Image], error) {
		data, err := j.read()
		if err != nil {
			return nil, err
		}
		if !ase.Is(data) {
			return nil, cmp.Or(sniff.Refuse(data, "a file of this name", "save it from Aseprite, or rename it"), ase.ErrNotSprite)
		}
		return j.drawSprite(data)
	}))
	if err != nil {
		return nil, err
	}
	if page >= len(pages) {
		return nil, fmt.Errorf("the file's frames fill only %s", say.Count(len(pages), "page"))
	}
	return pages[page].value, nil
}
