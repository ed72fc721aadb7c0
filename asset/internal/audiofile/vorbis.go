package audiofile

import (
	"errors"
	"fmt"
	"io"

	"github.com/jfreymuth/vorbis"
)

// vorbisReader decodes the first stream of an Ogg file, a packet at a time.
type vorbisReader struct {
	oggStream
	packets oggPackets
	decoder vorbis.Decoder
	buffer  []float32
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
	if err := r.findStart(); err != nil {
		return nil, err
	}
	return r, checkShape(int64(r.decoder.SampleRate()), int64(r.decoder.Channels()), min(r.length, MaxSamples+1)*int64(r.decoder.Channels()))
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
	r.length = min(r.lastPosition-max(r.position, 0), MaxSamples+1) - min(r.position, 0) - r.skip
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

func decodeOgg(data []byte) (*PCM, error) {
	r, err := openVorbis(data)
	if err != nil {
		return nil, err
	}
	pcm := &PCM{Rate: r.decoder.SampleRate(), Channels: r.decoder.Channels(), Warnings: r.warnings}
	declared := int(max(r.length, 0)) * pcm.Channels
	pcm.Samples = make([]int16, 0, declared)
	for {
		samples, err := r.next()
		if errors.Is(err, io.EOF) {
			return pcm, nil
		} else if err != nil {
			return nil, err
		}
		const packetsInPage = 255
		if len(pcm.Samples)+len(samples) > declared+packetsInPage*len(r.buffer) {
			return nil, fmt.Errorf("%w: it holds more sound than it declares", errDamagedOgg)
		}
		for _, f := range samples {
			pcm.Samples = append(pcm.Samples, fromFloat(float64(f)))
		}
	}
}
