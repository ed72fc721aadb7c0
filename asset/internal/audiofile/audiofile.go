// Package audiofile decodes WAV and Ogg Vorbis files to 16-bit samples, in
// bounded memory whatever the file claims.
package audiofile

import (
	"errors"
	"fmt"
	"math"
)

// The limits past which a file is refused. The first two do not bind a [Stream].
const (
	MaxSamples  = 64 << 20 // over all channels: 11 minutes of stereo at 48 kHz
	MaxMinutes  = 20       // bounds what resampling makes of a low rate
	MaxChannels = 8
	MinRate     = 1000
	MaxRate     = 384_000
)

// ErrUnsupported marks a sound file in an encoding that is not read.
var ErrUnsupported = errors.New("not supported")

// PCM is decoded sound, with the channels interleaved.
type PCM struct {
	Rate, Channels int
	Samples        []int16
	Warnings       []string
}

func checkShape(rate, channels, samples int64) error {
	switch {
	case channels < 1 || channels > MaxChannels:
		return fmt.Errorf("the sound has %d channels; want 1 to %d", channels, MaxChannels)
	case rate < MinRate || rate > MaxRate:
		return fmt.Errorf("the sample rate is %d Hz; want %d to %d", rate, MinRate, MaxRate)
	case samples > min(MaxSamples, MaxMinutes*60*rate*channels):
		return fmt.Errorf("the sound is longer than the limit of %d minutes or %d samples; split it, or stream it as music", MaxMinutes, MaxSamples)
	}
	return nil
}

func fromFloat(f float64) int16 {
	if math.IsNaN(f) {
		return 0
	}
	return int16(min(max(math.Round(f*32768), math.MinInt16), math.MaxInt16))
}
