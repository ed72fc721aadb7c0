package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

func original(t testing.TB) *sim.Game { return testgame.New(t, testgame.Options{}).Game }

func verify(g *sim.Game, file []byte, rollback int) (replay.Summary, error) {
	return replay.Verify(g, bytes.NewReader(file), replay.Options{Rollback: rollback})
}

// read returns how many ticks a file gives, all of which must be the bots' own, and what stopped it.
func read(t *testing.T, file []byte) (int, error) {
	r, err := replay.Open(bytes.NewReader(file))
	if err != nil {
		return 0, err
	}
	require.Equal(t, uint64(7), r.Header().Match.Seed)
	team := bot.NewTeam(7, 2, 2)
	for ticks := 0; ; ticks++ {
		tick, inputs, err := r.Next()
		if err != nil {
			return ticks, err
		}
		if tick != sim.Tick(ticks+1) || !slices.Equal(inputs, team.Next()) {
			t.Fatalf("tick %d has the wrong inputs", tick)
		}
	}
}

// chunks splits a file after its magic, as docs/formats.md describes.
func chunks(file []byte) (all [][]byte) {
	for rest := file[8:]; len(rest) > 0; {
		size := 9 + binary.LittleEndian.Uint32(rest[1:])
		all, rest = append(all, rest[:size]), rest[size:]
	}
	return all
}

func TestHeaderAndInputsComeBack(t *testing.T) {
	file := testgame.Replay(t, original(t), 1300)

	r, err := replay.Open(bytes.NewReader(file))
	require.NoError(t, err)
	ticks, end := read(t, file)
	summary, err := verify(original(t), file, 8)

	assert.Equal(t, replay.Header{
		Config: sim.Config{Name: "test", Version: "1", Rate: 60, Players: 2, Buttons: []string{"right", "punch"}},
		Match:  sim.Match{Seed: 7, Players: 2, Options: []byte{1}, Choices: [][]byte{{2, 3}, nil}},
		OS:     runtime.GOOS, Arch: runtime.GOARCH, GoVersion: runtime.Version(),
	}, r.Header())
	assert.Equal(t, 1300, ticks)
	assert.Equal(t, io.EOF, end)
	assert.NoError(t, err)
	assert.Equal(t, replay.Summary{Ticks: 1300}, summary)
	var kinds []byte
	for _, c := range chunks(file) {
		kinds = append(kinds, c[0])
	}
	assert.Equal(t, "HSATTTTTTTTTTSTTTTTTTTTTSTTSE", string(kinds))
}

func TestEveryCutPlaysUpToItsLastWholeChunk(t *testing.T) {
	g := original(t)
	file := testgame.Replay(t, g, 120)
	parts := chunks(file)
	firstSecond := 8 + len(slices.Concat(parts[:4]...))
	for at := range file {
		want := 0
		if at >= firstSecond+len(parts[4]) {
			want = 120
		} else if at >= firstSecond {
			want = 60
		}

		ticks, readErr := read(t, file[:at])
		summary, err := verify(g, file[:at], 0)

		require.ErrorIs(t, readErr, replay.ErrTruncated, "cut at %d", at)
		require.ErrorIs(t, err, replay.ErrTruncated, "cut at %d", at)
		require.Equal(t, []int{want, want}, []int{ticks, summary.Ticks}, "cut at %d", at)
	}
}

func TestEveryFlipIsDamageAndCostsNoMemory(t *testing.T) {
	g := original(t)
	file := testgame.Replay(t, g, 120)
	var before, after runtime.MemStats
	for at := range file {
		flipped := bytes.Clone(file)
		flipped[at] ^= 1 << (at % 8)
		runtime.ReadMemStats(&before)

		_, readErr := read(t, flipped)
		_, err := verify(g, flipped, 0)

		runtime.ReadMemStats(&after)
		require.ErrorIs(t, readErr, replay.ErrDamaged, "flip at %d", at)
		require.ErrorIs(t, err, replay.ErrDamaged, "flip at %d", at)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(2<<20), "flip at %d", at)
	}
}

func TestOtherDamageNamesItsCause(t *testing.T) {
	file := testgame.Replay(t, original(t), 180)
	c := chunks(file)
	newer := bytes.Clone(c[0])
	newer[5] = 3
	binary.LittleEndian.PutUint32(newer[len(newer)-4:], crc32.ChecksumIEEE(newer[:len(newer)-4]))
	tests := []struct {
		name string
		file []byte
		is   error
		want string
	}{
		{"text", []byte("hello, world"), replay.ErrNotReplay, "does not start like one"},
		{"an LFS pointer", []byte("version https://git-lfs"), replay.ErrNotReplay, "git lfs pull"},
		{"CRLF made LF", bytes.ReplaceAll(file, []byte("\r\n"), []byte("\n")), replay.ErrCorrupt, ".gitattributes"},
		{"LF made CRLF", bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n")), replay.ErrCorrupt, ".gitattributes"},
		{"a chunk dropped", slices.Concat(file[:8], c[0], c[1], c[2], c[4], c[5], c[6]), replay.ErrCorrupt, "checksum"},
		{"bytes after the end", append(bytes.Clone(file), 0), replay.ErrCorrupt, "follows the end mark"},
		{"a huge length", slices.Concat(file[:8], []byte{'H', 255, 255, 255, 255}), replay.ErrCorrupt, "impossible length"},
		{"a later format", slices.Concat(file[:8], newer), replay.ErrNewer, "format version 3"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := verify(original(t), tt.file, 0)

			assert.ErrorIs(t, err, tt.is)
			assert.ErrorContains(t, err, tt.want)
		})
	}
}

