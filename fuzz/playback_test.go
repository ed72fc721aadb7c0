package fuzz_test

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/zeebo/xxh3"
	"pgregory.net/rapid"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

func TestPlaybackMatchesTheNaiveModel(t *testing.T) { rapid.Check(t, playbackProperty) }

func FuzzPlayback(f *testing.F) {
	addRandomSeeds(f)
	f.Fuzz(rapid.MakeFuzz(playbackProperty))
}

// addRandomSeeds gives a rapid target enough bytes to run to its end.
func addRandomSeeds(f *testing.F) {
	for seed := range byte(8) {
		data := make([]byte, 16<<10)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
		f.Add(data)
	}
}

func playbackSheet(t *rapid.T) anim.SheetSpec {
	d := anim.SheetSpec{Name: "s", Pages: []anim.Page{{Size: anim.Size{W: 1, H: 1}}}}
	durations := rapid.OneOf(
		rapid.SampledFrom([]anim.Time{1, anim.Millisecond, anim.Second / 60, anim.Second / 30, 100 * anim.Millisecond, anim.MaxDuration}),
		rapid.Map(rapid.Int64Range(1, 120), func(ms int64) anim.Time { return anim.Time(ms) * anim.Millisecond }),
	)
	for _, duration := range rapid.SliceOfN(durations, 1, 6).Draw(t, "durations") {
		d.Frames = append(d.Frames, anim.Frame{Rect: anim.Rect{W: 1, H: 1}, Duration: duration})
	}
	for _, name := range rapid.Permutation([]string{"a", "b", "c"}).Draw(t, "tags") {
		from := rapid.IntRange(1, len(d.Frames)).Draw(t, "from")
		d.Tags = append(d.Tags, anim.Tag{
			Name: name, From: from, To: rapid.IntRange(from, len(d.Frames)).Draw(t, "to"),
			Direction: anim.Direction(rapid.IntRange(0, 3).Draw(t, "direction")),
			Repeat:    rapid.SampledFrom([]int{0, 0, 0, 1, 2, 3}).Draw(t, "repeat"),
		})
	}
	return d
}

// playbackRun is one entity in a real world, beside the model.
type playbackRun struct {
	w          *sim.World
	e          sim.Entity
	sheet      *anim.Sheet
	definition anim.SheetSpec
	model      naivePlayer
	// reloaded is true for the rest of a tick in which the sheet changed, when "entered" means nothing.
	reloaded bool
}

func (r *playbackRun) clip() naiveClip { return naiveClipOf(r.definition, r.model.tag) }

func (r *playbackRun) load(t *rapid.T) {
	var err error
	r.definition = playbackSheet(t)
	r.sheet, err = anim.NewSheet(r.definition)
	require.NoError(t, err)
}

func playbackProperty(t *rapid.T) {
	r := &playbackRun{}
	r.load(t)
	g := sim.NewGame(sim.Config{Name: "g", Rate: rapid.SampledFrom([]int{60, 1, 144, 1000}).Draw(t, "rate"), Players: 1})
	anim.Install(g, r.sheet)
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	if rapid.Bool().Draw(t, "near the last tick") {
		image, err := (*core.World)(w).Image()
		require.NoError(t, err)
		image.Tick = int32(sim.MaxTick - 100)
		_, err = (*core.World)(w).Restore(image)
		require.NoError(t, err)
	}
	r.w, r.e = w, w.Spawn()
	anim.Watch(r.w, r.e, true)
	r.play(t)
	t.Repeat(map[string]func(*rapid.T){
		"": r.compare, "step": r.step, "step again": r.step, "step once more": r.step,
		"play": r.play, "speed": r.speed, "control": r.control, "replace": r.replace, "move": r.move,
	})
}

func (r *playbackRun) step(t *rapid.T) {
	for range min(rapid.IntRange(1, 12).Draw(t, "ticks"), int(sim.MaxTick-r.w.Tick())) {
		r.w.Step(0)
		r.model.tick(r.clip(), r.w.Game().Config().Rate)
		r.reloaded = false
		event := ""
		for range anim.Looped(r.w.Game()).All(r.w) {
			event += "looped"
		}
		for range anim.Completed(r.w.Game()).All(r.w) {
			event += "completed"
		}
		require.Equal(t, r.model.event, event)
		r.compare(t)
	}
}

func (r *playbackRun) play(t *rapid.T) {
	m := &r.model
	m.tag, m.loop = rapid.SampledFrom([]string{"", "a", "b", "c"}).Draw(t, "tag"), rapid.Bool().Draw(t, "loop")
	m.speed, m.playing = big.NewRat(1, 1), true
	m.jump(r.clip(), 0)
	if m.loop {
		anim.Play(r.w, r.e, r.sheet.MustClip(m.tag))
	} else {
		anim.PlayOnce(r.w, r.e, r.sheet.MustClip(m.tag))
	}
}

