// Package moody misbehaves on tick 30 in the way that $MOOD names, and every name in it looks like markup.
package moody

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
)

const markup = `<b>&"`

// Fighter is one player's state.
type Fighter struct{ X int32 }

// note leaves a file named after this process in the folder that a variable names, if it is set.
func note(variable string) {
	if dir := os.Getenv(variable); dir != "" {
		_ = os.WriteFile(filepath.Join(dir, strconv.Itoa(os.Getpid())), nil, 0o600)
	}
}

// Game defines the rules.
func Game() (*sim.Game, error) {
	note("STARTED")
	mood := os.Getenv("MOOD")
	if mood == "refuse" {
		return nil, errors.New("no art")
	}
	sheet, err := anim.NewGrid(markup, anim.Grid{
		ImageWidth: 128, ImageHeight: 32, FrameWidth: 32, FrameHeight: 32, Duration: 100 * anim.Millisecond,
		Tags: []anim.Tag{{Name: "idle", From: 1, To: 2}, {Name: markup, From: 3, To: 4}},
	})
	if err != nil {
		return nil, err
	}
	idle, other := sheet.MustClip("idle"), sheet.MustClip(markup)
	g := sim.NewGame(sim.Config{Name: markup, Version: markup, Rate: 60, Players: 1, Buttons: []string{"right", markup}})
	anim.Install(g, sheet)
	fighters := sim.NewTable[Fighter](g, markup)
	g.Setup(func(w *sim.World, _ sim.Match) error {
		e := w.Spawn()
		fighters.Set(w, e, Fighter{})
		anim.Play(w, e, idle)
		return nil
	})
	g.System("walk", func(w *sim.World) {
		for _, f := range fighters.All(w) {
			f.X += int32(w.Input(0) & 1)
		}
	})
	g.System(markup, func(w *sim.World) {
		if w.Tick() != 30 {
			return
		}
		switch mood {
		case "drift":
			for e, f := range fighters.All(w) {
				f.X += 100
				anim.Play(w, e, other)
			}
		case "panic":
			panic("out of " + markup + "\x1b[31m")
		case "panic on input":
			if w.Input(0)&1 != 0 {
				panic("walked into a wall")
			}
		case "print":
			fmt.Println("::error::debugging")
			fmt.Fprint(realStdout, "no line end \x1e")
		case "exit":
			os.Exit(3)
		case "loop":
			note("STUCK")
			for {
			}
		}
	})
	return g, g.Err()
}

// realStdout is taken before the worker can redirect it, as a logger would.
var realStdout = os.Stdout
