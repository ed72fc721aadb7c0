package render

import (
	_ "embed" // for the built-in shaders
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
)

var (
	//go:embed grade.kage
	gradeSource string
	//go:embed match.kage
	matchSource string
)

type postState struct {
	// scratch holds the picture while a shader writes it back.
	scratch      *ebiten.Image
	grade, match *program
}

// Grade changes the colours of all that is on dst through a LUT, interpolating
// between its entries. amount goes from 0, for no change, to 1.
func (r *Renderer) Grade(dst *ebiten.Image, lut *asset.Handle[*asset.LUT], amount float64) {
	table, _ := lut.Get()
	if table == nil || !(amount > 0) {
		return
	}
	key := textureKey{lut: table}
	if r.textures[key] == nil {
		// A strip's alpha means nothing, and uploading would multiply by it.
		strip := straightCopy(table.Strip)
		for i := 3; i < len(strip.Pix); i += 4 {
			strip.Pix[i] = 0xff
		}
		r.textures[key] = ebiten.NewImageFromImage(strip)
	}
	r.redraw(dst, builtIn(&r.post.grade, gradeSource, table.Size, amount), r.textures[key])
}

// MatchPalette turns each pixel on dst into the palette's nearest colour in RGB,
// the first of two as near. amount goes from 0, for no change, to 1.
func (r *Renderer) MatchPalette(dst *ebiten.Image, palette *asset.Handle[*asset.Palette], amount float64) {
	p, _ := palette.Get()
	if p == nil || len(p.Colors) == 0 || !(amount > 0) {
		return
	}
	key := textureKey{to: p}
	if r.textures[key] == nil {
		r.textures[key] = ebiten.NewImageFromImage(p.Image())
	}
	r.redraw(dst, builtIn(&r.post.match, matchSource, len(p.Colors), amount), r.textures[key])
}

// Post replaces all that is on dst with what a post shader makes of it. The shader reads it as image 0.
func (r *Renderer) Post(dst *ebiten.Image, m *Material) {
	if p := r.program(m, asset.Post); p != nil {
		r.appendValues(p.values[:0], m, p, dst.Bounds().Size())
		r.redraw(dst, p, nil)
	}
}

// builtIn compiles one of the package's own shaders on first use, and sets its knobs.
func builtIn(slot **program, source string, size int, amount float64) *program {
	if *slot == nil {
		p, err := compile(&asset.Shader{Source: []byte(source), Knobs: []asset.Knob{
			{Name: "size", Uniform: "Size", Default: []float32{0}},
			{Name: "amount", Uniform: "Amount", Default: []float32{0}},
		}})
		if err != nil {
			panic("render: a built-in shader does not compile: " + err.Error())
		}
		*slot = p
	}
	(*slot).values[0], (*slot).values[1] = float32(size), float32(min(amount, 1))
	return *slot
}

// redraw runs dst through a shader, which gets table as image 1.
func (r *Renderer) redraw(dst *ebiten.Image, p *program, table *ebiten.Image) {
	if r.batch.depth > 0 {
		panic("render: Grade, MatchPalette and Post work on a finished picture; call them after Layered returns")
	}
	area := dst.Bounds()
	if area.Empty() {
		return
	}
	source := r.scratch(area.Size())
	source.DrawImage(dst, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
	var corners [4]ebiten.Vertex
	for i := range corners {
		x, y := float32(i%2*area.Dx()), float32(i/2*area.Dy())
		corners[i] = ebiten.Vertex{
			DstX: float32(area.Min.X) + x, DstY: float32(area.Min.Y) + y, SrcX: x, SrcY: y,
			ColorR: 1, ColorG: 1, ColorB: 1, ColorA: 1,
		}
	}
	dst.DrawTrianglesShader(corners[:], []uint16{0, 1, 2, 1, 2, 3}, p.shader, &ebiten.DrawTrianglesShaderOptions{
		Blend: ebiten.BlendCopy, Uniforms: p.uniforms, Images: [4]*ebiten.Image{source, table},
	})
}

func (r *Renderer) scratch(size image.Point) *ebiten.Image {
	if old := r.post.scratch; old != nil && old.Bounds().Size() != size {
		old.Deallocate()
		r.post.scratch = nil
	}
	if r.post.scratch == nil {
		r.post.scratch = unmanaged(size)
	}
	return r.post.scratch
}
