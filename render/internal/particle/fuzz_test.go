package particle_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/particle"
)

// FuzzEmitter runs any effect that loads, with a child, under any sequence of calls.
func FuzzEmitter(f *testing.F) {
	f.Add(`{"emission": {"rate": 40, "burst": 3, "duration": 0.2}, "trail": {"length": 2}, "collision": {}, "gravity": {"y": 900},
		"children": [{"src": "child.particles", "on": "death", "count": 2}]}`,
		`{"shape": {"kind": "circle", "radius": 4}, "worldSpace": false}`, []byte{0, 80, 160, 1, 248, 2, 248, 3, 16, 4, 5, 8})
	f.Add(`{"kind": "particles-3d", "emission": {"rate": 40}, "shape": {"kind": "cone", "radius": 1}, "collision": {},
		"children": [{"src": "child.particles", "on": "birth"}]}`, `{"kind": "particles-3d", "shape": {"kind": "sphere"}}`, []byte{6, 80, 15, 160, 7, 248})
	f.Fuzz(func(t *testing.T, parent, child string, calls []byte) {
		loader := asset.NewLoader(fstest.MapFS{"parent.particles": {Data: []byte(parent)}, "child.particles": {Data: []byte(child)}}, asset.Options{})
		effect := loader.Particles("parent.particles")
		_ = loader.Wait(t.Context()) // An effect that failed must be harmless too.
		s := particle.System{Solids: []particle.Solid{particle.Rect(-50, 10, 100, 1)}}
		s.Solids3D = s.Solids
		e := s.Start(effect, 0, 0)
		for _, call := range calls[:min(len(calls), 32)] {
			switch amount := float64(call >> 3); call % 8 {
			case 1:
				e.Burst(int(amount))
			case 2:
				e.Stop()
			case 3:
				e = s.Start(effect, amount, 0)
			case 4:
				s.Clear()
			case 5:
				e.Aim(amount, true)
			case 6:
				e = s.Start3D(effect, asset.Vec3{Y: amount})
			case 7:
				e.Place([3][4]float64{{amount, 0, 0, 1}, {0, 0, amount}, {0, -1}}, [3]bool{})
				e.Override(amount, amount, amount, amount)
			default:
				s.Update(amount / 60)
			}
			quads := 0
			for _, root := range s.Emitters() {
				quads += emitterQuads(t, root)
			}
			require.LessOrEqual(t, s.Len(), quads)
			require.LessOrEqual(t, quads, particle.MaxQuads)
		}
	})
}

func emitterQuads(t *testing.T, e *particle.Emitter) (quads int) {
	if effect, ready := e.Effect().Get(); ready {
		for look := range e.Looks(effect) {
			if quads++; !(look.Age >= 0 && look.Age < 1) {
				t.Fatalf("a particle is drawn at %v of its life", look.Age)
			}
		}
	}
	for _, child := range e.Children() {
		if child != nil {
			quads += emitterQuads(t, child)
		}
	}
	return quads
}
