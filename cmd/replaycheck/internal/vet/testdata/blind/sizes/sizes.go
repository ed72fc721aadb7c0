// Package sizes declares a constant that depends on the machine.
package sizes

import "math"

const Huge = math.MaxInt
