package audiofile

import (
	"errors"
	"fmt"
	"io"

	"github.com/jfreymuth/vorbis"
)

// maxLength keeps sums of positions from overflowing. It is over a month at any rate.
const maxLength = 1 << 40

// vorbisReader decodes the first stream of an Ogg file, a packet at a time.
type vorbisReader struct {
	oggStream
	packets oggPackets
	decoder vorbis.Decoder
	buffer  []float32
	// overlap is the last packet decoded, which the next is blended with.
	overlap []byte
	// These count the samples of one channel.
	position int64 // of the next packet, as the pages count
	skip     int64 // yet to be dropped from the start
	length   int64 // of the whole sound, if the pages are right
}

func openVorbis(data []byte) (r *vorbisReader, err error) {
	stream, err := scanOgg(data)
	if err != nil {
		return nil, err
	}
	r = &vorbisReader{oggStream: stream, packets: oggPackets{rest: stream.data}}
	var headers [3][]byte
	// A header that is missing or damaged stays empty, and is refused after the first has named the encoding.
	for i := 0; i < len(headers) && err == nil; i++ {
		headers[i], err = r.packets.next()
	}
	if headers[0] == nil {
		return nil, errDamagedOgg
	}
	if err := checkVorbisHeaders(headers); err != nil {
		return nil, err
	}
	defer catchDamage(&err)
	for _, header := range headers {
		if err := r.decoder.ReadHeader(header); err != nil {
			return nil, fmt.Errorf("%w: %w", errDamagedOgg, err)
		}
	}
	r.buffer = make([]float32, r.decoder.BufferSize())
	return r, r.findStart()
}

// findStart decodes the first page of sound, to compare what it holds with its
// position. A stream that was cut from a longer one starts before or after 0.
// As in libvorbis, trimming takes at most one packet's worth from each end.
func (r *vorbisReader) findStart() error {
	first := r.packets
	var held, count int64
	for ended := false; !ended; ended = r.packets.endsPage() {
		samples, err := r.decode()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		count = int64(len(samples) / r.decoder.Channels())
		if held += count; held > MaxSamples {
			return errDamagedOgg
		}
	}
	// A sound of one page is trimmed at its end.
	if page := r.packets.page; !page.isLast() || page.position() > held {
		r.position = max(page.position(), 0) - held
		r.skip = min(max(-r.position, 0), count)
	}
	r.length = min(r.lastPosition-max(r.position, 0), maxLength) - min(r.position, 0) - r.skip
	r.packets = first
	r.decoder.Clear()
	return nil
}

// catchDamage is deferred around the decoder, which indexes its tables with numbers from the file.
func catchDamage(err *error) {
	if recover() != nil {
		*err = errDamagedOgg
	}
}

func (r *vorbisReader) decode() (samples []float32, err error) {
	defer catchDamage(&err)
	packet, err := r.packets.next()
	if err != nil || len(packet) == 0 {
		return nil, err
	}
	r.overlap = packet
	if samples, err = r.decoder.DecodeInto(packet, r.buffer); err != nil {
		return nil, fmt.Errorf("%w: %w", errDamagedOgg, err)
	}
	return samples, nil
}

// next returns the interleaved samples of one packet, which may be none, or
// io.EOF. They are valid until the next call.
func (r *vorbisReader) next() ([]float32, error) {
	samples, err := r.decode()
	if err != nil {
		return nil, err
	}
	channels, page := int64(r.decoder.Channels()), r.packets.page
	count := int64(len(samples)) / channels
	if r.position += count; r.packets.endsPage() {
		if page.isLast() {
			count -= min(max(r.position-page.position(), 0), count)
		}
		r.position = page.position()
	}
	dropped := min(r.skip, count)
	r.skip -= dropped
	return samples[dropped*channels : count*channels], nil
}

func openOgg(data []byte) (*Track, error) {
	r, err := openVorbis(data)
	if err != nil {
		return nil, err
	}
	// Checksums cost little, and show damage now rather than in the middle of playing.
	for packets := r.packets; err == nil; {
		_, err = packets.next()
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	frames := max(r.length, 0)
	t := &Track{Rate: r.decoder.SampleRate(), Channels: r.decoder.Channels(), Frames: frames, LoopEnd: frames, Warnings: r.warnings}
	t.readLoopComments(r.decoder.Comments)
	t.open = func() (source, error) {
		r, err := openVorbis(data)
		if err != nil {
			return nil, err
		}
		const packetsInPage = 255
		return &oggSource{reader: r, allowed: frames*int64(t.Channels) + packetsInPage*int64(len(r.buffer))}, nil
	}
	return t, nil
}

type oggSource struct {
	reader  *vorbisReader
	samples []int16
	// allowed is how many more samples the file may give.
	allowed int64
}

func (s *oggSource) next() ([]int16, error) {
	levels, err := s.reader.next()
	if s.allowed -= int64(len(levels)); s.allowed < 0 {
		return nil, fmt.Errorf("%w: it holds more sound than it declares", errDamagedOgg)
	}
	s.samples = s.samples[:0]
	for _, level := range levels {
		s.samples = append(s.samples, fromFloat(float64(level)))
	}
	return s.samples, err
}

// A packet depends on the one before it alone, so decoding that again restores the decoder exactly.
func (s *oggSource) mark() func() error {
	r := s.reader
	packets, overlap, position, skip, allowed := r.packets, r.overlap, r.position, r.skip, s.allowed
	return func() (err error) {
		defer catchDamage(&err)
		r.packets, r.position, r.skip, s.allowed = packets, position, skip, allowed
		r.decoder.Clear()
		_, err = r.decoder.DecodeInto(overlap, r.buffer)
		return err
	}
}
