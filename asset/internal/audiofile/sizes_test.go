package audiofile_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset/internal/audiofile"
	"github.com/sameframe/sameframe/asset/internal/audiofile/oggtest"
)

func decodeFile(t *testing.T, name string) *audiofile.PCM {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	pcm, err := audiofile.Decode(data)
	require.NoError(t, err)
	return pcm
}

func TestAWAVWhoseSizesWereNeverFilledInLoads(t *testing.T) {
	pcm := decodeFile(t, "testdata/size-zero.wav")

	assert.Len(t, pcm.Samples, 200)
	assert.Equal(t, []string{"the file states 0 bytes of samples and holds 400, which are read; save it again"}, pcm.Warnings)
}

func TestAWAVIsReadByWhatItHolds(t *testing.T) {
	const samples = "\x01\x00\x02\x00\x03\x00\x04\x00\x05\x00\x06\x00"
	const honest = -1
	tests := []struct {
		name       string
		riff, data int64
		after      string
		warning    string
	}{
		{"a chunk follows", honest, honest, string(chunk("cue ", []byte("abcd"))), ""},
		{"an ID3 tag follows", honest, honest, "ID3\x04\x00\x00", ""},
		{"zeros follow", honest, honest, "\x00\x00\x00\x00", ""},
		{"no data size", honest, 0, "", "states 0 bytes of samples and holds 12"},
		{"no data size, and a list follows", honest, 0, string(chunk("LIST", []byte("INFO"))), "holds 12"},
		{"no data size, and a tag and a list follow", honest, 0, string(chunk("id3 ", []byte("ID3\x03"))) + string(chunk("LIST", []byte("INFO"))), "holds 12"},
		{"sizes from earlier in the recording", 52, 4, "", "states 4 bytes of samples and holds 12"},
		{"written to a pipe", 1<<32 - 1, 1<<32 - 1, "", "holds 12"},
		{"cut short", 500, 400, "", "states 400 bytes"},
		{"no file size", 0, honest, "", "states a size of 8 bytes and has 68"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			file := wav(1, 1, 16, samples)
			if tt.data != honest {
				binary.LittleEndian.PutUint32(file[len(file)-len(samples)-4:], uint32(tt.data))
			}
			file = append(file, tt.after...)
			if binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-8)); tt.riff != honest {
				binary.LittleEndian.PutUint32(file[4:], uint32(tt.riff))
			}

			pcm, err := audiofile.Decode(file)

			require.NoError(t, err)
			assert.Equal(t, []int16{1, 2, 3, 4, 5, 6}, pcm.Samples)
			if tt.warning == "" {
				assert.Empty(t, pcm.Warnings)
			} else if assert.Len(t, pcm.Warnings, 1) {
				assert.Contains(t, pcm.Warnings[0], tt.warning)
			}
		})
	}
}

func TestAWAVWhoseSamplesAreWiderThanItsBitsWarns(t *testing.T) {
	file := wav(1, 1, 24, "\x00\x01\x00\x00")
	file[bytes.Index(file, []byte("fmt "))+8+12] = 4

	pcm, err := audiofile.Decode(file)

	require.NoError(t, err)
	assert.Contains(t, strings.Join(pcm.Warnings, ""), "states 4 bytes for a sample of all channels, and is read with 3")
}

func TestAnOggThatFFmpegCutLoads(t *testing.T) {
	pcm := decodeFile(t, "testdata/ffmpeg-cut.ogg")

	// The length and the end are those of oggdec's output.
	require.Len(t, pcm.Samples, 15552)
	assert.InDeltaSlice(t, []int{-3369, -2542, -1430}, pcm.Samples[15549:], 1)
	assert.Empty(t, pcm.Warnings)
	// Each sample of a steady tone follows from the two before it.
	for i, s := 2, pcm.Samples; i < len(s); i++ {
		require.InDelta(t, 2*math.Cos(2*math.Pi*440/8000)*float64(s[i-1])-float64(s[i-2]), s[i], 150, "a click at sample %d", i)
	}
}

// Cutting a stream without encoding it again moves the positions on its pages.
func TestACutOggMatchesOggdec(t *testing.T) {
	if _, err := exec.LookPath("oggdec"); err != nil {
		require.Empty(t, os.Getenv("SAMEFRAME_REQUIRE_TOOLS"), "oggdec is missing")
		t.Skip("needs oggdec")
	}
	cut, err := os.ReadFile("testdata/ffmpeg-cut.ogg")
	require.NoError(t, err)
	const firstPosition, lastPosition = 2620 + 6, 3289 + 6 // offsets in the file
	for _, positions := range [][2]uint64{{6528, 14400}, {7936, 15872}, {7900, 15000}, {100, 200}, {1 << 33, 1<<33 + 7800}} {
		file := slices.Clone(cut)
		binary.LittleEndian.PutUint64(file[firstPosition:], positions[0])
		binary.LittleEndian.PutUint64(file[lastPosition:], positions[1])
		oggdec := exec.Command("oggdec", "--quiet", "--raw", "--output", "-", "-")
		oggdec.Stdin = bytes.NewReader(oggtest.Reseal(file))
		raw, err := oggdec.Output()
		require.NoError(t, err)
		want := make([]int16, len(raw)/2)
		_, err = binary.Decode(raw, binary.LittleEndian, want)
		require.NoError(t, err)

		pcm, err := audiofile.Decode(file)

		require.NoError(t, err)
		require.Len(t, pcm.Samples, len(want), "positions %v", positions)
		// oggdec trims the start at the end of the first page, which clicks, so only what follows is the same.
		require.InDeltaSlice(t, want[7936:], pcm.Samples[7936:], 1, "positions %v", positions)
	}
}
