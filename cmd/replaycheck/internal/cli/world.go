package cli

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fields"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
)

// Filter is the flags that choose a part of a world.
type Filter struct {
	Entity []string `placeholder:"E" help:"Print only these entities: 2.1, or 2 for any generation."`
	Table  []string `sep:"none" placeholder:"NAME" help:"Print only these tables; \"world\" has the tick and the inputs."`
}

// tables finds the names that the flags mean. A flag is one name or, failing that, a list.
func (f Filter) tables(image *core.Image) (chosen []string, err error) {
	known := []string{fields.World}
	for _, t := range image.Tables {
		known = append(known, t.Name)
	}
	find := func(name string) int {
		if at := slices.Index(known, name); at >= 0 {
			return at
		}
		return slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, strings.TrimSpace(name)) })
	}
	for _, flag := range f.Table {
		names := []string{flag}
		if find(flag) < 0 {
			names = strings.Split(flag, ",")
		}
		for _, name := range names {
			at := find(name)
			if at < 0 {
				return nil, fmt.Errorf("--table %q is no table of this game; it has %s", name, say.Known(known))
			}
			chosen = append(chosen, known[at])
		}
	}
	return chosen, nil
}

// entities finds the indices of the living entities that the flags name.
func (f Filter) entities(image *core.Image) (indices []uint32, err error) {
	for _, name := range f.Entity {
		first, second, exact := strings.Cut(strings.TrimSpace(name), ".")
		index, badIndex := strconv.ParseUint(first, 10, 32)
		generation, badGeneration := strconv.ParseUint(second, 10, 32)
		switch {
		case badIndex != nil || index == 0 || exact && badGeneration != nil:
			return nil, fmt.Errorf("--entity is %q; write it as reports do, such as 2.1, or give the index alone", name)
		case index > uint64(len(image.Slots)) || image.Slots[index-1]&core.FreeSlot != 0:
			return nil, fmt.Errorf("there is no entity %s on tick %d", name, image.Tick)
		case exact && generation != uint64(image.Slots[index-1]):
			return nil, fmt.Errorf("there is no entity %s on tick %d; that index is entity %d.%d", name, image.Tick, index, image.Slots[index-1])
		}
		indices = append(indices, uint32(index))
	}
	return indices, nil
}

// value is one field of a world, with the same entity and path as in a divergence.
type value struct {
	Entity string `json:"entity"`
	Path   string `json:"path"`
	Value  string `json:"value"`
}

func (f Filter) values(image *core.Image, shown []capture.Shown) ([]value, error) {
	tables, err := f.tables(image)
	if err != nil {
		return nil, err
	}
	indices, err := f.entities(image)
	if err != nil {
		return nil, err
	}
	values := []value{}
	for _, v := range fields.List(image, shown, func(e core.Entity, table string) bool {
		return (tables == nil || slices.Contains(tables, table)) && (indices == nil || slices.Contains(indices, e.Index()))
	}) {
		values = append(values, value{fields.Owner(v.Entity), v.Path, v.Text})
	}
	return values, nil
}

func (f Filter) printWorld(out io.Writer, c capture.State, asJSON bool) error {
	image, err := snapfile.Decode(c.Snapshot)
	if err != nil {
		return err
	}
	values, err := f.values(image, c.Shown)
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(out, struct {
			Tick   int32   `json:"tick"`
			Fields []value `json:"fields"`
		}{image.Tick, values})
	}
	width := 0
	for _, v := range values {
		width = max(width, min(len(v.Path), 48))
	}
	w := bufio.NewWriter(out)
	fmt.Fprintf(w, "%s at tick %d\n", say.Text(image.Game), image.Tick)
	entity := ""
	for _, v := range values {
		if v.Entity != entity {
			entity = v.Entity
			fmt.Fprintf(w, "entity %s\n", entity)
		}
		fmt.Fprintf(w, "  %-*s  %s\n", width, say.Text(v.Path), say.Text(v.Value))
	}
	return w.Flush()
}
