package asset

import (
	"io"
	"time"

	"github.com/sameframe/sameframe/asset/internal/audiofile"
)

// Music is a long sound that is kept as its file's bytes, and decoded while it plays.
// Only [Loader.Music] makes one.
type Music struct {
	Rate     int   // frames a second
	Channels int   // 1 to 8
	Frames   int64 // samples of one channel
	// LoopStart is the first frame that repeats, and LoopEnd the one after the last.
	// They are 0 and Frames unless the file says otherwise.
	LoopStart, LoopEnd int64

	track *audiofile.Track
}

// Music loads a WAV or Ogg Vorbis file without decoding it. Its loop comes from
// the comments LOOPSTART and LOOPLENGTH or LOOPEND, or from a WAV's smpl chunk.
func (l *Loader) Music(name string, options ...Option) *Handle[*Music] {
	return load(l, "music", name, options, func(j *job) (*Music, error) {
		track, err := readAudio(j, audiofile.Open)
		if err != nil {
			return nil, err
		}
		for _, warning := range track.Warnings {
			j.warn("%s", warning)
		}
		if track.LoopWarning != "" {
			j.warn("%s", track.LoopWarning)
		}
		return &Music{track.Rate, track.Channels, track.Frames, track.LoopStart, track.LoopEnd, track}, nil
	})
}

// Duration returns the length of one pass.
func (m *Music) Duration() time.Duration {
	return time.Duration(float64(m.Frames) * float64(time.Second) / float64(max(m.Rate, 1)))
}

// Stream returns a function that decodes the next few frames each time it is called,
// with the channels interleaved. They are valid until the next call, and read-only.
// It ends with [io.EOF]; with loop, it goes back from LoopEnd to LoopStart for ever.
func (m *Music) Stream(loop bool) (next func() ([]int16, error)) {
	switch {
	case m.track == nil:
		return func() ([]int16, error) { return nil, io.EOF }
	case loop:
		return m.track.Loop(max(m.LoopStart, 0), m.LoopEnd).Next
	}
	return m.track.Stream().Next
}
