package kage_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/render/internal/kage"
)

// FuzzCheck holds that any text gets an answer, and any refusal a place.
func FuzzCheck(f *testing.F) {
	f.Add(`package main
const n = 1 << 2 / 1.0 &^ 1
var U [n]mat2
func two(x float) (a vec2, i int) { a.yx, i = vec2(-x), len(U); return }
func Fragment(dst vec4) vec4 {
	a, i := two(1e3)
	for j := 0; j < 3; j += 1 { if !(j > i) { break } }
	return vec4([...]float{a.x, min(1, 2)}[i%2])
}`)
	f.Fuzz(func(t *testing.T, source string) {
		if _, err := kage.Check([]byte(source)); err != nil {
			require.Regexp(t, `\d+`, err.Error())
		}
	})
}
