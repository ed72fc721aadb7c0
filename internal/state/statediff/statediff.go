// Package statediff compares two world images field by field, and spells their values.
package statediff

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Limit is the most differences that Diff lists.
const Limit = 1000

// The values of a row, table or field that only one side has.
const (
	Present = "present"
	Absent  = "absent"
)

// Difference is one value on which two images disagree.
type Difference struct {
	// Entity is zero for a singleton and for the world's own fields.
	Entity    core.Entity
	Path      string
	Want, Got string
}

// Diff lists the differences in the tables and fields that both images have.
// The game's own tables come first, since they are usually the cause.
func Diff(want, got *core.Image) []Difference {
	d := differ{want: want, got: got}
	for _, library := range [...]bool{false, true} {
		for i := range want.Tables {
			a := &want.Tables[i]
			j, shared := slices.BinarySearchFunc(got.Tables, a.Name, func(t core.TableImage, name string) int { return strings.Compare(t.Name, name) })
			if shared && got.Tables[j].Singleton == a.Singleton && strings.HasPrefix(a.Name, "anim.") == library {
				d.table(a, &got.Tables[j])
			}
		}
	}
	d.world()
	return d.found
}

type differ struct {
	want, got *core.Image
	found     []Difference
}

func (d *differ) add(e core.Entity, path, want, got string) {
	if want != got && len(d.found) < Limit {
		d.found = append(d.found, Difference{e, path, want, got})
	}
}

func (d *differ) world() {
	theirs := map[string]string{}
	for path, value := range WorldValues(d.got) {
		theirs[path] = value
	}
	for path, value := range WorldValues(d.want) {
		if other, ok := theirs[path]; ok {
			d.add(core.Entity{}, path, value, other)
		}
	}
	d.firstOf("world.Slots", d.want.Slots, d.got.Slots, func(slot uint32) string {
		if slot&core.FreeSlot != 0 {
			return fmt.Sprintf("free after generation %d", slot&^core.FreeSlot)
		}
		return fmt.Sprintf("generation %d", slot)
	})
	d.firstOf("world.Free", d.want.Free, d.got.Free, func(index uint32) string { return fmt.Sprint(index) })
}

// firstOf adds the first place at which two of the allocator's lists differ.
func (d *differ) firstOf(path string, want, got []uint32, spell func(uint32) string) {
	at := func(list []uint32, i int) string {
		if i < len(list) {
			return spell(list[i])
		}
		return Absent
	}
	for i := range max(len(want), len(got)) {
		if i >= min(len(want), len(got)) || want[i] != got[i] {
			d.add(core.Entity{}, fmt.Sprintf("%s[%d]", path, i), at(want, i), at(got, i))
			return
		}
	}
}

// WorldValues yields the path and value of the state that lies outside tables.
func WorldValues(m *core.Image) iter.Seq2[string, string] {
	values := [][2]string{
		{"world.Tick", fmt.Sprint(m.Tick)},
		{"world.Rand", fmt.Sprintf("%#016x", m.Rand)},
		{"world.Entities", fmt.Sprint(len(m.Slots) - len(m.Free))},
		{"world.Match.Seed", fmt.Sprint(m.Match.Seed)},
		{"world.Match.Players", fmt.Sprint(m.Match.Players)},
		{"world.Match.Options", fmt.Sprintf("%q", m.Match.Options)},
	}
	for player, input := range m.Inputs {
		values = append(values,
			[2]string{fmt.Sprintf("world.Match.Choices[%d]", player), fmt.Sprintf("%q", m.Match.Choices[player])},
			[2]string{fmt.Sprintf("world.Input[%d]", player), fmt.Sprintf("%#x", input)})
	}
	return func(yield func(string, string) bool) {
		for _, v := range values {
			if !yield(v[0], v[1]) {
				return
			}
		}
	}
}

// pair is a field in both images.
type pair struct {
	field     schema.Field
	want, got []int
}

func (d *differ) table(want, got *core.TableImage) {
	if slices.Equal(want.Owners, got.Owners) && bytes.Equal(want.Rows, got.Rows) && want.SameLayout(got.Table) || want.Len()+got.Len() == 0 {
		return
	}
	var pairs []pair
	for a, b := range want.Shared(got.Table) {
		pairs = append(pairs, pair{a, a.Offsets(), b.Offsets()})
	}
	if want.Singleton {
		d.row(core.Entity{}, want.Name, pairs, want.Rows, got.Rows)
		return
	}
	unmatched := make(map[core.Entity]int, len(got.Owners))
	for row, e := range got.Owners {
		unmatched[e] = row
	}
	wantSize, gotSize, sameRows := want.RowSize(), got.RowSize(), len(want.Owners) == len(got.Owners)
	for row, e := range want.Owners {
		if other, ok := unmatched[e]; ok {
			delete(unmatched, e)
			d.row(e, want.Name, pairs, want.Rows[row*wantSize:], got.Rows[other*gotSize:])
		} else {
			sameRows = false
			d.add(e, want.Name, Present, Absent)
		}
	}
	for row, e := range got.Owners {
		if _, ok := unmatched[e]; ok {
			d.add(e, want.Name, Absent, Present)
		} else if sameRows && want.Owners[row] != e {
			sameRows = false
			d.add(e, want.Name, fmt.Sprintf("row %d", slices.Index(want.Owners, e)), fmt.Sprintf("row %d", row))
		}
	}
}

func (d *differ) row(e core.Entity, table string, pairs []pair, want, got []byte) {
	for _, p := range pairs {
		size := p.field.Kind.Size()
		for i := 0; i < len(p.want) && len(d.found) < Limit; i++ {
			if a, b := want[p.want[i]:][:size], got[p.got[i]:][:size]; !bytes.Equal(a, b) {
				d.add(e, table+p.field.Selector(i), Spell(d.want, p.field.Kind, a), Spell(d.got, p.field.Kind, b))
			}
		}
	}
}

// Spell writes the element at the start of b as a person would.
func Spell(m *core.Image, kind schema.Kind, b []byte) string {
	v := schema.Load(b, kind.Size(), kind.Signed())
	switch {
	case kind == schema.Bool:
		return strconv.FormatBool(v != 0)
	case kind == schema.Fixed:
		return fixed.Num(v).String()
	case kind == schema.Name:
		return strconv.Quote(m.Names[uint32(v)])
	case kind == schema.Entity:
		return core.EntityFromBits(v).String()
	case kind.Signed():
		return strconv.FormatInt(int64(v), 10)
	}
	return strconv.FormatUint(v, 10)
}
