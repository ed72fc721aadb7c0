package ase

import (
	"encoding/binary"
	"strings"
)

// reader takes little-endian fields from the front of its bytes. Past their end
// it gives zeros and sets short, so that a caller checks once.
type reader struct {
	data  []byte
	short bool
}

// bytes returns nil if there are fewer than n.
func (r *reader) bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.data)) {
		r.data, r.short = nil, true
		return nil
	}
	taken := r.data[:n:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) skip(n uint32) { r.bytes(n) }

func (r *reader) uint(size uint32) uint64 {
	var wide [8]byte
	copy(wide[:], r.bytes(size))
	return binary.LittleEndian.Uint64(wide[:])
}

func (r *reader) uint8() uint8   { return uint8(r.uint(1)) }
func (r *reader) uint16() uint16 { return uint16(r.uint(2)) }
func (r *reader) uint32() uint32 { return uint32(r.uint(4)) }
func (r *reader) int16() int     { return int(int16(r.uint(2))) }
func (r *reader) int32() int32   { return int32(r.uint(4)) }
func (r *reader) count() int     { return int(r.uint(2)) }

func (r *reader) rect() Rect { return Rect{r.int32(), r.int32(), r.int32(), r.int32()} }

// text gives LF for CRLF, as reading the exported JSON does.
func (r *reader) text() string {
	stored := string(r.bytes(uint32(r.uint16())))
	return strings.ReplaceAll(strings.ToValidUTF8(stored, "\uFFFD"), "\r\n", "\n")
}
