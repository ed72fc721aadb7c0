package audiofile

import (
	"errors"
	"io"
)

// headFrames is how much of a loop's start a Stream keeps decoded. A loop no longer than that never seeks.
const headFrames = 1 << 14

// Stream decodes a track piece by piece, and loops without a gap.
type Stream struct {
	track  *Track
	source source
	// from and to are the loop, in frames. to is 0 for none.
	from, to int64
	// position is the frame that source gives next.
	position int64

	// head is the start of the loop, and resume makes source go on from its end.
	head   []int16
	resume func() error
}

// Stream plays the track once.
func (t *Track) Stream() *Stream { return &Stream{track: t} }

// Loop plays the track up to the frame to, and then again and again from the frame from.
func (t *Track) Loop(from, to int64) *Stream { return &Stream{track: t, from: from, to: to} }

// Next returns some whole frames, which are valid until the next call, or io.EOF.
func (s *Stream) Next() (samples []int16, err error) {
	if s.source == nil {
		source, err := s.track.open()
		if err != nil {
			return nil, err
		}
		s.source = source
	}
	for len(samples) == 0 && err == nil {
		if s.to > 0 && s.position >= s.to {
			return s.repeat()
		}
		if samples, err = s.advance(); errors.Is(err, io.EOF) && s.to > 0 {
			// The file is shorter than it states.
			s.to = s.position
			return s.repeat()
		}
	}
	return samples, err
}

func (s *Stream) advance() ([]int16, error) {
	samples, err := s.source.next()
	if err != nil || s.to == 0 {
		return samples, err
	}
	channels, start := int64(s.track.Channels), s.position
	s.position = min(start+int64(len(samples))/channels, s.to)
	samples = samples[:(s.position-start)*channels]
	if s.resume == nil && s.position > s.from {
		s.head = append(s.head, samples[max(s.from-start, 0)*channels:]...)
		if s.position-s.from >= headFrames && s.position < s.to {
			s.resume = s.source.mark()
		}
	}
	return samples, nil
}

func (s *Stream) repeat() ([]int16, error) {
	if len(s.head) == 0 {
		return nil, io.EOF
	}
	if s.resume != nil {
		if err := s.resume(); err != nil {
			return nil, err
		}
		s.position = s.from + int64(len(s.head)/s.track.Channels)
	}
	return s.head, nil
}
