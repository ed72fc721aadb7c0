package window

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/cmd/game/internal/art"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// settleTime is how long the folder must be quiet before it is read, since a save is often several writes.
const settleTime = 200 * time.Millisecond

// dummy is what the second fighter does in training.
type dummy int

const (
	stands dummy = iota
	crouches
	jumps
	blocks
	fights
	dummyKinds
)

func (d dummy) String() string {
	return [...]string{"stands", "crouches", "jumps", "blocks", "fights"}[d]
}

// training is an unrecorded match, whose files may be reloaded.
type training struct {
	offline
	dummy dummy

	watcher *fsnotify.Watcher
	// changed is when a file last did, or zero once that has been seen to.
	changed time.Time
	next    *look
}

// prepareAssets gives a new or empty --assets folder the built-in files to edit.
func (g *game) prepareAssets() error {
	dir := g.command.Assets
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(dir)
	if len(entries) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		if err = art.Export(dir); err == nil {
			g.print("Copied the built-in files to %s", dir)
		}
	}
	if err != nil {
		return fmt.Errorf("--assets needs a folder: %w", err)
	}
	return nil
}

func (g *game) openTraining() (mode, error) {
	w, err := g.duel.Game.NewWorld(g.newMatch())
	if err != nil {
		return nil, err
	}
	t := &training{offline: offline{couch: g.newCouch(), match: render.Local(w)}}
	g.showBoxes = true
	if dir := g.command.Assets; dir != "" {
		if t.watcher, err = fsnotify.NewWatcher(); err == nil {
			g.closers = append(g.closers, t.watcher.Close)
			err = t.watcher.Add(dir)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot watch %q for changes: %w", dir, err)
		}
		g.print("Watching %s for changes", dir)
	}
	return t, nil
}

func (t *training) frame() {
	t.offline.frame()
	if t.game.hotkey(ebiten.KeyTab) || t.game.padHotkey(ebiten.StandardGamepadButtonCenterLeft) {
		t.dummy = (t.dummy + 1) % dummyKinds
	}
	if t.watcher != nil {
		t.watch()
	}
}

func (t *training) rows() []menu.Row {
	return []menu.Row{{Label: "Dummy", Value: t.dummy.String(), Adjust: func(step int) {
		t.dummy = dummy(menu.Cycle(int(t.dummy), step, 0, int(dummyKinds)-1))
	}}}
}

func (t *training) inputs(w *sim.World) []sim.Input {
	var in sim.Input
	switch t.dummy {
	case crouches:
		in = duel.Down
	case jumps:
		in = duel.Up
	case blocks:
		if in = duel.Left; t.game.fighter(w, 1).FacingLeft {
			in = duel.Right
		}
		if !t.game.fighter(w, 0).Airborne {
			in |= duel.Down
		}
	case fights:
		in = t.input(w, 1)
	}
	return []sim.Input{t.input(w, 0), in}
}

func (t *training) label(player int8) string {
	if player == 1 {
		return fmt.Sprintf("Dummy %v (Tab)", t.dummy)
	}
	return playerName(player)
}

// watch loads the folder in the background once it is quiet, and then swaps it in.
func (t *training) watch() {
	for waiting := true; waiting; {
		select {
		case event := <-t.watcher.Events:
			if event.Op != fsnotify.Chmod {
				t.changed, t.next = time.Now(), nil
			}
		case err := <-t.watcher.Errors:
			t.game.warn("reading every file again, as changes may have been missed: " + err.Error())
			t.changed, t.next = time.Now(), nil
		default:
			waiting = false
		}
	}
	g := t.game
	if !t.changed.IsZero() && time.Since(t.changed) > settleTime {
		t.changed, t.next = time.Time{}, loadLook(art.Files(g.command.Assets), nil)
	}
	if t.next == nil || !t.next.loader.Progress().Done() {
		return
	}
	if err := t.adopt(t.next); err != nil {
		g.alert("Kept the old files", err.Error())
	} else {
		g.menus.closeFrom(alertPage)
		g.mention("Reloaded %s", g.command.Assets)
	}
	t.next = nil
}

// adopt swaps in all of a loaded look and the sheets beside it, or nothing.
func (t *training) adopt(next *look) error {
	g := t.game
	if err := next.loader.Wait(context.Background()); err != nil {
		return err
	}
	renderer := render.New(render.Options{Warn: g.warn})
	if err := next.bind(g.duel, renderer); err != nil {
		return err
	}
	if err := g.duel.Reload(art.Files(g.command.Assets), t.match.World()); err != nil {
		return err
	}
	for _, warning := range next.loader.Warnings() {
		g.warn(warning)
	}
	g.look, g.renderer = next, renderer
	g.startAmbience()
	return nil
}
