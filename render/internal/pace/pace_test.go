package pace_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/render/internal/pace"
)

func TestTicksKeepToTheClockOnAnyDisplay(t *testing.T) {
	for _, rate := range []int{1, 30, 60, 1000} {
		for _, display := range []float64{5, 30, 59.94, 60, 75, 144, 2000} {
			t.Run(fmt.Sprintf("%d ticks at %v Hz", rate, display), func(t *testing.T) {
				var clock pace.Clock
				start, ticks := time.Unix(1, 0), 0
				clock.Due(start, rate)
				for frame := 1.0; frame <= 60*display; frame++ {
					seconds := frame / display
					ticks += clock.Due(start.Add(time.Duration(seconds*1e9)), rate)
					if stray := float64(ticks) - seconds*float64(rate); stray < -1 || stray > 1 {
						require.FailNow(t, "off the clock", "by %v ticks after %v s", stray, seconds)
					}
				}
			})
		}
	}
}

func TestAJitteryDisplayAtTheTickRateGetsOneTickAFrame(t *testing.T) {
	var clock pace.Clock
	random := rand.New(rand.NewPCG(1, 1))
	for frame := range time.Duration(3600) {
		jitter := time.Duration(random.Int64N(int64(8 * time.Millisecond)))
		require.Equal(t, 1, clock.Due(time.Unix(1, 0).Add(frame*time.Second/60+jitter), 60))
	}
}

func TestAStallIsCaughtUpOnlyInPart(t *testing.T) {
	var clock pace.Clock
	clock.Due(time.Unix(1, 0), 60)

	assert.Equal(t, 15, clock.Due(time.Unix(3600, 0), 60))
	assert.Zero(t, clock.Due(time.Unix(5, 0), 60), "a clock that goes back gives nothing")
}
