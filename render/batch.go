package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
)

// chunkQuads is the most quads in one call of Ebitengine: few enough to stay in the CPU's cache.
const chunkQuads = 512

// paint is all that quads must share to be drawn in one call.
type paint struct {
	texture          *ebiten.Image
	program          *program
	material         *Material
	revision         int
	seconds          float64
	additive, smooth bool
}

// run is consecutive vertices with one paint and layer.
type run struct {
	paint
	layer    int
	from, to int
	// knobs is where the material's values, as they were when drawn, start in batch.knobs.
	knobs int
}

// batch gathers the quads of one drawing call, or of a whole Layered.
type batch struct {
	target                   *ebiten.Image
	left, top, right, bottom float64
	depth                    int

	vertices, joined []ebiten.Vertex
	runs             []run
	knobs            []float32
	indices          []uint16
	// snap and color apply to the quads that follow.
	snap  bool
	color [4]float32
}

// Layered calls draw, and orders all that the renderer draws on dst meanwhile by
// [Style.Layer]. So a puppet or a spark can come between two entities.
func (r *Renderer) Layered(dst *ebiten.Image, draw func()) {
	r.batch.begin(dst)
	defer r.batch.end()
	draw()
}

func (b *batch) begin(dst *ebiten.Image) {
	if b.depth == 0 {
		area := dst.Bounds()
		b.target = dst
		b.left, b.top, b.right, b.bottom = float64(area.Min.X), float64(area.Min.Y), float64(area.Max.X), float64(area.Max.Y)
	} else if dst != b.target {
		panic("render: drawing on a second image inside Layered or a style function; finish one image first")
	}
	b.depth++
}

func (b *batch) end() {
	if b.depth--; b.depth > 0 {
		return
	}
	b.closeRun()
	runs, vertices := b.runs, b.vertices
	b.runs, b.vertices = b.runs[:0], b.vertices[:0]
	slices.SortFunc(runs, func(x, y run) int { return cmp.Or(cmp.Compare(x.layer, y.layer), cmp.Compare(x.from, y.from)) })
	for len(runs) > 0 {
		same := 1
		for same < len(runs) && runs[same].paint == runs[0].paint {
			same++
		}
		b.draw(&runs[0], b.join(vertices, runs[:same]))
		runs = runs[same:]
	}
	b.knobs = b.knobs[:0]
}

func (b *batch) join(vertices []ebiten.Vertex, runs []run) []ebiten.Vertex {
	if len(runs) == 1 {
		return vertices[runs[0].from:runs[0].to]
	}
	b.joined = b.joined[:0]
	for i := range runs {
		b.joined = append(b.joined, vertices[runs[i].from:runs[i].to]...)
	}
	return b.joined
}

func (b *batch) closeRun() {
	if n := len(b.runs); n > 0 {
		b.runs[n-1].to = len(b.vertices)
	}
}

// use makes the following quads come from texture, in a style.
func (r *Renderer) use(texture *ebiten.Image, s *Style) {
	b := &r.batch
	b.snap, b.color = !s.Smooth, [4]float32{s.Color.R(), s.Color.G(), s.Color.B(), s.Color.A()}
	p := paint{texture: texture, additive: s.Additive, smooth: s.Smooth}
	if s.Material != nil {
		if p.program = r.program(s.Material, asset.Sprite2D); p.program != nil {
			p.material, p.revision, p.seconds = s.Material, s.Material.revision, r.graphs.seconds
		}
	}
	if n := len(b.runs); n > 0 && b.runs[n-1].layer == s.Layer && b.runs[n-1].paint == p {
		return
	}
	b.closeRun()
	b.runs = append(b.runs, run{paint: p, layer: s.Layer, from: len(b.vertices), knobs: len(b.knobs)})
	if p.program != nil {
		b.knobs = r.appendValues(b.knobs, s.Material, p.program, b.target.Bounds().Size())
	}
}

func (b *batch) draw(first *run, vertices []ebiten.Vertex) {
	if b.indices == nil {
		for i := uint16(0); i < 4*chunkQuads; i += 4 {
			b.indices = append(b.indices, i, i+1, i+2, i+1, i+2, i+3)
		}
	}
	options := ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, DisableMipmaps: true}
	if first.additive {
		options.Blend = ebiten.BlendLighter
	}
	if first.smooth {
		options.Filter = ebiten.FilterLinear
	}
	for chunk := range slices.Chunk(vertices, 4*chunkQuads) {
		indices := b.indices[:len(chunk)/4*6]
		if p := first.program; p != nil {
			copy(p.values, b.knobs[first.knobs:])
			p.setSmooth(first.smooth)
			b.target.DrawTrianglesShader(chunk, indices, p.shader, &ebiten.DrawTrianglesShaderOptions{
				Blend: options.Blend, Uniforms: p.uniforms, Images: [4]*ebiten.Image{first.texture},
			})
		} else {
			b.target.DrawTriangles(chunk, indices, first.texture, &options)
		}
	}
}

// quad adds a region with its canvas's point (pivotX, pivotY) at m's origin, unless it is out of sight.
func (b *batch) quad(g *region, pivotX, pivotY float64, m *affine) {
	w, h := float64(g.w), float64(g.h)
	x0, y0 := m.apply(float64(g.offsetX)-pivotX, float64(g.offsetY)-pivotY)
	x3, y3 := x0+m.a*w+m.b*h, y0+m.c*w+m.d*h
	var x1, y1, x2, y2 float64
	if m.b == 0 && m.c == 0 {
		if b.snap {
			// An edge on a pixel's centre would sample the neighbouring frame.
			x0, y0, x3, y3 = math.Floor(x0+0.5), math.Floor(y0+0.5), math.Floor(x3+0.5), math.Floor(y3+0.5)
		}
		x1, y1, x2, y2 = x3, y0, x0, y3
	} else {
		x1, y1, x2, y2 = x0+m.a*w, y0+m.c*w, x0+m.b*h, y0+m.d*h
	}
	if !overlaps(x0, x1, x2, x3, b.left, b.right) || !overlaps(y0, y1, y2, y3, b.top, b.bottom) {
		return
	}
	n := len(b.vertices)
	b.vertices = slices.Grow(b.vertices, 4)[:n+4]
	v := (*[4]ebiten.Vertex)(b.vertices[n:])
	left, top := float32(g.x), float32(g.y)
	if g.rotated {
		right, bottom := left+float32(g.h), top+float32(g.w)
		b.corner(&v[0], x0, y0, right, top)
		b.corner(&v[1], x1, y1, right, bottom)
		b.corner(&v[2], x2, y2, left, top)
		b.corner(&v[3], x3, y3, left, bottom)
		return
	}
	right, bottom := left+float32(g.w), top+float32(g.h)
	b.corner(&v[0], x0, y0, left, top)
	b.corner(&v[1], x1, y1, right, top)
	b.corner(&v[2], x2, y2, left, bottom)
	b.corner(&v[3], x3, y3, right, bottom)
}

// overlaps is false for NaN too.
func overlaps(a, b, c, d, low, high float64) bool {
	return (a > low || b > low || c > low || d > low) && (a < high || b < high || c < high || d < high)
}

func (b *batch) corner(v *ebiten.Vertex, x, y float64, srcX, srcY float32) {
	v.DstX, v.DstY, v.SrcX, v.SrcY = float32(x), float32(y), srcX, srcY
	v.ColorR, v.ColorG, v.ColorB, v.ColorA = b.color[0], b.color[1], b.color[2], b.color[3]
}
