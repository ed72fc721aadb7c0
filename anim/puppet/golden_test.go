package puppet_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/state/core"
)

// Recorded replays depend on every bit of these, on every machine and in every release.
func TestPosesAndDigestsNeverChange(t *testing.T) {
	s := newSpider(t)
	poses, digests := fnv.New64a(), fnv.New64a()
	for range 100 {
		s.step()
		require.NoError(t, binary.Write(poses, binary.LittleEndian, s.poses))
	}
	for _, data := range (*core.Game)(s.w.Game()).Data() {
		fmt.Fprintln(digests, data.Name, data.Digest)
	}

	assert.Equal(t, "d878f4d839e4d7df e520548bf572c54f", fmt.Sprintf("%016x %016x", poses.Sum64(), digests.Sum64()))
}
