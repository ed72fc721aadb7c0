package main

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/sameframe/sameframe/asset"
)

// A shape tells whether it covers a point, measured from the middle of its frame.
type shape func(x, y float64) bool

func hull(x, y float64) bool { return x > -5+(3-math.Abs(y))/2 && math.Abs(y) < (8-x)*0.42 }

func burning(length float64) shape {
	return func(x, y float64) bool { return hull(x, y) || x < 0 && math.Abs(y) < (x+length)/2 && math.Abs(y) < 2 }
}

func ghost(phase int) shape {
	return func(x, y float64) bool { return hull(x, y) && int(x+y+16)%2 == phase }
}

func ring(inner, outer float64) shape {
	return func(x, y float64) bool { return math.Hypot(x, y) >= inner && math.Hypot(x, y) < outer }
}

func diamond(width float64) shape {
	return func(x, y float64) bool { return math.Abs(x)/width+math.Abs(y)/6 < 1 }
}

// paint draws the frames of the rules' sheet. The white ones are tinted for each player.
func paint() *image.NRGBA {
	const size = 16
	white, gold := color.White, color.RGBA{255, 220, 80, 255}
	frames := []struct {
		covers shape
		color  color.Color
	}{
		{hull, white},
		{burning(7), white}, {burning(10), white},
		{ghost(0), white}, {ghost(1), white},
		{ring(0, 5), white}, {ring(3, 7), white}, {ring(6, 8), white}, {ring(7.5, 8), white},
		{ring(0, 2), white}, {ring(0, 1), white},
		{ring(0, 2), gold}, {ring(0, 1), color.RGBA{255, 140, 50, 255}}, {ring(0, 1), color.RGBA{140, 50, 40, 255}},
		{diamond(5), gold}, {diamond(3), gold},
	}
	strip := image.NewNRGBA(image.Rect(0, 0, size*len(frames), size))
	for i, frame := range frames {
		for y := range size {
			for x := range size {
				if frame.covers(float64(x)-7.5, float64(y)-7.5) {
					strip.Set(i*size+x, y, frame.color)
				}
			}
		}
	}
	return strip
}

// noise is a third of a second of fading rumble.
func noise() *asset.Sound {
	s := &asset.Sound{Rate: 3000, Channels: 1, Samples: make([]int16, 1000)}
	for i := range s.Samples {
		s.Samples[i] = int16((rand.IntN(17) - 8) * (len(s.Samples) - i))
	}
	return s
}
