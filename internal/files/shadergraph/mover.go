package shadergraph

import (
	"math"
	"slices"
)

// Frame is what all the vertices of one draw share.
type Frame struct {
	Seconds, Width, Height float64
	// Knobs has the numbers of each of the shader's knobs in turn.
	Knobs []float32
}

// Mover runs a position stage. The zero Mover is ready for Begin, and reuses its memory.
type Mover struct {
	stage  *Stage
	frame  Frame
	values []vector
	// perVertex lists the steps that Begin leaves for Move.
	perVertex []int

	position, normal [3]float32
	uv               [2]float32
	paint            [4]float32

	// in and size are the arguments of the step that is running, and the size of its result.
	in   [4]vector
	size int
}

// Begin computes what does not depend on the vertex.
func (m *Mover) Begin(stage *Stage, frame Frame) {
	m.stage, m.frame, m.perVertex = stage, frame, m.perVertex[:0]
	m.values = slices.Grow(m.values[:0], len(stage.steps))[:len(stage.steps)]
	for i := range stage.steps {
		if stage.steps[i].perVertex {
			m.perVertex = append(m.perVertex, i)
		} else {
			m.run(i)
		}
	}
}

// Move returns where a vertex goes. One for which the graph gives no finite point stays.
func (m *Mover) Move(position, normal [3]float32, uv [2]float32, paint [4]float32) [3]float32 {
	m.position, m.normal, m.uv, m.paint = position, normal, uv, paint
	for _, i := range m.perVertex {
		m.run(i)
	}
	to := m.values[m.stage.result]
	if !(max(math.Abs(to[0]), math.Abs(to[1]), math.Abs(to[2])) <= math.MaxFloat32) {
		return position
	}
	return [3]float32{float32(to[0]), float32(to[1]), float32(to[2])}
}

func (m *Mover) run(i int) {
	s := &m.stage.steps[i]
	for place, arg := range s.args {
		m.in[place] = m.values[arg]
	}
	m.size = s.size
	m.values[i] = s.run(m)
}
