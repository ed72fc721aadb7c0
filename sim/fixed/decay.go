package fixed

// Decay returns n times factor, rounded toward zero. Repeated with a factor below
// [One], as for drag, it reaches exactly 0, where [Num.Mul] rests just short.
func (n Num) Decay(factor Num) Num {
	if (n < 0) != (factor < 0) {
		return product(n, factor).ceil()
	}
	return product(n, factor).floorAfterAdding(0)
}

// Decay is [Num.Decay] for both parts.
func (v Vec) Decay(factor Num) Vec { return Vec{v.X.Decay(factor), v.Y.Decay(factor)} }

// Decay is [Num.Decay] for all three parts.
func (v Vec3) Decay(factor Num) Vec3 {
	return Vec3{v.X.Decay(factor), v.Y.Decay(factor), v.Z.Decay(factor)}
}

// Ease is [Lerp] rounded toward the target. Repeated with any t above 0 and up to
// [One], as for a camera, it reaches the target exactly, where Lerp rests just short.
func Ease(from, target, t Num) Num {
	exact := product(from, One-t).add(product(target, t))
	if from < target {
		return exact.ceil()
	}
	return exact.floorAfterAdding(0)
}

// Ease is [Ease] for both parts.
func (v Vec) Ease(target Vec, t Num) Vec { return Vec{Ease(v.X, target.X, t), Ease(v.Y, target.Y, t)} }

// Ease is [Ease] for all three parts.
func (v Vec3) Ease(target Vec3, t Num) Vec3 {
	return Vec3{Ease(v.X, target.X, t), Ease(v.Y, target.Y, t), Ease(v.Z, target.Z, t)}
}

// Approach moves from toward the target by step, without passing it, as for friction.
// It panics if step is negative.
func Approach(from, target, step Num) Num {
	switch {
	case step < 0:
		panic("fixed: Approach's step " + step.String() + " is negative")
	case from < target:
		return from + Num(min(uint64(step), uint64(target-from)))
	default:
		return from - Num(min(uint64(step), uint64(from-target)))
	}
}
