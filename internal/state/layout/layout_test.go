package layout_test

import (
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/state/layout"
)

type gap struct {
	A uint8
	B uint32
}

// roundTrip holds a layout against encoding/binary, which writes the same form by other means.
func roundTrip[T comparable](t *testing.T) {
	l := layout.Must[T]()
	var scratch []byte
	for _, count := range []int{0, 1, 2, 3, 9, 300} {
		want := make([]byte, count*l.Size())
		for i := range want {
			want[i] = byte(rand.Uint32())
		}
		rows, decoded := make([]T, count), make([]T, count)
		_, err := binary.Decode(want, binary.LittleEndian, rows)
		require.NoError(t, err)

		l.FromBytes(decoded, want)

		assert.Equal(t, want, append([]byte{}, l.Bytes(rows, &scratch)...), "%d rows", count)
		assert.Equal(t, rows, decoded, "%d rows", count)
	}
}

func TestCanonicalBytes(t *testing.T) {
	t.Run("a bare number", roundTrip[int16])
	t.Run("no padding", roundTrip[struct{ A, B int64 }])
	t.Run("padding at the end", roundTrip[struct {
		A int64
		B uint8
	}])
	t.Run("two runs", roundTrip[gap])
	t.Run("three runs", roundTrip[[2]gap])
	t.Run("four runs", roundTrip[[3]gap])
	t.Run("many runs", roundTrip[[7][3]gap])
	t.Run("a long run", roundTrip[struct {
		A uint8
		B [500]uint64
	}])
	t.Run("no fields", roundTrip[struct{}])
}

func TestBlankFieldsAreLeftOut(t *testing.T) {
	type row struct {
		A uint8
		_ [3]float32
		B uint8
	}
	var scratch []byte

	assert.Equal(t, []byte{1, 2}, layout.Must[row]().Bytes([]row{{A: 1, B: 2}}, &scratch))
}
