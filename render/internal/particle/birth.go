package particle

import (
	"math"

	"github.com/sameframe/sameframe/asset"
)

// launch draws where a particle is born and its velocity, before the emitter's transform.
func (e *Emitter) launch(effect *asset.Particles) (at, velocity vector) {
	if effect.ThreeD {
		at, heading := e.launch3D(effect)
		return at, heading.times(effect.Speed.At(e.random.Float64()))
	}
	velocity = onCircle(effect.Direction + e.centred(effect.Spread)).times(effect.Speed.At(e.random.Float64()))
	return e.birthplace2D(&effect.Shape), velocity
}

func (e *Emitter) birthplace2D(shape *asset.Shape) vector {
	switch shape.Kind {
	case asset.ShapeRect:
		return vector{e.centred(shape.Width), e.centred(shape.Height)}
	case asset.ShapeLine:
		return onCircle(shape.Angle).times(e.centred(shape.Length))
	case asset.ShapeCircle:
		rim := e.anyWayRound().times(shape.Radius)
		if shape.Edge {
			return rim
		}
		// The root spreads them evenly over the area.
		return rim.times(math.Sqrt(e.random.Float64()))
	}
	return vector{}
}

func (e *Emitter) launch3D(effect *asset.Particles) (at, heading vector) {
	shape, aim := &effect.Shape, around(vectorOf(effect.Heading))
	switch shape.Kind {
	case asset.ShapeCone:
		outward := e.anyWayRound()
		sin, cos := math.Sincos(shape.Angle)
		return aim.apply(outward.times(shape.Radius * math.Sqrt(e.random.Float64()))), aim.apply(outward.times(sin).plus(vector{0, 0, cos}))
	case asset.ShapeBox:
		at = vector{e.centred(shape.Width), e.centred(shape.Height), e.centred(shape.Depth)}
	case asset.ShapeSphere:
		at = e.onCap(math.Pi).times(shape.Radius)
		if !shape.Edge {
			at = at.times(math.Cbrt(e.random.Float64()))
		}
	}
	return at, aim.apply(e.onCap(min(effect.Spread/2, math.Pi)))
}

// onCap is even over the unit sphere within an angle of +z, since bands of equal height have equal area.
func (e *Emitter) onCap(angle float64) vector {
	z := 1 - e.random.Float64()*(1-math.Cos(angle))
	return e.anyWayRound().times(math.Sqrt(1 - z*z)).plus(vector{0, 0, z})
}

func (e *Emitter) centred(width float64) float64 { return (e.random.Float64() - 0.5) * width }

func (e *Emitter) anyWayRound() vector { return onCircle(e.random.Float64() * 2 * math.Pi) }

func onCircle(angle float64) vector {
	sin, cos := math.Sincos(angle)
	return vector{cos, sin}
}
