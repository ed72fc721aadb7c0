package anim

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Replace reloads the game's sheet of the same name. Entities in the worlds
// given keep their clip and phase; worlds made later get the new sheet too, and
// any other world keeps the old one.
//
// Frames, timing and spans may change, and tags and slices may be added or
// reordered. It changes nothing and returns an error if there is no such sheet,
// an image size differs, a tag or slice is gone, or one of the worlds is being
// recorded or played online, where a reload would be a desync.
//
// The images of an .aseprite file grow with its frames, so their sizes may
// differ; bind the new ones.
func Replace(g *sim.Game, sheet *Sheet, worlds ...*sim.World) error {
	if sheet == nil {
		return errors.New("anim.Replace got a nil sheet; check the error of the call that made it")
	}
	game := (*core.Game)(g)
	l, err := replaced(game, sheet, worlds)
	if err != nil {
		return fmt.Errorf("cannot replace sheet %q: %w", sheet.Name(), err)
	}
	for _, w := range worlds {
		(*core.World)(w).Edit("anim.Replace")
		old := libraryOf(w)
		for _, row := range old.playbacks.All(w) {
			if c := old.cursor(row, w.Tick()); c.timeline != l.clips.find(row.Clip) {
				c.anchor()
			}
		}
		(*core.World)(w).SetLibrary(l)
	}
	game.SetLibrary(l)
	return nil
}

// replaced makes every check, and returns the library with the new sheet in it.
func replaced(game *core.Game, sheet *Sheet, worlds []*sim.World) (*library, error) {
	old, _ := game.Library().(*library)
	if old == nil {
		return nil, old.noSheet(sheet.Name())
	}
	at, found := old.search(sheet.Name())
	if !found {
		return nil, old.noSheet(sheet.Name())
	}
	if err := sheet.canReplace(old.sheets[at]); err != nil {
		return nil, err
	}
	for _, world := range worlds {
		w := (*core.World)(world)
		w.MustBeIdle("anim.Replace")
		if w.Game() != game {
			return nil, errors.New("one of the worlds belongs to another game")
		}
		if reason := w.Held(); reason != "" {
			return nil, fmt.Errorf("a world is %s, where a reload would be a desync; reload in a match that is not", reason)
		}
	}
	if err := game.AddNames(sheet.names()...); err != nil {
		return nil, err
	}
	l := *old
	l.sheets = slices.Clone(l.sheets)
	l.sheets[at] = sheet
	l.clips = newClipTable(l.sheets)
	l.revision++
	return &l, nil
}

func (s *Sheet) canReplace(old *Sheet) error {
	was := old.spec
	if err := sameImages(was.Pages, s.spec.Pages); err != nil {
		return err
	}
	for _, tag := range was.Tags {
		if !s.HasTag(tag.Name) {
			return fmt.Errorf("tag %q is gone, and the game may still play it; put it back or restart the game", tag.Name)
		}
	}
	for _, slice := range was.Slices {
		if s.SliceID(slice.Name) == 0 {
			return fmt.Errorf("slice %q is gone, and the game may still use it; put it back or restart the game", slice.Name)
		}
	}
	return nil
}

func sameImages(was, now []Page) error {
	if slices.ContainsFunc(was, Page.isAseprite) || slices.ContainsFunc(now, Page.isAseprite) {
		return nil
	}
	if len(was) != len(now) {
		return fmt.Errorf("it has %d images and had %d; restart the game to change that", len(now), len(was))
	}
	for i, page := range was {
		if size := now[i].Size; size != page.Size {
			return fmt.Errorf("its image is %dx%d and was %dx%d; restart the game to change that", size.W, size.H, page.Size.W, page.Size.H)
		}
	}
	return nil
}

// isAseprite reports whether the image is the first that is made from an .aseprite file.
func (p Page) isAseprite() bool {
	extension := strings.ToLower(path.Ext(p.Image))
	return extension == ".aseprite" || extension == ".ase"
}
