package asset

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/internal/files/ase"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
)

// Sheet is a sprite sheet with its pictures, for what is only shown. The
// anim.Sheet in it is named by the file's path, and is read with [Options.Sheets].
type Sheet struct {
	*sheetfile.File
	// Pages holds each page's picture. Those of an .aseprite, .atlas or TurtleBrains
	// file are ready. Those of other sheets may still be loading, or fail on their own.
	Pages []*Handle[image.Image]

	indexOnce sync.Once
	byName    map[string]int
}

// Sheet loads any format that package sheetfile reads. The picture of an
// exported sheet that names none is the PNG of the same name.
func (l *Loader) Sheet(name string, options ...Option) *Handle[*Sheet] {
	return load(l, "sheet", name, options, func(j *job) (*Sheet, error) {
		data, err := j.read()
		if err != nil {
			return nil, err
		}
		file, err := sheetfile.Parse(j.path, data, j.sheetOptions())
		if err != nil {
			return nil, err
		}
		j.warnings = slices.Clip(file.Warnings)
		sheet := &Sheet{File: file}
		if ase.Is(data) {
			sheet.Pages, err = j.drawSprite(data)
			file.Warnings = j.warnings
			return sheet, err
		}
		for i, hint := range file.Images {
			var page *Handle[image.Image]
			switch {
			case imagehead.IsEmbedded(hint):
				page = j.loader.embeddedImage(ase.PagePath(j.path, i), hint)
			case file.Format == sheetfile.Atlas || file.Format == sheetfile.TurtleBrains:
				sheet.Pages = append(sheet.Pages, j.loader.Image(hint)) // it was waited for
				continue
			default:
				page = j.loader.Image(j.findPicture(hint))
			}
			sheet.Pages, j.follows = append(sheet.Pages, page), append(j.follows, page)
		}
		return sheet, nil
	})
}

func (j *job) sheetOptions() sheetfile.Options {
	options := j.loader.options.Sheets
	if options.Name = j.path; core.CheckText(j.path) != nil {
		options.Name = path.Base(j.path)
	}
	options.ReadFile = func(name string) ([]byte, error) {
		if _, err := resolve(name); err != nil {
			return nil, err
		}
		return jsondoc.ReadFile(j.loader.fsys, name)
	}
	options.ImageSize = func(name string) (int, int, error) {
		// A hint may lead nowhere, and that is no failure of an image.
		if _, err := resolve(name); err != nil {
			return 0, 0, err
		}
		if _, err := fs.Stat(j.loader.fsys, name); errors.Is(err, fs.ErrNotExist) {
			return 0, 0, fmt.Errorf("%s: %w", say.Text(name), imagehead.Cause(err))
		}
		picture, err := await(j, j.loader.Image(name))
		if err != nil {
			return 0, 0, err
		}
		return picture.Bounds().Dx(), picture.Bounds().Dy(), nil
	}
	return options
}

// MergedSheet loads several sheets as one of that name, as [sheetfile.Merge]
// joins them. Its Pages are those of the sheet that the rules merged from the
// same files in the same order.
func (l *Loader) MergedSheet(name string, paths ...string) *Handle[*Sheet] {
	paths = slices.Clone(paths)
	key := Key(fmt.Sprintf("%q %q", name, paths))
	return load(l, "merged sheet", name, []Option{key}, func(j *job) (*Sheet, error) {
		handles := make([]*Handle[*Sheet], len(paths))
		for i, path := range paths {
			handles[i] = j.loader.Sheet(path)
			j.follows = append(j.follows, handles[i])
		}
		var files []*sheetfile.File
		merged, reported := &Sheet{}, 0
		for _, h := range handles {
			part, err := await(j, h)
			if err != nil {
				return nil, err
			}
			files, merged.Pages = append(files, part.File), append(merged.Pages, part.Pages...)
			reported += len(part.Warnings)
		}
		var err error
		if merged.File, err = sheetfile.Merge(name, files...); err != nil {
			return nil, err
		}
		j.warnings = merged.Warnings[reported:]
		return merged, nil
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
