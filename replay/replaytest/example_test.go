package replaytest_test

import (
	"testing"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/replay/replaytest"
)

// Each of these is the whole body of a test function.
func Example() {
	_ = func(t *testing.T) { replaytest.Verify(t, duel.Game, "testdata") }
	_ = func(t *testing.T) { replaytest.Rollback(t, duel.Game, "testdata", 8) }
	_ = func(t *testing.T) {
		replaytest.Golden(t, duel.Game, "testdata/first-hit.replay", "90 nothing, then 30 ticks of right, then light")
	}
	_ = func(f *testing.F) { replaytest.Fuzz(f, duel.Game) }
}
