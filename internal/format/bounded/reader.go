// Package bounded reads msgpack without trusting it.
//
// The msgpack library allocates whatever length its input declares, and is slow
// for long runs of numbers. [Unmarshal] bounds a document before the library
// sees it, and [AppendInts] and [Reader.Ints] handle the runs.
package bounded

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

var errShort = errors.New("it ends in the middle of a value")

// Reader reads values in order. After its first error it returns zeros.
type Reader struct {
	data []byte
	at   int
	err  error
}

// NewReader reads from data, and returns slices of it.
func NewReader(data []byte) *Reader { return &Reader{data: data} }

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Left is the number of unread bytes.
func (r *Reader) Left() int { return len(r.data) - r.at }

// Fail records an error at the current place, and ends reading.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = fmt.Errorf("byte %d: %w", r.at, err)
	}
	r.at = len(r.data)
}

func (r *Reader) take(n uint64) []byte {
	if n > uint64(r.Left()) {
		r.Fail(errShort)
		return nil
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at]
}

// number reads a big-endian integer of 1, 2, 4 or 8 bytes.
func (r *Reader) number(size int) uint64 {
	if len(r.data)-r.at >= 8 {
		v := binary.BigEndian.Uint64(r.data[r.at:]) >> ((64 - 8*size) & 63)
		r.at += size
		return v
	}
	var v uint64
	for _, b := range r.take(uint64(size)) {
		v = v<<8 | uint64(b)
	}
	return v
}

func (r *Reader) code() byte {
	if r.at >= len(r.data) {
		r.Fail(errShort)
		return 0
	}
	r.at++
	return r.data[r.at-1]
}

func (r *Reader) want(what string, code byte) {
	r.Fail(fmt.Errorf("expected %s, found a value of type %#02x", what, code))
}

// Int reads an integer as its low 64 bits, and whether it is negative.
func (r *Reader) Int() (bits uint64, negative bool) {
	switch code := r.code(); {
	case msgpcode.IsFixedNum(code):
		return uint64(int8(code)), int8(code) < 0
	case code >= msgpcode.Uint8 && code <= msgpcode.Uint64:
		return r.number(1 << (code - msgpcode.Uint8)), false
	case code >= msgpcode.Int8 && code <= msgpcode.Int64:
		size := 1 << (code - msgpcode.Int8)
		unused := (64 - 8*size) & 63
		v := int64(r.number(size)<<unused) >> unused
		return uint64(v), v < 0
	default:
		r.want("an integer", code)
		return 0, false
	}
}

// Uint reads an integer from 0 to limit.
func (r *Reader) Uint(limit uint64) uint64 {
	v, negative := r.Int()
	if negative || v > limit {
		r.Fail(fmt.Errorf("a number is outside 0 to %d", limit))
		return 0
	}
	return v
}

// Bool reads true or false.
func (r *Reader) Bool() bool {
	code := r.code()
	if code != msgpcode.True && code != msgpcode.False {
		r.want("true or false", code)
	}
	return code == msgpcode.True
}

// Bytes reads a string or a byte string.
func (r *Reader) Bytes() []byte {
	switch code := r.code(); {
	case msgpcode.IsFixedString(code):
		return r.take(uint64(code & msgpcode.FixedStrMask))
	case code >= msgpcode.Str8 && code <= msgpcode.Str32:
		return r.take(r.number(1 << (code - msgpcode.Str8)))
	case code >= msgpcode.Bin8 && code <= msgpcode.Bin32:
		return r.take(r.number(1 << (code - msgpcode.Bin8)))
	default:
		r.want("a string", code)
		return nil
	}
}

// Key reads a map key, which must be the one given.
func (r *Reader) Key(key string) *Reader {
	if found := r.Bytes(); string(found) != key {
		r.Fail(fmt.Errorf("expected the key %q, found %.40q", key, found))
	}
	return r
}

// Array reads the length of an array of at most limit values.
func (r *Reader) Array(limit int) int {
	return r.length("an array", msgpcode.FixedArrayLow, msgpcode.Array16, limit)
}

// Map reads the length of a map of at most limit entries.
func (r *Reader) Map(limit int) int {
	return r.length("a map", msgpcode.FixedMapLow, msgpcode.Map16, limit)
}

func (r *Reader) length(what string, short, long byte, limit int) int {
	var n uint64
	switch code := r.code(); {
	case code&0xf0 == short:
		n = uint64(code & 0x0f)
	case code == long || code == long+1:
		n = r.number(2 << (code - long))
	default:
		r.want(what, code)
	}
	if n > uint64(limit) {
		r.Fail(fmt.Errorf("%s has %d entries; the limit there is %d", what, n, limit))
	} else if n > uint64(r.Left()) {
		r.Fail(errShort)
	}
	if r.err != nil {
		return 0
	}
	return int(n)
}
