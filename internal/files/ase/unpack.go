package ase

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
	"slices"
)

// maxCached bounds the bytes of linked cels that are kept, to spare inflating them again.
const maxCached = 16 << 20

// batchBytes is how much of a cel is inflated at once, so that a large one needs no more memory than a small one.
const batchBytes = 32 << 10

// NewZlibReader is [zlib.NewReader], or a faster one whose result also is a
// [zlib.Resetter]. The caller gives it, so that rules, which read no pixels, do not link it.
type NewZlibReader func(io.Reader) (io.ReadCloser, error)

// unpacker holds what inflating reuses from cel to cel.
type unpacker struct {
	newReader   NewZlibReader
	source      bytes.Reader
	stream      io.ReadCloser
	batch       []byte
	cache       map[*content][]byte
	cachedBytes int64
}

// eachRow passes on the content's rows from the top.
func (u *unpacker) eachRow(c *content, rowBytes int, use func(y int, row []byte)) error {
	y, size := 0, int64(rowBytes)*int64(c.size.Y)
	useRows := func(rows []byte) {
		for ; len(rows) > 0; y, rows = y+1, rows[rowBytes:] {
			use(y, rows[:rowBytes])
		}
	}
	switch {
	case !c.compressed:
		useRows(c.data[:size])
	case u.cache[c] != nil:
		useRows(u.cache[c])
	case c.linked && u.cachedBytes+size <= maxCached:
		u.cache[c] = make([]byte, size)
		u.cachedBytes += size
		return u.inflate(c.data, size, u.cache[c], useRows)
	default:
		batch := max(batchBytes/rowBytes, 1) * rowBytes
		u.batch = slices.Grow(u.batch[:0], batch)
		return u.inflate(c.data, size, u.batch[:batch], useRows)
	}
	return nil
}

// inflate passes on size bytes, a buffer at a time, and refuses a stream that holds less or more.
func (u *unpacker) inflate(data []byte, size int64, buffer []byte, use func([]byte)) (err error) {
	if u.source.Reset(data); u.stream == nil {
		u.stream, err = u.newReader(&u.source)
	} else {
		err = u.stream.(zlib.Resetter).Reset(&u.source, nil)
	}
	for ; size > 0 && err == nil; size -= int64(len(buffer)) {
		buffer = buffer[:min(size, int64(len(buffer)))]
		if _, err = io.ReadFull(u.stream, buffer); err == nil {
			use(buffer)
		}
	}
	if err != nil {
		return damaged("its pixels do not unpack: %w", err)
	}
	// Reading on to the end checks the checksum. Like Aseprite, this takes a stream that was flushed and never closed.
	extra, err := io.ReadFull(u.stream, make([]byte, 1))
	switch {
	case extra > 0:
		return damaged("it holds more pixels than it declares")
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return nil
	}
	return damaged("its pixels do not unpack: %w", err)
}
