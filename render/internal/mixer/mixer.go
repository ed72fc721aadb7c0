// Package mixer adds sounds into one stream, and needs no device to do it.
package mixer

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/pcm"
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

// Voice is a sound on its way through a mixer.
type Voice struct {
	sound *asset.Sound
	// at and step are in the sound's own frames.
	at, step float64
	gain     [2]float64
	loop     bool
	ended    atomic.Bool
}

// New returns a silent mixer at full volume.
func New() *Mixer { return &Mixer{volume: 1} }

// Play adds a voice. With no room, the oldest that does not loop gives way, or else the oldest.
func (m *Mixer) Play(sound *asset.Sound, volume, pitch, pan float64, loop bool) *Voice {
	pan = min(max(pan, -1), 1)
	v := &Voice{
		sound: sound, step: pitch * float64(sound.Rate) / Rate, loop: loop,
		gain: [2]float64{volume * min(1, 1-pan), volume * min(1, 1+pan)},
	}
	if sound.Channels < 1 || len(sound.Samples) < sound.Channels || v.step <= 0 || !finite(v.step+v.gain[0]+v.gain[1]) {
		v.Stop()
		return v
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sweep()
	if len(m.voices) == MaxVoices {
		m.voices[max(0, slices.IndexFunc(m.voices, func(v *Voice) bool { return !v.loop }))].Stop()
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

// addTo resamples linearly.
func (v *Voice) addTo(sum [][2]float64) {
	length := len(v.sound.Samples) / v.sound.Channels
	for i := range sum {
		frame := int(v.at)
		next := min(frame+1, length-1)
		if v.loop {
			next = (frame + 1) % length
		}
		for side := range 2 {
			level := pcm.Between(v.sound.Samples, v.sound.Channels, side, frame, next, v.at-float64(frame), 1)
			sum[i][side] += level / (1 << 15) * v.gain[side]
		}
		if v.at += v.step; v.at >= float64(length) {
			if !v.loop {
				v.Stop()
				return
			}
			v.at = math.Mod(v.at, float64(length))
		}
	}
}

// Stop ends the voice.
func (v *Voice) Stop() { v.ended.Store(true) }

// Playing reports whether the voice has not ended.
func (v *Voice) Playing() bool { return !v.ended.Load() }
