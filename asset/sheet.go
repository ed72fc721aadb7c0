package asset

import (
	"cmp"
	"fmt"
	"image"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/internal/state/core"
)

// Sheet is a sprite sheet with its pictures, for what is only shown. The
// anim.Sheet in it is named by the file's path, and is not snapped to ticks.
type Sheet struct {
	*sheetfile.File
	// Pages holds each page's picture. That of an .atlas or TurtleBrains sheet is
	// ready. Those of other sheets may still be loading, or fail on their own.
	Pages []*Handle[image.Image]

	indexOnce sync.Once
	byName    map[string]int
}

// Sheet loads any format that package sheetfile reads. The picture of an
// Aseprite sheet that names none is the PNG of the same name.
func (l *Loader) Sheet(name string, options ...Option) *Handle[*Sheet] {
	return load(l, "sheet", name, options, func(j *job) (*Sheet, error) {
		data, err := j.read()
		if err != nil {
			return nil, err
		}
		sheetName, waited := j.path, false
		if core.CheckText(sheetName) != nil {
			sheetName = path.Base(sheetName)
		}
		file, err := sheetfile.Parse(j.path, data, sheetfile.Options{
			Name: sheetName,
			ImageSize: func(name string) (int, int, error) {
				waited = true
				picture, err := await(j, j.loader.Image(name))
				if err != nil {
					return 0, 0, err
				}
				return picture.Bounds().Dx(), picture.Bounds().Dy(), nil
			},
		})
		if err != nil {
			return nil, err
		}
		j.warnings = file.Warnings
		sheet := &Sheet{File: file}
		for _, hint := range file.Images {
			if !waited {
				hint = j.findPicture(hint)
			}
			page := j.loader.Image(hint)
			if sheet.Pages = append(sheet.Pages, page); !waited {
				j.follows = append(j.follows, page)
			}
		}
		return sheet, nil
	})
}

// findPicture looks beside the sheet when its hint, which often describes the artist's disk, leads nowhere.
func (j *job) findPicture(hint string) string {
	twin := strings.TrimSuffix(j.path, path.Ext(j.path)) + ".png"
	hint = cmp.Or(hint, twin)
	for _, name := range []string{hint, path.Join(path.Dir(j.path), path.Base(hint))} {
		if fs.ValidPath(name) {
			if _, err := fs.Stat(j.loader.fsys, name); err == nil {
				return name
			}
		}
	}
	return hint
}

// Cell returns the sheet frame, from 1, of the first cell of that name.
func (s *Sheet) Cell(name string) (frame int, ok bool) {
	s.indexOnce.Do(func() {
		s.byName = map[string]int{}
		for frame := s.Cells; frame >= 1; frame-- {
			cell, _ := s.Sheet.Frame(frame)
			s.byName[cell.Name] = frame
		}
	})
	frame, ok = s.byName[name]
	return frame, ok
}

// Frames returns the frames of atlas, counted from 1, that a particle goes
// through in its life: those of one pass of Anim, else the one it names, else the first.
func (p *Particles) Frames(atlas *Sheet) ([]int, error) {
	switch {
	case p.Frame >= atlas.Cells:
		return nil, fmt.Errorf("atlas %q has no frame %d; its frames are 0 to %d", atlas.Sheet.Name(), p.Frame, atlas.Cells-1)
	case p.Frame >= 0:
		return []int{p.Frame + 1}, nil
	case p.FrameName != "":
		if frame, ok := atlas.Cell(p.FrameName); ok {
			return []int{frame}, nil
		}
		return nil, fmt.Errorf("atlas %q has no frame named %.80q", atlas.Sheet.Name(), p.FrameName)
	case p.Anim == "":
		return []int{1}, nil
	}
	timeline, err := atlas.Sheet.Timeline(p.Anim)
	if err != nil {
		return nil, err
	}
	tag := timeline.Tag()
	steps := tag.To - tag.From + 1
	if tag.Direction >= anim.PingPong {
		steps = max(2*steps-2, 1)
	}
	frames := make([]int, min(steps, timeline.Len()))
	for position := range frames {
		frames[position] = timeline.Frame(position)
	}
	return frames, nil
}
