package audiofile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
)

// Real encoders stay far below these: their largest codebook has 6,561 entries.
const (
	maxCodebookEntries = 1 << 16
	maxCodebookValues  = 1 << 22 // entries times dimensions, over all codebooks
	maxComments        = 1 << 16
)

// checkVorbisHeaders refuses the headers that would make the decoder allocate
// gigabytes or loop for ever, neither of which can be recovered from.
func checkVorbisHeaders(headers [3][]byte) error {
	identity, isVorbis := bytes.CutPrefix(headers[0], []byte("\x01vorbis"))
	if !isVorbis {
		return fmt.Errorf("an Ogg file that holds anything but Vorbis (Opus, FLAC, video) is %w; encode it as Vorbis", ErrUnsupported)
	}
	comments, hasComments := bytes.CutPrefix(headers[1], []byte("\x03vorbis"))
	setup, hasSetup := bytes.CutPrefix(headers[2], []byte("\x05vorbis"))
	if len(identity) < 23 || len(comments) < 8 || !hasComments || !hasSetup {
		return errDamagedOgg
	}
	le := binary.LittleEndian
	if err := checkShape(int64(le.Uint32(identity[5:])), int64(identity[4]), 0); err != nil {
		return err
	}
	short, long, vendor := identity[21]&15, identity[21]>>4, int64(le.Uint32(comments))
	if short < 6 || short > long || long > 13 ||
		vendor+8 > int64(len(comments)) || le.Uint32(comments[4+vendor:]) > maxComments {
		return errDamagedOgg
	}
	if r := (setupReader{data: setup}); r.sound() {
		return nil
	}
	if identity[4] > 2 { // the decoder cannot read the codebooks that libvorbis uses for 5.1
		return fmt.Errorf("this surround-sound Vorbis file is damaged or %w; mix it down to stereo", ErrUnsupported)
	}
	return errDamagedOgg
}

// setupReader walks a setup header as far as its residues (Vorbis I specification, section 4.2.4).
type setupReader struct {
	data   []byte
	bit    int64
	values int64
}

func (r *setupReader) read(width int) int {
	n := 0
	for i := range width {
		if !r.over() {
			n |= int(r.data[r.bit/8]>>(r.bit%8)&1) << i
		}
		r.bit++
	}
	return n
}

func (r *setupReader) skip(count, width int) { r.bit += int64(count) * int64(width) }

func (r *setupReader) over() bool { return r.bit/8 >= int64(len(r.data)) }

func (r *setupReader) sound() bool {
	for range r.read(8) + 1 {
		if !r.codebook() {
			return false
		}
	}
	r.skip(r.read(6)+1, 16)
	for range r.read(6) + 1 {
		r.floor()
	}
	for range r.read(6) + 1 {
		if !r.residue() {
			return false
		}
	}
	return !r.over()
}

func (r *setupReader) codebook() bool {
	r.skip(1, 24)
	dimensions, entries := r.read(16), r.read(24)
	r.values += int64(dimensions) * int64(entries)
	if dimensions == 0 || entries == 0 || entries > maxCodebookEntries || r.values > maxCodebookValues {
		return false
	}
	used := 0
	if ordered := r.read(1) == 1; ordered {
		r.skip(1, 5)
		for used < entries && !r.over() {
			used += r.read(bits.Len(uint(entries - used)))
		}
	} else {
		sparse := r.read(1) == 1
		for range entries {
			if !sparse || r.read(1) == 1 {
				r.skip(1, 5)
				used++
			}
		}
	}
	if lookup := r.read(4); lookup != 0 {
		r.skip(2, 32)
		width, count := r.read(4)+1, entries*dimensions
		if lookup == 1 {
			count = int(math.Pow(float64(entries), 1/float64(dimensions))) // as the decoder works it out
		}
		r.skip(1, 1)
		r.skip(count, width)
	}
	return used > 0 && used <= entries && !r.over()
}

func (r *setupReader) floor() {
	if r.read(16) == 0 {
		r.skip(1, 8+16+16+6+8)
		r.skip(r.read(4)+1, 8)
		return
	}
	partitions, classes := make([]int, r.read(5)), 1
	for i := range partitions {
		partitions[i] = r.read(4)
		classes = max(classes, partitions[i]+1)
	}
	var dimensions [16]int
	for class := range classes {
		dimensions[class] = r.read(3) + 1
		subclasses := r.read(2)
		r.skip(min(subclasses, 1)+1<<subclasses, 8)
	}
	r.skip(1, 2)
	width := r.read(4)
	for _, class := range partitions {
		r.skip(dimensions[class], width)
	}
}

func (r *setupReader) residue() bool {
	r.skip(1, 16)
	begin, end := r.read(24), r.read(24)
	r.skip(1, 24)
	classes, books := r.read(6)+1, 0
	r.skip(1, 8)
	for range classes {
		books += bits.OnesCount(uint(r.read(3)))
		if r.read(1) == 1 {
			books += bits.OnesCount(uint(r.read(5)))
		}
	}
	r.skip(books, 8)
	return begin <= end
}
