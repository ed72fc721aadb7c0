package ase

import (
	"fmt"
	"image"
	"strconv"
	"strings"
)

// pageSide is a texture size that every graphics card takes. Only a larger frame makes a larger page.
const pageSide = 4096

// trimAbove is the pixels in all frames past which each is cut down to its cels.
// Below it an edit to the pixels never moves a frame.
const trimAbove = 1 << 22

// Layout says where each frame's picture lies.
type Layout struct {
	Pages  []image.Point // sizes
	Frames []Place
}

// Place is where one frame's picture lies.
type Place struct {
	Kept image.Rectangle // the part of the canvas that is stored; empty for a blank frame
	Page int
	At   image.Point
}

// Layout sets the frames out in rows, in order.
func (s *Sprite) Layout() (Layout, error) {
	layout := Layout{Pages: []image.Point{{1, 1}}, Frames: make([]Place, len(s.frames))}
	trim := area(s.Size)*int64(len(s.frames)) > trimAbove
	var at image.Point
	for frame, cels := range s.frames {
		kept := image.Rectangle{Max: s.Size}
		if trim {
			kept = s.covered(cels)
		}
		page := &layout.Pages[len(layout.Pages)-1]
		if at.X > 0 && at.X+kept.Dx() > pageSide {
			at = image.Pt(0, page.Y)
		}
		if at.Y > 0 && at.Y+kept.Dy() > pageSide {
			if len(layout.Pages) == MaxPages {
				return Layout{}, fmt.Errorf("its %d frames of %dx%d fill more than the limit of %d pages; shrink or split the sprite",
					len(s.frames), s.Size.X, s.Size.Y, MaxPages)
			}
			at, layout.Pages = image.Point{}, append(layout.Pages, image.Pt(1, 1))
			page = &layout.Pages[len(layout.Pages)-1]
		}
		layout.Frames[frame] = Place{Kept: kept, Page: len(layout.Pages) - 1, At: at}
		at.X += kept.Dx()
		*page = image.Pt(max(page.X, at.X), max(page.Y, at.Y+kept.Dy()))
	}
	return layout, nil
}

// covered returns the part of the canvas that some cels reach.
func (s *Sprite) covered(cels []*Cel) (all image.Rectangle) {
	for _, cel := range cels {
		all = all.Union(s.bounds(cel).Intersect(image.Rectangle{Max: s.Size}))
	}
	return all
}

func (s *Sprite) bounds(cel *Cel) image.Rectangle {
	size := cel.content.size
	if cel.content.tiles != nil {
		tile := s.tilesetOf(cel).tile
		size = image.Pt(size.X*tile.X, size.Y*tile.Y)
	}
	return image.Rectangle{Min: cel.at, Max: cel.at.Add(size)}
}

func (s *Sprite) tilesetOf(cel *Cel) *tileset { return s.tilesets[s.Layers[cel.layer].tileset] }

// PagePath names a page, counted from 0, of the file at name: hero.aseprite, hero.aseprite#2 and so on.
func PagePath(name string, page int) string {
	if page == 0 {
		return name
	}
	return name + "#" + strconv.Itoa(page+1)
}

// SplitPagePath undoes [PagePath]. It reports false unless the file has one of Aseprite's extensions.
func SplitPagePath(pagePath string) (name string, page int, ok bool) {
	name = pagePath
	if mark := strings.LastIndexByte(name, '#'); mark >= 0 {
		if number, err := strconv.Atoi(name[mark+1:]); err == nil && number > 1 {
			name, page = name[:mark], number-1
		}
	}
	return name, page, HasExtension(name)
}
