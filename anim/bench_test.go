package anim_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
)

// randomSheet has that many clips of that many frames, each of 50 to 150 ms.
func randomSheet(b *testing.B, clips, frames int) *anim.Sheet {
	random := rand.New(rand.NewPCG(1, 2))
	var tags []anim.Tag
	var ms []anim.Time
	for clip := range clips {
		tags = append(tags, anim.Tag{Name: fmt.Sprint(clip), From: len(ms) + 1, To: len(ms) + frames})
		for range frames {
			ms = append(ms, anim.Time(50+random.IntN(101)))
		}
	}
	return strip(b, tags, ms...)
}

// crowd has n entities, each at a random time of a random clip.
func crowd(b *testing.B, sheet *anim.Sheet, n int) (*sim.World, []sim.Entity) {
	random, tags := rand.New(rand.NewPCG(3, 4)), sheet.Spec().Tags
	s := newStage(b, sheet)
	entities := make([]sim.Entity, n)
	for i := range entities {
		entities[i] = s.Spawn()
		anim.Play(s.World, entities[i], sheet.MustClip(tags[random.IntN(len(tags))].Name))
		anim.SetTime(s.World, entities[i], anim.Time(random.Int64N(int64(1000*anim.Second))))
	}
	s.Step(0)
	return s.World, entities
}

// floatPlayer is the usual way: it adds up seconds, and moves on a frame when enough have passed.
type floatPlayer struct {
	elapsed, speed float64
	clip, frame    int32
}

func floatPlayers(b *testing.B, w *sim.World, sheet *anim.Sheet) (players []floatPlayer, clips [][]float64) {
	d, index := sheet.Spec(), map[anim.Clip]int{}
	for i, tag := range d.Tags {
		index[sheet.MustClip(tag.Name)], clips = i, append(clips, nil)
		for _, f := range d.Frames[tag.From-1 : tag.To] {
			clips[i] = append(clips[i], float64(f.Duration)/float64(anim.Second))
		}
	}
	for e, shown := range anim.All(w) {
		line, err := anim.FindClip(w, shown.Clip)
		if err != nil {
			b.Fatal(err)
		}
		position := anim.PositionOf(w, e)
		players = append(players, floatPlayer{float64(shown.Time-line.Start(position)) / float64(anim.Second), 1, int32(index[shown.Clip]), int32(position)})
	}
	return players, clips
}

func updateFloats(players []floatPlayer, clips [][]float64) {
	for i := range players {
		p := &players[i]
		durations := clips[p.clip]
		for p.elapsed += p.speed * (1.0 / 60); p.elapsed >= durations[p.frame]; {
			p.elapsed -= durations[p.frame]
			if p.frame++; int(p.frame) == len(durations) {
				p.frame = 0
			}
		}
	}
}

func BenchmarkRatioPlaybackHash(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		sheet := randomSheet(b, 16, 8)
		w, _ := crowd(b, sheet, n)
		players, clips := floatPlayers(b, w, sheet)
		ratio.AtMost(b, 2, func() { w.Step(0); anim.Hash(w) }, func() { updateFloats(players, clips) })
	})
}

func BenchmarkRatioIdleStep(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		sheet := randomSheet(b, 16, 8)
		large, _ := crowd(b, sheet, n)
		small, _ := crowd(b, sheet, 100)
		ratio.AtMost(b, 2, func() { large.Step(0) }, func() { small.Step(0) })
	})
}

func BenchmarkRatioFrameOfLongTag(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		ask := func(frames int) func() {
			w, entities := crowd(b, randomSheet(b, 1, frames), n)
			return func() {
				w.Step(0)
				for _, e := range entities {
					anim.FrameOf(w, e)
				}
			}
		}
		ratio.AtMost(b, 3, ask(1000), ask(4))
	})
}
