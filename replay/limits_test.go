package replay_test

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay"
)

// packed is a header or snapshot chunk, without its checksum.
func packed(t *testing.T, kind byte, number uint32, data []byte) []byte {
	b := bytes.NewBuffer(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32([]byte{kind, 0, 0, 0, 0}, number), uint32(len(data))))
	w, err := flate.NewWriter(b, flate.BestSpeed)
	require.NoError(t, err)
	_, err = w.Write(data)
	require.NoError(t, err)
	require.NoError(t, w.Close())
	b.Write(make([]byte, 4))
	return b.Bytes()
}

// assemble makes a file of chunks, and mends their lengths and checksums.
func assemble(parts ...[]byte) []byte {
	file, sum := []byte("\x89SFR\r\n\x1a\n"), uint32(0)
	for _, part := range parts {
		part = bytes.Clone(part[:len(part)-4])
		binary.LittleEndian.PutUint32(part[1:], uint32(len(part)-5))
		sum = crc32.Update(sum, crc32.IEEETable, part)
		file = binary.LittleEndian.AppendUint32(append(file, part...), sum)
	}
	return file
}

func TestNoSmallCraftedReplayCostsMuchMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("too long for -short")
	}
	sound := testgame.Replay(t, original(t), 0)
	parts := chunks(sound)
	open := func() *replayfile.Reader {
		r, err := replayfile.Open(bytes.NewReader(sound))
		require.NoError(t, err)
		return r
	}
	// The wrong hash makes Verify gather evidence, which is where it spends most.
	header := func(change func(*manifest.Manifest)) []byte {
		h := open().Header
		h.StateHash++
		change(&h.Manifest)
		var b bytes.Buffer
		encoder := msgpack.NewEncoder(&b)
		encoder.UseCompactInts(true)
		require.NoError(t, encoder.Encode(&h))
		return packed(t, 'H', 1, b.Bytes())
	}
	withHeader := func(change func(*manifest.Manifest)) []byte { return assemble(header(change), parts[1], parts[2]) }
	withRows := func(megabytes int) []byte {
		image, err := open().Stored()
		require.NoError(t, err)
		row := schema.Field{Path: "[]", Kind: schema.Int64, Dims: []schema.Dim{{Len: 1 << 17, Stride: 8}}}
		for i := range megabytes {
			table := schema.Table{Name: fmt.Sprint("z", 100+i), Singleton: true, Fields: []schema.Field{row}}
			image.Tables = append(image.Tables, core.TableImage{Table: table, Rows: make([]byte, 1<<20)})
		}
		data, err := snapfile.Encode(image)
		require.NoError(t, err)
		return assemble(header(func(*manifest.Manifest) {}), packed(t, 'S', 0, data), parts[2])
	}
	claiming := func(size uint32) []byte {
		start := bytes.Clone(parts[1])
		binary.LittleEndian.PutUint32(start[9:], size)
		return assemble(parts[0], start, parts[2])
	}
	emptySheets := append([]byte("\x81\xa8manifest\x81\xa6sheets\xdd\x00\x10\x00\x00"), bytes.Repeat([]byte{0x80}, 1<<20)...)
	tests := []struct {
		name string
		file []byte
		want string
	}{
		{"a million empty sheets", assemble(packed(t, 'H', 1, emptySheets)), "bytes to hold"},
		{"many small sheets", withHeader(func(m *manifest.Manifest) {
			for i := range 30_000 {
				m.Sheets = append(m.Sheets, manifest.Sheet{Name: fmt.Sprint(999_999 - i), Durations: []int64{1, 1000}})
			}
		}), "parts from the recording"},
		{"a million frames", withHeader(func(m *manifest.Manifest) {
			m.Sheets[0].Durations = slices.Repeat([]int64{1, 100}, 1<<19)
		}), "the number of frames changed from 1048576 to 8"},
		{"long free text", withHeader(func(m *manifest.Manifest) { m.Sheets[0].Tags[0].Data = strings.Repeat("\x00", 8<<20) }), "(8388608 bytes, digest"},
		{"a long name", withHeader(func(m *manifest.Manifest) { m.Game = strings.Repeat("\x00", 8<<20) }), "a name above the limit"},
		{"rows just within the limit", withRows(31), "parts from the recording"},
		{"rows above the limit", withRows(33), "its rows take more than the limit"},
		{"a snapshot above the limit", claiming(33 << 20), "unpacks to more than the limit"},
		{"a false unpacked size", claiming(32 << 20), "does not unpack"},
		{"a chunk of no kind", assemble(parts[0], make([]byte, 13), parts[1], parts[2]), "of an unknown kind"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var err error

			cost := testgame.Allocated(func() { _, err = verify(original(t), tt.file, 0) })

			assert.ErrorContains(t, err, tt.want)
			assert.Less(t, cost, uint64(256<<20))
			t.Logf("%d KiB of file allocated %d MiB", len(tt.file)>>10, cost>>20)
		})
	}
}

func TestRollbackKeepsOnlyTheWorldsThatItUses(t *testing.T) {
	file := testgame.Replay(t, original(t), 2)
	cost := func(depth int) uint64 {
		return testgame.Allocated(func() {
			_, err := verify(original(t), file, depth)
			require.NoError(t, err)
		})
	}

	assert.Less(t, cost(600), 2*cost(2))
	for _, depth := range []int{-1, 601} {
		_, err := replay.Verify(original(t), bytes.NewReader(file), replay.Options{Rollback: depth})
		assert.ErrorContains(t, err, "use 0 to 600")
	}
}
