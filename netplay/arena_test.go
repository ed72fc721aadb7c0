package netplay_test

import (
	"cmp"
	"math/bits"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
)

const (
	move sim.Input = 1 << iota
	punch
	block
	fire
	roll
)

type fighter struct {
	Held   sim.Input
	Mix    uint64
	Damage int32
	Player uint8
}

type shot struct{ Life int32 }

type hit struct{ By uint8 }

// build is what may differ between two peers' games.
type build struct {
	name, version, data string
	rate                int
	buttons             []string
	frame               anim.Time
	extraTable          bool
	// faultAt is a tick on which the game adds to a field, and panicAt one on which it panics.
	faultAt, panicAt sim.Tick
	// crowd is a number of entities that only make the state large.
	crowd int
	// choices are declared, and knockout is the damage that ends the match.
	choices  []string
	knockout int32
}

// arena is a game in which every input bit, random number and spawn reaches the state.
type arena struct {
	game      *sim.Game
	fighters  *sim.Table[fighter]
	shots     *sim.Table[shot]
	onlookers *sim.Table[struct{ Face uint64 }]
	hits      *sim.Event[hit]
	// runs counts how often each of the first ticks was run. No rule reads it.
	runs  [256]int
	steps int
}

func heroSheet(frame anim.Time) *anim.Sheet {
	sheet, err := anim.NewGrid("hero", anim.Grid{
		ImageWidth: 128, ImageHeight: 32, FrameWidth: 32, FrameHeight: 32,
		Duration: frame, Tags: []anim.Tag{{Name: "idle", From: 1, To: 4}},
	})
	if err != nil {
		panic(err)
	}
	return sheet
}

func newArena(b build) *arena {
	if b.buttons == nil {
		b.buttons = []string{"move", "punch", "block", "fire", "roll"}
	}
	g := sim.NewGame(sim.Config{Name: cmp.Or(b.name, "arena"), Version: cmp.Or(b.version, "1"), Rate: cmp.Or(b.rate, 60), Players: 2, Buttons: b.buttons})
	sheet := heroSheet(cmp.Or(b.frame, 100*anim.Millisecond))
	anim.Install(g, sheet)
	g.Data("moves", []byte(b.data))
	a := &arena{game: g, fighters: sim.NewTable[fighter](g, "fighter"), shots: sim.NewTable[shot](g, "shot"), hits: sim.NewEvent[hit](g, "hit")}
	a.onlookers = sim.NewTable[struct{ Face uint64 }](g, "onlooker")
	if b.extraTable {
		sim.NewTable[shot](g, "mine")
	}
	g.Setup(func(w *sim.World, m sim.Match) error {
		for player := range m.Players {
			e := w.Spawn()
			a.fighters.Set(w, e, fighter{Player: uint8(player), Mix: uint64(len(m.Choices[player]))})
			anim.Play(w, e, sheet.MustClip("idle"))
		}
		for range b.crowd {
			a.onlookers.Set(w, w.Spawn(), struct{ Face uint64 }{w.Rand().Uint64()})
		}
		return nil
	})
	for _, name := range b.choices {
		g.Choice(name, []byte(name))
	}
	if b.knockout > 0 {
		g.EndWhen(func(w *sim.World) bool { return a.mostDamage(w) >= b.knockout })
	}
	g.System("fight", a.fight)
	g.System("fault", func(w *sim.World) {
		a.steps++
		if int(w.Tick()) < len(a.runs) {
			a.runs[w.Tick()]++
		}
		for _, f := range a.fighters.All(w) {
			if w.Tick() == b.faultAt && f.Player == 1 {
				f.Damage += 1000
			}
		}
		if w.Tick() == b.panicAt {
			panic("boom")
		}
	})
	return a
}

func (a *arena) mostDamage(w *sim.World) (most int32) {
	for _, f := range a.fighters.All(w) {
		most = max(most, f.Damage)
	}
	return most
}

func (a *arena) fight(w *sim.World) {
	for _, f := range a.fighters.All(w) {
		in := w.Input(int(f.Player))
		pressed := in &^ f.Held
		f.Held, f.Mix = in, bits.RotateLeft64(f.Mix, 7)^uint64(in)^w.Rand().Uint64()
		if in&roll != 0 {
			f.Mix += w.Rand().Uint64() + w.Rand().Uint64()
		}
		if pressed&punch != 0 && w.Input((int(f.Player)+1)%w.Players())&block == 0 {
			f.Damage++
			a.hits.Emit(w, hit{f.Player})
		}
		if in&fire != 0 && w.Tick()%10 == 0 {
			a.shots.Set(w, w.Spawn(), shot{int32(5 + w.Rand().IntN(30))})
		}
	}
	for e, s := range a.shots.All(w) {
		if s.Life--; s.Life == 0 {
			w.Despawn(e)
		}
	}
}
