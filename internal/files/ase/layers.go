package ase

import (
	"fmt"
	"image"
	"slices"
)

const normalBlend = "normal"

// blendModeName spells a mode as the JSON export does.
func blendModeName(mode int) string {
	names := [...]string{
		normalBlend, "multiply", "screen", "overlay", "darken", "lighten", "color_dodge", "color_burn", "hard_light", "soft_light",
		"difference", "exclusion", "hsl_hue", "hsl_saturation", "hsl_color", "hsl_luminosity", "addition", "subtract", "divide",
	}
	if mode >= len(names) {
		return "unknown"
	}
	return names[mode]
}

func (p *parser) readLayer(r *reader) error {
	const visible, background, reference = 1, 8, 64
	const group, tilemap = 1, 2
	flags, kind, depth := r.uint16(), r.uint16(), r.count()
	r.skip(4)
	blendMode, opacity := r.count(), r.uint8()
	r.skip(3)
	layer := Layer{
		Name: r.text(), Parent: -1, IsGroup: kind == group, Visible: flags&visible != 0, Opacity: 255, BlendMode: normalBlend,
		isBackground: flags&background != 0, isReference: flags&reference != 0, isTilemap: kind == tilemap,
	}
	var open []int
	if len(p.Layers) > 0 {
		open = p.Layers[len(p.Layers)-1].path
	}
	switch {
	case len(p.Layers) == MaxLayers:
		return tooMany(MaxLayers, "layers")
	case kind > tilemap:
		return fmt.Errorf("layer %.80q is of type %d, which is newer than this program reads; convert it to a plain layer", layer.Name, kind)
	case depth > len(open) || depth > 0 && !p.Layers[open[depth-1]].IsGroup:
		return damaged("layer %.80q is in a group that is not there", layer.Name)
	case depth > MaxGroupDepth:
		return tooMany(MaxGroupDepth, "groups inside one another")
	}
	if layer.isTilemap {
		if layer.tileset = r.uint32(); p.tilesets[layer.tileset] == nil {
			return damaged("layer %.80q uses tileset %d, which is not there", layer.Name, layer.tileset)
		}
	}
	if !layer.isBackground && (!layer.IsGroup || p.isolateGroups) {
		if layer.BlendMode = blendModeName(blendMode); p.layerOpacity {
			layer.Opacity = opacity
		}
	}
	if depth > 0 {
		layer.Parent = open[depth-1]
		layer.Visible = layer.Visible && p.Layers[layer.Parent].Visible
	}
	layer.path, layer.position = append(slices.Clip(open[:depth]), len(p.Layers)), p.children[layer.Parent]
	p.children[layer.Parent]++
	layer.Data = p.expectUserData(new(UserData))
	p.Layers = append(p.Layers, layer)
	return nil
}

func (p *parser) readCel(r *reader) error {
	const raw, link, compressed, tilemap = 0, 1, 2, 3
	cel := &Cel{Frame: p.frame, layer: r.count(), at: image.Pt(r.int16(), r.int16()), opacity: r.uint8()}
	kind := r.uint16()
	cel.ZIndex = r.int16()
	r.skip(5)
	if cel.layer >= len(p.Layers) || p.Layers[cel.layer].IsGroup {
		return damaged("a cel is on layer %d, which is a group or is not there", cel.layer+1)
	}
	layer := &p.Layers[cel.layer]
	switch {
	case p.cels == MaxCels:
		return tooMany(MaxCels, "cels")
	case layer.celAt(p.frame) != nil:
		return damaged("layer %.80q has two cels", layer.Name)
	case kind > tilemap:
		return fmt.Errorf("layer %.80q has a cel of type %d, which is newer than this program reads", layer.Name, kind)
	case kind != link && layer.isTilemap != (kind == tilemap):
		return damaged("layer %.80q mixes tiles and pixels", layer.Name)
	}
	if kind == link {
		// Only earlier frames have been read, so links cannot form a cycle.
		frame := r.count()
		source := layer.celAt(frame)
		if source == nil {
			return damaged("the cel of layer %.80q links to frame %d, which is not an earlier cel", layer.Name, frame+1)
		}
		cel.content, cel.Data = source.content, source.Data
		cel.content.linked = true
	} else {
		cel.content, cel.Data = &content{size: image.Pt(r.count(), r.count()), compressed: kind != raw}, new(UserData)
		if err := p.readContent(r, cel.content, kind == tilemap); err != nil {
			return damaged("the cel of layer %.80q %w", layer.Name, err)
		}
	}
	p.cels++
	p.expectUserData(cel.Data)
	layer.Cels = append(layer.Cels, cel)
	if layer.Visible && !layer.isReference {
		p.frames[p.frame] = append(p.frames[p.frame], cel)
	}
	return nil
}

func (l *Layer) celAt(frame int) *Cel {
	if i, found := slices.BinarySearchFunc(l.Cels, frame, func(c *Cel, frame int) int { return c.Frame - frame }); found {
		return l.Cels[i]
	}
	return nil
}

func (p *parser) readContent(r *reader, c *content, isTilemap bool) error {
	if isTilemap {
		bits := r.count()
		c.tiles = &tileFormat{bytes: bits / 8, id: r.uint32(), flipX: r.uint32(), flipY: r.uint32(), diagonal: r.uint32()}
		if r.skip(10); bits != 8 && bits != 16 && bits != 32 {
			return fmt.Errorf("has tiles of %d bits, not 8, 16 or 32", bits)
		}
	}
	c.data = r.data
	if area(c.size)*int64(p.unitBytes(c)) > capacity(c.data, c.compressed) {
		return fmt.Errorf("claims to be %dx%d, which its %d bytes cannot hold", c.size.X, c.size.Y, len(c.data))
	}
	return nil
}

// unitBytes is the size of one of the content's pixels or tiles.
func (s *Sprite) unitBytes(c *content) int {
	if c.tiles != nil {
		return c.tiles.bytes
	}
	return s.pixelBytes
}

// capacity is the most bytes that data can stand for.
func capacity(data []byte, compressed bool) int64 {
	const bestDeflateRatio = 1032
	if compressed {
		return int64(len(data)) * bestDeflateRatio
	}
	return int64(len(data))
}

func area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }

func (p *parser) readTileset(r *reader) error {
	const external, embedded, zeroIsNoTile = 1, 2, 4
	id, flags := r.uint32(), r.uint32()
	set := &tileset{count: r.uint32(), tile: image.Pt(r.count(), r.count()), zeroIsNo: flags&zeroIsNoTile != 0}
	r.skip(16)
	set.name = r.text()
	if flags&external != 0 {
		r.skip(8)
	}
	if flags&embedded != 0 && set.count > 0 {
		set.data = r.bytes(r.uint32())
	}
	switch {
	case len(p.tilesets) == MaxListed:
		return tooMany(MaxListed, "tilesets")
	case min(set.tile.X, set.tile.Y) < 1 || max(set.tile.X, set.tile.Y) > MaxSide:
		return fmt.Errorf("the tiles of tileset %.80q are %dx%d; each side must be from 1 to the limit of %d", set.name, set.tile.X, set.tile.Y, MaxSide)
	case set.data != nil && area(set.tile)*int64(set.count)*int64(p.pixelBytes) > capacity(set.data, true):
		return damaged("tileset %.80q claims %d tiles, which its %d bytes cannot hold", set.name, set.count, len(set.data))
	}
	p.tilesets[id], p.awaiting = set, nil
	return nil
}
