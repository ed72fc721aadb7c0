package core

import (
	"fmt"

	"github.com/sameframe/sameframe/internal/state/layout"
	"github.com/sameframe/sameframe/internal/state/schema"
)

// Table is the handle of a table or singleton.
type Table[T any] struct {
	game  *Game
	index int
	name  string
}

// NewTable adds a table or singleton to the definition.
func NewTable[T any](g *Game, name string, singleton bool, special layout.Special) *Table[T] {
	def := tableDef{schema: schema.Table{Name: name, Singleton: singleton}}
	l, err := layout.Compile[T](name, special)
	if err == nil {
		def.schema.Fields = l.Fields()
	}
	def.create = func() store {
		c := &Column[T]{layout: l, singleton: singleton}
		if singleton {
			c.main.Rows = make([]T, 1)
		}
		return c
	}
	index := g.addTable(def)
	if err != nil {
		g.Fail(err)
	} else if former := l.Former(); len(former) > 0 {
		g.renames.Fields[name] = former
	}
	return &Table[T]{game: g, index: index, name: name}
}

// In returns the table's rows in w.
func (t *Table[T]) In(w *World) *Column[T] {
	if w.game != t.game {
		panic(foreign(t.name))
	}
	return w.stores[t.index].(*Column[T])
}

// foreign is the panic for a handle used on a world of another game.
type foreign string

func (f foreign) Error() string {
	return fmt.Sprintf("sim: %q belongs to another Game than this world; use the handles made along with the world's own game", string(f))
}

// Put returns e's row, adding a zero one if it has none.
func (t *Table[T]) Put(w *World, e Entity) *T {
	c := t.In(w)
	w.Edit("Set")
	if row := c.Get(e); row != nil {
		return row
	}
	if !w.entities.alive(e) {
		panic(fmt.Sprintf("sim: cannot add a row to table %q: entity %v is not alive; check World.Alive before using a stored entity", t.name, e))
	}
	return c.add(w, e)
}

// Remove deletes e's row and reports whether it had one.
func (t *Table[T]) Remove(w *World, e Entity) bool {
	c := t.In(w)
	w.Edit("Remove")
	return c.remove(w, e)
}

// Only returns a singleton's value.
func (t *Table[T]) Only(w *World) *T { return &t.In(w).main.Rows[0] }
