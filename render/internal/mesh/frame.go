// Package mesh turns posed geometry into flat triangles for a graphics card
// that knows nothing of depth. It morphs, skins, clips, projects, drops back
// faces and sorts what is blended. It needs no display.
//
// Start a [Frame] with a [Lens], add to it, and draw the batches of [Frame.Finish].
package mesh

import (
	"cmp"
	"math"
	"slices"
)

// MaxVertices is the most that 16-bit indices reach, and so the most in a [Batch].
const MaxVertices = 1 << 16

// Vertex has the layout of Ebitengine's, so that a [Frame] can be of that type without importing it.
//
// A graphics card interpolates evenly across the screen. So the texture position
// (Src), the colour and the normal (Custom0 to Custom2) are all divided by the
// distance, and Custom3 is 1 over it, for the shader to divide by. With an
// orthographic lens nothing is divided, and Custom3 is the distance.
type Vertex = struct {
	DstX, DstY, SrcX, SrcY             float32
	ColorR, ColorG, ColorB, ColorA     float32
	Custom0, Custom1, Custom2, Custom3 float32
}

// Batch is triangles of one look, for one drawing call.
type Batch[V ~Vertex] struct {
	Look     int
	Blended  bool
	Vertices []V
	Indices  []uint16
}

// span is a batch while the lists that hold it may still move. Its indices count from firstVertex.
type span struct {
	look                   int
	firstVertex, endVertex int
	firstIndex, endIndex   int
	// distance orders blended spans.
	distance float32
}

// list is triangles in spans.
type list[V ~Vertex] struct {
	vertices []V
	indices  []uint16
	spans    []span
}

func (l *list[V]) reset() {
	l.vertices, l.indices, l.spans = l.vertices[:0], l.indices[:0], l.spans[:0]
}

// open starts a span, unless the last has this look and room for so many more vertices.
func (l *list[V]) open(look, room int) *span {
	if n := len(l.spans); n > 0 && l.spans[n-1].look == look && len(l.vertices)-l.spans[n-1].firstVertex+room <= MaxVertices {
		return &l.spans[n-1]
	}
	l.spans = append(l.spans, span{
		look: look, firstVertex: len(l.vertices), endVertex: len(l.vertices), firstIndex: len(l.indices), endIndex: len(l.indices),
	})
	return &l.spans[len(l.spans)-1]
}

// close ends the last span after what has been appended.
func (l *list[V]) close() {
	s := &l.spans[len(l.spans)-1]
	s.endVertex, s.endIndex = len(l.vertices), len(l.indices)
}

// Frame gathers all that one camera sees. It keeps its memory from one picture to the next.
type Frame[V ~Vertex] struct {
	Lens Lens

	// drawn holds the solid triangles, and after Finish the blended ones too.
	drawn, blended    list[V]
	batches           []Batch[V]
	nearest, farthest float32

	shape shape
}

// Start empties the frame.
func (f *Frame[V]) Start(lens Lens) {
	f.Lens, f.nearest, f.farthest = lens, math.MaxFloat32, -math.MaxFloat32
	f.shape.poseID = 0
	f.drawn.reset()
	f.blended.reset()
}

// Finish returns the solid batches, then the blended ones from far to near. They last until Start.
func (f *Frame[V]) Finish() []Batch[V] {
	solid := len(f.drawn.spans)
	slices.SortFunc(f.blended.spans, func(a, b span) int {
		return cmp.Or(cmp.Compare(b.distance, a.distance), cmp.Compare(a.firstIndex, b.firstIndex))
	})
	for i, s := range f.blended.spans {
		room := s.endVertex - s.firstVertex
		if i == 0 {
			room = ownSpan
		}
		shift := uint16(len(f.drawn.vertices) - f.drawn.open(s.look, room).firstVertex)
		f.drawn.vertices = append(f.drawn.vertices, f.blended.vertices[s.firstVertex:s.endVertex]...)
		for _, index := range f.blended.indices[s.firstIndex:s.endIndex] {
			f.drawn.indices = append(f.drawn.indices, index+shift)
		}
		f.drawn.close()
	}
	f.batches = f.batches[:0]
	for i, s := range f.drawn.spans {
		if s.endIndex > s.firstIndex {
			f.batches = append(f.batches, Batch[V]{
				s.look, i >= solid, f.drawn.vertices[s.firstVertex:s.endVertex], f.drawn.indices[s.firstIndex:s.endIndex],
			})
		}
	}
	return f.batches
}

// ownSpan is more room than any span has, so asking for it starts a new one.
const ownSpan = MaxVertices + 1

// Depths returns the distances of the nearest and the farthest vertex, moved
// apart if need be so that rounding is small beside their difference.
func (f *Frame[V]) Depths() (nearest, farthest float32) {
	least := max(-f.nearest, f.farthest, 1e-6) / 4
	return f.nearest, max(f.farthest, f.nearest+least)
}
