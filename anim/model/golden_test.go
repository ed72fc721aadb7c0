package model_test

import (
	"fmt"
	"hash/fnv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/replay/replaytest"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/testdata/poses"
)

// Recorded replays depend on every bit of these, in every release.
func TestPosesAndDigestsNeverChange(t *testing.T) {
	g, tally := poses.Define()
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)

	step(w, poses.Ticks)

	digests := fnv.New64a()
	for _, data := range (*core.Game)(g).Data() {
		fmt.Fprintln(digests, data.Name, data.Digest)
	}
	assert.Equal(t, "e4f6990ae5b720f0 129 c560080e7174b175", fmt.Sprintf("%016x %d %016x", tally.Get(w).Hash, tally.Get(w).Overlaps, digests.Sum64()))
}

// The tests of replaycheck verify this replay on every target, which holds each to the hash above.
func TestTheGoldenReplayIsThePinnedMatch(t *testing.T) {
	replaytest.Golden(t, poses.Game, "../../testdata/poses/poses.replay", fmt.Sprint(poses.Ticks, " -"))
}
