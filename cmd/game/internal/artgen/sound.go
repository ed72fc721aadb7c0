package main

import (
	"encoding/binary"
	"math"
)

const sampleRate = 22050

// voice is a sound's level at a time in seconds from its start.
type voice func(t float64) float64

// sweep is a sine that glides from one pitch to another as it dies away.
func sweep(from, to, decay, level float64) voice {
	return func(t float64) float64 {
		fade := math.Exp(-t * decay)
		return level * fade * math.Sin(2*math.Pi*(to*t+(from-to)*(1-fade)/decay))
	}
}

// hiss is noise of about a pitch, which swells for attack seconds and dies away.
func hiss(pitch, attack, decay, level float64) voice {
	return func(t float64) float64 {
		return level * min(1, t/attack) * math.Exp(-max(0, t-attack)*decay) * (2*ridge(2*pitch*t, 1) - 1)
	}
}

// struck rings with overtones that die sooner the higher they are.
func struck(pitch, decay, level float64, overtones ...float64) voice {
	return func(t float64) (sum float64) {
		for _, ratio := range overtones {
			sum += math.Sin(2*math.Pi*pitch*ratio*t) * math.Exp(-t*decay*math.Sqrt(ratio)) / ratio
		}
		return level * min(1, t*400) * sum
	}
}

func pluck(semitonesAboveA int, decay, level float64) voice {
	return struck(220*math.Pow(2, float64(semitonesAboveA)/12), decay, level, 1, 2, 3, 4, 5)
}

func gong(pitch, level float64) voice {
	return struck(pitch, 2.6, level, 1, 1.48, 2.02, 2.74, 3.9, 5.3)
}

type track []float64

func newTrack(seconds float64) track { return make(track, int(seconds*sampleRate)) }

// play adds voices for some seconds, fading out at the end. What passes the track's end wraps, so that music loops.
func (tr track) play(start, seconds float64, voices ...voice) track {
	for i := range int(seconds * sampleRate) {
		t := float64(i) / sampleRate
		for _, v := range voices {
			tr[(int(start*sampleRate)+i)%len(tr)] += v(t) * min(1, (seconds-t)*30)
		}
	}
	return tr
}

func (tr track) wav() []byte {
	le, size := binary.LittleEndian, uint32(2*len(tr))
	out := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt "...)
	const pcmMono, twoBytesOf16Bits = 1 | 1<<16, 2 | 16<<16
	for _, field := range []uint32{16, pcmMono, sampleRate, 2 * sampleRate, twoBytesOf16Bits} {
		out = le.AppendUint32(out, field)
	}
	out = le.AppendUint32(append(out, "data"...), size)
	for _, sample := range tr {
		out = le.AppendUint16(out, uint16(int16(30000*math.Tanh(sample))))
	}
	return out
}

// music is eight bars of drums, bass and a plucked tune in A minor pentatonic.
func music() track {
	const eighth, rest = 60.0 / 138 / 2, -99
	tune := []int{
		12, rest, 12, 10, 7, rest, 10, 12, 15, rest, 12, 10, 12, rest, rest, 7,
		5, rest, 5, 7, 10, rest, 7, 5, 7, rest, 10, 7, 5, 3, 5, 7,
		12, rest, 12, 15, 17, rest, 15, 17, 19, rest, 17, 15, 12, rest, 10, 12,
		15, rest, 12, 10, 7, rest, 5, 7, 10, 7, 5, 3, 0, rest, 7, 10,
	}
	roots := []int{0, 0, -4, -2, 0, 3, -4, -2}
	tr := newTrack(eighth * float64(len(tune)))
	for i, note := range tune {
		at, beat := float64(i)*eighth, i%8
		if note != rest {
			tr.play(at, 0.7, pluck(note, 5, 0.2)).play(at+1.5*eighth, 0.5, pluck(note, 7, 0.05))
		}
		tr.play(at, eighth, pluck(roots[i/8]-24+12*(i%2), 6, 0.22), hiss(7000, 0.001, 70, 0.06))
		switch beat {
		case 0, 3, 4:
			tr.play(at, 0.3, sweep(150, 52, 14, 0.5))
		case 2, 6:
			tr.play(at, 0.15, hiss(2400, 0.001, 28, 0.25), sweep(330, 190, 34, 0.2))
		}
	}
	return tr
}

func soundFiles() map[string][]byte {
	once := func(seconds float64, voices ...voice) []byte {
		return newTrack(seconds).play(0, seconds, voices...).wav()
	}
	fanfare := newTrack(1.6)
	for i, note := range []int{7, 12, 16, 19, 24} {
		fanfare.play(0.11*float64(i), 1.1, pluck(note, 3, 0.3))
	}
	return map[string][]byte{
		"hit.wav":      once(0.25, sweep(320, 70, 20, 1.3), hiss(2200, 0.001, 32, 1.1)),
		"block.wav":    once(0.15, struck(520, 30, 0.5, 1, 2.3, 3.7), hiss(4500, 0.001, 70, 0.6)),
		"whiff.wav":    once(0.16, hiss(1300, 0.04, 30, 0.35)),
		"jump.wav":     once(0.16, sweep(150, 420, 18, 0.2), hiss(900, 0.02, 30, 0.15)),
		"land.wav":     once(0.14, sweep(130, 50, 28, 0.5), hiss(500, 0.002, 36, 0.25)),
		"fireball.wav": once(0.55, sweep(620, 110, 6, 0.35), hiss(800, 0.05, 7, 0.7)),
		"round.wav":    once(1.4, gong(147, 0.4)),
		"fight.wav":    once(0.9, gong(294, 0.4), sweep(170, 55, 10, 0.9), hiss(5000, 0.002, 7, 0.2)),
		"knockout.wav": once(1.6, sweep(240, 34, 3.5, 1.4), hiss(700, 0.002, 4, 0.9), gong(98, 0.4)),
		"win.wav":      fanfare.wav(),
		"music.wav":    music().wav(),
	}
}
