package asset_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/asset/internal/audiofile/oggtest"
)

// rampWAV is 8-bit mono at 1 kHz. loop is its first and last frame, if it has one.
func rampWAV(frames int, loop ...uint32) []byte {
	chunk := func(id string, body any) []byte {
		out, _ := binary.Append([]byte(id+"size"), binary.LittleEndian, body)
		binary.LittleEndian.PutUint32(out[4:], uint32(len(out)-8))
		return out
	}
	samples := make([]byte, frames)
	for i := range samples {
		samples[i] = byte(i % 251)
	}
	body := slices.Concat([]byte("WAVE"), chunk("fmt ", []uint16{1, 1, 1000, 0, 1000, 0, 1, 8}), chunk("data", samples))
	if loop != nil {
		body = append(body, chunk("smpl", []uint32{7: 1, 11: loop[0], 12: loop[1], 14: 0})...)
	}
	return chunk("RIFF", body)
}

// loopedOgg is 4 seconds of stereo at 8 kHz, from oggenc, with the comments LOOPSTART=3001 and LoopLength=25000.
func loopedOgg(t *testing.T, replace ...string) []byte {
	data, err := os.ReadFile("testdata/looped.ogg")
	require.NoError(t, err)
	for pair := range slices.Chunk(replace, 2) {
		data = bytes.Replace(data, []byte(pair[0]), []byte(pair[1]), 1)
	}
	return oggtest.Reseal(data)
}

func music(data []byte) *asset.Handle[*asset.Music] {
	return files{"a": string(data)}.loader().Music("a")
}

func TestMusicLoopsToTheSample(t *testing.T) {
	for name, data := range map[string][]byte{"Ogg": loopedOgg(t), "WAV": rampWAV(32000)} {
		m, whole := *ready(t, music(data)), ready(t, files{"a": string(data)}.loader().Sound("a")).Samples
		require.Len(t, whole, 32000*m.Channels)
		heard := func(loop bool, count int) (samples []int16, err error) {
			for next := m.Stream(loop); len(samples) < count && err == nil; {
				var more []int16
				more, err = next()
				samples = append(samples, more...)
			}
			return samples[:min(count, len(samples))], err
		}

		once, err := heard(false, 2*len(whole))
		require.Equal(t, io.EOF, err)
		require.True(t, slices.Equal(whole, once), name)

		for _, loop := range [][2]int{{0, 32000}, {3001, 28001}, {1, 16385}, {7, 16392}, {500, 501}, {31000, 32000}, {9000, 99000}} {
			m.LoopStart, m.LoopEnd = int64(loop[0]), int64(loop[1])
			start, end := loop[0]*m.Channels, min(loop[1]*m.Channels, len(whole))
			want := slices.Concat(whole[:start], slices.Repeat(whole[start:end], 4))

			got, err := heard(true, len(want))

			require.NoError(t, err)
			require.True(t, slices.Equal(want, got), "%s, looping %v", name, loop)
		}
	}
}

func TestLoopPointsComeFromTheFile(t *testing.T) {
	tests := []struct {
		name       string
		data       []byte
		start, end int64
		warning    string
	}{
		{"a start and a length", loopedOgg(t), 3001, 28001, ""},
		{"a start and an end", loopedOgg(t, "LoopLength=25000", "LOOP_END = 25000"), 3001, 25000, ""},
		{"a start alone", loopedOgg(t, "LoopLength", "OtherThing"), 3001, 32000, ""},
		{"past the end", loopedOgg(t, "=25000", "=95000"), 0, 32000, "a: the loop from sample 3001 to 98001 does not fit the file's 32000"},
		{"not in samples", loopedOgg(t, "=3001", "=0:01"), 0, 32000, `a: LOOPSTART is "0:01"; want a whole number of samples`},
		{"a sampler chunk", rampWAV(32000, 10, 99), 10, 100, ""},
		{"none", rampWAV(32000), 0, 32000, ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			h := music(tt.data)

			m := ready(t, h)

			assert.Equal(t, []int64{tt.start, tt.end, 32000}, []int64{m.LoopStart, m.LoopEnd, m.Frames})
			if tt.warning == "" {
				assert.Empty(t, h.Warnings())
			} else if assert.Len(t, h.Warnings(), 1) {
				assert.Contains(t, h.Warnings()[0], tt.warning)
			}
		})
	}
}

func TestDamagedMusicFailsWhenItLoads(t *testing.T) {
	data := loopedOgg(t)
	data[len(data)-9] ^= 1

	assert.ErrorContains(t, failure(t, music(data)), "a: the Ogg file is damaged")
	assert.ErrorIs(t, failure(t, music([]byte("ID3\x04"))), asset.ErrUnsupported)
}

func TestMusicIsNotDecodedWhole(t *testing.T) {
	const frames = 3_600_000
	l := files{"hour.wav": string(rampWAV(frames))}.loader()
	require.ErrorContains(t, failure(t, l.Sound("hour.wav")), "stream it as music")
	m := ready(t, l.Music("hour.wav"))
	require.Equal(t, time.Hour, m.Duration())
	var before, after runtime.MemStats

	runtime.ReadMemStats(&before)
	for next, heard := m.Stream(true), 0; heard < 2*frames; {
		samples, err := next()
		if err != nil {
			t.Fatal(err)
		}
		heard += len(samples)
	}
	runtime.ReadMemStats(&after)

	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(frames/4), "decoded, it would take 2 bytes a frame")
}
