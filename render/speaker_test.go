package render_test

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
)

func TestSoundReachesTheDevice(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the device is an ALSA one that writes to a pipe")
	}
	if !alone(t) {
		return
	}
	heard, played, err := os.Pipe()
	require.NoError(t, err)
	defer runtime.KeepAlive(played)
	config := filepath.Join(t.TempDir(), "alsa.conf")
	device := fmt.Sprintf(`pcm.default { type file; slave.pcm { type null }; file %d; format raw }`, played.Fd())
	require.NoError(t, os.WriteFile(config, []byte(device), 0o600))
	t.Setenv("ALSA_CONFIG_PATH", config)
	speaker := render.OpenSpeaker()
	<-speaker.Opened()
	require.NoError(t, speaker.Err())

	voice := speaker.Play(asset.Of("hum", &asset.Sound{Rate: 8000, Channels: 1, Samples: slices.Repeat([]int16{1 << 14}, 80)}), render.Tone{Pan: 0.5, Loop: true})

	// Half of full scale, and half of that on the left.
	var frame [2]float32
	require.NoError(t, heard.SetReadDeadline(time.Now().Add(20*time.Second)))
	stream := bufio.NewReader(heard)
	for frame == [2]float32{} {
		require.NoError(t, binary.Read(stream, binary.NativeEndian, &frame))
	}
	assert.Equal(t, [2]float32{0.25, 0.5}, frame)
	assert.True(t, voice.Playing())
	voice.Stop()
	assert.False(t, voice.Playing())
	assert.False(t, speaker.Play(nil, render.Tone{}).Playing())

	music := speaker.PlayMusic(asset.NewLoader(os.DirFS("../asset/testdata"), asset.Options{}).Music("looped.ogg"), render.Tone{Pan: -1, Loop: true, Event: 7})
	for frame[0] == 0 || frame[1] != 0 {
		require.NoError(t, binary.Read(stream, binary.NativeEndian, &frame))
	}
	speaker.Cancel(6)
	assert.True(t, music.Playing())
	speaker.Cancel(7)
	assert.False(t, music.Playing())
}

func TestASoundWithAFieldLeftOutPanicsEvenWithNoDevice(t *testing.T) {
	var silent *render.Speaker
	<-silent.Opened()
	sound := asset.Of("beep", &asset.Sound{Rate: 8000, Samples: make([]int16, 80)})

	assert.PanicsWithValue(t, "asset: a Sound has Rate 8000 and Channels 0; set both to 1 or more",
		func() { silent.Play(sound, render.Tone{}) })
}
