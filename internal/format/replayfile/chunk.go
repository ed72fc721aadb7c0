package replayfile

import (
	"bufio"
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// chunk is a checked chunk. Its body lasts until the next one is read.
type chunk struct {
	kind   byte
	number uint32
	body   []byte
	place  place
}

// place is where a chunk starts, with the checksum that it continues from.
type place struct {
	offset int64
	sum    uint32
}

type chunkReader struct {
	in     *bufio.Reader
	next   place
	buffer []byte
}

func (r *chunkReader) readMagic() error {
	start, err := r.in.Peek(len(magic))
	switch {
	case string(start) == magic:
		r.next.offset = int64(len(magic))
		_, err = r.in.Discard(len(magic))
		return err
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case bytes.HasPrefix([]byte(magic), start):
		return fmt.Errorf("%w at byte %d", ErrTruncated, len(start))
	case bytes.HasPrefix(start, []byte(magic[:4]+"\n")) || bytes.HasPrefix(start, []byte(magic[:4]+"\r\r")) || string(start) == magic[:7]+"\r":
		return fmt.Errorf("%w: its line ends were converted; put \"*.replay binary\" in .gitattributes and add it again", ErrCorrupt)
	case string(start) == "version ":
		return fmt.Errorf("%w: it looks like a Git LFS pointer; run git lfs pull", ErrNotReplay)
	}
	return fmt.Errorf("%w: it does not start like one", ErrNotReplay)
}

func (r *chunkReader) read() (chunk, error) {
	r.buffer = r.buffer[:0]
	if err := r.fill(chunkHead); err != nil {
		return chunk{}, err
	}
	size := binary.LittleEndian.Uint32(r.buffer[1:])
	if size < 4 || size > maxPayload {
		return chunk{}, corrupt(r.next, "it has an impossible length")
	}
	if err := r.fill(int(size) + checksumSize); err != nil {
		return chunk{}, err
	}
	end := chunkHead + int(size)
	sum := checksum(r.next.sum, r.buffer[:end])
	if sum != binary.LittleEndian.Uint32(r.buffer[end:]) {
		return chunk{}, corrupt(r.next, "its checksum is wrong; get another copy")
	}
	if !slices.Contains([]byte{headerChunk, snapshotChunk, ticksChunk, endChunk, sheetChunk, noteChunk}, r.buffer[0]) {
		return chunk{}, corrupt(r.next, "it is of an unknown kind")
	}
	c := chunk{r.buffer[0], binary.LittleEndian.Uint32(r.buffer[chunkHead:]), r.buffer[chunkHead+4 : end], r.next}
	r.next = place{r.next.offset + int64(len(r.buffer)), sum}
	return c, nil
}

func (r *chunkReader) fill(n int) error {
	var err error
	r.buffer, err = readUpTo(r.buffer, r.in, n)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w at byte %d", ErrTruncated, r.next.offset+int64(len(r.buffer)))
	}
	return err
}

// readUpTo appends n bytes. It grows b only as they arrive, so a false length costs no memory.
func readUpTo(b []byte, in io.Reader, n int) ([]byte, error) {
	for n > 0 {
		step := min(n, max(4096, len(b)))
		b = slices.Grow(b, step)
		got, err := io.ReadFull(in, b[len(b):len(b)+step])
		if b, n = b[:len(b)+got], n-got; err != nil {
			return b, err
		}
	}
	return b, nil
}

func corrupt(at place, why string) error {
	return fmt.Errorf("%w in the chunk at byte %d: %s", ErrCorrupt, at.offset, why)
}

// inflate returns the first bytes of what the chunk unpacks to.
func (c chunk) inflate(first, limit uint32, dictionary []byte) ([]byte, error) {
	if len(c.body) < 4 || binary.LittleEndian.Uint32(c.body) > limit {
		return nil, corrupt(c.place, fmt.Sprintf("it unpacks to more than the limit of %d bytes", limit))
	}
	// DEFLATE shrinks by at most 1032 to 1, so a size that passes is safe to allocate at once.
	size := binary.LittleEndian.Uint32(c.body)
	if int(size/1032) > len(c.body) {
		return nil, corrupt(c.place, "it does not unpack")
	}
	data := make([]byte, min(size, first))
	if _, err := io.ReadFull(flate.NewReaderDict(bytes.NewReader(c.body[4:]), dictionary), data); err != nil {
		return nil, corrupt(c.place, "it does not unpack")
	}
	return data, nil
}
