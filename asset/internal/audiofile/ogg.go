package audiofile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/jfreymuth/oggvorbis"
)

// maxBlock is the most samples of one channel in a Vorbis packet.
const maxBlock = 8192

var errDamagedOgg = errors.New("the Ogg file is damaged or cut short")

func decodeOgg(data []byte) (pcm *PCM, err error) {
	stream, err := scanOgg(data)
	if err != nil {
		return nil, err
	}
	if err := checkVorbisHeaders(stream.headers); err != nil {
		return nil, err
	}
	// The decoder indexes its tables with numbers from the file.
	defer func() {
		if recover() != nil {
			pcm, err = nil, errDamagedOgg
		}
	}()
	// A buffer cannot seek, which keeps the decoder on the pages that were checked.
	reader, err := oggvorbis.NewReader(bytes.NewBuffer(data[:stream.size]))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamagedOgg, err)
	}
	pcm = &PCM{Rate: reader.SampleRate(), Channels: reader.Channels()}
	// A stream cut from a longer one starts at a later position.
	length := min(max(stream.lastPosition-reader.Position(), 0), MaxSamples+1) * int64(pcm.Channels)
	if err := checkShape(int64(pcm.Rate), int64(pcm.Channels), length); err != nil {
		return nil, err
	}
	pcm.Samples = make([]int16, 0, length)
	for buf := make([]float32, 8192); ; {
		n, err := reader.Read(buf)
		if int64(len(pcm.Samples)+n) > length+int64(maxBlock*pcm.Channels) {
			return nil, fmt.Errorf("%w: it holds more sound than it declares", errDamagedOgg)
		}
		for _, f := range buf[:n] {
			pcm.Samples = append(pcm.Samples, fromFloat(float64(f)))
		}
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%w: %w", errDamagedOgg, err)
		}
	}
	if !stream.ended {
		pcm.Warnings = append(pcm.Warnings, "the stream has no end mark, so the file may be cut short")
	} else if bytes.HasPrefix(data[stream.size:], []byte("OggS")) {
		pcm.Warnings = append(pcm.Warnings, "only the first of the file's chained streams is read")
	}
	return pcm, nil
}

type oggStream struct {
	headers      [3][]byte
	size         int   // bytes up to the end of the stream's last page
	lastPosition int64 // in samples of one channel
	ended        bool
}

// scanOgg walks the pages of the first stream. Their checksums are left to the decoder.
func scanOgg(data []byte) (s oggStream, err error) {
	const headerSize, continued, last = 27, 1, 4
	packet := 0
	for s.size < len(data) && !s.ended {
		page := data[s.size:]
		if len(page) < headerSize || string(page[:4]) != "OggS" || len(page) < headerSize+int(page[26]) ||
			s.size == 0 && page[5]&continued != 0 {
			return s, errDamagedOgg
		}
		if !bytes.Equal(page[14:18], data[14:18]) {
			return s, fmt.Errorf("an Ogg file that interleaves streams is %w; keep only the sound", ErrUnsupported)
		}
		at := headerSize + int(page[26])
		for _, length := range page[headerSize:at] {
			if at+int(length) > len(page) {
				return s, errDamagedOgg
			}
			if packet < len(s.headers) {
				s.headers[packet] = append(s.headers[packet], page[at:at+int(length)]...)
			}
			if at += int(length); length < 255 {
				packet++
			}
		}
		s.lastPosition = max(s.lastPosition, int64(binary.LittleEndian.Uint64(page[6:])))
		s.size, s.ended = s.size+at, page[5]&last != 0
	}
	return s, nil
}