func (r *playbackRun) speed(t *rapid.T) {
	num := rapid.SampledFrom([]int{-1, 0, 1, 2, 3, 7, 150, 1000, math.MaxInt32}).Draw(t, "num")
	den := rapid.SampledFrom([]int{1, 2, 3, 11, 100, math.MaxInt32}).Draw(t, "den")
	r.model.speed = big.NewRat(int64(num), int64(den))
	anim.SetSpeed(r.w, r.e, anim.Times(num, den))
}

func (r *playbackRun) control(t *rapid.T) {
	switch m := &r.model; rapid.SampledFrom([]string{"pause", "resume", "resume", "restart", "freeze", "loop", "seek"}).Draw(t, "call") {
	case "pause":
		m.playing = false
		anim.Pause(r.w, r.e)
	case "resume":
		m.playing = true
		anim.Resume(r.w, r.e)
	case "restart":
		m.playing = true
		m.jump(r.clip(), 0)
		anim.Restart(r.w, r.e)
	case "freeze":
		ticks := rapid.IntRange(-1, 6).Draw(t, "ticks")
		m.frozen = max(m.frozen, ticks)
		anim.Freeze(r.w, r.e, ticks)
	case "loop":
		m.loop = !m.loop
		anim.SetLoop(r.w, r.e, m.loop)
	case "seek":
		c := r.clip()
		frame := rapid.SampledFrom(c.frames).Draw(t, "frame")
		m.jump(c, slices.Index(c.frames, frame))
		anim.Seek(r.w, r.e, frame)
	}
}

func (r *playbackRun) replace(t *rapid.T) {
	r.load(t)
	r.reloaded = true
	require.NoError(t, anim.Replace(r.w.Game(), r.sheet, r.w))
}

// move carries on in another world, by a copy or by a snapshot.
func (r *playbackRun) move(t *rapid.T) {
	other, err := r.w.Game().NewWorld(sim.Match{Seed: 9})
	require.NoError(t, err)
	if rapid.Bool().Draw(t, "by snapshot") {
		saved, err := snapshot.Marshal(r.w)
		require.NoError(t, err)
		require.NoError(t, snapshot.Unmarshal(saved, other))
	} else {
		other.CopyFrom(r.w)
	}
	require.Equal(t, r.w.Hash(), other.Hash())
	r.w = other
}

func (r *playbackRun) compare(t *rapid.T) {
	type view struct {
		Position, Frame int
		Time            anim.Time
		Done, Playing   bool
		Entered         [8]bool
		Hash            uint64
	}
	c := r.clip()
	want := view{Done: r.model.done, Playing: r.model.playing}
	want.Position, want.Time = r.model.shows(c)
	want.Frame = c.frames[want.Position]
	shown := binary.LittleEndian.AppendUint32([]byte{1, 0, 0, 0, 1, 0, 0, 0}, uint32(want.Frame))
	want.Hash = xxh3.Hash(binary.LittleEndian.AppendUint64(nil, xxh3.Hash(binary.LittleEndian.AppendUint64(shown, uint64(want.Time)))))
	got := view{
		Position: anim.PositionOf(r.w, r.e), Frame: anim.FrameOf(r.w, r.e), Time: anim.TimeOf(r.w, r.e),
		Done: anim.Finished(r.w, r.e), Playing: anim.Playing(r.w, r.e), Hash: anim.Hash(r.w),
	}
	for frame := 0; frame < len(want.Entered) && !r.reloaded; frame++ {
		want.Entered[frame], got.Entered[frame] = slices.Contains(r.model.entered, frame), anim.Entered(r.w, r.e, frame)
	}
	if want != got {
		t.Fatalf("tick %d:\nwant %+v\n got %+v", r.w.Tick(), want, got)
	}
}

// FuzzSheetDefinition gives the constructor anything, zero-length and empty clips included.
func FuzzSheetDefinition(f *testing.F) {
	f.Add(4, 1, 4, 0, uint8(2), int64(anim.Second), int64(0))
	f.Add(0, 0, 0, 0, uint8(0), int64(0), int64(-1))
	f.Add(2, 2, 1, 3, uint8(3), int64(-1), int64(math.MaxInt64))
	f.Add(64, 1, 64, 65535, uint8(3), int64(anim.MaxDuration), int64(math.MaxInt64))
	f.Fuzz(func(t *testing.T, count, from, to, repeat int, direction uint8, duration, at int64) {
		sheet, err := anim.NewGrid("s", anim.Grid{
			ImageWidth: 64, ImageHeight: 1, FrameWidth: 1, FrameHeight: 1, Count: count, Duration: anim.Time(duration),
			Tags: []anim.Tag{{Name: "t", From: from, To: to, Repeat: repeat, Direction: anim.Direction(direction)}},
		})
		if err != nil {
			return
		}
		line, err := sheet.Timeline("t")
		require.NoError(t, err)
		require.Positive(t, line.Cycle())
		position := line.PositionAt(anim.Time(at))
		require.Equal(t, line.Frame(position), line.FrameAt(anim.Time(at)))
		require.LessOrEqual(t, line.Start(position), max(0, anim.Time(at)))
		require.True(t, from <= line.Frame(position) && line.Frame(position) <= to)
	})
}
