package render

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/scenedoc"
)

// placedFlat is a component that is drawn in 2D.
type placedFlat struct {
	*spot
	shape               flatShape
	z                   float64
	screenSpace, smooth bool
	tint                ebiten.ColorScale
	material            *Material
}

// flatShape is a sprite, a text or an emitter.
type flatShape interface {
	// drawFlat adds quads to the renderer's batch. m maps the component's own pixels onto the target.
	drawFlat(r *Renderer, c *Copy, m *affine, style *Style)
}

// Scenery draws the sprites, text and 2D particles of every copy. Each one's
// zIndex, rounded down, is added to the style's Layer, so in [Renderer.Layered]
// they can come before and behind the fighters. The style's pivot is the world's origin.
func (r *Renderer) Scenery(dst *ebiten.Image, scenery *Scenery, style Style) {
	if style.Hidden {
		return
	}
	r.batch.begin(dst)
	defer r.batch.end()
	camera := r.Camera
	defer func() { r.Camera = camera }()
	scenery.eachShown(r, func(c *Copy) {
		for i := range c.flats {
			f, s := &c.flats[i], style
			if r.Camera = camera; f.screenSpace {
				r.Camera = Camera{}
			}
			const farthest = 1 << 20 // keeps the sum within 32 bits
			s.Layer += int(math.Floor(min(max(f.z, -farthest), farthest)))
			s.Smooth, s.Material = s.Smooth || f.smooth, cmp.Or(f.material, s.Material)
			s.Color.ScaleWithColorScale(f.tint)
			whole := r.transform(0, 0, &s)
			m := whole.within(f.flat)
			f.shape.drawFlat(r, c, &m, &s)
		}
	})
}

func (e *Emitter) drawFlat(r *Renderer, _ *Copy, _ *affine, style *Style) {
	r.Emitter(r.batch.target, e, *style)
}

// pair is an {x, y} of a document.
type pair struct{ x, y float64 }

func pairOr(v scenedoc.Value, fallback float64) pair {
	return pair{v.Get("x").FloatOr(fallback), v.Get("y").FloatOr(fallback)}
}

type placedSprite struct {
	texture Picture
	atlas   *asset.Handle[*asset.Sheet]
	source  scenedoc.Value
	// size is NaN on an axis that takes the picture's.
	size, anchor, flip, uvOffset, uvScale pair

	// These are found when the atlas arrives. frame counts from 1, and is 0 if there is nothing to show.
	frames   []Sprite
	frame    int
	playing  *anim.Timeline
	speed    float64
	playedAt anim.Time
}

// maxTiles bounds the times that a picture is repeated across a sprite, and down it.
const maxTiles = 64

func (b *builder) sprite(v scenedoc.Value) *placedSprite {
	sign := func(key string) float64 {
		if v.Get(key).BoolOr(false) {
			return -1
		}
		return 1
	}
	s := &placedSprite{
		texture: b.picture(v.Get("texture")), atlas: assetOf[*asset.Sheet](b, "atlas", v.Get("atlas")), source: v,
		size:   pair{v.Get("width").FloatOr(math.NaN()), v.Get("height").FloatOr(math.NaN())},
		anchor: pairOr(v.Get("anchor"), 0.5), flip: pair{sign("flipX"), sign("flipY")}, uvScale: pair{1, 1},
	}
	if s.atlas == nil {
		s.uvOffset, s.uvScale = pairOr(v.Get("uvOffset"), 0), pairOr(v.Get("uvScale"), 1)
		normalizeSpan(&s.uvOffset.x, &s.uvScale.x, &s.flip.x)
		normalizeSpan(&s.uvOffset.y, &s.uvScale.y, &s.flip.y)
	}
	return s
}

// normalizeSpan makes a span of a repeating picture start within it, and run forward.
func normalizeSpan(offset, length, flip *float64) {
	if *length < 0 {
		*offset, *length, *flip = *offset+*length, -*length, -*flip
	}
	*offset, *length = *offset-math.Floor(*offset), min(*length, maxTiles)
}

func (s *placedSprite) drawFlat(r *Renderer, c *Copy, m *affine, style *Style) {
	g, picture, ok := s.open(r, c, style)
	if !ok {
		return
	}
	pixels := func(share float64, side int) int { return int(math.Round(share * float64(side))) }
	window := image.Rect(0, 0, max(pixels(s.uvScale.x, picture.X), 1), max(pixels(s.uvScale.y, picture.Y), 1)).
		Add(image.Pt(pixels(s.uvOffset.x, picture.X), pixels(s.uvOffset.y, picture.Y)))
	shown, size := pair{float64(window.Dx()), float64(window.Dy())}, s.size
	if math.IsNaN(size.x) {
		size.x = shown.x
	}
	if math.IsNaN(size.y) {
		size.y = shown.y
	}
	// The origin here is the sprite's middle, so that a flip leaves it in the same place.
	sized := m.within(placed((0.5-s.anchor.x)*size.x, (0.5-s.anchor.y)*size.y, s.flip.x*size.x/shown.x, s.flip.y*size.y/shown.y, 0))
	for top := 0; top < window.Max.Y; top += picture.Y {
		for left := 0; left < window.Max.X; left += picture.X {
			tile := window.Sub(image.Pt(left, top))
			if part := g.clip(tile); part.w > 0 {
				r.batch.quad(&part, float64(tile.Min.X)+shown.x/2, float64(tile.Min.Y)+shown.y/2, &sized)
			}
		}
	}
}

