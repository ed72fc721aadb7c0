package particle_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/particle"
)

const (
	threeD = `"kind": "particles-3d", `
	crowd  = 4000
	// arrow is one particle that goes up at 2 units a second.
	arrow = threeD + `"emission": {"burst": 1}, "spread": 0, "speed": 2, "size": 1, "life": 10`
)

type vec [3]float64

func (v vec) dot(w vec) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }
func (v vec) length() float64   { return math.Sqrt(v.dot(v)) }

func placeOf(look particle.Look) []float64 { return []float64{look.X, look.Y, look.Z} }

type birth struct{ at, heading vec }

func births(t *testing.T, members string) (all []birth) {
	var s particle.System
	e := s.Start3D(load(t, fmt.Sprintf(threeD+`"life": 9, "speed": 1, "max": %d, "emission": {"burst": %[1]d}, %s`, crowd, members)), asset.Vec3{})
	s.Update(1)
	born := looks(e)
	s.Update(1)
	for i, look := range looks(e) {
		all = append(all, birth{vec(placeOf(born[i])), vec{look.X - born[i].X, look.Y - born[i].Y, look.Z - born[i].Z}})
	}
	require.Len(t, all, crowd)
	return all
}

// assertEven is a Kolmogorov-Smirnov test against the even spread from 0 to 1, at a level of 0.001.
func assertEven(t *testing.T, name string, all []birth, measure func(birth) float64) {
	var samples []float64
	for _, b := range all {
		samples = append(samples, measure(b))
	}
	slices.Sort(samples)
	worst := 0.0
	for i, sample := range samples {
		worst = max(worst, math.Abs(sample-(float64(i)+0.5)/crowd))
	}
	assert.Less(t, worst, 1.95/math.Sqrt(crowd), name)
	assert.True(t, samples[0] >= -1e-9 && samples[crowd-1] <= 1+1e-9, "%s runs from %v to %v", name, samples[0], samples[crowd-1])
}

// The effects below aim along axis. across and over are at right angles to it.
const aimed = `"direction": {"x": 2, "y": -1, "z": 2}, `

func frame() (axis, across, over vec) {
	return vec{2. / 3, -1. / 3, 2. / 3}, vec{2. / 3, 2. / 3, -1. / 3}, vec{-1. / 3, 2. / 3, 2. / 3}
}

func turnsAboutAxis(v vec) float64 {
	_, across, over := frame()
	return math.Atan2(v.dot(over), v.dot(across))/(2*math.Pi) + 0.5
}

func TestBirthsAreEvenThroughABox(t *testing.T) {
	all := births(t, `"shape": {"kind": "box", "size": [2, 4, 8]}`)
	for axis, side := range []float64{2, 4, 8} {
		assertEven(t, fmt.Sprint("axis ", axis), all, func(b birth) float64 { return b.at[axis]/side + 0.5 })
	}
	assertEven(t, "the largest of the three, cubed", all, func(b birth) float64 {
		return math.Pow(max(b.at[0]/2, b.at[1]/4, b.at[2]/8)+0.5, 3)
	})
}

func TestBirthsAreEvenThroughOrOverASphere(t *testing.T) {
	axis, _, _ := frame()
	for _, edge := range []bool{false, true} {
		all := births(t, fmt.Sprintf(`"shape": {"kind": "sphere", "radius": 3, "edge": %v}`, edge))
		assertEven(t, "height", all, func(b birth) float64 { return (b.at.dot(axis)/b.at.length() + 1) / 2 })
		assertEven(t, "longitude", all, func(b birth) float64 { return turnsAboutAxis(b.at) })
		if !edge {
			assertEven(t, "volume within", all, func(b birth) float64 { return math.Pow(b.at.length()/3, 3) })
			continue
		}
		for _, b := range all {
			require.InDelta(t, 3, b.at.length(), 1e-9)
		}
	}
}

func TestHeadingsAreEvenOverTheCap(t *testing.T) {
	axis, _, _ := frame()
	for spread, lowest := range map[float64]float64{1: math.Cos(0.5), math.Pi: 0, 2 * math.Pi: -1, 9: -1} {
		all := births(t, fmt.Sprint(aimed, `"spread": `, spread))
		assertEven(t, "area within", all, func(b birth) float64 { return (1 - b.heading.dot(axis)) / (1 - lowest) })
		assertEven(t, "longitude", all, func(b birth) float64 { return turnsAboutAxis(b.heading) })
		for _, b := range all {
			require.InDelta(t, 1, b.heading.length(), 1e-9)
		}
	}
}

func TestAConeBearsOnADiscAndHeadsOutward(t *testing.T) {
	axis, _, _ := frame()
	all := births(t, aimed+`"spread": 3, "shape": {"kind": "cone", "radius": 2, "angle": 0.4}`)
	assertEven(t, "area within", all, func(b birth) float64 { return b.at.dot(b.at) / 4 })
	assertEven(t, "longitude", all, func(b birth) float64 { return turnsAboutAxis(b.at) })
	for _, b := range all {
		require.InDeltaSlice(t, []float64{0, math.Cos(0.4), math.Sin(0.4)},
			[]float64{b.at.dot(axis), b.heading.dot(axis), b.heading.dot(b.at) / b.at.length()}, 1e-9)
	}
	assertEven(t, "longitude, from a point", births(t, aimed+`"shape": {"kind": "cone", "angle": 0.4}`), func(b birth) float64 { return turnsAboutAxis(b.heading) })
}

