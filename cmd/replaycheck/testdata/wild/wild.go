// Package wild is a game that goes wrong, in the way that $MOOD names, once a player has
// pressed a, b and c in order.
package wild

import (
	"errors"
	"fmt"
	"os"

	"github.com/sameframe/sameframe/sim"
)

type lock struct {
	Open, Score, Bonus, Scale int32
	Held                      sim.Input
}

var (
	hoard [][]byte
	opens int32
)

// Game defines the rules.
func Game() (*sim.Game, error) {
	mood := os.Getenv("MOOD")
	g := sim.NewGame(sim.Config{Name: "wild", Rate: 60, Players: 2, Buttons: []string{"a", "b", "c"}})
	locks := sim.NewSingleton[lock](g, "lock")
	g.Choice("plain", []byte{1})
	g.Choice("<b>fancy", []byte{2})
	g.Option("day", nil)
	g.Option("night", []byte("night"))
	g.Invariant("score is small", func(w *sim.World) error {
		if locks.Get(w).Score > 100 {
			return errors.New("it is <huge>")
		}
		return nil
	})
	g.Setup(func(_ *sim.World, m sim.Match) error {
		if mood == "set-up" && string(m.Options) == "night" {
			panic("no lights")
		}
		if mood == "refuse" && string(m.Options) == "night" {
			return errors.New("closed at night")
		}
		return nil
	})
	g.System("pick", func(w *sim.World) {
		l := locks.Get(w)
		pressed := w.Input(0) &^ l.Held &^ sim.Disconnected
		l.Held = w.Input(0)
		if pressed == 1<<l.Open {
			l.Open++
		} else if pressed != 0 {
			l.Open = 0
		}
		if l.Open == 3 {
			l.Open = 0
			open(w, l, mood)
		}
	})
	return g, g.Err()
}

func open(w *sim.World, l *lock, mood string) {
	switch mood {
	case "several":
		if string(w.Match().Choices[1]) == "\x02" {
			panic("too fancy")
		}
		if w.Input(1) == 1 {
			l.Score = 1 / l.Open
		}
		if string(w.Match().Options) == "night" {
			l.Score = 101
		}
	case "overflows":
		// An int has 32 bits on some machines.
		l.Scale = 1 << 20
		l.Score = int32(int(l.Scale) * int(l.Scale) >> 36)
		if w.Input(1) == 4 {
			l.Bonus = int32(int(l.Scale) * int(l.Scale) >> 37)
		}
	case "outside":
		opens++
		l.Score = opens % 100
	case "print":
		fmt.Println("opened")
	case "exit":
		os.Exit(3)
	case "hang":
		for l.Open == 0 {
			l.Score ^= 1
		}
	case "grow":
		for {
			hoard = append(hoard, make([]byte, 64<<20))
		}
	}
}
