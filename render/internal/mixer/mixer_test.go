package mixer_test

import (
	"encoding/binary"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/mixer"
)

const half = 1 << 14

func sound(channels int, samples ...int16) *asset.Sound {
	return &asset.Sound{Rate: mixer.Rate, Channels: channels, Samples: samples}
}

func tone(volume, pitch, pan float64, loop bool) mixer.Tone {
	return mixer.Tone{Volume: volume, Pitch: pitch, Pan: pan, Loop: loop}
}

func TestMix(t *testing.T) {
	ramp := sound(1, 0, half)
	tests := []struct {
		name string
		play func(m *mixer.Mixer)
		want []float32
	}{
		{"mono, then silence", func(m *mixer.Mixer) { m.Play(ramp, tone(1, 1, 0, false)) }, []float32{0, 0, .5, .5, 0, 0, 0, 0}},
		{"stereo", func(m *mixer.Mixer) { m.Play(sound(2, half, -half), tone(1, 1, 0, false)) }, []float32{.5, -.5}},
		{"the mean of many channels", func(m *mixer.Mixer) { m.Play(sound(4, half, half, 0, 0), tone(1, 1, 0, false)) }, []float32{.25, .25}},
		{"a loop", func(m *mixer.Mixer) { m.Play(ramp, tone(1, 1, 0, true)) }, []float32{0, 0, .5, .5, 0, 0, .5, .5}},
		{"half the pitch", func(m *mixer.Mixer) { m.Play(ramp, tone(1, 0.5, 0, true)) }, []float32{0, 0, .25, .25, .5, .5, .25, .25}},
		{"half the rate", func(m *mixer.Mixer) {
			m.Play(&asset.Sound{Rate: mixer.Rate / 2, Channels: 1, Samples: ramp.Samples}, tone(1, 1, 0, false))
		}, []float32{0, 0, .25, .25, .5, .5, .5, .5, 0, 0}},
		{"quiet and to the left", func(m *mixer.Mixer) { m.Play(sound(1, half), tone(0.5, 1, -1, false)) }, []float32{.25, 0}},
		{"a sum is clipped", func(m *mixer.Mixer) {
			for range 3 {
				m.Play(sound(2, half, half/2), tone(1, 1, 0, false))
			}
		}, []float32{1, .75}},
		{"overall volume", func(m *mixer.Mixer) { m.Play(sound(1, half), tone(1, 1, 0, false)); m.SetVolume(0.5) }, []float32{.25, .25}},
		{"loop points, and the way across them", func(m *mixer.Mixer) {
			const frame = time.Second / mixer.Rate
			m.Play(sound(1, -half, 0, half, -half), mixer.Tone{Volume: 1, Pitch: 0.5, Pan: -1, Loop: true, LoopStart: frame, LoopEnd: 3 * frame})
		}, []float32{-.5, 0, -.25, 0, 0, 0, .25, 0, .5, 0, .25, 0, 0, 0, .25, 0}},
		{"a voice's own volume", func(m *mixer.Mixer) { m.Play(sound(1, half), tone(1, 1, 0, false)).SetVolume(0.5) }, []float32{.25, .25}},
		{"cancelled", func(m *mixer.Mixer) {
			for _, event := range []uint64{0, 7, 7, 8} {
				m.Play(sound(1, half/4), mixer.Tone{Volume: 1, Pitch: 1, Event: event})
			}
			m.Cancel(7)
			m.Cancel(0)
		}, []float32{.25, .25}},
		{"stopped", func(m *mixer.Mixer) { m.Play(sound(1, half), tone(1, 1, 0, true)); m.StopAll() }, []float32{0, 0}},
		{"nonsense is silent", func(m *mixer.Mixer) {
			m.Play(sound(1), tone(1, 1, 0, true))
			m.Play(ramp, tone(1, -1, 0, true))
			m.Play(ramp, tone(1, 1, math.NaN(), true))
		}, []float32{0, 0, 0, 0}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			m, got := mixer.New(), make([]float32, len(tt.want))
			tt.play(m)

			require.NoError(t, binary.Read(m, binary.LittleEndian, got))

			assert.Equal(t, tt.want, got)
		})
	}
}

func TestTheOldestSoundGivesWayButNotTheMusic(t *testing.T) {
	m := mixer.New()
	var voices []*mixer.Voice
	for i := range mixer.MaxVoices + 1 {
		voices = append(voices, m.Play(sound(1, half), tone(1, 1, 0, i == 0)))
	}
	for i, v := range voices {
		assert.Equal(t, i != 1, v.Playing(), "voice %d", i)
	}
}
