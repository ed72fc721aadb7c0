package audiofile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xFFFE
)

// splitWAV finds a file's format and samples. A program that writes to a pipe,
// or is stopped early, leaves sizes that disagree with the file: then the file counts.
func splitWAV(file []byte) (format, body []byte, warnings []string, err error) {
	for chunks := file[12:]; len(chunks) >= 8 && (format == nil || body == nil); {
		id, size := string(chunks[:4]), chunkSize(chunks)
		chunks = chunks[8:]
		if id == "data" {
			if body = wavSamples(chunks, size); int64(len(body)) != size {
				warnings = []string{fmt.Sprintf("the file states %d bytes of samples and holds %d, which are read; save it again", size, len(body))}
			}
			size = int64(len(body))
		} else if size > int64(len(chunks)) {
			return nil, nil, nil, fmt.Errorf("the file is cut short: chunk %q has %d of its %d bytes", id, len(chunks), size)
		} else if id == "fmt " {
			format = chunks[:size]
		}
		chunks = chunks[min(size+size%2, int64(len(chunks))):]
	}
	if len(format) < 16 || body == nil {
		return nil, nil, nil, errors.New(`the file is damaged: it lacks a whole "fmt " or "data" chunk`)
	}
	// Writers differ on whether the last chunk's padding is there, and on whether it counts.
	if stated := 8 + chunkSize(file); warnings == nil && max(stated-int64(len(file)), int64(len(file))-stated) > 1 {
		warnings = []string{fmt.Sprintf("the file states a size of %d bytes and has %d; save it again", stated, len(file))}
	}
	return format, body, warnings, nil
}

func chunkSize(chunk []byte) int64 { return int64(binary.LittleEndian.Uint32(chunk[4:])) }

// wavSamples returns the samples at the start of rest, which is all that follows the data chunk's header.
func wavSamples(rest []byte, stated int64) []byte {
	if stated <= int64(len(rest)) {
		after := rest[stated:]
		padded := after[min(int(stated%2), len(after)):]
		if isTrailer(after) || isTrailer(padded) || stated > 0 && len(bytes.TrimLeft(padded, "\x00")) == 0 {
			return rest[:stated]
		}
	}
	end := len(rest)
	for _, id := range []string{"LIST", "id3 ", "ID3 ", "smpl", "cue "} {
		if at := bytes.LastIndex(rest, []byte(id)); at >= 0 && isTrailer(rest[at:]) {
			end = min(end, at)
		}
	}
	return rest[:end]
}

// isTrailer tells a chunk, or a tag that a music player added, from more samples.
func isTrailer(data []byte) bool {
	for _, tag := range []string{"ID3", "TAG", "APETAGEX"} {
		if bytes.HasPrefix(data, []byte(tag)) {
			return true
		}
	}
	unprintable := func(c byte) bool { return c < ' ' || c > '~' }
	return len(data) >= 8 && !slices.ContainsFunc(data[:4], unprintable) && chunkSize(data) <= int64(len(data))
}

func openWAV(file []byte) (*Track, error) {
	format, body, warnings, err := splitWAV(file)
	if err != nil {
		return nil, err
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
	if err := checkShape(int64(rate), int64(channels), 0); err != nil {
		return nil, err
	}
	if stated := int(le.Uint16(format[12:])); stated > width*channels {
		warnings = append(warnings, fmt.Sprintf("the file states %d bytes for a sample of all channels, and is read with %d, as its bits say; "+
			"if it sounds wrong, save it as 16-bit PCM", stated, width*channels))
	}
	frames := len(body) / width / channels
	t := &Track{Rate: int(rate), Channels: channels, Frames: int64(frames), LoopEnd: int64(frames), Warnings: warnings}
	t.readSamplerChunk(file)
	t.open = func() (source, error) {
		const framesAtOnce = 2048
		return &wavSource{rest: body[:frames*channels*width], width: width, sample: sample, samples: make([]int16, framesAtOnce*channels)}, nil
	}
	return t, nil
}

type wavSource struct {
	rest    []byte
	width   int
	sample  func([]byte) int16
	samples []int16
}

func (s *wavSource) next() ([]int16, error) {
	if len(s.rest) == 0 {
		return nil, io.EOF
	}
	samples := s.samples[:min(len(s.samples), len(s.rest)/s.width)]
	for i := range samples {
		samples[i] = s.sample(s.rest[i*s.width:])
	}
	s.rest = s.rest[len(samples)*s.width:]
	return samples, nil
}

func (s *wavSource) mark() func() error {
	rest := s.rest
	return func() error {
		s.rest = rest
		return nil
	}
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
