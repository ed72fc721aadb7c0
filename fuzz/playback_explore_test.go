package fuzz_test

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/replay/replaytest"
	"github.com/sameframe/sameframe/sim"
)

// deck is the naive model's player, kept in the world so that it is copied with the real one.
type deck struct {
	Entity              sim.Entity
	Held                sim.Input
	Tag, Speed          uint8
	Phase               int64
	Frozen              int8
	Loop, Playing, Done bool
	Entered             [8]bool
	Looped, Completed   bool
}

var (
	deckButtons = []string{"play", "once", "seek", "pause", "resume", "restart", "freeze", "retime", "loop"}
	deckSpeeds  = [][2]int{{1, 1}, {1, 3}, {7, 2}, {0, 1}, {150, 11}, {-1, 1}}
)

// deckSheet has frames shorter than a tick, exactly one, and longer, under every kind of tag.
func deckSheet() anim.SheetSpec {
	d := anim.SheetSpec{Name: "deck", Pages: []anim.Page{{Size: anim.Size{W: 1, H: 1}}}, Tags: []anim.Tag{
		{Name: "forward", From: 1, To: 5}, {Name: "reverse", From: 2, To: 4, Direction: anim.Reverse},
		{Name: "bounce", From: 1, To: 4, Direction: anim.PingPong}, {Name: "thrice", From: 3, To: 5, Direction: anim.PingPongReverse, Repeat: 3},
		{Name: "blink", From: 2, To: 2},
	}}
	for _, duration := range []anim.Time{50 * anim.Millisecond, 1, anim.Second / 60, 7 * anim.Millisecond, 100 * anim.Millisecond} {
		d.Frames = append(d.Frames, anim.Frame{Rect: anim.Rect{W: 1, H: 1}, Duration: duration})
	}
	return d
}

// deckGame is a game whose buttons drive one clip, and whose invariant is that it does what the model does.
type deckGame struct {
	sheet *anim.Sheet
	clips []anim.Clip
	naive []naiveClip
	deck  *sim.Singleton[deck]
}

func newDeckGame() (*sim.Game, error) {
	spec := deckSheet()
	sheet, err := anim.NewSheet(spec)
	if err != nil {
		return nil, err
	}
	g := sim.NewGame(sim.Config{Name: "deck", Rate: 60, Players: 1, Buttons: deckButtons})
	anim.Install(g, sheet)
	game := &deckGame{sheet: sheet, deck: sim.NewSingleton[deck](g, "deck")}
	for _, tag := range spec.Tags {
		game.clips, game.naive = append(game.clips, sheet.MustClip(tag.Name)), append(game.naive, naiveClipOf(spec, tag.Name))
	}
	g.Setup(func(w *sim.World, _ sim.Match) error {
		d := game.deck.Get(w)
		*d = deck{Entity: w.Spawn(), Loop: true, Playing: true}
		anim.Watch(w, d.Entity, true)
		anim.Play(w, d.Entity, game.clips[0])
		return nil
	})
	g.System("press", game.step)
	g.Invariant("playback matches the naive model", game.compare)
	return g, g.Err()
}

func (d *deck) model() naivePlayer {
	speed := deckSpeeds[d.Speed]
	return naivePlayer{
		speed: big.NewRat(int64(speed[0]), int64(speed[1])), phase: big.NewRat(d.Phase, 1),
		loop: d.Loop, playing: d.Playing, done: d.Done, frozen: int(d.Frozen),
	}
}

func (g *deckGame) step(w *sim.World) {
	d := g.deck.Get(w)
	m := d.model()
	m.tick(g.naive[d.Tag], 60)
	d.Looped, d.Completed = m.event == "looped", m.event == "completed"
	for bit, button := range deckButtons {
		if w.Input(0)&^d.Held&(1<<bit) != 0 {
			g.press(w, d, &m, button)
		}
	}
	d.Held, d.Phase, d.Frozen = w.Input(0), m.phase.Num().Int64(), int8(m.frozen)
	d.Loop, d.Playing, d.Done = m.loop, m.playing, m.done
	for frame := range d.Entered {
		d.Entered[frame] = slices.Contains(m.entered, frame)
	}
}

func (g *deckGame) press(w *sim.World, d *deck, m *naivePlayer, button string) {
	switch e := d.Entity; button {
	case "play", "once":
		d.Tag, d.Speed = uint8(w.Rand().IntN(len(g.clips))), 0
		m.loop, m.playing = button == "play", true
		m.jump(g.naive[d.Tag], 0)
		if m.loop {
			anim.Play(w, e, g.clips[d.Tag])
		} else {
			anim.PlayOnce(w, e, g.clips[d.Tag])
		}
	case "seek":
		c := g.naive[d.Tag]
		frame := c.frames[w.Rand().IntN(len(c.frames))]
		m.jump(c, slices.Index(c.frames, frame))
		anim.Seek(w, e, frame)
	case "pause":
		m.playing = false
		anim.Pause(w, e)
	case "resume":
		m.playing = true
		anim.Resume(w, e)
	case "restart":
		m.playing = true
		m.jump(g.naive[d.Tag], 0)
		anim.Restart(w, e)
	case "freeze":
		ticks := w.Rand().IntN(6)
		m.frozen = max(m.frozen, ticks)
		anim.Freeze(w, e, ticks)
	case "retime":
		d.Speed = uint8(w.Rand().IntN(len(deckSpeeds)))
		anim.SetSpeed(w, e, anim.Times(deckSpeeds[d.Speed][0], deckSpeeds[d.Speed][1]))
	case "loop":
		m.loop = !m.loop
		anim.SetLoop(w, e, m.loop)
	}
}

func (g *deckGame) compare(w *sim.World) error {
	type view struct {
		Position, Frame                  int
		Time                             anim.Time
		Done, Playing, Looped, Completed bool
		Entered                          [8]bool
	}
	d := g.deck.Get(w)
	m, c, e := d.model(), g.naive[d.Tag], d.Entity
	want := view{Done: d.Done, Playing: d.Playing, Looped: d.Looped, Completed: d.Completed, Entered: d.Entered}
	want.Position, want.Time = m.shows(c)
	want.Frame = c.frames[want.Position]
	got := view{Position: anim.PositionOf(w, e), Frame: anim.FrameOf(w, e), Time: anim.TimeOf(w, e), Done: anim.Finished(w, e), Playing: anim.Playing(w, e)}
	for frame := range got.Entered {
		got.Entered[frame] = anim.Entered(w, e, frame)
	}
	for range anim.Looped(w.Game()).All(w) {
		got.Looped = true
	}
	for range anim.Completed(w.Game()).All(w) {
		got.Completed = true
	}
	if want != got {
		return fmt.Errorf("\nwant %+v\n got %+v", want, got)
	}
	return nil
}

func TestExploringPlaybackFindsNoDifferenceFromTheNaiveModel(t *testing.T) {
	if testing.Short() {
		t.Skip("has no goroutines for the race detector to watch")
	}
	replaytest.Explore(t, newDeckGame, 200_000)
}
