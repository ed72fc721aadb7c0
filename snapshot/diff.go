package snapshot

import (
	"fmt"

	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/internal/state/statediff"
	"github.com/sameframe/sameframe/sim"
)

// Difference is one value on which two snapshots disagree.
type Difference struct {
	// Entity is zero for a singleton, and for the world's own fields.
	Entity sim.Entity
	// Path is the table's name, then the Go selector: "fighter.Boxes[1].W". The
	// world's own fields are "world.Tick", "world.Rand" and so on.
	Path string
	// Want and Got are the two values. A row, table or field that one side lacks
	// is "absent" there.
	Want, Got string
}

func (d Difference) String() string {
	text := fmt.Sprintf("%s: want %s, got %s", d.Path, d.Want, d.Got)
	if d.Entity != (sim.Entity{}) {
		text = fmt.Sprintf("entity %v %s", d.Entity, text)
	}
	return say.Text(text)
}

// Diff compares two snapshots field by field, and needs no game to do it. It
// lists the first 1000 differing values, the game's own tables first, then as
// many of the tables and fields that the two do not share.
func Diff(want, got []byte) ([]Difference, error) {
	a, err := snapfile.Decode(want)
	if err != nil {
		return nil, fmt.Errorf("first snapshot: %w", err)
	}
	b, err := snapfile.Decode(got)
	if err != nil {
		return nil, fmt.Errorf("second snapshot: %w", err)
	}
	return diff(a, b), nil
}

func diff(want, got *core.Image) []Difference {
	var found []Difference
	for _, d := range statediff.Diff(want, got) {
		found = append(found, Difference{sim.Entity(d.Entity), d.Path, d.Want, d.Got})
	}
	most := len(found) + statediff.Limit
	for _, c := range schema.Compare(want.Schema(), got.Schema()) {
		if c.Kind != schema.Reordered && len(found) < most {
			found = append(found, Difference{Path: c.Path, Want: c.Was, Got: c.Now})
		}
	}
	return found
}
