package particle_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/particle"
)

// dart is one particle that goes right at 10 pixels a second.
const dart = `"emission": {"burst": 1}, "direction": 0, "spread": 0, "speed": 10, "size": 4, "life": 10`

// load makes the files 0.particles, 1.particles and so on, and returns the first.
func load(t *testing.T, members ...string) *asset.Handle[*asset.Particles] {
	files := fstest.MapFS{}
	for i, text := range members {
		files[fmt.Sprintf("%d.particles", i)] = &fstest.MapFile{Data: []byte("{" + text + "}")}
	}
	loader := asset.NewLoader(files, asset.Options{})
	effect := loader.Particles("0.particles")
	require.NoError(t, loader.Wait(t.Context()))
	return effect
}

func looks(e *particle.Emitter) []particle.Look {
	effect, _ := e.Effect().Get()
	return slices.Collect(e.Looks(effect))
}

func run(s *particle.System, updates int, seconds float64) {
	for range updates {
		s.Update(seconds)
	}
}

func TestEmission(t *testing.T) {
	tests := []struct {
		name, members string
		// counts are after each quarter of a second.
		counts []int
		done   bool
	}{
		{"a rate keeps its fractions", `"life": 9, "emission": {"rate": 6}`, []int{1, 3, 4, 6}, false},
		{"a burst comes once", `"life": 0.5, "emission": {"burst": 5}`, []int{5, 5, 0}, true},
		{"a burst in each cycle", `"life": 9, "emission": {"burst": 5, "duration": 0.75}`, []int{5, 5, 10, 10, 10, 15}, false},
		{"one cycle", `"life": 1, "emission": {"rate": 8, "duration": 0.375, "loop": false}`, []int{2, 3, 3, 3, 1, 0}, true},
		{"no more than max, and no backlog", `"life": 9, "max": 3, "emission": {"rate": 8}`, []int{2, 3, 3}, false},
		{"absurd rates", `"life": 9, "emission": {"rate": 1e300, "burst": 9, "duration": 1e-300}`, []int{100, 100}, false},
		{"nothing", ``, []int{0}, true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var s particle.System
			e := s.Start(load(t, tt.members), 0, 0)
			var counts []int
			for range tt.counts {
				s.Update(0.25)
				counts = append(counts, s.Len())
			}
			assert.Equal(t, tt.counts, counts)
			assert.Equal(t, tt.done, e.Done())
			assert.Equal(t, tt.done, len(s.Emitters()) == 0)
		})
	}
}

func TestMotion(t *testing.T) {
	wall := particle.Rect(15, -99, 0.001, 999)
	tests := []struct {
		name, members string
		solid         particle.Solid
		steer         func(e *particle.Emitter)
		// x and y are after two steps of a second.
		x, y float64
	}{
		{name: "straight, through a wall without a rule", solid: wall, x: 20},
		{name: "gravity", members: `, "gravity": {"y": 2}`, x: 20, y: 2 + 4},
		{name: "damping", members: `, "damping": 0.5`, x: 5 + 2.5},
		{name: "damping never reverses", members: `, "damping": 7`},
		{name: "mirrored", steer: func(e *particle.Emitter) { e.Aim(0, true) }, x: -20},
		{name: "turned", steer: func(e *particle.Emitter) { e.Aim(math.Pi/2, false) }, y: 20},
		{name: "off a thin wall", members: `, "collision": {"bounce": 0.4}`, solid: wall, x: 15 - 4*0.5},
		{
			name: "along the floor", members: `, "gravity": {"y": 2}, "collision": {"bounce": 0, "friction": 0.5}`,
			solid: particle.Rect(-99, 1, 999, 9), x: 5 + 2.5 + 2.5, y: 1,
		},
		{name: "out of a solid it was born in", members: `, "collision": {}`, solid: particle.Rect(-5, -5, 10, 10), x: 20},
		{name: "past a solid", members: `, "collision": {}`, solid: particle.Rect(5, 1, 9, 9), x: 20},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := particle.System{Solids: []particle.Solid{tt.solid}}
			e := s.Start(load(t, dart+tt.members), 0, 0)
			if tt.steer != nil {
				tt.steer(e)
			}
			run(&s, 3, 1)
			assert.InDeltaSlice(t, []float64{tt.x, tt.y}, []float64{looks(e)[0].X, looks(e)[0].Y}, 1e-9)
		})
	}
}

func TestOnlyLocalParticlesFollowTheEmitter(t *testing.T) {
	var s particle.System
	world, local := s.Start(load(t, dart), 100, 0), s.Start(load(t, dart+`, "worldSpace": false`), 100, 0)
	run(&s, 2, 1)
	world.MoveTo(200, 0)
	local.MoveTo(200, 0)

	assert.Equal(t, []float64{110, 210}, []float64{looks(world)[0].X, looks(local)[0].X})
}

func TestCurvesSpinAndTrail(t *testing.T) {
	var s particle.System
	e := s.Start(load(t, dart+`, "spin": 2, "trail": {"length": 3, "width": 0.5},
		"sizeOverLife": [{"t": 0, "scale": 1}, {"t": 1, "scale": 3}],
		"colorOverLife": [{"t": 0, "color": "red"}, {"t": 1, "color": "blue"}]`), 0, 0)
	run(&s, 2, 1)
	require.Len(t, looks(e), 2, "a trail grows by a copy on each update")
	run(&s, 4, 1)

	at := func(x, size, alpha float64) particle.Look {
		return particle.Look{X: x, Size: size, Angle: 10, Age: 0.5, Color: asset.Color{R: 0.5, B: 0.5, A: alpha}}
	}
	assert.Equal(t, []particle.Look{at(20, 4, 0.25), at(30, 4, 0.5), at(40, 4, 0.75), at(50, 8, 1)}, looks(e))
}

