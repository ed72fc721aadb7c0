package audiofile_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset/internal/audiofile"
	"github.com/sameframe/sameframe/asset/internal/audiofile/oggtest"
)

func chunk(id string, body []byte) []byte {
	out := append(binary.LittleEndian.AppendUint32([]byte(id), uint32(len(body))), body...)
	return append(out, make([]byte, len(body)%2)...)
}

func wav(encoding, channels, bits uint16, samples string, extension ...uint16) []byte {
	format, _ := binary.Append(nil, binary.LittleEndian, append([]uint16{encoding, channels, 8000, 0, 0, 0, 0, bits}, extension...))
	return chunk("RIFF", bytes.Join([][]byte{[]byte("WAVE"), chunk("LIST", []byte("odd")), chunk("fmt ", format), chunk("data", []byte(samples))}, nil))
}

func TestWAVEncodings(t *testing.T) {
	for name, file := range map[string][]byte{
		"8 bits":     wav(1, 1, 8, "\xc0\x00"),
		"16 bits":    wav(1, 1, 16, "\x00\x40\x00\x80"),
		"24 bits":    wav(1, 1, 24, "\x11\x00\x40\x00\x00\x80"),
		"32 bits":    wav(1, 1, 32, "\x11\x11\x00\x40\x00\x00\x00\x80"),
		"float":      wav(3, 1, 32, "\x00\x00\x00\x3f\x00\x00\x00\xc0"), // 0.5, and -2, which clips
		"double":     wav(3, 1, 64, "\x00\x00\x00\x00\x00\x00\xe0\x3f\x00\x00\x00\x00\x00\x00\xf0\xbf"),
		"extensible": wav(0xFFFE, 1, 16, "\x00\x40\x00\x80", 22, 16, 0, 0, 1),
	} {
		t.Run(name, func(t *testing.T) {
			pcm, err := audiofile.Decode(file)

			require.NoError(t, err)
			assert.Equal(t, &audiofile.PCM{Rate: 8000, Channels: 1, Samples: []int16{16384, -32768}}, pcm)
		})
	}
}

// tone is a quarter second of 440 Hz at 8 kHz with an amplitude of 16,000, encoded by oggenc.
func tone(t *testing.T) []byte {
	data, err := os.ReadFile("testdata/tone.ogg")
	require.NoError(t, err)
	return data
}

func TestOggGivesTheToneBack(t *testing.T) {
	pcm, err := audiofile.Decode(tone(t))

	require.NoError(t, err)
	require.Len(t, pcm.Samples, 2000)
	assert.Empty(t, pcm.Warnings)
	for i := 200; i < 1800; i++ {
		require.InDelta(t, 16000*math.Sin(2*math.Pi*440*float64(i)/8000), pcm.Samples[i], 1000, "sample %d", i)
	}
}

func TestACutFileNeverPassesQuietly(t *testing.T) {
	for _, file := range [][]byte{tone(t), wav(1, 2, 16, "12345678")} {
		for size := range file {
			pcm, err := audiofile.Decode(file[:size])
			assert.True(t, err != nil || len(pcm.Warnings) > 0, "cut at %d", size)
		}
	}
}

// resealed overwrites bytes after a marker in an Ogg file, and repairs the checksums.
func resealed(file []byte, marker, with string) []byte {
	copy(file[bytes.Index(file, []byte(marker))+len(marker):], with)
	return oggtest.Reseal(file)
}

func TestDecodeRefuses(t *testing.T) {
	require.Equal(t, tone(t), resealed(tone(t), "BCV", ""))
	flipped := tone(t)
	flipped[len(flipped)-1] ^= 1
	tests := []struct {
		name string
		file []byte
		want string
	}{
		{"ADPCM", wav(2, 1, 4, "12"), "not supported; save it as plain PCM"},
		{"no channels", wav(1, 0, 16, "12"), "0 channels"},
		{"MP3", []byte("ID3\x04"), "not supported: it is an MP3 file; convert it to WAV or Ogg Vorbis"},
		{"text", []byte("hello"), "not a WAV or Ogg Vorbis file"},
		{"Opus", oggtest.Reseal(bytes.Replace(tone(t), []byte("\x01vorbis"), []byte("OpusHea"), 1)), "encode it as Vorbis"},
		{"flipped bit", flipped, "damaged"},
		{"terabyte codebook", resealed(tone(t), "BCV", "\xff\xff\xff\xff\xff"), "damaged"},
		{"billions of comments", resealed(tone(t), "\x03vorbis", "\x00\x00\x00\x00\xff\xff\xff\xff"), "damaged"},
		{"days of sound", resealed(tone(t), "OggS\x00\x02", "\x00\x00\x00\x00\x01"), "longer than the limit"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := audiofile.Decode(tt.file)
			assert.ErrorContains(t, err, tt.want)
		})
	}
}
