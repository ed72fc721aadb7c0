package ase

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"
)

// ErrTooLarge marks a sprite that would take more than [Sprite.Draw] was allowed.
var ErrTooLarge = errors.New("too large to decode")

// layersPerPixel is how many times over the most pixels allowed may be painted.
const layersPerPixel = 8

// painter holds what is reused from cel to cel.
type painter struct {
	*Sprite
	unpacker
	palette palette
	tiles   map[*tileset][]byte
	row     []byte // as RGBA
	// spare is the pixels that tilesets and groups may yet hold, and work those that may yet be painted.
	spare, work int64
}

// Draw paints the pages of the sprite's layout, which may hold maxPixels in all.
// Its errors leave out the file's name.
func (s *Sprite) Draw(layout Layout, maxPixels int, newReader NewZlibReader) ([]image.Image, error) {
	limit := min(int64(maxPixels), 1<<40)
	p := painter{Sprite: s, tiles: map[*tileset][]byte{}, spare: limit / 2, work: limit * layersPerPixel}
	p.unpacker = unpacker{newReader: newReader, cache: map[*content][]byte{}}
	var pixels int64
	for _, size := range layout.Pages {
		pixels += area(size)
	}
	if pixels > limit {
		return nil, fmt.Errorf("its frames come to %d pixels, which is %w: the limit is %d; shrink or split the sprite", pixels, ErrTooLarge, limit)
	}
	for _, cels := range s.frames {
		for _, cel := range cels {
			if err := p.spend(s.cost(cel)); err != nil {
				return nil, err
			}
		}
	}
	pages, surfaces, colors := make([]image.Image, len(layout.Pages)), make([]surface, len(layout.Pages)), s.onePalette()
	for i, size := range layout.Pages {
		pages[i], surfaces[i] = newPage(size, colors, s.clearIndex)
	}
	palettes := s.palettes
	for frame, place := range layout.Frames {
		for ; len(palettes) > 0 && palettes[0].frame == frame; palettes = palettes[1:] {
			if !p.palette.update(palettes[0]) {
				return nil, fmt.Errorf("frame %d: %w", frame+1, damaged("the palette ends early"))
			}
		}
		if place.Kept.Empty() {
			continue
		}
		if err := p.paintLayers(surfaces[place.Page].view(place), s.frames[frame], 0); err != nil {
			return nil, fmt.Errorf("frame %d: %w", frame+1, err)
		}
	}
	return pages, nil
}

// cost is the work of painting a cel, in pixels. A crafted stream can be long and yet hold few.
func (s *Sprite) cost(cel *Cel) int64 {
	const perRow, perTileRow = 4, 8
	size := s.bounds(cel).Size()
	rows := int64(size.Y) * perRow
	if cel.content.tiles != nil {
		rows = int64(size.Y) * int64(cel.content.size.X) * perTileRow
	}
	return max(area(size)+rows, int64(len(cel.content.data))/4)
}

func (p *painter) spend(pixels int64) error {
	if p.work -= pixels; p.work < 0 {
		return fmt.Errorf("its layers are %w: together they may cover %d times the limit of pixels; flatten some, or split the sprite",
			ErrTooLarge, layersPerPixel)
	}
	return nil
}

// Warnings lists what [Sprite.Draw] paints otherwise than Aseprite does.
func (s *Sprite) Warnings() (warnings []string) {
	for _, layer := range s.Layers {
		if !layer.Visible || layer.isReference {
			continue
		}
		if layer.BlendMode != normalBlend {
			warnings = append(warnings, fmt.Sprintf("layer %.80q has the blend mode %s, and is drawn as normal; merge it down to keep the look",
				layer.Name, layer.BlendMode))
		}
		if set := s.tilesets[layer.tileset]; layer.isTilemap && set.data == nil && set.count > 0 {
			warnings = append(warnings, fmt.Sprintf("layer %.80q is not drawn, as its tiles are in another file; convert it to a plain layer", layer.Name))
		}
	}
	return warnings
}

