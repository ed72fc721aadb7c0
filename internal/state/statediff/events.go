package statediff

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
)

// EventDifference is one way in which two runs of a tick emitted different events.
type EventDifference struct {
	Event string `json:"event"`
	// Path is such as "event hit[0].Damage", or "event hit" for how many there were.
	Path string `json:"path"`
	Want string `json:"want"`
	Got  string `json:"got"`
}

// Events compares what [core.World.CopyEvents] gave for two worlds of a game.
func Events(g *core.Game, want, got []core.Events) (found []EventDifference) {
	spell := func(kind schema.Kind, b []byte) string {
		if kind == schema.Name {
			return strconv.Quote(g.Spell(uint32(schema.Load(b, kind.Size(), false))))
		}
		return Spell(nil, kind, b)
	}
	for kind := range want {
		a, b, t := want[kind], got[kind], g.EventSchema(kind)
		if a.Count != b.Count {
			found = append(found, EventDifference{t.Name, "event " + t.Name, fmt.Sprint(a.Count, " emitted"), fmt.Sprint(b.Count, " emitted")})
			continue
		}
		for i, size := 0, t.RowSize(); i < a.Count && len(found) < Limit; i++ {
			for _, f := range t.Fields {
				for element, offset := range f.Offsets() {
					if x, y := a.Rows[i*size+offset:][:f.Kind.Size()], b.Rows[i*size+offset:][:f.Kind.Size()]; !bytes.Equal(x, y) && len(found) < Limit {
						found = append(found, EventDifference{t.Name, fmt.Sprintf("event %s[%d]%s", t.Name, i, f.Selector(element)), spell(f.Kind, x), spell(f.Kind, y)})
					}
				}
			}
		}
	}
	return found
}
