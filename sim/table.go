package sim

import (
	"iter"
	"reflect"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Table holds at most one T for each entity, in the order they were added.
//
// A pointer to a row lasts until its system returns, whatever is spawned or
// despawned meanwhile. One taken between steps lasts until the world is next
// stepped or restored.
type Table[T any] core.Table[T]

// NewTable adds a table to the game. Snapshots and reports know it by name.
func NewTable[T any](g *Game, name string) *Table[T] {
	return (*Table[T])(core.NewTable[T](g.core(), name, false, specialKind))
}

// Was gives the names that the table had in earlier builds, latest first, so that
// their snapshots and replays keep working. It returns t.
//
// A renamed field takes a tag instead: `sameframe:"was=OldName"`.
func (t *Table[T]) Was(names ...string) *Table[T] {
	t.core().Was(names)
	return t
}

func specialKind(t reflect.Type) schema.Kind {
	switch t {
	case reflect.TypeFor[Name]():
		return schema.Name
	case reflect.TypeFor[Entity]():
		return schema.Entity
	case reflect.TypeFor[fixed.Num]():
		return schema.Fixed
	}
	return ""
}

func (t *Table[T]) core() *core.Table[T] { return (*core.Table[T])(t) }

// Set adds or overwrites e's row, and returns it. It panics if e is not alive.
func (t *Table[T]) Set(w *World, e Entity, value T) *T {
	row := t.core().Put(w.core(), core.Entity(e))
	*row = value
	return row
}

// Get returns e's row, or nil if it has none or is not alive.
func (t *Table[T]) Get(w *World, e Entity) *T { return t.core().In(w.core()).Get(core.Entity(e)) }

// Has reports whether e has a row.
func (t *Table[T]) Has(w *World, e Entity) bool {
	return t.core().In(w.core()).Peek(core.Entity(e)) != nil
}

// Remove deletes e's row, and reports whether it had one. It is safe during iteration.
func (t *Table[T]) Remove(w *World, e Entity) bool { return t.core().Remove(w.core(), core.Entity(e)) }

// Len is the number of rows.
func (t *Table[T]) Len(w *World) int { return t.core().In(w.core()).Len() }

// All yields every entity and its row, in order. A loop skips rows that are
// added or removed while it runs.
func (t *Table[T]) All(w *World) iter.Seq2[Entity, *T] {
	// One call of yield and no defer, so that the caller's loop body is inlined.
	return func(yield func(Entity, *T) bool) {
		column := t.core().In(w.core())
		segment, rest := column.First()
		var dead core.Entity
		for next := 0; ; next++ {
			owners, rows := segment.Owners, segment.Rows[:len(segment.Owners)]
			// The outer loop steps over a dead row, which leaves the inner one a single jump for each row.
			// While none is dead, a caller that ignores the entities never brings them from memory.
			for i := uint(0); i < uint(len(owners)); i++ {
				for ; i < uint(len(owners)) && (!column.AnyDead() || owners[i] != dead); i++ {
					if !yield(Entity(owners[i]), &rows[i]) {
						return
					}
				}
			}
			if rest == 0 {
				return
			}
			segment, rest = column.Later(next, rest)
		}
	}
}

// Singleton is one T in each world, such as the round timer. It starts as zero.
type Singleton[T any] core.Table[T]

// NewSingleton adds a singleton to the game. It shares its names with tables.
func NewSingleton[T any](g *Game, name string) *Singleton[T] {
	return (*Singleton[T])(core.NewTable[T](g.core(), name, true, specialKind))
}

// Was is [Table.Was] for a singleton.
func (s *Singleton[T]) Was(names ...string) *Singleton[T] {
	(*core.Table[T])(s).Was(names)
	return s
}

// Get returns the world's value. The pointer lasts as long as a [Table]'s.
func (s *Singleton[T]) Get(w *World) *T { return (*core.Table[T])(s).Only(w.core()) }