// leaning is scaled by (1, 2, 6), whose mean is 3, turned a quarter about z so that up is -x, and moved to (10, 20, 30).
func leaning() [3][4]float64 { return [3][4]float64{{0, -2, 0, 10}, {1, 0, 0, 20}, {0, 0, 6, 30}} }

func TestTheTransformPlacesBirthsAndOnlyItsRotationTurnsHeadings(t *testing.T) {
	var s particle.System
	e := s.Start3D(load(t, arrow+`, "max": 500, "emission": {"burst": 500}, "direction": {"y": 3, "z": 4}, "gravity": {"z": -1},
		"shape": {"kind": "box", "size": [1, 1, 1]}`), asset.Vec3{})
	e.Place(leaning(), [3]bool{})

	s.Update(1)
	born := looks(e)
	s.Update(1)

	var reach vec
	for i, look := range looks(e) {
		from := born[i]
		reach = vec{max(reach[0], math.Abs(from.X-10)), max(reach[1], math.Abs(from.Y-20)), max(reach[2], math.Abs(from.Z-30))}
		require.InDeltaSlice(t, []float64{from.X - 0.6*6, from.Y, from.Z + 0.8*6 - 1}, placeOf(look), 1e-9)
		require.InDelta(t, 3, look.Size, 1e-9)
	}
	assert.InEpsilonSlice(t, []float64{1, 0.5, 3}, reach[:], 0.02)
}

func TestAChildTakesTheRotationButNoScale(t *testing.T) {
	var s particle.System
	e := s.Start3D(load(t, arrow+`, "life": 1, "children": [{"src": "1.particles", "on": "death"}]`, arrow), asset.Vec3{})
	e.Place(leaning(), [3]bool{})

	run(&s, 3, 1)

	child := looks(e.Children()[0])[0]
	assert.InDeltaSlice(t, []float64{10 - 6 - 2, 20, 30, 1}, append(placeOf(child), child.Size), 1e-9)
}

func TestTheOtherDimensionIsLeftOut(t *testing.T) {
	var s particle.System
	flat, deep := load(t, dart), load(t, arrow)
	wrong := []*particle.Emitter{s.Start(deep, 0, 0), s.Start3D(flat, asset.Vec3{}), s.Start(deep, 0, 0)}
	const children = `, "children": [{"src": "1.particles", "on": "birth"}]`
	s.Start3D(load(t, arrow+children, dart), asset.Vec3{})
	s.Start(load(t, dart+children, arrow), 0, 0)

	s.Update(1)

	assert.Equal(t, 2, s.Len())
	assert.Equal(t, []*asset.Handle[*asset.Particles]{deep, flat}, s.Refused)
	for _, e := range wrong {
		assert.True(t, e.Done())
	}
}

func TestOverrides(t *testing.T) {
	var s particle.System
	e := s.Start3D(load(t, arrow+`, "emission": {"rate": 2, "burst": 1}`), asset.Vec3{})
	e.Override(3, 5, 7, 0.5)

	run(&s, 2, 1)

	first := looks(e)[0]
	assert.Equal(t, 1+2*6, s.Len())
	assert.InDeltaSlice(t, []float64{5, 14, 0.2}, []float64{first.Size, first.Y, first.Age}, 1e-9)
}

func TestASeedDecidesEverythingBelowIt(t *testing.T) {
	effect := load(t, threeD+`"emission": {"rate": 3}, "life": 9, "children": [{"src": "1.particles", "on": "birth"}]`, threeD+`"life": 9`)
	var s particle.System
	var emitters []*particle.Emitter
	for _, seed := range []uint64{7, 7, 8} {
		emitters = append(emitters, s.Start3D(effect, asset.Vec3{}))
		emitters[len(emitters)-1].Seed(seed)
	}

	run(&s, 3, 1)

	for _, part := range []func(e *particle.Emitter) *particle.Emitter{
		func(e *particle.Emitter) *particle.Emitter { return e }, func(e *particle.Emitter) *particle.Emitter { return e.Children()[0] },
	} {
		assert.Equal(t, looks(part(emitters[0])), looks(part(emitters[1])))
		assert.NotEqual(t, looks(part(emitters[0])), looks(part(emitters[2])))
	}
}

func TestAnEmitterStoppedAtOnceWaitsForRestart(t *testing.T) {
	var s particle.System
	e := s.Start3D(load(t, arrow), asset.Vec3{})
	e.Stop()
	run(&s, 2, 1)
	require.Zero(t, s.Len())

	for want := 1; want <= 2; want++ {
		e.Restart()
		run(&s, 2, 1)
		assert.Equal(t, want, s.Len())
	}
}
