package particle_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/particle"
)

// thrown is an effect of one particle. In 2D, z is left out.
func thrown(threeD bool, velocity, gravity [3]float64, rule asset.Collision) *asset.Handle[*asset.Particles] {
	speed := math.Sqrt(velocity[0]*velocity[0] + velocity[1]*velocity[1] + velocity[2]*velocity[2])
	return asset.Of("thrown", &asset.Particles{
		ThreeD: threeD, Max: 1, WorldSpace: true, Emission: asset.Emission{Burst: 1}, Collision: &rule,
		Life: asset.Range{Low: 99, High: 99}, Speed: asset.Range{Low: speed, High: speed},
		Direction: math.Atan2(velocity[1], velocity[0]), Heading: asset.Vec3{X: velocity[0], Y: velocity[1], Z: velocity[2]},
		Gravity: asset.Vec2{X: gravity[0], Y: gravity[1]}, GravityZ: gravity[2],
	})
}

func landing(effect *asset.Handle[*asset.Particles], from [3]float64, updates int, solids ...particle.Solid) []float64 {
	s := particle.System{Solids: solids, Solids3D: solids}
	var e *particle.Emitter
	if p, _ := effect.Get(); p.ThreeD {
		e = s.Start3D(effect, asset.Vec3{X: from[0], Y: from[1], Z: from[2]})
	} else {
		e = s.Start(effect, from[0], from[1])
	}
	run(&s, 1+updates, 1.0/64)
	return []float64{looks(e)[0].X, looks(e)[0].Y, looks(e)[0].Z}
}

// Floors, ceilings and walls, in 2D and 3D, of tiles that are exact, rounded or overlapping.
func TestTilesActAsOneSolid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(among ...float64) float64 { return among[random.IntN(len(among))] }
	for trial := range 600 {
		dimensions := 2 + trial%2
		down, side := random.IntN(dimensions), pick(-1, 1)
		tile, level, overlap := pick(1, 0.7, 2.3), pick(0, 0.3, -41.7), pick(0, 0, 0.25)
		round := func(v float64) float64 { return v }
		if trial%3 == 0 {
			round = func(v float64) float64 { return float64(float32(v)) }
		}
		slab := func(low, high [3]float64, depth float64) particle.Solid {
			low[down] = round(level + min(side*depth, 0))
			high[down] = low[down] + round(depth)
			return particle.Solid{Low: low, High: high}
		}
		var tiles []particle.Solid
		for i := range 18 * 18 {
			low, high := [3]float64{-99, -99, -99}, [3]float64{99, 99, 99}
			for n, place := range []int{i%18 - 9, i/18 - 9}[:dimensions-1] {
				axis := (down + 1 + n) % dimensions
				low[axis] = round(float64(place) * tile)
				high[axis] = low[axis] + tile + overlap
			}
			if dimensions == 3 || i < 18 {
				tiles = append(tiles, slab(low, high, pick(0.1, 1.3, 16)))
			}
		}
		random.Shuffle(len(tiles), func(i, j int) { tiles[i], tiles[j] = tiles[j], tiles[i] })
		var from, velocity, gravity [3]float64
		for axis := range dimensions {
			velocity[axis] = pick(-4, 4, 0, 2.9)
		}
		from[down], velocity[down], gravity[down] = level-side*pick(0, 0.5, 0.0625), side*pick(0, 0, 4), side*pick(0, 64, 30)
		effect := thrown(dimensions == 3, velocity, gravity, asset.Collision{Bounce: pick(0, 0, 0.3), Friction: pick(0, 0, 0.01)})

		want := landing(effect, from, 64, slab([3]float64{-99, -99, -99}, [3]float64{99, 99, 99}, 1))
		got := landing(effect, from, 64, tiles...)

		require.InDeltaSlice(t, want, got, 0.01, "trial %d: from %v at %v, pulled by %v", trial, from, velocity, gravity)
	}
}

