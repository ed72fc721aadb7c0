package render_test

import (
	"image"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// crowd is many animated sprites of one sheet, all in sight, and two ways to draw them.
type crowd struct {
	screen   *ebiten.Image
	renderer *render.Renderer
	world    *sim.World
	// The baseline is handed its frames cut and chosen, and its positions as floats.
	frames []*ebiten.Image
	at     [][2]float64
	pixel  []byte
}

func newCrowd(tb testing.TB, n int) *crowd {
	const cell, cells, side = 4, 16, 256
	random := rand.New(rand.NewPCG(1, 2))
	pixels := image.NewNRGBA(image.Rect(0, 0, cell*cells, cell))
	for i := range pixels.Pix {
		pixels.Pix[i] = byte(random.Uint32())
	}
	texture := ebiten.NewImageFromImage(pixels)
	var cut []*ebiten.Image
	for i := range cells {
		cut = append(cut, texture.SubImage(image.Rect(i*cell, 0, (i+1)*cell, cell)).(*ebiten.Image))
	}
	sheet := must(anim.NewGrid("crowd", anim.Grid{ImageWidth: cell * cells, ImageHeight: cell, FrameWidth: cell, FrameHeight: cell}))
	c := &crowd{screen: ebiten.NewImage(side, side), renderer: render.New(render.Options{}), world: worldOf(sheet), pixel: make([]byte, 4*side*side)}
	require.NoError(tb, c.renderer.Bind(sheet, asset.Of[image.Image]("crowd", texture)))
	for range n {
		x, y, frame := random.IntN(side), 1+random.IntN(side), 1+random.IntN(cells)
		show(c.world, sheet, frame, anim.Placement{At: vec(x, y), Pivot: anim.Pivot{At: fixed.Vec{X: fixed.Half, Y: fixed.One}}})
		c.frames, c.at = append(c.frames, cut[frame%cells]), append(c.at, [2]float64{float64(x - cell/2), float64(y - cell)})
	}
	for range 6 { // One frame on.
		c.world.Step(0)
	}
	return c
}

func (c *crowd) ours() { c.renderer.World(c.screen, c.world, nil) }

func (c *crowd) styled() {
	c.renderer.World(c.screen, c.world, func(sim.Entity) render.Style { return render.Style{Layer: 1} })
}

func (c *crowd) byHand() {
	var options ebiten.DrawImageOptions
	for i, frame := range c.frames {
		options.GeoM.Reset()
		options.GeoM.Translate(c.at[i][0], c.at[i][1])
		c.screen.DrawImage(frame, &options)
	}
}

// finish has the graphics driver do all that is queued, as the end of a frame does.
func (c *crowd) finish() { c.screen.ReadPixels(c.pixel) }

// allocations is the fewest of several frames, since other goroutines and growing queues count too.
//
// Ebitengine allocates once for each command that it opens, whoever draws. With
// opened, one sprite drawn beforehand has paid that, and draw joins its command.
func (c *crowd) allocations(draw func(), opened bool) uint64 {
	return fewestAllocations(draw, func() {
		if opened {
			c.screen.DrawImage(c.frames[0], nil)
		}
	}, c.finish)
}

func fewestAllocations(draw, start, finish func()) uint64 {
	fewest := uint64(math.MaxUint64)
	for range 8 {
		start()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		draw()
		runtime.ReadMemStats(&after)
		finish()
		fewest = min(fewest, after.Mallocs-before.Mallocs)
	}
	return fewest
}

func TestCrowdMatchesDrawImageAndAllocatesNothing(t *testing.T) {
	c := newCrowd(t, 10_000)
	c.byHand()
	c.finish()
	want := slices.Clone(c.pixel)
	c.screen.Clear()

	c.ours()
	c.finish()

	assert.True(t, slices.Equal(want, c.pixel), "the two ways draw different pictures")
	assert.Zero(t, c.allocations(c.ours, true))
	assert.Zero(t, c.allocations(c.styled, true))
	assert.LessOrEqual(t, c.allocations(c.ours, false), c.allocations(c.byHand, false))
}

// BenchmarkRatioSprites times the drawing calls alone. Package ratio cannot leave
// the driver's work out, and without that work the queue would grow without end.
func BenchmarkRatioSprites(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		c := newCrowd(b, n)
		c.compare(b, c.ours)
		b.ReportMetric(1, "at-most")
	})
}

func BenchmarkStyledSprites(b *testing.B) {
	c := newCrowd(b, 10_000)
	c.compare(b, c.styled)
}

// compareCalls times the two in turn, and calls finish off the clock.
func compareCalls(b *testing.B, subject, baseline, finish func()) {
	var samples [2][]time.Duration
	for b.Loop() {
		for i, draw := range []func(){subject, baseline} {
			start := time.Now()
			draw()
			samples[i] = append(samples[i], time.Since(start))
			finish()
		}
	}
	typical := func(s []time.Duration) float64 { return float64(slices.Sorted(slices.Values(s))[len(s)/10]) }
	b.ReportMetric(typical(samples[0]), "ns/op")
	b.ReportMetric(typical(samples[1]), "baseline-ns")
	b.ReportMetric(typical(samples[0])/typical(samples[1]), "ratio")
}

func (c *crowd) compare(b *testing.B, subject func()) {
	compareCalls(b, subject, c.byHand, c.finish)
	b.ReportMetric(float64(c.allocations(subject, true)), "allocs")
	b.ReportMetric(float64(c.allocations(subject, false)), "allocs-with-engine")
	b.ReportMetric(float64(c.allocations(c.byHand, false)), "baseline-allocs")
}

// BenchmarkSpritesWithDriver includes the driver's work, and the allocations of reading the pixels back.
func BenchmarkSpritesWithDriver(b *testing.B) {
	c := newCrowd(b, 10_000)
	ratio.AtMost(b, 1, func() { c.ours(); c.finish() }, func() { c.byHand(); c.finish() })
}