// open is [Renderer.open] for what the sprite shows now. With no picture, that is its tint, if it has a size.
func (s *placedSprite) open(r *Renderer, c *Copy, style *Style) (g region, size image.Point, ok bool) {
	var sprite Sprite
	switch {
	case s.atlas != nil:
		sheet, ready := s.atlas.Get()
		if ready && s.frames == nil {
			s.arrive(c, sheet)
		}
		if s.frame == 0 {
			return g, size, false
		}
		s.animate(c)
		sprite = s.frames[s.frame-1]
	case s.texture != nil:
		sprite = Whole(s.texture)
	case math.IsNaN(s.size.x + s.size.y):
		return g, size, false
	default:
		r.use(r.whiteTexture(), style)
		return plain, image.Pt(1, 1), true
	}
	g, size, ok = r.open(&sprite, style)
	return g, size, ok && size.X > 0 && size.Y > 0
}

// arrive finds the sprite's frame and animation in its atlas.
func (s *placedSprite) arrive(c *Copy, atlas *asset.Sheet) {
	s.frames = c.scenery.framesOf(atlas)
	frame, animation := s.source.Get("frame"), s.source.Get("animation")
	if name := frame.TextOr(""); name != "" {
		s.frame, _ = atlas.Cell(name)
	} else if index := frame.IntOr(0); index >= 0 && index < int64(atlas.Cells) {
		s.frame = int(index) + 1
	}
	if name := animation.Get("autoplay").TextOr(""); name != "" {
		var err error
		if s.playing, err = atlas.Sheet.Timeline(name); err != nil {
			c.warn("a sprite stays still: %v", err)
		} else {
			s.frame, s.speed = s.playing.Frame(0), max(animation.Get("speed").FloatOr(1), 0)
		}
	}
	if s.frame == 0 {
		c.warn("a sprite is not drawn: atlas %q has no frame %.80s; its frames are 0 to %d", s.atlas.Path(), frame.JSON(), atlas.Cells-1)
	}
}

func (s *Scenery) framesOf(atlas *asset.Sheet) []Sprite {
	if s.atlases == nil {
		s.atlases = map[*asset.Sheet][]Sprite{}
	}
	if s.atlases[atlas] == nil {
		s.atlases[atlas] = atlasSprites(atlas)
	}
	return s.atlases[atlas]
}

// animate finds the frame at the copy's time. A sequence that ends goes on to its next, or else rests.
func (s *placedSprite) animate(c *Copy) {
	if s.playing == nil {
		return
	}
	const (
		latest    = 1 << 62
		mostLinks = 64 // bounds one frame's work; later frames catch up
	)
	now := anim.Time(math.Round(min(c.seconds*s.speed*float64(anim.Second), latest)))
	for range mostLinks {
		tag := s.playing.Tag()
		if tag.Repeat == 0 || tag.Next == "" || now-s.playedAt < s.playing.Cycle() {
			break
		}
		next, err := s.playing.Sheet().Timeline(tag.Next)
		if err != nil {
			c.warn("a sprite rests after %q: %v", tag.Name, err)
			s.frame, s.playing = s.playing.FrameAt(s.playing.Cycle()), nil
			return
		}
		s.playedAt, s.playing = s.playedAt+s.playing.Cycle(), next
	}
	time := now - s.playedAt
	if s.playing.Tag().Repeat == 0 {
		time %= s.playing.Cycle()
	}
	s.frame = s.playing.FrameAt(time)
}

type placedText struct {
	font   *asset.Handle[*asset.Font]
	lines  []string
	anchor pair
	// size is the height of a line, or 0 for the font's own.
	size, letterSpacing, lineSpacing float64
	align                            Align
}

func (b *builder) text(v scenedoc.Value) *placedText {
	style := v.Get("style")
	t := &placedText{
		font: assetOf[*asset.Font](b, "font", v.Get("font")), lines: strings.Split(v.Get("text").TextOr(""), "\n"),
		anchor: pairOr(v.Get("anchor"), 0), size: max(style.Get("fontSize").FloatOr(0), 0),
		letterSpacing: style.Get("letterSpacing").FloatOr(0), lineSpacing: style.Get("lineSpacing").FloatOr(0),
		align: Align(max(slices.Index([]string{"left", "center", "right"}, style.Get("align").Keyword()), 0)),
	}
	if v.Get("font").TextOr("") == "" {
		t.font = BuiltinFont()
	}
	return t
}

func (t *placedText) drawFlat(r *Renderer, _ *Copy, m *affine, style *Style) {
	font, _ := t.font.Get()
	if font == nil {
		return
	}
	texture := r.upload(textureKey{font: font}, t.font.Path(), font.Image, style.Recolor)
	if texture == nil {
		return
	}
	r.use(texture, style)
	// The text is set in the font's pixels, and the spacings are in the world's.
	height := float64(font.GlyphHeight)
	scale := cmp.Or(t.size, height) / height
	gap, leading := font.Tracking+t.letterSpacing/scale, t.lineSpacing/scale
	widest := 0.0
	for _, line := range t.lines {
		widest = max(widest, lineWidth(font, line, gap))
	}
	scaled := m.within(affine{a: scale, d: scale})
	top := -t.anchor.y * (float64(len(t.lines))*(height+leading) - leading)
	for _, line := range t.lines {
		left := (widest-lineWidth(font, line, gap))*float64(t.align)/2 - t.anchor.x*widest
		for _, char := range line {
			if glyph, ok := font.Glyphs[char]; ok {
				g := regionAt(glyph)
				r.batch.quad(&g, -left, -top, &scaled)
				left += float64(glyph.Dx()) + gap
			}
		}
		top += height + leading
	}
}

// lineWidth leaves out the gap after the last glyph.
func lineWidth(font *asset.Font, line string, gap float64) (width float64) {
	before := 0.0
	for _, char := range line {
		if glyph, ok := font.Glyphs[char]; ok {
			width, before = width+before+float64(glyph.Dx()), gap
		}
	}
	return width
}
