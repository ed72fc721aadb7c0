package core

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/schema"
)

// MaxImageSize limits the sum of [Footprint] over an image's tables. Finding a
// divergence holds several images at once, and all must fit in 256 MiB.
const MaxImageSize = 32 << 20

// Footprint is about the bytes that a table takes in a world: its rows, their
// owners, and the index from entity to row.
func Footprint(t schema.Table, owners []Entity) int64 {
	if t.Singleton {
		return int64(t.RowSize())
	}
	return int64(len(owners))*int64(t.RowSize()+8) + 4*int64(highestIndex(owners))
}

func highestIndex(owners []Entity) (highest uint32) {
	for _, e := range owners {
		highest = max(highest, e.Index())
	}
	return highest
}

// Image is a world's state, apart from any game: what a snapshot holds.
type Image struct {
	Game, Version string
	Rate          int
	Tick          int32
	Rand          uint64
	Match         Match
	Inputs        []uint64
	Slots, Free   []uint32
	// Tables are in name order.
	Tables []TableImage
	// Names has the string of every Name in Tables.
	Names map[uint32]string
}

// TableImage is the rows of one table, as canonical bytes. A singleton has one row and no owners.
type TableImage struct {
	schema.Table
	Owners []Entity
	Rows   []byte
}

// Len is the number of rows.
func (t *TableImage) Len() int {
	if t.Singleton {
		return 1
	}
	return len(t.Owners)
}

// Place names an element of a row for a message.
func (t *TableImage) Place(row int, f schema.Field, element int) string {
	place := fmt.Sprintf("%q", t.Name+f.Selector(element))
	if t.Singleton {
		return place
	}
	return fmt.Sprintf("%s of entity %v", place, t.Owners[row])
}

// Schema lists the tables' schemas.
func (m *Image) Schema() []schema.Table {
	tables := make([]schema.Table, len(m.Tables))
	for i, t := range m.Tables {
		tables[i] = t.Table
	}
	return tables
}

// names yields the names in the tables, leaving out immediate repeats, with a way to say where each is.
func (m *Image) names() iter.Seq2[uint32, func() string] {
	return func(yield func(uint32, func() string) bool) {
		var (
			t            *TableImage
			f            schema.Field
			row, element int
		)
		place := func() string { return t.Place(row, f, element) }
		for i := range m.Tables {
			t = &m.Tables[i]
			size := t.RowSize()
			for _, f = range t.Fields {
				if f.Kind != schema.Name {
					continue
				}
				for e, offset := range f.Offsets() {
					last := uint32(0)
					for r := range t.Len() {
						if name := uint32(schema.Load(t.Rows[r*size+offset:], 4, false)); name != last {
							row, element, last = r, e, name
							if !yield(name, place) {
								return
							}
						}
					}
				}
			}
		}
	}
}

// Image copies out the state.
func (w *World) Image() (*Image, error) {
	var size int64
	for index, s := range w.stores {
		t := w.game.tables[index].schema
		// Listing the owners may copy the rows, so it waits until they are known to fit.
		if rows := int64(s.Len()) * int64(t.RowSize()); size+rows > MaxImageSize {
			size += rows
		} else {
			owners, _ := s.live()
			size += Footprint(t, owners)
		}
	}
	if size > MaxImageSize {
		return nil, fmt.Errorf("the world needs %d bytes and a snapshot holds at most %d; keep less state", size, MaxImageSize)
	}
	c := w.game.config
	m := &Image{
		Game: c.Name, Version: c.Version, Rate: c.Rate,
		Tick: w.tick, Rand: w.rand.state, Match: w.Match(), Inputs: slices.Clone(w.Inputs()),
		Slots: slices.Clone(w.entities.slots), Free: slices.Clone(w.entities.free),
		Names: map[uint32]string{0: ""},
	}
	for _, index := range w.game.byName {
		s := w.stores[index]
		owners, count := s.live()
		t := TableImage{Table: w.game.tables[index].schema, Owners: slices.Clone(owners)}
		t.Rows = make([]byte, 0, count*t.RowSize())
		for from := 0; from < count; from += BlockRows {
			t.Rows = append(t.Rows, s.canonical(from, min(from+BlockRows, count), &w.scratch)...)
		}
		m.Tables = append(m.Tables, t)
	}
	for name, place := range m.names() {
		if _, known := m.Names[name]; !known {
			text, ok := w.game.Text(name)
			if !ok {
				return nil, fmt.Errorf("%s holds %#08x, which is not a Name of this game; make names with Game.Name, and install every sheet", place(), name)
			}
			m.Names[name] = text
		}
	}
	return m, nil
}

