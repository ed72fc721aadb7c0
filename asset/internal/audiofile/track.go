package audiofile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/sameframe/sameframe/internal/files/sniff"
)

// Track is a sound file whose headers are read. Any number of streams may decode it at once.
type Track struct {
	Rate, Channels int
	// Frames is the length that the file states, in samples of one channel.
	Frames int64
	// The loop is the whole track, unless the file states one. LoopWarning says why that was not taken.
	LoopStart, LoopEnd int64
	LoopWarning        string
	Warnings           []string

	open func() (source, error)
}

// source decodes a track from its start.
type source interface {
	// next returns whole frames, which may be none, or io.EOF. They are valid until the next call.
	next() ([]int16, error)
	// mark returns a function that makes next go on from here again.
	mark() (resume func() error)
}

// Open tells the format by content. It keeps data.
func Open(data []byte) (*Track, error) {
	switch {
	case len(data) >= 12 && string(data[:4]) == "RIFF" && string(data[8:12]) == "WAVE":
		return openWAV(data)
	case bytes.HasPrefix(data, []byte("OggS")):
		return openOgg(data)
	}
	if format := sniff.Format(data); format != "" {
		return nil, fmt.Errorf("this sound format is %w: it is %s; convert it to WAV or Ogg Vorbis", ErrUnsupported, format)
	}
	return nil, errors.New("not a WAV or Ogg Vorbis file")
}

// Decode decodes a whole file.
func Decode(data []byte) (*PCM, error) {
	t, err := Open(data)
	if err != nil {
		return nil, err
	}
	declared := min(t.Frames, MaxSamples+1) * int64(t.Channels)
	if err := checkShape(int64(t.Rate), int64(t.Channels), declared); err != nil {
		return nil, err
	}
	pcm := &PCM{Rate: t.Rate, Channels: t.Channels, Samples: make([]int16, 0, declared), Warnings: t.Warnings}
	for stream := t.Stream(); ; {
		samples, err := stream.Next()
		if errors.Is(err, io.EOF) {
			return pcm, nil
		} else if err != nil {
			return nil, err
		}
		pcm.Samples = append(pcm.Samples, samples...)
	}
}
