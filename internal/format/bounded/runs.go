package bounded

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Numbers of mixed signs and sizes defeat branch prediction, so these loops hardly branch.
const (
	longestInt = 9
	// firstSized is the code of uint8. Those of uint16 to uint64, then of int8 to int64, follow it.
	firstSized = 0xcc
	// sizes gives the bytes after the type code, by the bit length of a number,
	// or from 65 on by that of a negative number's complement.
	sizes = "00000000" + "1" + "22222222" + "4444444444444444" + "88888888888888888888888888888888" +
		"000000" + "11" + "22222222" + "4444444444444444" + "88888888888888888888888888888888"
)

// AppendInts appends each value in its shortest form.
func AppendInts(b []byte, values []uint64, signed bool) []byte {
	at := len(b)
	b = slices.Grow(b, longestInt*len(values))[:at+longestInt*len(values)]
	var signBit uint64
	if signed {
		signBit = 1 << 63
	}
	for _, v := range values {
		negative := uint64(int64(v&signBit) >> 63)
		size := sizes[bits.Len64(v^negative)+int(negative&65)] & 15
		code := firstSized + uint64(bits.TrailingZeros8(size)) + negative&4
		if size == 0 {
			code = v
		}
		out := b[at : at+longestInt : at+longestInt]
		out[0] = byte(code)
		binary.BigEndian.PutUint64(out[1:], v<<((64-8*size)&63))
		at += 1 + int(size)
	}
	return b[:at]
}

// Ints reads integers into values, and reports whether all fit a type of size bytes.
func (r *Reader) Ints(values []uint64, size int, signed bool) (fit bool) {
	var negatives, magnitudes uint64
	data, at := r.data, r.at
	for i := range values {
		var v, negative uint64
		if at+longestInt <= len(data) && data[at]-firstSized < 8 {
			form := uint64(data[at] - firstSized)
			length := 1 << (form & 3)
			word, unused := binary.BigEndian.Uint64(data[at+1:]), (64-8*length)&63
			negative = uint64(int64(word&(form<<61)) >> 63)
			v = (word^negative)>>unused ^ negative
			at += 1 + length
		} else if at < len(data) && msgpcode.IsFixedNum(data[at]) {
			v = uint64(int8(data[at]))
			negative = uint64(int64(v) >> 63)
			at++
		} else {
			var below bool
			r.at = at
			if v, below = r.Int(); below {
				negative = ^uint64(0)
			}
			at = r.at
		}
		values[i] = v
		negatives, magnitudes = negatives|negative, magnitudes|(v^negative)
	}
	r.at = at
	if signed {
		return bits.Len64(magnitudes) < 8*size
	}
	return negatives == 0 && bits.Len64(magnitudes) <= 8*size
}

// Bools reads true and false into values, as 1 and 0.
func (r *Reader) Bools(values []uint64) {
	for i, code := range r.take(uint64(len(values))) {
		if values[i] = uint64(code - msgpcode.False); values[i] > 1 {
			r.want("true or false", code)
			return
		}
	}
}