func TestATrailStaysWithItsParticleWhenAnotherDies(t *testing.T) {
	var s particle.System
	e := s.Start(load(t, `"emission": {"rate": 1}, "direction": 0, "spread": 0, "speed": 10, "life": 3, "trail": {"length": 2}`), 0, 0)
	for y := range 4 {
		e.MoveTo(0, float64(y))
		s.Update(1)
	}
	var places [][2]float64
	for _, look := range looks(e) {
		places = append(places, [2]float64{look.X, look.Y})
	}
	assert.Equal(t, [][2]float64{{0, 1}, {10, 1}, {20, 1}, {0, 2}, {10, 2}, {0, 3}}, places)
}

func TestBirthplaces(t *testing.T) {
	tests := []struct {
		name, members string
		all, half     func(x, y float64) bool
	}{
		{
			"a disc is even over its area", `"speed": 0, "shape": {"kind": "circle", "radius": 10}`,
			func(x, y float64) bool { return math.Hypot(x, y) <= 10 }, func(x, y float64) bool { return x*x+y*y < 50 },
		},
		{
			"a ring", `"speed": 0, "shape": {"kind": "circle", "radius": 10, "edge": true}`,
			func(x, y float64) bool { return math.Abs(math.Hypot(x, y)-10) < 1e-9 }, func(_, y float64) bool { return y < 0 },
		},
		{
			"a rectangle", `"speed": 0, "shape": {"kind": "rect", "width": 8, "height": 2}`,
			func(x, y float64) bool { return math.Abs(x) <= 4 && math.Abs(y) <= 1 }, func(x, _ float64) bool { return math.Abs(x) < 2 },
		},
		{
			"a line", `"speed": 0, "shape": {"kind": "line", "length": 8, "angle": 1.5707963267948966}`,
			func(x, y float64) bool { return math.Abs(x) < 1e-9 && math.Abs(y) <= 4 }, func(_, y float64) bool { return math.Abs(y) < 2 },
		},
		{
			"spread is the full width of an upward fan", `"speed": 1, "spread": 1`,
			func(x, y float64) bool { return math.Abs(math.Atan2(x, -y)) <= 0.5 }, func(x, y float64) bool { return math.Abs(math.Atan2(x, -y)) < 0.25 },
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var s particle.System
			e := s.Start(load(t, `"life": 9, "max": 2000, "emission": {"burst": 2000}, `+tt.members), 0, 0)
			run(&s, 2, 1)
			inHalf := 0
			for _, look := range looks(e) {
				require.True(t, tt.all(look.X, look.Y), "%v, %v", look.X, look.Y)
				if tt.half(look.X, look.Y) {
					inHalf++
				}
			}
			assert.InDelta(t, 1000, inHalf, 100)
		})
	}
}

func TestChildrenStartWhereAParticleDies(t *testing.T) {
	s := particle.System{Solids: []particle.Solid{particle.Rect(15, -9, 1, 99)}}
	e := s.Start(load(t,
		dart+`, "collision": {"mode": "die"}, "children": [{"src": "1.particles", "on": "death", "count": 3}]`,
		`"life": 2, "speed": 0, "emission": {"rate": 50}`), 0, 0)

	run(&s, 2, 1)
	require.Equal(t, 1, s.Len())
	run(&s, 2, 1)
	require.Equal(t, 3, s.Len(), "the count decides, not the child's own emission")
	assert.InDelta(t, 15, looks(e.Children()[0])[0].X, 1e-9)
	assert.False(t, e.Done())
	s.Update(1)
	assert.True(t, e.Done())
}

func TestEffectsNestThreeDeep(t *testing.T) {
	var files []string
	for i := range 6 {
		files = append(files, fmt.Sprintf(dart+`, "children": [{"src": "%d.particles", "on": "birth", "count": 2}]`, i+1))
	}
	var s particle.System
	s.Start(load(t, append(files, dart)...), 0, 0)
	s.Update(1)
	assert.Equal(t, 1+2+4+8, s.Len())
}

func TestEmittersHaveTheirOwnRandomStreams(t *testing.T) {
	effect := load(t, `"life": 9, "emission": {"rate": 5}`)
	var alone, crowded particle.System
	first, same, other := alone.Start(effect, 0, 0), crowded.Start(effect, 0, 0), crowded.Start(effect, 0, 0)
	run(&alone, 3, 1)
	run(&crowded, 3, 1)

	assert.Equal(t, looks(first), looks(same))
	assert.NotEqual(t, looks(same), looks(other))
}

func TestStopAndBurst(t *testing.T) {
	var s particle.System
	e := s.Start(load(t, `"life": 1, "emission": {"rate": 5}`), 0, 0)
	s.Update(1)
	e.Stop()
	require.False(t, e.Done())
	s.Update(1)
	require.True(t, e.Done())

	e.Burst(7)
	s.Update(1)
	assert.Equal(t, 7, s.Len())
}

func TestLimits(t *testing.T) {
	var s particle.System
	flood := load(t, `"life": 1, "max": 200000, "trail": {"length": 3}, "emission": {"burst": 200000}`)
	for _, empty := range []func(){s.Clear, func() { s.Update(2) }, s.Clear} {
		s.Start(flood, 0, 0)
		s.Update(1)
		require.Equal(t, particle.MaxQuads/4, s.Len())
		empty()
	}
	for range particle.MaxEmitters {
		require.False(t, s.Start(flood, 0, 0).Done())
	}
	assert.True(t, s.Start(flood, 0, 0).Done())
}