func TestAReplayStartsFromASnapshotUnlessSetUpMadeItsWorld(t *testing.T) {
	edited := testgame.World(t, original(t), 0)
	edited.Spawn()
	for _, w := range []*sim.World{edited, testgame.World(t, original(t), 590)} {
		start := w.Tick()
		recording, err := record.Play(w, record.Bots(w, 1, 100))
		require.NoError(t, err)

		summary, err := verify(original(t), recording.Replay, 8)

		require.NoError(t, err)
		assert.Equal(t, 100, summary.Ticks)
		p, err := replay.NewPlayer(original(t), bytes.NewReader(recording.Replay))
		require.NoError(t, err)
		assert.True(t, p.Header().FromSnapshot)
		assert.Equal(t, []sim.Tick{start, start + 100}, []sim.Tick{p.World().Tick(), p.End()})
	}
}

type fullDisk struct{ room int }

var errFull = errors.New("disk full")

func (d *fullDisk) Write(b []byte) (int, error) {
	if d.room -= len(b); d.room < 0 {
		return 0, errFull
	}
	return len(b), nil
}

func TestWriterMisuseAndFailure(t *testing.T) {
	w := testgame.World(t, original(t), 0)
	writer, err := replay.NewWriter(io.Discard, w)
	require.NoError(t, err)
	assert.Panics(t, func() { w.Spawn() })
	assert.Panics(t, func() { w.Rand() })
	assert.Panics(t, func() { w.CopyFrom(w.Clone()) })
	w.Step(0, 0)
	w.Step(0, 0)
	assert.ErrorContains(t, writer.Record(), "call Record once after every Step")
	assert.Error(t, writer.Close())
	assert.NotPanics(t, func() { w.Spawn() })

	writer, err = replay.NewWriter(&fullDisk{3000}, w)
	require.NoError(t, err)
	for range 600 {
		w.Step(0, 0)
		err = writer.Record()
	}
	assert.ErrorIs(t, err, errFull)
	assert.ErrorIs(t, writer.Close(), errFull)
}

func TestACrashLosesAtMostASecond(t *testing.T) {
	var file bytes.Buffer
	w := testgame.World(t, original(t), 0)
	writer, err := replay.NewWriter(&file, w)
	require.NoError(t, err)
	for inputs := range record.Bots(w, 7, 179) {
		w.Step(inputs...)
		require.NoError(t, writer.Record())
	}

	p, err := replay.NewPlayer(original(t), bytes.NewReader(file.Bytes()))

	require.NoError(t, err)
	assert.Equal(t, sim.Tick(120), p.End())
	assert.ErrorIs(t, p.Damage(), replay.ErrTruncated)
	assert.NoError(t, p.Seek(120))
	assert.ErrorIs(t, p.Step(), replay.ErrTruncated)
}

func TestSeekReachesTheSameStateAsPlaying(t *testing.T) {
	file := testgame.Replay(t, original(t), 1500)
	for name, added := range map[string]bool{"by stored snapshots": false, "from the start once the schema differs": true} {
		t.Run(name, func(t *testing.T) {
			steps := 0
			g := testgame.New(t, testgame.Options{Define: func(g *testgame.Game) {
				g.System("count", func(*sim.World) { steps++ })
				if added {
					age := sim.NewSingleton[int32](g.Game, "age")
					g.System("age", func(w *sim.World) { *age.Get(w)++ })
				}
			}}).Game
			p, err := replay.NewPlayer(g, bytes.NewReader(file))
			require.NoError(t, err)

			require.NoError(t, p.Seek(1210))
			assert.Equal(t, map[bool]int{false: 10, true: 1210}[added], steps)
			for _, tick := range []int{1209, 1, 600, 599, 0, 601, 1500} {
				require.NoError(t, p.Seek(sim.Tick(tick)))
				assert.Equal(t, testgame.World(t, g, tick).Hash(), p.World().Hash(), "tick %d", tick)
			}
			assert.Equal(t, io.EOF, p.Step())
			assert.ErrorContains(t, p.Seek(1501), "its ticks are 0 to 1500")
		})
	}
}

func TestADuelRoundFitsIn72KB(t *testing.T) {
	g, err := duel.Game()
	require.NoError(t, err)
	w, err := g.NewWorld(sim.Match{Seed: 1})
	require.NoError(t, err)

	recording, err := record.Play(w, record.Bots(w, 1, 99*60))

	require.NoError(t, err)
	t.Log(len(recording.Replay), "bytes")
	assert.Less(t, len(recording.Replay), 72_000)
}

func TestVerifyingTenTimesAsLongTakesNoMoreMemory(t *testing.T) {
	allocated := func(ticks int) uint64 {
		g := original(t)
		file := testgame.Replay(t, g, ticks)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := verify(g, file, 0)
		runtime.ReadMemStats(&after)
		require.NoError(t, err)
		return after.TotalAlloc - before.TotalAlloc
	}

	assert.Less(t, allocated(60_000), allocated(6000)+8<<10)
}
