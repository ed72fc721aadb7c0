package ase

import (
	"fmt"
	"image"
	"math/bits"
)

// unpackTiles returns a tileset's pixels as stored, one tile below another.
func (p *painter) unpackTiles(set *tileset) ([]byte, error) {
	if tiles, known := p.tiles[set]; known || set.data == nil {
		return tiles, nil
	}
	pixels := area(set.tile) * int64(set.count)
	if p.spare -= pixels; p.spare < 0 {
		return nil, fmt.Errorf("tileset %.80q is %w; remove the tiles that are not used", set.name, ErrTooLarge)
	}
	tiles := make([]byte, pixels*int64(p.pixelBytes))
	p.tiles[set] = tiles
	return tiles, p.inflate(set.data, int64(len(tiles)), tiles, func([]byte) {})
}

// paintTiles paints one row of a tilemap.
func (p *painter) paintTiles(dst *surface, cel *Cel, row int, stored, tiles []byte, opacity uint8) {
	format, set, layer := cel.content.tiles, p.tilesetOf(cel), &p.Layers[cel.layer]
	size, pixel := set.tile, p.pixelBytes
	line := make([]byte, size.X*pixel)
	at := cel.at.Add(image.Pt(0, row*size.Y))
	for r := (reader{data: stored}); len(r.data) > 0 && tiles != nil; at.X += size.X {
		entry := uint32(r.uint(uint32(format.bytes)))
		id := entry & format.id >> bits.TrailingZeros32(format.id)
		if id >= set.count || id == 0 && set.zeroIsNo || !dst.rect.Overlaps(image.Rectangle{Min: at, Max: at.Add(size)}) {
			continue
		}
		tile, shown := tiles[int(id)*size.Y*len(line):], size
		if entry&format.diagonal != 0 { // of an oblong tile, only the square at its corner turns
			shown = image.Pt(min(size.X, size.Y), min(size.X, size.Y))
		}
		left, top := 0, 0
		if entry&format.flipX != 0 {
			left = size.X - shown.X
		}
		if entry&format.flipY != 0 {
			top = size.Y - shown.Y
		}
		for y := range shown.Y {
			for x := range shown.X {
				from := format.source(entry, image.Pt(x, y), shown)
				copy(line[x*pixel:][:pixel], tile[(from.Y*size.X+from.X)*pixel:])
			}
			p.paintRow(dst, at.X+left, at.Y+top+y, line[:shown.X*pixel], layer, opacity)
		}
	}
}

// source returns the pixel of a tile that shows at a point, once it is flipped.
func (f *tileFormat) source(entry uint32, at, size image.Point) image.Point {
	if entry&f.flipX != 0 {
		at.X = size.X - 1 - at.X
	}
	if entry&f.flipY != 0 {
		at.Y = size.Y - 1 - at.Y
	}
	if entry&f.diagonal != 0 {
		at.X, at.Y = at.Y, at.X
	}
	return at
}
