package render

import (
	"image"
	"image/color"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
)

// maxTextureSide is the most that common graphics cards take. Ebitengine panics past a card's limit.
const maxTextureSide = 16384 - 1

// Recolor changes a picture's colours and keeps its alpha. While a palette is
// loading, failed or empty, the picture is unchanged.
//
// Each picture is recoloured once for each Recolor, on first use.
type Recolor struct {
	// From holds the colours to swap: each becomes the one at its place in To,
	// and any other stays. With no From, every colour becomes the nearest of To.
	From, To *asset.Handle[*asset.Palette]
}

// textureKey names a picture or a font and the palettes that recolour it, or a LUT, or a palette alone.
type textureKey struct {
	picture  Picture
	font     *asset.Font
	lut      *asset.LUT
	from, to *asset.Palette
}

// palettes returns nil twice if there is nothing to change.
func (c Recolor) palettes() (from, to *asset.Palette) {
	to, _ = c.To.Get()
	from, _ = c.From.Get()
	if to == nil || len(to.Colors) == 0 || c.From != nil && from == nil {
		return nil, nil
	}
	return from, to
}

// texture returns nil if there is nothing to draw yet.
func (r *Renderer) texture(picture Picture, recolor Recolor) *ebiten.Image {
	source, _ := picture.Get()
	if source == nil {
		return nil
	}
	return r.upload(textureKey{picture: picture}, picture.Path(), source, recolor)
}

func (r *Renderer) upload(key textureKey, name string, source image.Image, recolor Recolor) *ebiten.Image {
	key.from, key.to = recolor.palettes()
	texture, known := r.textures[key]
	if known {
		return texture
	}
	if r.fits(name, source.Bounds().Size()) {
		if key.to != nil {
			source = recolored(source, key.from, key.to)
		}
		if texture, _ = source.(*ebiten.Image); texture == nil {
			texture = ebiten.NewImageFromImageWithOptions(source, &ebiten.NewImageFromImageOptions{PreserveBounds: true})
		}
	}
	r.textures[key] = texture
	return texture
}

// fits warns of a picture that cannot be a texture.
func (r *Renderer) fits(name string, size image.Point) bool {
	if min(size.X, size.Y) < 1 || max(size.X, size.Y) > maxTextureSide {
		r.warn("%q is not drawn: it is %dx%d, and a side must be 1 to %d pixels", name, size.X, size.Y, maxTextureSide)
		return false
	}
	return true
}

// plain is the region of white that is safe to sample, also when filtering.
var plain = region{x: 1, y: 1, w: 1, h: 1}

func (r *Renderer) whiteTexture() *ebiten.Image {
	if r.white == nil {
		r.white = ebiten.NewImage(3, 3)
		r.white.Fill(color.White)
	}
	return r.white
}

type rgb = [3]uint8

func recolored(source image.Image, from, to *asset.Palette) *image.NRGBA {
	out := straightCopy(source)
	swaps := map[rgb]color.NRGBA{}
	if from != nil {
		// Backwards, so that the first of two equal colours counts.
		for i := min(len(from.Colors), len(to.Colors)) - 1; i >= 0; i-- {
			swaps[rgb{from.Colors[i].R, from.Colors[i].G, from.Colors[i].B}] = to.Colors[i]
		}
	}
	for pixel := out.Pix; len(pixel) > 0; pixel = pixel[4:] {
		if pixel[3] == 0 {
			continue
		}
		c, found := swaps[rgb(pixel)]
		if !found && from == nil {
			c, found = nearest(to.Colors, rgb(pixel)), true
			// The memory that a photograph's millions of colours would take is not worth it.
			if len(swaps) < 1<<16 {
				swaps[rgb(pixel)] = c
			}
		}
		if found {
			pixel[0], pixel[1], pixel[2] = c.R, c.G, c.B
		}
	}
	return out
}

// straightCopy avoids premultiplying, which would shift a translucent pixel off its palette colour.
func straightCopy(source image.Image) *image.NRGBA {
	area := source.Bounds()
	out := image.NewNRGBA(area)
	switch source.(type) {
	case *image.NRGBA, *image.NRGBA64, *image.Paletted:
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				if straight, ok := source.(*image.NRGBA); ok {
					out.SetNRGBA(x, y, straight.NRGBAAt(x, y))
				} else {
					out.Set(x, y, source.At(x, y))
				}
			}
		}
	default:
		draw.Draw(out, area, source, area.Min, draw.Src)
	}
	return out
}

// nearest measures straight through the RGB cube. Of two as near, the first wins.
func nearest(colors []color.NRGBA, to rgb) (best color.NRGBA) {
	least := 1 << 30
	for _, c := range colors {
		r, g, b := int(c.R)-int(to[0]), int(c.G)-int(to[1]), int(c.B)-int(to[2])
		if distance := r*r + g*g + b*b; distance < least {
			best, least = c, distance
		}
	}
	return best
}
