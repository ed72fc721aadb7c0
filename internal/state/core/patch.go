package core

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/sameframe/sameframe/internal/state/schema"
)

// MaxDataText is the longest declared data whose text is kept, to show how it changed.
const MaxDataText = 4 << 20

// patches is what lets a game read, and explain, the files of its earlier builds. None of it reaches a hash.
type patches struct {
	renames schema.Renames
	texts   map[string]string
}

func newPatches() patches {
	return patches{schema.Renames{Tables: schema.Former{}, Fields: map[string]map[string]schema.Former{}}, map[string]string{}}
}

// Renames is the game's former names. They are shared.
func (g *Game) Renames() schema.Renames { return g.renames }

// Was declares the table's former names.
func (t *Table[T]) Was(names []string) {
	t.game.MustBeOpen(fmt.Sprintf("give table %q a former name", t.name))
	for _, was := range names {
		t.game.checkName(fmt.Sprintf("a former name of table %q", t.name), was, false)
		if err := t.game.renames.Tables.Add(t.name, was); err != nil {
			t.game.Fail(fmt.Errorf("table %q: %w", t.name, err))
		}
	}
}

func (g *Game) keepText(name string, data []byte) {
	if len(data) <= MaxDataText && utf8.Valid(data) && !bytes.Contains(data, []byte{0}) {
		g.texts[name] = string(data)
	}
}

// DataText returns declared data, if it is text.
func (g *Game) DataText(name string) (string, bool) {
	text, ok := g.texts[name]
	return text, ok
}

// Renamed returns the image under today's names. The two share their rows.
func (m *Image) Renamed(r schema.Renames) *Image {
	renamed := *m
	renamed.Tables = slices.Clone(m.Tables)
	tables, _ := r.Apply(m.Schema())
	for i, t := range tables {
		renamed.Tables[i].Table = t
	}
	slices.SortFunc(renamed.Tables, func(a, b TableImage) int { return cmp.Compare(a.Name, b.Name) })
	return &renamed
}

// Salvage is [Game.Restore] for an image with tables or fields that the game has
// since lost. It drops those that are gone, and converts what [schema.Salvage] can.
func (g *Game) Salvage(m *Image) (*World, error) {
	if err := g.Err(); err != nil {
		return nil, err
	}
	g.seal()
	m = m.Renamed(g.renames)
	m.Tables = slices.DeleteFunc(m.Tables, func(t TableImage) bool {
		_, kept := g.search(t.Name)
		return !kept
	})
	if err := g.checkFits(m); err != nil {
		return nil, err
	}
	for i, t := range m.Tables {
		if now := g.tables[g.indexOf(t.Name)].schema; now.Singleton == t.Singleton && !now.SameLayout(t.Table) {
			rows, err := schema.Salvage(t.Table, now, t.Rows, t.Len())
			if err != nil {
				return nil, fmt.Errorf("since it was made, %w; put that back to load it", err)
			}
			m.Tables[i] = TableImage{now, t.Owners, rows}
		}
	}
	w, _, err := g.restore(m, g.Library())
	return w, err
}
