package fight_test

import (
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

type boxer struct {
	X, Slide   fixed.Num
	FacingLeft bool
	Health     int16
	Pad        fight.Pad
	Victims    fight.Victims
}

// The commands, in the order in which they are tried.
const (
	super = iota
	jab
	dash
)

type spar struct {
	game      *sim.Game
	boxers    *sim.Table[boxer]
	commands  *fight.Commands
	freezer   *fight.Freezer
	idle, jab anim.Clip
	hit, hurt sim.Name
}

var ropes = fight.Walls{Left: fixed.Int(-60), Right: fixed.Int(60)}

// boxerSheet stands for an artist's file. The jab is out on frame 3, and its tip is a sweet spot.
func boxerSheet() (*anim.Sheet, error) {
	live := func(r anim.Rect) []anim.SliceKey { return []anim.SliceKey{{Frame: 3, Bounds: r}, {Frame: 4}} }
	frame := anim.Frame{Rect: anim.Rect{W: 64, H: 32}, Duration: 50 * anim.Millisecond}
	return anim.NewSheet(anim.SheetSpec{
		Name: "boxer", Pages: []anim.Page{{Size: anim.Size{W: 64, H: 32}}}, Frames: []anim.Frame{frame, frame, frame, frame},
		Tags: []anim.Tag{{Name: "idle", From: 1, To: 1}, {Name: "jab", From: 2, To: 4}},
		Slices: []anim.Slice{
			{Name: "hurt", Keys: []anim.SliceKey{{Frame: 1, Bounds: anim.Rect{X: 24, W: 16, H: 32}}}},
			{Name: "hit", Data: "sweet", Keys: live(anim.Rect{X: 60, Y: 8, W: 4, H: 4})},
			{Name: "hit", Keys: live(anim.Rect{X: 40, Y: 8, W: 20, H: 4})},
		},
	})
}

func newSpar() (*spar, error) {
	sheet, err := boxerSheet()
	if err != nil {
		return nil, err
	}
	g := sim.NewGame(sim.Config{Name: "spar", Rate: 60, Players: 2, Buttons: []string{"left", "right", "up", "down", "punch"}})
	anim.Install(g, sheet)
	s := &spar{
		game:     g,
		boxers:   sim.NewTable[boxer](g, "boxer"),
		commands: fight.NewCommands(g, "boxer", "236236 punch", "punch", "66 hold=10"),
		freezer:  fight.NewFreezer(g),
		idle:     sheet.MustClip("idle"), jab: sheet.MustClip("jab"),
		hit: sheet.MustSliceID("hit"), hurt: sheet.MustSliceID("hurt"),
	}
	g.Setup(func(w *sim.World, _ sim.Match) error {
		for _, x := range []int{-18, 18} {
			e := w.Spawn()
			s.boxers.Set(w, e, boxer{X: fixed.Int(x), FacingLeft: x > 0, Health: 100})
			anim.Play(w, e, s.idle)
		}
		return nil
	})
	g.System("control", s.control)
	g.System("move", s.move)
	g.System("strike", s.strike)
	return s, g.Err()
}

func (s *spar) control(w *sim.World) {
	controls := fight.Controls{Left: left, Right: right, Up: up, Down: down, Buffer: 4}
	player := 0
	for e, b := range s.boxers.All(w) {
		b.Pad.Feed(controls, w.Input(player), fight.Stance{FacingLeft: b.FacingLeft, Frozen: anim.Frozen(w, e)})
		player++
		if anim.Finished(w, e) {
			anim.Play(w, e, s.idle)
		}
		if !s.freezer.Suspended(w, e) {
			s.obey(w, e, b)
		}
	}
}

func (s *spar) obey(w *sim.World, e sim.Entity, b *boxer) {
	free := anim.ClipOf(w, e) == s.idle && !anim.Frozen(w, e)
	for command := range s.commands.Matches(&b.Pad) {
		// Only the super may cancel a jab that has landed.
		if !free && (command != super || s.freezer.HitstopOf(w, e) == 0) {
			continue
		}
		s.commands.Consume(&b.Pad, command)
		switch command {
		case dash:
			b.Slide = fixed.Int(3)
			if b.FacingLeft {
				b.Slide = -b.Slide
			}
		case super:
			s.freezer.EndHitstop(w, e)
			s.freezer.SuperFreeze(w, 40, e)
			fallthrough
		case jab:
			anim.PlayOnce(w, e, s.jab)
			b.Victims = fight.Victims{}
		}
		return
	}
}

func (b *boxer) pushbox() fight.Pushbox {
	const half = 8 * fixed.One
	box := anim.Box{Min: fixed.Vec{X: b.X - half}, Max: fixed.Vec{X: b.X + half, Y: fixed.Int(32)}}
	return fight.Pushbox{Box: box, FacingLeft: b.FacingLeft}
}

func (s *spar) pair(w *sim.World) (first, second *boxer) {
	for _, b := range s.boxers.All(w) {
		first, second = second, b
	}
	return first, second
}

func (s *spar) move(w *sim.World) {
	const drag = fixed.One * 9 / 10
	for e, b := range s.boxers.All(w) {
		if !anim.Frozen(w, e) {
			b.X += b.Slide
			b.Slide = b.Slide.Decay(drag)
		}
	}
	first, second := s.pair(w)
	moveFirst, moveSecond := fight.Separate(first.pushbox(), second.pushbox(), ropes)
	first.X += moveFirst
	second.X += moveSecond
	for e, b := range s.boxers.All(w) {
		anim.Place(w, e, anim.Placement{At: fixed.Vec{X: b.X}, Pivot: anim.Pivot{At: fixed.Vec{X: fixed.Half}}, FlipX: b.FacingLeft})
	}
}

func (s *spar) strike(w *sim.World) {
	for attacker, a := range s.boxers.All(w) {
		for target, t := range s.boxers.All(w) {
			for contact := range fight.Contacts(w, attacker, s.hit, target, s.hurt) {
				if attacker == target || !a.Victims.Add(target) {
					break
				}
				damage := int16(5)
				if contact.Hit.Data == "sweet" {
					damage = 12
				}
				t.Health = max(0, t.Health-damage)
				s.freezer.Hitstop(w, attacker, 8)
				s.freezer.Hitstop(w, target, 8)
			}
		}
	}
}

// One player jabs from just far enough away to land the sweet spot.
func Example() {
	s, err := newSpar()
	if err != nil {
		panic(err)
	}
	w, err := s.game.NewWorld(sim.Match{})
	if err != nil {
		panic(err)
	}
	for range 30 {
		w.Step(punch, 0)
	}
	_, target := s.pair(w)
	fmt.Println(target.Health)
	// Output: 88
}
