package bounded_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"

	"github.com/sameframe/sameframe/internal/format/bounded"
)

func TestRunsAgreeWithTheLibraryAtEveryBoundary(t *testing.T) {
	var values []uint64
	for shift := range 64 {
		for _, near := range []uint64{1<<shift - 1, 1 << shift, 1<<shift + 1} {
			values = append(values, near, -near)
		}
	}
	for _, signed := range []bool{false, true} {
		var want bytes.Buffer
		library := msgpack.NewEncoder(&want)
		for _, v := range values {
			if signed {
				require.NoError(t, library.EncodeInt(int64(v)))
			} else {
				require.NoError(t, library.EncodeUint(v))
			}
		}
		read := make([]uint64, len(values))

		assert.Equal(t, want.Bytes(), bounded.AppendInts(nil, values, signed))
		assert.True(t, bounded.NewReader(want.Bytes()).Ints(read, 8, signed))
		assert.Equal(t, values, read)
		assert.False(t, bounded.NewReader(want.Bytes()).Ints(read, 8, !signed))
		assert.False(t, bounded.NewReader(want.Bytes()).Ints(read, 4, signed))
	}
}

func TestUnmarshalRefusesFalseLengthsAndDeepNesting(t *testing.T) {
	var into struct{ A [][]int64 }

	assert.ErrorContains(t, bounded.Unmarshal([]byte("\x81\xa1A\xdd\x00\x0f\xff\xff"), &into), "ends in the middle")
	assert.ErrorContains(t, bounded.Unmarshal([]byte("\x81\xa1A\xdd\x7f\xff\xff\xff"), &into), "the limit there is")
	assert.ErrorContains(t, bounded.Unmarshal(append([]byte("\x81\xa1B"), bytes.Repeat([]byte{0x91}, 100)...), &into), "nests more than")
	assert.ErrorContains(t, bounded.Unmarshal([]byte("\x91\x90"), &into), "where none belongs")
}

func TestSmallValuesCannotStandForMuchMemory(t *testing.T) {
	type wide struct {
		Inner []struct{ A, B, C, D, E []byte } `msgpack:"inner,omitempty"`
	}
	million := func(key string) []byte {
		return append([]byte("\x81\xa5"+key+"\xdd\x00\x10\x00\x00"), bytes.Repeat([]byte{0xc0}, 1<<20)...)
	}
	var into wide

	assert.ErrorContains(t, bounded.Unmarshal(million("inner"), &into), "bytes to hold")
	assert.NoError(t, bounded.Unmarshal(million("other"), &into))
	assert.Empty(t, into.Inner)
}