// ErrInconsistent marks an image that no world could have made.
var ErrInconsistent = errors.New("its state contradicts itself")

// Restore replaces w's state with the image's, or returns an error and changes
// nothing. It returns the fields and tables that the image lacks, which are zero.
func (w *World) Restore(m *Image) (zeroed []string, err error) {
	w.MustBeIdle("Unmarshal")
	if reason := w.Held(); reason != "" {
		return nil, fmt.Errorf("this world is %s, so restoring it would be a desync; restore into another world", reason)
	}
	fresh, zeroed, err := w.game.restore(m.Renamed(w.game.renames), w.library)
	if err != nil {
		return nil, err
	}
	w.state = fresh.state
	w.restart(true)
	return zeroed, nil
}

// Restore returns a new world with the image's state. It does not run set-up.
func (g *Game) Restore(m *Image) (w *World, zeroed []string, err error) {
	if err := g.Err(); err != nil {
		return nil, nil, err
	}
	g.seal()
	return g.restore(m.Renamed(g.renames), g.Library())
}

// restore takes an image that has today's names.
func (g *Game) restore(m *Image, library Library) (*World, []string, error) {
	if m.Game != g.config.Name {
		return nil, nil, fmt.Errorf("it is of game %q, not %q", m.Game, g.config.Name)
	}
	if m.Rate != g.config.Rate {
		return nil, nil, fmt.Errorf("it was made at %d ticks a second and this game runs at %d; set Config.Rate back to load it", m.Rate, g.config.Rate)
	}
	var added []string
	var lost []schema.Change
	for _, change := range schema.Compare(m.Schema(), g.Schema()) {
		switch change.Kind {
		case schema.Added:
			added = append(added, change.Path)
		case schema.Lost:
			lost = append(lost, change)
		}
	}
	if len(lost) > 0 {
		const mostListed = 20
		listed := say.First(lost, mostListed, schema.Change.String)
		return nil, nil, fmt.Errorf("since it was made, %s; put that back to load it", strings.Join(listed, ", "))
	}
	if err := g.checkFits(m); err != nil {
		return nil, nil, err
	}
	w := g.blankWorld()
	w.tick, w.rand, w.match, w.library, w.edited = m.Tick, Rand{m.Rand}, fixMatch(m.Match), library, true
	copy(w.inputs[:], m.Inputs)
	w.entities = allocator{slots: slices.Clone(m.Slots), free: slices.Clone(m.Free)}
	if err := w.load(m); err != nil {
		return nil, nil, fmt.Errorf("%w: %w", ErrInconsistent, err)
	}
	for _, check := range g.checks {
		if err := check(w, func(name uint32) string { return m.Names[name] }); err != nil {
			return nil, nil, err
		}
	}
	if err := g.checkNames(m); err != nil {
		return nil, nil, err
	}
	return w, added, nil
}

// checkFits counts the fields that the image lacks, which take no room in it but do in a world.
func (g *Game) checkFits(m *Image) error {
	var size int64
	for _, t := range m.Tables {
		size += Footprint(g.tables[g.indexOf(t.Name)].schema, t.Owners)
	}
	if size > MaxImageSize {
		return fmt.Errorf("with the fields added since it was made, it needs %d bytes, and the limit is %d", size, MaxImageSize)
	}
	return nil
}

func (w *World) load(m *Image) error {
	if err := w.entities.check(); err != nil {
		return err
	}
	for _, t := range m.Tables {
		index := w.game.indexOf(t.Name)
		for _, e := range t.Owners {
			if !w.entities.alive(e) {
				return fmt.Errorf("table %q has a row for entity %v, which is not alive", t.Name, e)
			}
		}
		rows := t.Rows
		if now := w.game.tables[index].schema; !now.SameLayout(t.Table) {
			rows = schema.NewConverter(t.Table, now).Convert(nil, rows, t.Len())
		}
		if err := w.stores[index].load(t.Owners, rows); err != nil {
			return fmt.Errorf("table %q: %w", t.Name, err)
		}
	}
	return nil
}

func (g *Game) checkNames(m *Image) error {
	unknown := map[uint32]bool{}
	for name, text := range m.Names {
		if known, _ := g.Text(name); known != text {
			unknown[name] = true
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	for name, place := range m.names() {
		if unknown[name] {
			return fmt.Errorf("%s is %q, which is no sheet, tag, slice or other name of this game; put it back to load it", place(), m.Names[name])
		}
	}
	return nil
}
