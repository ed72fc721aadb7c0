// Package mixer adds sounds into one stream, and needs no device to do it.
package mixer

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"

	"github.com/sameframe/sameframe/asset"
)

const (
	// Rate is the stream's frames in a second.
	Rate = 48000
	// FrameSize is the bytes of a frame: left, then right, as little-endian float32.
	FrameSize = 8
	// MaxVoices is the most sounds at once.
	MaxVoices = 64
)

// Mixer is an endless stream of its voices' sum. It is safe for concurrent use.
type Mixer struct {
	mu     sync.Mutex
	voices []*Voice
	volume float64
	sum    [][2]float64
}

// New returns a silent mixer at full volume.
func New() *Mixer { return &Mixer{volume: 1} }

// Play adds the voice of a sound.
func (m *Mixer) Play(sound *asset.Sound, tone Tone) *Voice {
	v := newVoice(tone)
	v.samples, v.channels, v.step = sound.Samples, sound.Channels, tone.Pitch*float64(sound.Rate)/Rate
	if sound.Channels < 1 || len(sound.Samples) < sound.Channels || v.step <= 0 || !finite(v.step) {
		v.Stop()
	} else if tone.Loop {
		from, to := tone.loopIn(sound.Rate, int64(len(sound.Samples)/sound.Channels))
		v.loopStart, v.loopEnd = int(from), int(to)
	}
	return m.add(v)
}

// PlayMusic adds a voice that starts when its music is ready, and is decoded as it is read.
func (m *Mixer) PlayMusic(music *asset.Handle[*asset.Music], tone Tone) *Voice {
	v := newVoice(tone)
	if v.music = music; music == nil || music.State() == asset.Failed {
		v.Stop()
	}
	return m.add(v)
}

// add makes room by stopping the oldest voice that is no music and does not loop, or else the oldest.
func (m *Mixer) add(v *Voice) *Voice {
	if !v.Playing() {
		return v
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sweep()
	if len(m.voices) == MaxVoices {
		m.voices[max(0, slices.IndexFunc(m.voices, func(v *Voice) bool { return !v.tone.Loop && v.music == nil }))].Stop()
		m.sweep()
	}
	m.voices = append(m.voices, v)
	return v
}

func finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

func (m *Mixer) sweep() {
	m.voices = slices.DeleteFunc(m.voices, func(v *Voice) bool { return !v.Playing() })
}

// SetVolume scales the sum.
func (m *Mixer) SetVolume(volume float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if finite(volume) {
		m.volume = max(0, volume)
	}
}

// StopAll ends every voice.
func (m *Mixer) StopAll() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, v := range m.voices {
		v.Stop()
	}
}

// Cancel ends the voices whose tone has this event. Zero is no event.
func (m *Mixer) Cancel(event uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, v := range m.voices {
		if event != 0 && v.tone.Event == event {
			v.Stop()
		}
	}
}

// Read fills out with whole frames.
func (m *Mixer) Read(out []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	frames := len(out) / FrameSize
	m.sum = slices.Grow(m.sum[:0], frames)[:frames]
	clear(m.sum)
	m.sweep()
	for _, v := range m.voices {
		v.addTo(m.sum)
	}
	for i, frame := range m.sum {
		for side, level := range frame {
			binary.LittleEndian.PutUint32(out[i*FrameSize+side*4:], math.Float32bits(float32(min(max(level*m.volume, -1), 1))))
		}
	}
	return frames * FrameSize, nil
}
