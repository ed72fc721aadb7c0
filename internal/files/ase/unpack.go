package ase

import (
	"bytes"
	"compress/zlib"
	"errors"
	"io"
)

// maxCached bounds the bytes of linked cels that are kept, to spare inflating them again.
const maxCached = 16 << 20

// unpacker inflates cels a row at a time, so that a large one needs no more memory than a small one.
type unpacker struct {
	source      bytes.Reader
	stream      io.ReadCloser
	cache       map[*content][]byte
	cachedBytes int64
}

// eachRow passes on the content's rows from the top. The buffer has the length of one.
func (u *unpacker) eachRow(c *content, buffer []byte, use func(y int, row []byte)) error {
	whole, size := c.data, int64(len(buffer))*int64(c.size.Y)
	if c.compressed {
		whole = u.cache[c]
	}
	if whole == nil {
		if !c.linked || u.cachedBytes+size > maxCached {
			return u.inflate(c.data, c.size.Y, buffer, use)
		}
		whole = make([]byte, size)
		if err := u.inflate(c.data, 1, whole, nil); err != nil {
			return err
		}
		u.cache[c] = whole
		u.cachedBytes += size
	}
	for y := range c.size.Y {
		use(y, whole[y*len(buffer):][:len(buffer)])
	}
	return nil
}

// inflate fills the buffer rows times, and refuses a stream that holds less or more. use may be nil.
func (u *unpacker) inflate(data []byte, rows int, buffer []byte, use func(y int, row []byte)) (err error) {
	if u.source.Reset(data); u.stream == nil {
		u.stream, err = zlib.NewReader(&u.source)
	} else {
		err = u.stream.(zlib.Resetter).Reset(&u.source, nil)
	}
	for y := 0; y < rows && err == nil; y++ {
		if _, err = io.ReadFull(u.stream, buffer); err == nil && use != nil {
			use(y, buffer)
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
