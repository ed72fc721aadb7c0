package mixer_test

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/mixer"
)

const half = 1 << 14

func sound(channels int, samples ...int16) *asset.Sound {
	return &asset.Sound{Rate: mixer.Rate, Channels: channels, Samples: samples}
}

func TestMix(t *testing.T) {
	ramp := sound(1, 0, half)
	tests := []struct {
		name string
		play func(m *mixer.Mixer)
		want []float32
	}{
		{"mono, then silence", func(m *mixer.Mixer) { m.Play(ramp, 1, 1, 0, false) }, []float32{0, 0, .5, .5, 0, 0, 0, 0}},
		{"stereo", func(m *mixer.Mixer) { m.Play(sound(2, half, -half), 1, 1, 0, false) }, []float32{.5, -.5}},
		{"the mean of many channels", func(m *mixer.Mixer) { m.Play(sound(4, half, half, 0, 0), 1, 1, 0, false) }, []float32{.25, .25}},
		{"a loop", func(m *mixer.Mixer) { m.Play(ramp, 1, 1, 0, true) }, []float32{0, 0, .5, .5, 0, 0, .5, .5}},
		{"half the pitch", func(m *mixer.Mixer) { m.Play(ramp, 1, 0.5, 0, true) }, []float32{0, 0, .25, .25, .5, .5, .25, .25}},
		{"half the rate", func(m *mixer.Mixer) {
			m.Play(&asset.Sound{Rate: mixer.Rate / 2, Channels: 1, Samples: ramp.Samples}, 1, 1, 0, false)
		}, []float32{0, 0, .25, .25, .5, .5, .5, .5, 0, 0}},
		{"quiet and to the left", func(m *mixer.Mixer) { m.Play(sound(1, half), 0.5, 1, -1, false) }, []float32{.25, 0}},
		{"a sum is clipped", func(m *mixer.Mixer) {
			for range 3 {
				m.Play(sound(2, half, half/2), 1, 1, 0, false)
			}
		}, []float32{1, .75}},
		{"overall volume", func(m *mixer.Mixer) { m.Play(sound(1, half), 1, 1, 0, false); m.SetVolume(0.5) }, []float32{.25, .25}},
		{"stopped", func(m *mixer.Mixer) { m.Play(sound(1, half), 1, 1, 0, true); m.StopAll() }, []float32{0, 0}},
		{"nonsense is silent", func(m *mixer.Mixer) {
			m.Play(sound(1), 1, 1, 0, true)
			m.Play(ramp, 1, -1, 0, true)
			m.Play(ramp, 1, 1, math.NaN(), true)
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
		voices = append(voices, m.Play(sound(1, half), 1, 1, 0, i == 0))
	}
	for i, v := range voices {
		assert.Equal(t, i != 1, v.Playing(), "voice %d", i)
	}
}
