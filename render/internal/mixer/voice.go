package mixer

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/pcm"
)

// maxMusicPitch keeps decoding far faster than playing.
const maxMusicPitch = 8

// Tone is how a voice sounds. No field has a default.
type Tone struct {
	Volume, Pitch, Pan float64
	Loop               bool
	// With both zero, the loop is the music's own, or the whole sound. A LoopEnd of zero is the end.
	LoopStart, LoopEnd time.Duration
	Event              uint64
}

// loopIn returns the loop in frames. One that is empty is taken as the whole.
func (t *Tone) loopIn(rate int, frames int64) (from, to int64) {
	frameAt := func(d time.Duration) int64 {
		return int64(min(max(math.Round(d.Seconds()*float64(rate)), 0), float64(frames)))
	}
	from, to = frameAt(t.LoopStart), frames
	if t.LoopEnd != 0 {
		to = frameAt(t.LoopEnd)
	}
	if from >= to {
		return 0, frames
	}
	return from, to
}

// Voice is a sound on its way through a mixer.
type Voice struct {
	tone Tone
	// volume holds the bits of a float64.
	volume atomic.Uint64
	ended  atomic.Bool

	// samples is a whole sound, or the piece of music that is about to be heard.
	samples  []int16
	channels int
	// at and step are in the frames of samples, as is the loop. loopEnd is 0 for none.
	at, step           float64
	loopStart, loopEnd int

	music *asset.Handle[*asset.Music]
	// decode is nil until the music has arrived, and drained is set when it has no more.
	decode  func() ([]int16, error)
	drained bool
}

func newVoice(tone Tone) *Voice {
	tone.Pan = min(max(tone.Pan, -1), 1)
	v := &Voice{tone: tone}
	v.SetVolume(tone.Volume)
	if tone.Pitch <= 0 || !finite(tone.Volume+tone.Pitch+tone.Pan) {
		v.Stop()
	}
	return v
}

// refill decodes enough music for the next frames of the stream. It reports false while there is none to play.
func (v *Voice) refill(frames int) bool {
	if v.decode == nil && !v.openMusic() {
		return false
	}
	heard := min(int(v.at), len(v.samples)/v.channels)
	v.samples, v.at = append(v.samples[:0], v.samples[heard*v.channels:]...), v.at-float64(heard)
	for needed := int(v.at+v.step*float64(frames)) + 3; len(v.samples) < needed*v.channels && !v.drained; {
		more, err := v.decode()
		v.samples, v.drained = append(v.samples, more...), err != nil
	}
	if int(v.at) >= len(v.samples)/v.channels {
		v.Stop()
	}
	return v.Playing()
}

func (v *Voice) openMusic() bool {
	loading := v.music.State() == asset.Loading
	shared, _ := v.music.Get()
	if shared == nil || shared.Channels < 1 || shared.Rate < 1 {
		if !loading {
			v.Stop()
		}
		return false
	}
	music := *shared
	if v.tone.LoopStart != 0 || v.tone.LoopEnd != 0 {
		music.LoopStart, music.LoopEnd = v.tone.loopIn(music.Rate, music.Frames)
	}
	v.decode, v.channels, v.step = music.Stream(v.tone.Loop), music.Channels, min(v.tone.Pitch, maxMusicPitch)*float64(music.Rate)/Rate
	return true
}

// addTo resamples linearly.
func (v *Voice) addTo(sum [][2]float64) {
	if v.music != nil && !v.refill(len(sum)) {
		return
	}
	volume := math.Float64frombits(v.volume.Load())
	gain := [2]float64{volume * min(1, 1-v.tone.Pan), volume * min(1, 1+v.tone.Pan)}
	end := len(v.samples) / v.channels
	afterEnd := end - 1
	if v.loopEnd > 0 {
		end, afterEnd = v.loopEnd, v.loopStart
	}
	for i := range sum {
		frame := int(v.at)
		next := frame + 1
		if next == end {
			next = afterEnd
		}
		for side := range 2 {
			sum[i][side] += pcm.Between(v.samples, v.channels, side, frame, next, v.at-float64(frame), 1) / (1 << 15) * gain[side]
		}
		if v.at += v.step; v.at >= float64(end) {
			if v.loopEnd == 0 {
				v.Stop()
				return
			}
			v.at = min(float64(v.loopStart)+math.Mod(v.at-float64(end), float64(end-v.loopStart)), math.Nextafter(float64(end), 0))
		}
	}
}

// SetVolume replaces the tone's.
func (v *Voice) SetVolume(volume float64) {
	if finite(volume) {
		v.volume.Store(math.Float64bits(volume))
	}
}

// Stop ends the voice.
func (v *Voice) Stop() { v.ended.Store(true) }

// Playing reports whether the voice has not ended.
func (v *Voice) Playing() bool { return !v.ended.Load() }
