package fixed_test

import (
	"fmt"

	"github.com/sameframe/sameframe/sim/fixed"
)

func Example() {
	speed := fixed.Ratio(5, 2)
	velocity := fixed.Vec{X: speed}.Rotate(fixed.Degrees(fixed.Int(90)))
	position := fixed.Vec{X: fixed.Int(12), Y: fixed.Int(-5)}.Add(velocity.Scale(fixed.Int(4)))

	fmt.Println(velocity, position, position.Len())
	fmt.Println(speed.Mul(speed), speed.Round(), (-speed).Round())
	// Output:
	// (0, 2.5) (12, 5) 13
	// 6.25 3 -3
}
