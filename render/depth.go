package render

import (
	"image"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/render/internal/mesh"
)

// canvas is the images that a view of one size is made in.
//
// Ebitengine has no depth buffer, so two images stand in for one: coarse holds
// each pixel's nearest depth in whole levels, and fine the fraction of a level.
// Colour has an image too, because the same triangle drawn elsewhere on one of
// Ebitengine's atlases is rounded otherwise, and would fail against its own depth.
type canvas struct{ coarse, fine, color *ebiten.Image }

// keptCanvases is how many sizes of view can take turns without making images.
const keptCanvases = 8

// canvas returns a cleared canvas.
func (s *Space) canvas(size image.Point) canvas {
	var c canvas
	if i := slices.IndexFunc(s.canvases, func(c canvas) bool { return c.color.Bounds().Max == size }); i >= 0 {
		c = s.canvases[i]
		s.canvases = slices.Delete(s.canvases, i, i+1)
	} else {
		if len(s.canvases) == keptCanvases {
			s.canvases[0].each((*ebiten.Image).Deallocate)
			s.canvases = slices.Delete(s.canvases, 0, 1)
		}
		c = canvas{unmanaged(size), unmanaged(size), unmanaged(size)}
	}
	s.canvases = append(s.canvases, c)
	c.each((*ebiten.Image).Clear)
	return c
}

func (c canvas) each(do func(*ebiten.Image)) {
	do(c.coarse)
	do(c.fine)
	do(c.color)
}

// unmanaged returns an image that is on no atlas, so its pixels count from (0, 0) in a shader.
func unmanaged(size image.Point) *ebiten.Image {
	return ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
}

// paint draws what is in the space, and returns nil if none of it can be seen.
func (s *Space) paint(size image.Point) *ebiten.Image {
	batches := s.frame.Finish()
	if len(batches) == 0 {
		return nil
	}
	s.finishView()
	c := s.canvas(size)
	s.depthPass(c.coarse, nil, batches)
	s.depthPass(c.fine, c.coarse, batches)
	options := ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{c.coarse, c.fine}}
	for i := range batches {
		look := &s.looks[batches[i].Look]
		s.submit(c.color, &batches[i], look, look.color, &options)
	}
	return c.color
}

// depthPass draws the coarse depth, or the fine one if coarse is given.
func (s *Space) depthPass(dst, coarse *ebiten.Image, batches []mesh.Batch[ebiten.Vertex]) {
	s.uniforms.fine = flag(coarse != nil)
	options := ebiten.DrawTrianglesShaderOptions{Images: [4]*ebiten.Image{coarse}, Blend: ebiten.Blend{
		BlendFactorSourceRGB: ebiten.BlendFactorOne, BlendFactorDestinationRGB: ebiten.BlendFactorOne,
		BlendFactorSourceAlpha: ebiten.BlendFactorOne, BlendFactorDestinationAlpha: ebiten.BlendFactorOne,
		BlendOperationRGB: ebiten.BlendOperationMax, BlendOperationAlpha: ebiten.BlendOperationMax,
	}}
	solid := s.program(meshProgramKey{stage: solidDepth}, "")
	for i := range batches {
		if batches[i].Blended {
			break
		}
		if own := &s.looks[batches[i].Look]; own.cutOut != nil {
			s.submit(dst, &batches[i], own, own.cutOut, &options)
		} else {
			// With the same blank look for all, Ebitengine joins these calls.
			s.submit(dst, &batches[i], &look{}, solid, &options)
		}
	}
}

func (s *Space) submit(dst *ebiten.Image, batch *mesh.Batch[ebiten.Vertex], look *look, p *program, options *ebiten.DrawTrianglesShaderOptions) {
	s.uniforms.surfaceUniforms = look.surfaceUniforms
	copy(p.values, s.knobs[look.knobs:])
	options.Uniforms, options.Images[2], options.Images[3] = p.uniforms, look.texture, look.emissiveTexture
	dst.DrawTrianglesShader(batch.Vertices, batch.Indices, p.shader, options)
}
