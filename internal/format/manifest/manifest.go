// Package manifest describes what a build's behaviour depends on, apart from
// its code. Replays store one and peers exchange one, so that a difference is
// named instead of showing up as a wrong hash.
package manifest

import (
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/sim"
)

// Manifest is a game's settings, schema, sheets and data digests. Encode it with
// package bounded, and [Manifest.Check] it after decoding.
type Manifest struct {
	Game    string         `msgpack:"game"`
	Version string         `msgpack:"game_version"`
	Rate    int            `msgpack:"rate"`
	Buttons []string       `msgpack:"buttons"`
	Schema  []schema.Table `msgpack:"schema"`
	Sheets  []Sheet        `msgpack:"sheets"`
	Data    []core.Data    `msgpack:"data"`
}

// Sheet is the part of a sheet that can reach the simulation. Where frames lie in the image cannot.
type Sheet struct {
	Name      string   `msgpack:"name"`
	Durations []int64  `msgpack:"durations"`
	Canvases  []Canvas `msgpack:"canvases"`
	Tags      []Tag    `msgpack:"tags"`
	Slices    []Slice  `msgpack:"slices"`
	// Digest is set only in a [Sheet.Stub].
	Digest uint64 `msgpack:"digest,omitempty"`
}

// Canvas is the untrimmed size from one frame until the next Canvas.
type Canvas struct {
	Frame int      `msgpack:"frame"`
	Size  [2]int32 `msgpack:"size"`
}

// Tag is anim.Tag.
type Tag struct {
	Name      string         `msgpack:"name"`
	From      int            `msgpack:"from"`
	To        int            `msgpack:"to"`
	Direction anim.Direction `msgpack:"direction"`
	Repeat    int            `msgpack:"repeat,omitempty"`
	Next      string         `msgpack:"next,omitempty"`
	Data      string         `msgpack:"data,omitempty"`
}

// Slice is anim.Slice.
type Slice struct {
	Name string `msgpack:"name"`
	Data string `msgpack:"data,omitempty"`
	Keys []Key  `msgpack:"keys"`
}

// Key is anim.SliceKey.
type Key struct {
	Frame  int     `msgpack:"frame"`
	Bounds []int32 `msgpack:"bounds"`
	Center []int32 `msgpack:"center,omitempty"`
	Pivot  []int32 `msgpack:"pivot,omitempty"`
}

// Of describes a game with the sheets that its new worlds get.
func Of(g *sim.Game) Manifest {
	game := (*core.Game)(g)
	return describe(game, game.Library())
}

func describe(g *core.Game, library core.Library) Manifest {
	c := g.Config()
	m := Manifest{Game: c.Name, Version: c.Version, Rate: c.Rate, Buttons: c.Buttons, Schema: g.Schema(), Data: g.Data()}
	if l, ok := library.(interface{ Sheets() []*anim.Sheet }); ok {
		for _, s := range l.Sheets() {
			m.Sheets = append(m.Sheets, describeSheet(s.Spec()))
		}
	}
	return m
}

func describeSheet(d anim.SheetSpec) Sheet {
	s := Sheet{Name: d.Name}
	for i, f := range d.Frames {
		s.Durations = append(s.Durations, int64(f.Duration))
		if i == 0 || f.Canvas != d.Frames[i-1].Canvas {
			s.Canvases = append(s.Canvases, Canvas{i + 1, [2]int32{f.Canvas.W, f.Canvas.H}})
		}
	}
	for _, t := range d.Tags {
		s.Tags = append(s.Tags, Tag(t))
	}
	for _, slice := range d.Slices {
		described := Slice{Name: slice.Name, Data: slice.Data}
		for _, k := range slice.Keys {
			key := Key{Frame: k.Frame, Bounds: []int32{k.Bounds.X, k.Bounds.Y, k.Bounds.W, k.Bounds.H}}
			if k.HasCenter {
				key.Center = []int32{k.Center.X, k.Center.Y, k.Center.W, k.Center.H}
			}
			if k.HasPivot {
				key.Pivot = []int32{k.Pivot.X, k.Pivot.Y}
			}
			described.Keys = append(described.Keys, key)
		}
		s.Slices = append(s.Slices, described)
	}
	return s
}

var errLongName = fmt.Errorf("it has a name above the limit of %d bytes", core.MaxNameBytes)

// Check refuses a decoded manifest that no game could have.
func (m *Manifest) Check() error {
	if err := core.CheckRate(m.Rate); err != nil {
		return err
	}
	if len(m.Buttons) > core.MaxButtons || len(m.Schema) > core.MaxTables {
		return errors.New("it has too many buttons or tables")
	}
	if m.longestName() > core.MaxNameBytes {
		return errLongName
	}
	fields := 0
	for i, t := range m.Schema {
		if fields += len(t.Fields); fields > core.MaxTotalFields {
			return fmt.Errorf("it has more than the limit of %d fields", core.MaxTotalFields)
		}
		if i > 0 && t.Name <= m.Schema[i-1].Name {
			return fmt.Errorf("table %q is out of name order", t.Name)
		}
		if err := t.Check(); err != nil {
			return err
		}
	}
	return nil
}

func (m *Manifest) longestName() int {
	longest := max(len(m.Game), len(m.Version))
	for _, button := range m.Buttons {
		longest = max(longest, len(button))
	}
	for _, t := range m.Schema {
		longest = max(longest, len(t.Name))
	}
	for _, d := range m.Data {
		longest = max(longest, len(d.Name))
	}
	for _, s := range m.Sheets {
		longest = max(longest, s.longestName())
	}
	return longest
}

// Check refuses a decoded sheet that no game could have.
func (s Sheet) Check() error {
	if s.longestName() > core.MaxNameBytes {
		return errLongName
	}
	return nil
}

func (s Sheet) longestName() int {
	longest := len(s.Name)
	for _, t := range s.Tags {
		longest = max(longest, len(t.Name))
	}
	for _, slice := range s.Slices {
		longest = max(longest, len(slice.Name))
	}
	return longest
}
