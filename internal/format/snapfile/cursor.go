package snapfile

import "encoding/binary"

// runLength is how many of a column's values are handled at a time.
const runLength = 128

// cursor walks one field's elements through canonical rows.
type cursor struct {
	// rows starts at the current row, and element indexes offsets.
	rows         []byte
	element      int
	offsets      []int
	stride, size int
}

func (c *cursor) done() bool { return len(c.rows) == 0 }

// places fills run with where the next elements are, and returns the rows that they index and their number.
func (c *cursor) places(run []uint64) (rows []byte, count int) {
	rows = c.rows
	row, element, offsets, stride := 0, c.element, c.offsets, c.stride
	for ; count < len(run) && row < len(rows); count++ {
		run[count] = uint64(row + offsets[element])
		if element++; element == len(offsets) {
			row, element = row+stride, 0
		}
	}
	c.rows, c.element = rows[row:], element
	return rows, count
}

// load returns the next elements, in run.
func (c *cursor) load(run []uint64, signed bool) []uint64 {
	rows, count := c.places(run)
	run = run[:count]
	unused := (64 - 8*c.size) & 63
	for i, at := range run {
		// Loading a whole word and dropping the excess needs no branch on the size.
		var word uint64
		if b := rows[at:]; len(b) >= 8 {
			word = binary.LittleEndian.Uint64(b)
		} else {
			var last [8]byte
			copy(last[:], b)
			word = binary.LittleEndian.Uint64(last[:])
		}
		if signed {
			run[i] = uint64(int64(word<<unused) >> unused)
		} else {
			run[i] = word << unused >> unused
		}
	}
	return run
}

// store writes the next elements.
func (c *cursor) store(values []uint64) {
	var places [runLength]uint64
	rows, _ := c.places(places[:len(values)])
	for i, v := range values {
		switch b := rows[places[i]:]; c.size {
		case 8:
			binary.LittleEndian.PutUint64(b, v)
		case 4:
			binary.LittleEndian.PutUint32(b, uint32(v))
		case 2:
			binary.LittleEndian.PutUint16(b, uint16(v))
		default:
			b[0] = byte(v)
		}
	}
}
