// Package pcm resamples the decoded samples of a sound file.
package pcm

// Between returns the level of one stereo side, part/whole of the way along the
// line from frame to next. With int64 every machine gives the same result.
func Between[N int64 | float64](samples []int16, channels, side, frame, next int, part, whole N) N {
	from, to := level[N](samples, channels, side, frame), level[N](samples, channels, side, next)
	return from + (to-from)*part/whole
}

// level gives both sides the mean of all channels, unless there are two.
func level[N int64 | float64](samples []int16, channels, side, frame int) (sum N) {
	if channels == 2 {
		return N(samples[frame*2+side])
	}
	for _, sample := range samples[frame*channels:][:channels] {
		sum += N(sample)
	}
	return sum / N(channels)
}
