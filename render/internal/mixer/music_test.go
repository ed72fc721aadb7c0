package mixer_test

import (
	"encoding/binary"
	"io/fs"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/mixer"
)

// looped is 4 seconds at 8 kHz, and states a loop from frame 3001 to 28001.
const looped, loopedFolder = "looped.ogg", "../../../asset/testdata"

// listen reads the stream in pieces of uneven size.
func listen(t *testing.T, m *mixer.Mixer, frames int) []float32 {
	heard := make([]float32, 2*frames)
	for rest, size := heard, 2; len(rest) > 0; size = 2 * (size*7%1999 + 1) {
		piece := rest[:min(size, len(rest))]
		require.NoError(t, binary.Read(m, binary.LittleEndian, piece))
		rest = rest[len(piece):]
	}
	return heard
}

func TestMusicSoundsLikeItsDecodedSound(t *testing.T) {
	const frame = time.Second / 8000
	loader := asset.NewLoader(os.DirFS(loopedFolder), asset.Options{})
	music, handle := loader.Music(looped), loader.Sound(looped)
	require.NoError(t, loader.Wait(t.Context()))
	decoded, _ := handle.Get()
	tests := []struct {
		name            string
		loop            bool
		given, inEffect [2]time.Duration
	}{
		{name: "once"},
		{name: "by the file's loop", loop: true, inEffect: [2]time.Duration{3001 * frame, 28001 * frame}},
		{"by the tone's", true, [2]time.Duration{time.Second, 2 * time.Second}, [2]time.Duration{time.Second, 2 * time.Second}},
		{"from a point to the end", true, [2]time.Duration{time.Second}, [2]time.Duration{time.Second, 4 * time.Second}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			streamed, whole := mixer.New(), mixer.New()
			// This pitch steps by 3/4 of a frame, which adds up exactly.
			tone := mixer.Tone{Volume: 0.5, Pitch: 4.5, Pan: 0.25, Loop: tt.loop, LoopStart: tt.given[0], LoopEnd: tt.given[1]}
			voice := streamed.PlayMusic(music, tone)
			tone.LoopStart, tone.LoopEnd = tt.inEffect[0], tt.inEffect[1]
			whole.Play(decoded, tone)

			want, got := listen(t, whole, 80000), listen(t, streamed, 80000)

			require.Greater(t, slices.Max(want), float32(0.1))
			assert.True(t, slices.Equal(want, got))
			assert.Equal(t, tt.loop, voice.Playing())
		})
	}
}

type gated struct {
	fs.FS
	gate chan struct{}
}

func (g gated) Open(name string) (fs.File, error) {
	<-g.gate
	return g.FS.Open(name)
}

func TestMusicStartsWhenItArrivesAndOutlastsSounds(t *testing.T) {
	disk := gated{os.DirFS(loopedFolder), make(chan struct{})}
	loader, m := asset.NewLoader(disk, asset.Options{}), mixer.New()
	voice, missing := m.PlayMusic(loader.Music(looped), tone(1, 1, 0, false)), m.PlayMusic(loader.Music("missing.ogg"), tone(1, 1, 0, true))
	for range 2 * mixer.MaxVoices {
		m.Play(sound(1, 0), tone(1, 1, 0, false))
	}
	assert.Equal(t, make([]float32, 2000), listen(t, m, 1000))

	close(disk.gate)
	require.ErrorIs(t, loader.Wait(t.Context()), fs.ErrNotExist)

	assert.Greater(t, slices.Max(listen(t, m, 1000)), float32(0.1))
	assert.Equal(t, []bool{true, false}, []bool{voice.Playing(), missing.Playing()})
	assert.False(t, m.PlayMusic(nil, tone(1, 1, 0, true)).Playing())
}
