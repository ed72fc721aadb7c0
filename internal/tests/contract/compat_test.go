package contract_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/work/serve"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
	"github.com/sameframe/sameframe/testdata/compat/frozen"
	"github.com/sameframe/sameframe/testdata/compat/roster"
)

func old(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root, "testdata", "compat", name))
	require.NoError(t, err)
	return data
}

func frozenGame(t *testing.T) *sim.Game {
	t.Helper()
	g, err := frozen.Game()
	require.NoError(t, err)
	return g
}

func TestOldFilesAreNeverRegenerated(t *testing.T) {
	for name, want := range map[string]string{
		"v1-panic.replay":   "ffeeef18954bf916",
		"v1-resumed.replay": "51a965339722fafd",
		"v1.replay":         "4d7bc092aff0e2fc",
		"v1.snapshot":       "ca6a2b7fd04a822a",
		"v2.replay":         "c502f9d51948d5b7",
	} {
		assert.Equal(t, want, fmt.Sprintf("%.8x", sha256.Sum256(old(t, name))), name)
	}
}

func TestVersion1ReplaysVerify(t *testing.T) {
	for name, ticks := range map[string]int{"v1.replay": 1300, "v1-resumed.replay": 200} {
		summary, err := replay.Verify(frozenGame(t), bytes.NewReader(old(t, name)), replay.Options{Rollback: 2})

		assert.NoError(t, err, name)
		assert.Equal(t, ticks, summary.Ticks, name)
	}
	_, err := replay.Verify(frozenGame(t), bytes.NewReader(old(t, "v1-panic.replay")), replay.Options{})
	p, ok := errors.AsType[*sim.PanicError](err)
	require.True(t, ok, err)
	assert.Equal(t, sim.Tick(71), p.Tick)
}

func TestAVersion2ReplayVerifies(t *testing.T) {
	g, err := roster.Game()
	require.NoError(t, err)

	summary, err := replay.Verify(g, bytes.NewReader(old(t, "v2.replay")), replay.Options{Rollback: 2})

	require.NoError(t, err)
	assert.Equal(t, replay.Summary{Ticks: 660}, summary)
	header, err := replay.ReadHeader(bytes.NewReader(old(t, "v2.replay")))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"players": "red, blå", "round": "2", "result": "red wins"}, header.Notes)
}

// v1.snapshot is tick 700 of v1.replay.
func TestVersion1SnapshotIsTheStateThatItsReplayReaches(t *testing.T) {
	player, err := replay.NewPlayer(frozenGame(t), bytes.NewReader(old(t, "v1.replay")))
	require.NoError(t, err)
	require.NoError(t, player.Seek(700))

	w, _, err := snapshot.NewWorld(frozenGame(t), old(t, "v1.snapshot"))

	require.NoError(t, err)
	assert.Equal(t, sim.Match{Seed: 2026, Players: 3, Options: []byte{1, 2}, Choices: [][]byte{{3}, nil, {4, 5, 6}}}, w.Match())
	assert.Equal(t, player.World().Hash(), w.Hash())
	assert.Equal(t, anim.Hash(player.World()), anim.Hash(w))
}

func TestAWorkerAnswersAVersion1Request(t *testing.T) {
	file := old(t, "v1-panic.replay")
	request := fmt.Appendf(nil, `{"op":"verify","rollback":1,"replay_size":%d}`+"\n%s", len(file), file)
	var out bytes.Buffer

	require.NoError(t, serve.Serve(frozen.Game, explore.Counters{}, bytes.NewReader(request), &out))

	var said struct {
		Hello struct{ Version int }
		Reply struct {
			Outcome struct {
				End     int
				Finding struct {
					Kind, System, Message string
					Tick                  int
				}
			}
		}
	}
	for line := range strings.Lines(out.String()) {
		message, marked := strings.CutPrefix(line, "\x1esameframe\x1f")
		require.True(t, marked, line)
		require.NoError(t, json.Unmarshal([]byte(message), &said))
	}
	assert.Equal(t, "{{1} {{71 {panic control a player left 71}}}}", fmt.Sprint(said))
}
