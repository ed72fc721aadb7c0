package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestContactLiesBetweenTheNearestPoints(t *testing.T) {
	point := func(x, y, z int) fixed.Vec3 { return fixed.Vec3{X: fixed.Int(x), Y: fixed.Int(y), Z: fixed.Int(z)} }
	body := model.Capsule{A: point(10, 0, 0), B: point(10, 20, 0), Radius: fixed.Int(3)}
	for name, tt := range map[string]struct {
		blade model.Capsule
		want  fixed.Vec3
	}{
		"a tip that just reaches": {model.Capsule{A: point(0, 15, 0), B: point(8, 15, 0), Radius: fixed.One}, fixed.Vec3{X: fixed.Ratio(17, 2), Y: fixed.Int(15)}},
		"a blade right through":   {model.Capsule{A: point(0, 1, 0), B: point(20, 7, 0), Radius: fixed.One}, point(10, 4, 0)},
		"a sphere above":          {model.Capsule{A: point(10, 24, 0), B: point(10, 24, 0), Radius: fixed.Int(3)}, point(10, 22, 0)},
	} {
		at, ok := tt.blade.Contact(body)
		assert.True(t, ok, name)
		assert.InDelta(t, 0, at.Sub(tt.want).Len().Float64(), 0.001, name)
	}
	_, ok := model.Capsule{A: point(0, 15, 0), B: point(6, 15, 0), Radius: fixed.One}.Contact(body)
	assert.False(t, ok, "touching")
}
