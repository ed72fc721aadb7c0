// Package fixed does fractional arithmetic that gives the same bits on every machine.
//
// A [Num] has 32 bits before the point and 32 after: about ±2.1 billion, in
// steps of 2.3e-10. Make one with [Int], [Ratio] or [Parse]. A plain conversion
// such as Num(3) is three of those steps, not three.
//
// Add, subtract, negate and compare with Go's operators, which wrap on overflow
// as they do for int64. Multiply and divide two numbers with [Num.Mul] and
// [Num.Div]; Go's * and / are right only with a whole constant, as in 3*One.
//
// Results round to nearest, halves away from zero, so a fighter facing left
// moves exactly as one facing right. Overflow, division by zero and the square
// root of a negative number panic. To bring a value to rest, use [Num.Decay], [Ease]
// or [Approach].
//
// Angles are in radians; see [Degrees], [SinCos], [Atan2] and [Vec]. For 3D there
// are [Vec3], [Quat] and [Transform].
package fixed
