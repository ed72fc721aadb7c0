package audiofile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xFFFE
)

func decodeWAV(chunks []byte) (*PCM, error) {
	var format, body []byte
	for len(chunks) >= 8 && (format == nil || body == nil) {
		id, size := string(chunks[:4]), int64(binary.LittleEndian.Uint32(chunks[4:]))
		chunks = chunks[8:]
		if left := int64(len(chunks)); size > left {
			// A program that writes to a pipe cannot go back to fill in the size, and leaves a huge one.
			if id != "data" || size < 0x7FFF0000 {
				return nil, fmt.Errorf("the file is cut short: chunk %q has %d of its %d bytes", id, left, size)
			}
			size = left
		}
		switch id {
		case "fmt ":
			format = chunks[:size]
		case "data":
			body = chunks[:size]
		}
		chunks = chunks[min(size+size%2, int64(len(chunks))):]
	}
	if len(format) < 16 || body == nil {
		return nil, errors.New(`the file is damaged: it lacks a whole "fmt " or "data" chunk`)
	}
	le := binary.LittleEndian
	encoding, channels, rate, bits := le.Uint16(format), int(le.Uint16(format[2:])), le.Uint32(format[4:]), le.Uint16(format[14:])
	if encoding == wavExtensible && len(format) >= 26 {
		encoding = le.Uint16(format[24:])
	}
	width := (int(bits) + 7) / 8
	sample := wavSampleReader(encoding, width)
	if sample == nil {
		return nil, fmt.Errorf("WAV encoding %#x with %d bits is %w; save it as plain PCM", encoding, bits, ErrUnsupported)
	}
	if err := checkShape(int64(rate), int64(channels), int64(len(body)/width)); err != nil {
		return nil, err
	}
	pcm := &PCM{Rate: int(rate), Channels: channels, Samples: make([]int16, len(body)/width/channels*channels)}
	for i := range pcm.Samples {
		pcm.Samples[i] = sample(body[i*width:])
	}
	return pcm, nil
}

func wavSampleReader(encoding uint16, width int) func([]byte) int16 {
	le := binary.LittleEndian
	switch {
	case encoding == wavInteger && width == 1:
		return func(b []byte) int16 { return (int16(b[0]) - 128) << 8 }
	case encoding == wavInteger && width >= 2 && width <= 4:
		return func(b []byte) int16 { return int16(le.Uint16(b[width-2:])) }
	case encoding == wavFloat && width == 4:
		return func(b []byte) int16 { return fromFloat(float64(math.Float32frombits(le.Uint32(b)))) }
	case encoding == wavFloat && width == 8:
		return func(b []byte) int16 { return fromFloat(math.Float64frombits(le.Uint64(b))) }
	}
	return nil
}
