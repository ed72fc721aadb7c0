package audiofile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/bits"
	"slices"
)

var errDamagedOgg = errors.New("the Ogg file is damaged or cut short")

const oggHeaderSize = 27

// oggPage is one page of an Ogg file.
type oggPage struct {
	header, lengths, body []byte
}

// nextPage returns the page at the start of data, if it is whole.
func nextPage(data []byte) (page oggPage, whole bool) {
	if len(data) < oggHeaderSize || string(data[:4]) != "OggS" || len(data) < oggHeaderSize+int(data[26]) {
		return page, false
	}
	start := oggHeaderSize + int(data[26])
	end := start
	for _, length := range data[oggHeaderSize:start] {
		end += int(length)
	}
	if end > len(data) {
		return page, false
	}
	return oggPage{data[:oggHeaderSize], data[oggHeaderSize:start], data[start:end]}, true
}

func (p oggPage) size() int       { return len(p.header) + len(p.lengths) + len(p.body) }
func (p oggPage) continues() bool { return p.header[5]&1 != 0 }
func (p oggPage) isLast() bool    { return p.header[5]&4 != 0 }
func (p oggPage) stream() []byte  { return p.header[14:18] }

// position counts the samples of one channel up to the page's last whole packet. It is -1 if there is none.
func (p oggPage) position() int64 { return int64(binary.LittleEndian.Uint64(p.header[6:])) }

// intact checks the page's checksum, which is the usual CRC-32 with its bits in the other order.
func (p oggPage) intact() bool {
	sum := ^uint32(0)
	var mirrored [512]byte
	for _, part := range [][]byte{p.header[:22], {0, 0, 0, 0}, p.header[26:], p.lengths, p.body} {
		for len(part) > 0 {
			n := min(len(part), len(mirrored))
			for i, b := range part[:n] {
				mirrored[i] = bits.Reverse8(b)
			}
			sum, part = crc32.Update(sum, crc32.IEEETable, mirrored[:n]), part[n:]
		}
	}
	return bits.Reverse32(^sum) == binary.LittleEndian.Uint32(p.header[22:])
}

// oggStream is the first stream of a file.
type oggStream struct {
	data         []byte // its pages
	lastPosition int64
	warnings     []string
}

// scanOgg checks the pages of the first stream.
func scanOgg(data []byte) (s oggStream, err error) {
	size, ended := 0, false
	for size < len(data) && !ended {
		page, whole := nextPage(data[size:])
		if !whole || size == 0 && page.continues() {
			return s, errDamagedOgg
		}
		if !bytes.Equal(page.stream(), data[14:18]) {
			return s, fmt.Errorf("an Ogg file that interleaves streams is %w; keep only the sound", ErrUnsupported)
		}
		s.lastPosition = max(s.lastPosition, page.position())
		size, ended = size+page.size(), page.isLast()
	}
	if s.data = data[:size]; !ended {
		s.warnings = []string{"the stream has no end mark, so the file may be cut short"}
	} else if bytes.HasPrefix(data[size:], []byte("OggS")) {
		s.warnings = []string{"only the first of the file's chained streams is read"}
	}
	return s, nil
}

// oggPackets reads the packets of a scanned stream. A copy reads on from the same place.
type oggPackets struct {
	page oggPage // what is left of the current one
	rest []byte
}

// next returns a packet, or io.EOF.
func (r *oggPackets) next() (packet []byte, err error) {
	for {
		for len(r.page.lengths) == 0 {
			page, whole := nextPage(r.rest)
			if !whole {
				return nil, io.EOF
			}
			if !page.intact() {
				return nil, fmt.Errorf("%w: a page has the wrong checksum", errDamagedOgg)
			}
			r.page, r.rest = page, r.rest[page.size():]
		}
		length := r.page.lengths[0]
		segment := r.page.body[:length:length]
		r.page.lengths, r.page.body = r.page.lengths[1:], r.page.body[length:]
		if packet == nil {
			packet = segment
		} else {
			packet = append(packet, segment...)
		}
		if length < 255 {
			return packet, nil
		}
	}
}

// endsPage reports whether the packet just read is the one that its page's position refers to.
func (r *oggPackets) endsPage() bool {
	return r.page.position() != -1 && !slices.ContainsFunc(r.page.lengths, func(length byte) bool { return length < 255 })
}
