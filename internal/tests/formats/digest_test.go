package formats_test

import (
	"bytes"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/xxh3"
)

// entries is a msgpack map whose keys and values alternate.
type entries []any

func (m entries) EncodeMsgpack(e *msgpack.Encoder) error {
	if err := e.EncodeMapLen(len(m) / 2); err != nil {
		return err
	}
	return e.EncodeMulti(m...)
}

// The sheet is "absent" of testdata/compat/roster, spelled out as the page says.
func TestASheetsDigestIsAsThePageSays(t *testing.T) {
	const duration = 90 * 705_600
	var spelled bytes.Buffer
	encoder := msgpack.NewEncoder(&spelled)
	encoder.UseCompactInts(true)
	require.NoError(t, encoder.Encode(entries{
		"name", "absent",
		"durations", []int{duration, duration, duration, duration},
		"canvases", []entries{{"frame", 1, "size", []int{16, 16}}},
		"tags", []entries{
			{"name", "bow", "from", 1, "to", 2, "direction", 1, "data", "low"},
			{"name", "wave", "from", 2, "to", 4, "direction", 0, "repeat", 2, "next", "bow"},
		},
		"slices", []entries{
			{"name", "foot", "keys", []entries{{"frame", 1, "bounds", []int{0, 0, 2, 2}, "pivot", []int{1, 0}}}},
			{"name", "hat", "data", "felt", "keys", []entries{{"frame", 2, "bounds", []int{-1, 2, 300, 4}, "center", []int{0, 0, 1, 1}}}},
		},
	}))
	data, err := os.ReadFile("../../../testdata/compat/v2.replay")
	require.NoError(t, err)
	file := stream(data[9:])
	header := unpack(t, file.take(uint64(file.u32()))[4:], nil)

	stub := header.msgpack().get("manifest").get("sheets").named("absent")

	assert.Equal(t, xxh3.Hash(spelled.Bytes()), stub.get("digest").number)
	assert.Empty(t, stub.get("durations").items)
}
