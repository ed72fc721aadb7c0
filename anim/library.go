package anim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// library is one revision of a game's sheets. Once the game is sealed it never
// changes: replacing a sheet makes a new one, so a world keeps the timing that
// its rows were anchored against.
type library struct {
	clips      clipTable
	tickLength Time
	// sheets are in name order.
	sheets   []*Sheet
	revision int

	playbacks         *sim.Table[playback]
	watched           *sim.Table[struct{}]
	placements        *sim.Table[placement]
	completed, looped *sim.Event[Event]
}

// Revision implements core.Library.
func (l *library) Revision() int { return l.revision }

// Sheets lets package manifest describe a game that has no world yet.
func (l *library) Sheets() []*Sheet { return slices.Clone(l.sheets) }

func libraryOf(w *sim.World) *library {
	l, _ := (*core.World)(w).Library().(*library)
	return l
}

func needLibrary(w *sim.World) *library {
	l := libraryOf(w)
	if l == nil {
		panic("anim: this game has no sheets; call anim.Install while defining it")
	}
	return l
}

// install returns the game's library, adding anim's tables and events on first use.
func install(g *sim.Game) *library {
	game := (*core.Game)(g)
	if l, ok := game.Library().(*library); ok {
		return l
	}
	game.MustBeOpen("install animation")
	l := &library{
		clips:      newClipTable(nil),
		tickLength: Second / Time(max(1, game.Config().Rate)),
		playbacks:  sim.NewTable[playback](g, "anim.playback"),
		watched:    sim.NewTable[struct{}](g, "anim.watched"),
		placements: sim.NewTable[placement](g, "anim.placement"),
		completed:  sim.NewEvent[Event](g, "anim.completed"),
		looped:     sim.NewEvent[Event](g, "anim.looped"),
	}
	game.AddSystem(core.System{Name: "anim.events", Run: func(w *core.World) { emitEvents((*sim.World)(w)) }}, true)
	game.AddRestoreCheck(checkRestored)
	game.SetLibrary(l)
	return l
}

// Install gives a game its sheets, and may be called again to add more. A second
// sheet under one name is a mistake in the definition: [Replace] reloads one.
func Install(g *sim.Game, sheets ...*Sheet) {
	game := (*core.Game)(g)
	game.MustBeOpen("install sheets")
	l := install(g)
	var added []*Sheet
	for _, s := range sheets {
		if s == nil || s.timelines == nil {
			game.Fail(errors.New("anim.Install got a nil or zero sheet; check the error of the call that made it"))
			continue
		}
		at, taken := l.search(s.Name())
		if taken {
			game.Fail(fmt.Errorf("sheet %q is installed twice; give each its own name, or reload with anim.Replace", s.Name()))
		} else if err := game.AddNames(s.names()...); err != nil {
			game.Fail(fmt.Errorf("sheet %q: %w", s.Name(), err))
		} else {
			l.sheets, added = slices.Insert(l.sheets, at, s), append(added, s)
			l.revision++
		}
	}
	l.clips.add(added, l.sheets)
}

func (l *library) search(name string) (at int, found bool) {
	return slices.BinarySearchFunc(l.sheets, name, func(s *Sheet, name string) int { return cmp.Compare(s.Name(), name) })
}

func (l *library) cursor(row *playback, now sim.Tick) cursor {
	return cursor{row, l.clips.find(row.Clip), now, row.Speed.Scale(l.tickLength)}
}

func (l *library) noSheet(name string) error {
	var names []string
	if l != nil {
		for _, s := range l.sheets {
			names = append(names, s.Name())
		}
	}
	return fmt.Errorf("this game has no sheet %q; those given to anim.Install are %s", name, say.Known(names))
}

func (l *library) noClip(clip Clip, text func(sim.Name) string) error {
	if l != nil {
		if whole := l.clips.find(Clip{Sheet: clip.Sheet}); whole != nil {
			return whole.sheet.noTag(text(clip.Tag))
		}
	}
	return l.noSheet(text(clip.Sheet))
}

// Sheets lists the sheets that a world plays, in name order.
func Sheets(w *sim.World) []*Sheet {
	if l := libraryOf(w); l != nil {
		return l.Sheets()
	}
	return nil
}

// FindSheet returns the world's sheet of that name, or an error that lists its sheets.
func FindSheet(w *sim.World, name string) (*Sheet, error) {
	l := libraryOf(w)
	if l != nil {
		if at, found := l.search(name); found {
			return l.sheets[at], nil
		}
	}
	return nil, l.noSheet(name)
}

// FindClip returns the timeline, and through it the sheet and tag, that a clip
// stands for in a world. Clip{Sheet: id} finds a sheet by its id. The error
// lists the sheets or tags that exist.
func FindClip(w *sim.World, clip Clip) (*Timeline, error) {
	l := libraryOf(w)
	if l != nil {
		if t := l.clips.find(clip); t != nil {
			return t, nil
		}
	}
	return nil, l.noClip(clip, w.Game().Text)
}

// Revision rises with each sheet that is installed or replaced, so that caches can tell.
func Revision(w *sim.World) int {
	if l := libraryOf(w); l != nil {
		return l.revision
	}
	return 0
}

// checkRestored refuses rows that playback could not read.
func checkRestored(world *core.World, text func(uint32) string) error {
	w := (*sim.World)(world)
	l := libraryOf(w)
	for e, row := range l.playbacks.All(w) {
		if l.clips.find(row.Clip) == nil {
			return fmt.Errorf("entity %v cannot play on: %w", e, l.noClip(row.Clip, func(n sim.Name) string { return text(uint32(n)) }))
		}
		if row.Phase < 0 || row.Phase > maxCycle || row.Moved < 0 || row.Anchor < 0 || row.Anchor > w.Tick() || row.Thaw < 0 || row.Thaw > sim.MaxTick {
			return fmt.Errorf("%w: entity %v has an impossible playback", core.ErrInconsistent, e)
		}
	}
	return nil
}
