// Package capture freezes what a world holds and shows on one tick, so that two
// machines' worlds can be compared field by field.
package capture

import (
	"fmt"
	"strconv"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/internal/state/statediff"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// State is all that both hashes cover on one tick, in a form that can leave the process.
type State struct {
	Tick     sim.Tick `json:"tick"`
	Snapshot []byte   `json:"snapshot"`
	Shown    []Shown  `json:"shown,omitempty"`
}

// Shown is what an animated entity shows.
type Shown struct {
	// Entity is core.Entity.Bits.
	Entity uint64    `json:"entity"`
	Sheet  string    `json:"sheet"`
	Tag    string    `json:"tag"`
	Frame  int       `json:"frame"`
	Time   anim.Time `json:"time"`
}

// Clip spells the sheet and tag.
func (s Shown) Clip() string { return s.Sheet + "/" + s.Tag }

// Spell spells the clip and the frame.
func (s Shown) Spell() string { return s.Clip() + " frame " + strconv.Itoa(s.Frame) }

// Take captures a world.
func Take(w *sim.World) (State, error) {
	data, err := snapshot.Marshal(w)
	return State{Tick: w.Tick(), Snapshot: data, Shown: Show(w)}, err
}

// Show lists what each animated entity shows.
func Show(w *sim.World) []Shown {
	var all []Shown
	for e, s := range anim.All(w) {
		all = append(all, Shown{core.Entity(e).Bits(), w.Game().Text(s.Clip.Sheet), w.Game().Text(s.Clip.Tag), s.Frame, s.Time})
	}
	return all
}

// Recorded captures an image as the recording's build would have shown it.
func Recorded(m *manifest.Manifest, image *core.Image) (State, error) {
	data, err := snapfile.Encode(image)
	c := State{Tick: sim.Tick(image.Tick), Snapshot: data}
	// If the recorded sheets cannot play these rows, the state alone has to tell the story.
	if w, err := m.Playback(image); err == nil {
		c.Shown = Show(w)
	}
	return c, err
}

// Renamed returns a capture from an earlier build under today's names.
func (s State) Renamed(r schema.Renames) (State, error) {
	image, err := snapfile.Decode(s.Snapshot)
	if err == nil {
		s.Snapshot, err = snapfile.Encode(image.Renamed(r))
	}
	return s, err
}

// Diff is [statediff.Diff] in the public type.
func Diff(want, got *core.Image) (found []snapshot.Difference) {
	for _, d := range statediff.Diff(want, got) {
		found = append(found, snapshot.Difference{Entity: sim.Entity(d.Entity), Path: d.Path, Want: d.Want, Got: d.Got})
	}
	return found
}

// Compare lists the fields on which two captures differ, then the entities that
// show another frameOf or timeOf. It leaves out what only one's schema has.
func Compare(want, got State) ([]snapshot.Difference, error) {
	a, err := snapfile.Decode(want.Snapshot)
	if err != nil {
		return nil, err
	}
	b, err := snapfile.Decode(got.Snapshot)
	if err != nil {
		return nil, err
	}
	found := Diff(a, b)
	add := func(e core.Entity, path, want, got string) {
		if want != got && len(found) < statediff.Limit {
			found = append(found, snapshot.Difference{Entity: sim.Entity(e), Path: path, Want: want, Got: got})
		}
	}
	theirs := make(map[uint64]Shown, len(got.Shown))
	for _, s := range got.Shown {
		theirs[s.Entity] = s
	}
	for _, s := range want.Shown {
		if other, ok := theirs[s.Entity]; ok && other != s {
			add(core.EntityFromBits(s.Entity), "frameOf", s.Spell(), other.Spell())
			add(core.EntityFromBits(s.Entity), "timeOf", fmt.Sprint(s.Time), fmt.Sprint(other.Time))
		}
	}
	return found, nil
}
