package pack

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5"
	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Limits on a document for [Unmarshal].
const (
	maxValues = 1 << 21
	maxDepth  = 32
)

// Marshal encodes a struct compactly. It refuses what [Unmarshal] would.
func Marshal[T any](value *T) ([]byte, error) {
	var b bytes.Buffer
	encoder := msgpack.NewEncoder(&b)
	encoder.UseCompactInts(true)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return b.Bytes(), check(b.Bytes())
}

// Unmarshal decodes a struct, after checking that every length in data is real.
func Unmarshal[T any](data []byte, value *T) error {
	if err := check(data); err != nil {
		return err
	}
	return msgpack.Unmarshal(data, value)
}

func check(data []byte) error {
	r, budget := NewReader(data), maxValues
	r.skip(0, &budget)
	if r.Left() > 0 {
		r.Fail(errors.New("something follows the end"))
	}
	return r.Err()
}

func (r *Reader) skip(depth int, budget *int) {
	if *budget--; *budget < 0 || depth > maxDepth {
		r.Fail(fmt.Errorf("it holds more than %d values, or nests more than %d deep", maxValues, maxDepth))
	}
	if r.Left() == 0 {
		r.Fail(errShort)
		return
	}
	inner := 0
	switch code := r.data[r.at]; {
	case code == msgpcode.Nil || code == msgpcode.True || code == msgpcode.False:
		r.at++
	case msgpcode.IsString(code) || msgpcode.IsBin(code):
		r.Bytes()
	case msgpcode.IsFixedArray(code) || code == msgpcode.Array16 || code == msgpcode.Array32:
		inner = r.Array(maxValues / 2)
	case msgpcode.IsFixedMap(code) || code == msgpcode.Map16 || code == msgpcode.Map32:
		inner = 2 * r.Map(maxValues/2)
	default:
		r.Int()
	}
	for ; inner > 0 && r.err == nil; inner-- {
		r.skip(depth+1, budget)
	}
}
