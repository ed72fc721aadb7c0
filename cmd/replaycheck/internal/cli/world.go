package cli

import (
	"bufio"
	"fmt"
	"io"
	"slices"

	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/statediff"
)

// value is one field of a world, with the same entity and path as in a divergence.
type value struct {
	Entity string `json:"entity"`
	Path   string `json:"path"`
	Value  string `json:"value"`

	index uint32
}

func printWorld(out io.Writer, c capture.State, asJSON bool) error {
	image, err := snapfile.Decode(c.Snapshot)
	if err != nil {
		return err
	}
	values := valuesOf(image, c.Shown)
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
	for i, v := range values {
		if i > 0 && v.Entity != values[i-1].Entity {
			fmt.Fprintf(w, "entity %s\n", v.Entity)
		}
		fmt.Fprintf(w, "  %-*s  %s\n", width, say.Text(v.Path), say.Text(v.Value))
	}
	return w.Flush()
}

// valuesOf lists the world's own fields and singletons, then each entity's.
func valuesOf(image *core.Image, shown []capture.Shown) []value {
	var values []value
	add := func(e core.Entity, path, text string) {
		v := value{Path: path, Value: text, index: e.Index()}
		if e.Index() != 0 {
			v.Entity = e.String()
		}
		values = append(values, v)
	}
	for path, text := range statediff.WorldValues(image) {
		add(core.Entity{}, path, text)
	}
	for _, s := range shown {
		add(core.EntityFromBits(s.Entity), "frameOf", s.Spell())
		add(core.EntityFromBits(s.Entity), "timeOf", s.Time.String())
	}
	for _, t := range image.Tables {
		size := t.RowSize()
		for row := range t.Len() {
			var owner core.Entity
			if !t.Singleton {
				owner = t.Owners[row]
			}
			if size == 0 {
				add(owner, t.Name, statediff.Present)
			}
			for _, f := range t.Fields {
				for i, offset := range f.Offsets() {
					add(owner, t.Name+f.Selector(i), statediff.Spell(image, f.Kind, t.Rows[row*size+offset:]))
				}
			}
		}
	}
	slices.SortStableFunc(values, func(a, b value) int { return int(a.index) - int(b.index) })
	return values
}
