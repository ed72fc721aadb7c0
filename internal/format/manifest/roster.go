package manifest

import (
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
)

type knownStub struct {
	of   *anim.Sheet
	stub Sheet
}

// WithStubs describes a game with only a stub of each sheet in a library, and
// returns those sheets too. A game remembers its stubs, because making them for a
// full roster takes far longer than a frame.
func WithStubs(g *core.Game, library core.Library) (Manifest, []*anim.Sheet) {
	m := describe(g, nil)
	l, ok := library.(interface{ Sheets() []*anim.Sheet })
	if !ok {
		return m, nil
	}
	sheets := l.Sheets()
	for _, s := range sheets {
		value, _ := g.SheetStubs().Load(s.Name())
		known, _ := value.(knownStub)
		if known.of != s {
			known = knownStub{s, OfSheet(s).Stub()}
			g.SheetStubs().Store(s.Name(), known)
		}
		m.Sheets = append(m.Sheets, known.stub)
	}
	return m, sheets
}

// OfSheet describes one sheet in full.
func OfSheet(s *anim.Sheet) Sheet { return describeSheet(s.Spec()) }

// CompareSheets is [Compare] for two sheets of one name.
func CompareSheets(was, now Sheet) []Change {
	// Compare spells out every key, which is slow, so it is spared the slices that are the same.
	if slices.EqualFunc(was.Slices, now.Slices, func(a, b Slice) bool { return a.Name == b.Name }) {
		var before, after []Slice
		for i, a := range was.Slices {
			if b := now.Slices[i]; a.Data != b.Data || !slices.EqualFunc(a.Keys, b.Keys, Key.equal) {
				before, after = append(before, a), append(after, b)
			}
		}
		was.Slices, now.Slices = before, after
	}
	return Compare(&Manifest{Sheets: []Sheet{was}}, &Manifest{Sheets: []Sheet{now}})
}

func (k Key) equal(other Key) bool {
	return k.Frame == other.Frame && slices.Equal(k.Bounds, other.Bounds) && slices.Equal(k.Center, other.Center) && slices.Equal(k.Pivot, other.Pivot)
}