// item is a cel, or a group that is composed on its own.
type item struct {
	layer         *Layer
	cels          []*Cel
	order, zIndex int
}

// paintLayers paints cels that share their first depth groups.
func (p *painter) paintLayers(dst *surface, cels []*Cel, depth int) error {
	for _, item := range p.stack(cels, depth) {
		if item.layer.IsGroup {
			if err := p.paintGroup(dst, item, depth); err != nil {
				return err
			}
		} else if err := p.paintCel(dst, item.cels[0]); err != nil {
			return fmt.Errorf("layer %.80q: %w", item.layer.Name, err)
		}
	}
	return nil
}

// stack puts cels in order from back to front. A z-index counts all layers, or
// only those of its own group where groups are composed on their own.
func (s *Sprite) stack(cels []*Cel, depth int) []item {
	slices.SortFunc(cels, func(a, b *Cel) int { return a.layer - b.layer })
	items := make([]item, 0, len(cels))
	for i, cel := range cels {
		next := item{layer: &s.Layers[cel.layer], cels: cels[i : i+1], order: cel.layer + cel.ZIndex, zIndex: cel.ZIndex}
		if s.isolateGroups {
			if next.layer = &s.Layers[next.layer.path[depth]]; next.layer.IsGroup {
				next.zIndex = 0
			}
			next.order = next.layer.position + next.zIndex
		}
		if next.layer.isBackground {
			next.order = -1 << 20 // no z-index reaches behind it
		}
		if last := len(items) - 1; last >= 0 && items[last].layer == next.layer {
			items[last].cels = items[last].cels[:len(items[last].cels)+1]
		} else {
			items = append(items, next)
		}
	}
	slices.SortStableFunc(items, func(a, b item) int { return cmp.Or(a.order-b.order, a.zIndex-b.zIndex) })
	return items
}

func (p *painter) paintGroup(dst *surface, group item, depth int) error {
	if group.layer.Opacity == 255 {
		return p.paintLayers(dst, group.cels, depth+1)
	}
	bounds := p.covered(group.cels)
	pixels := area(bounds.Size())
	if pixels > p.spare {
		return fmt.Errorf("group %.80q is %w, as it is translucent; flatten it", group.layer.Name, ErrTooLarge)
	}
	if err := p.spend(pixels); err != nil {
		return err
	}
	p.spare -= pixels
	apart := &surface{pix: make([]byte, 4*pixels), stride: 4 * bounds.Dx(), pixelBytes: 4, rect: bounds}
	if err := p.paintLayers(apart, group.cels, depth+1); err != nil {
		return err
	}
	p.spare += pixels
	for y := range bounds.Dy() {
		dst.blend(bounds.Min.X, bounds.Min.Y+y, apart.pix[y*apart.stride:][:apart.stride], group.layer.Opacity)
	}
	return nil
}

func (p *painter) paintCel(dst *surface, cel *Cel) error {
	layer, c := &p.Layers[cel.layer], cel.content
	if !p.bounds(cel).Overlaps(dst.rect) {
		return nil
	}
	var tiles []byte
	if c.tiles != nil {
		var err error
		if tiles, err = p.unpackTiles(p.tilesetOf(cel)); err != nil {
			return err
		}
	}
	opacity := scale(cel.opacity, layer.Opacity)
	return p.eachRow(c, c.size.X*p.unitBytes(c), func(y int, stored []byte) {
		if c.tiles != nil {
			p.paintTiles(dst, cel, y, stored, tiles, opacity)
		} else {
			p.paintRow(dst, cel.at.X, cel.at.Y+y, stored, layer, opacity)
		}
	})
}

func (p *painter) paintRow(dst *surface, x, y int, stored []byte, layer *Layer, opacity uint8) {
	if dst.pixelBytes == 1 {
		dst.cover(x, y, stored, p.clearIndex)
	} else {
		dst.blend(x, y, p.toRGBA(stored, layer), opacity)
	}
}
