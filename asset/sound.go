package asset

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/sameframe/sameframe/asset/internal/audiofile"
	"github.com/sameframe/sameframe/internal/files/pcm"
)

// Sound is decoded audio.
type Sound struct {
	Rate     int     // samples a second, for each channel
	Channels int     // 1 to 8
	Samples  []int16 // with the channels interleaved
}

// Sound loads a WAV (integer or float PCM) or Ogg Vorbis file, told apart by content.
func (l *Loader) Sound(name string, options ...Option) *Handle[*Sound] {
	return load(l, "sound", name, options, func(j *job) (*Sound, error) {
		file, err := readAudio(j, audiofile.Decode)
		if err != nil {
			return nil, err
		}
		for _, warning := range file.Warnings {
			j.warn("%s", warning)
		}
		return &Sound{Rate: file.Rate, Channels: file.Channels, Samples: file.Samples}, nil
	})
}

func readAudio[T any](j *job, parse func([]byte) (*T, error)) (*T, error) {
	data, err := j.read()
	if err != nil {
		return nil, err
	}
	file, err := parse(data)
	if errors.Is(err, audiofile.ErrUnsupported) {
		return nil, unsupported{err}
	}
	return file, err
}

// unsupported makes another package's error match ErrUnsupported.
type unsupported struct{ error }

func (unsupported) Unwrap() error { return ErrUnsupported }

// Duration returns the sound's length.
func (s *Sound) Duration() time.Duration {
	s.mustBeWhole()
	return time.Duration(len(s.Samples)/s.Channels) * time.Second / time.Duration(s.Rate)
}

// Stereo returns the sound as 16-bit little-endian stereo at the given rate,
// which is what Ebitengine plays. It resamples linearly. With more than two
// channels, both sides get the mean of all.
func (s *Sound) Stereo(rate int) []byte {
	if rate <= 0 {
		panic("asset: Sound.Stereo needs a positive sample rate")
	}
	s.mustBeWhole()
	frames, from, to := int64(len(s.Samples)/s.Channels), int64(s.Rate), int64(rate)
	out := make([]byte, 0, frames*to/from*4)
	for i := range frames * to / from {
		at, part := i*from/to, i*from%to
		for side := range 2 {
			level := pcm.Between(s.Samples, s.Channels, side, int(at), int(min(at+1, frames-1)), part, to)
			out = binary.LittleEndian.AppendUint16(out, uint16(level))
		}
	}
	return out
}

// mustBeWhole catches a sound that was made in code with a field left out.
func (s *Sound) mustBeWhole() {
	if s.Rate < 1 || s.Channels < 1 {
		panic(fmt.Sprintf("asset: a Sound has Rate %d and Channels %d; set both to 1 or more", s.Rate, s.Channels))
	}
}