func TestWhereASlidingParticleEnds(t *testing.T) {
	rect := particle.Rect
	tests := []struct {
		name    string
		solids  []particle.Solid
		gravity [3]float64
		x, y    float64
	}{
		{"over a seam", []particle.Solid{rect(-4, 0, 8, 4), rect(4, 0, 8, 4)}, [3]float64{0, 300}, 10, 0},
		{"under a seam", []particle.Solid{rect(-4, -4, 8, 4), rect(4, -4, 8, 4)}, [3]float64{0, -300}, 10, 0},
		{"over a seam, weightless", []particle.Solid{rect(-4, 0, 8, 4), rect(4, 0, 8, 4)}, [3]float64{}, 10, 0},
		{"at a step", []particle.Solid{rect(-4, 0, 8, 4), rect(4, -0.01, 8, 4)}, [3]float64{0, 300}, 4, 0},
		{"at a wall on the floor", []particle.Solid{rect(-4, 0, 99, 4), rect(4, -9, 1, 9)}, [3]float64{0, 300}, 4, 0},
		{"at a wall that meets the floor only at a corner", []particle.Solid{rect(-4, 0, 8, 4), rect(4, -9, 1, 9)}, [3]float64{9, 300}, 4, 0},
		{"at the seam of a wall, head on", []particle.Solid{rect(4, -4, 4, 4), rect(4, 0, 4, 4)}, [3]float64{}, 4, 0},
		{"past the corner of a lone solid", []particle.Solid{rect(4, 0, 4, 4)}, [3]float64{}, 10, 0},
		{"through an empty solid", []particle.Solid{rect(4, -4, 0, 8), rect(6, -4, -1, 8)}, [3]float64{}, 10, 0},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := landing(thrown(false, [3]float64{10}, tt.gravity, asset.Collision{}), [3]float64{}, 64, tt.solids...)

			assert.InDeltaSlice(t, []float64{tt.x, tt.y, 0}, got, 1e-9)
		})
	}
}

func TestEachFaceOfABoxBounces(t *testing.T) {
	box := particle.Solid{Low: [3]float64{-1, -1, -1}, High: [3]float64{1, 1, 1}}
	for face := range 6 {
		t.Run(fmt.Sprint(face), func(t *testing.T) {
			axis, side := face/2, float64(face%2*2-1)
			var from, velocity, want [3]float64
			// It arrives after half a second, and leaves at a quarter of the speed, with half of it sideways.
			from[axis], velocity[axis], want[axis] = 3*side, -4*side, 1.5*side
			velocity[(axis+1)%3], want[(axis+1)%3] = 1, 0.5+0.25

			got := landing(thrown(true, velocity, [3]float64{}, asset.Collision{Bounce: 0.25, Friction: 0.5}), from, 64, box)

			assert.InDeltaSlice(t, want[:], got, 1e-9)
		})
	}
}

func TestNoParticleLeavesARoomOfTiles(t *testing.T) {
	var s particle.System
	for i := range 10 {
		at := float64(i) * 0.1
		s.Solids = append(s.Solids, particle.Rect(at, -0.1, 0.1, 0.1), particle.Rect(at, 1, 0.1, 0.1), particle.Rect(-0.1, at, 0.1, 0.1), particle.Rect(1, at, 0.1, 0.1))
	}
	for _, bounce := range []float64{0, 0.5, 1} {
		e := s.Start(load(t, fmt.Sprintf(`"emission": {"burst": 100}, "life": 9, "speed": [0, 40], "gravity": {"x": 5, "y": 9},
			"collision": {"bounce": %v, "friction": 0}`, bounce)), 0.5, 0.5)
		run(&s, 120, 1.0/60)
		require.Len(t, looks(e), 100)
		for _, look := range looks(e) {
			require.InDeltaSlice(t, []float64{0.5, 0.5}, []float64{look.X, look.Y}, 0.501)
		}
		s.Clear()
	}
}
