package render

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/render/internal/mesh"
)

// Triangles returns what a view of that size would hand to Ebitengine.
func (r *Renderer) Triangles(camera Camera3D, width, height int, draw func(*Space)) []mesh.Batch[ebiten.Vertex] {
	s := r.openSpace()
	defer s.close()
	s.start(&View{Camera: camera}, mesh.Camera(camera).Lens(width, height), image.Pt(width, height))
	draw(s)
	return s.frame.Finish()
}

// Bounds returns the box round all that draw puts within reach of the origin, and how many triangles that is.
func (r *Renderer) Bounds(reach float64, draw func(*Space)) (box [2][3]float64, triangles int) {
	box = [2][3]float64{{math.Inf(1), math.Inf(1), math.Inf(1)}, {math.Inf(-1), math.Inf(-1), math.Inf(-1)}}
	for _, batch := range r.Triangles(Camera3D{Height: 2 * reach, Near: -reach, Far: reach}, 2, 2, draw) {
		triangles += len(batch.Indices) / 3
		for _, i := range batch.Indices {
			v := batch.Vertices[i]
			for axis, at := range [...]float64{(float64(v.DstX) - 1) * reach, (1 - float64(v.DstY)) * reach, -float64(v.Custom3)} {
				box[0][axis], box[1][axis] = min(box[0][axis], at), max(box[1][axis], at)
			}
		}
	}
	return box, triangles
}
