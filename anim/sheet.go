package anim

import (
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Clip is a tag of a sheet, as a plain value that state can hold and compare.
// Get one from [Sheet.Clip]. The zero Clip is none.
type Clip struct{ Sheet, Tag sim.Name }

// Sheet is frames, tags and slices. It never changes, so games and goroutines may share one.
//
// The tag named "" is always there, and plays the whole sheet forward.
type Sheet struct {
	id   sim.Name
	spec SheetSpec
	// timelines holds the whole sheet, then each tag.
	timelines []Timeline
	tags      map[sim.Name]*Timeline
	slices    map[sim.Name][]indexedSlice
}

// indexedSlice is a slice with its place in the sheet.
type indexedSlice struct {
	*Slice
	index int
}

// NewSheet checks a definition and makes a sheet of a copy of it.
func NewSheet(d SheetSpec) (*Sheet, error) {
	s := &Sheet{id: nameOf(d.Name), spec: d.clone()}
	err := s.spec.check()
	if err == nil {
		err = s.index()
	}
	if err != nil {
		return nil, fmt.Errorf("sheet %.100q: %w", d.Name, err)
	}
	return s, nil
}

func nameOf(text string) sim.Name { return sim.Name(core.NameOf(text)) }

func (s *Sheet) index() error {
	d := &s.spec
	clock := newClock(d.Frames)
	s.timelines = make([]Timeline, 1+len(d.Tags))
	s.tags = make(map[sim.Name]*Timeline, len(s.timelines))
	for i := range s.timelines {
		tag := &Tag{From: 1, To: len(d.Frames)}
		if i > 0 {
			tag = &d.Tags[i-1]
		}
		id := nameOf(tag.Name)
		if other := s.tags[id]; other != nil {
			if other.tag.Name == tag.Name {
				return fmt.Errorf("two tags are named %q; rename one", tag.Name)
			}
			return fmt.Errorf("the names of tags %q and %q collide; rename one", other.tag.Name, tag.Name)
		}
		if err := s.timelines[i].plan(s, clock, tag); err != nil {
			return err
		}
		s.tags[id] = &s.timelines[i]
	}
	s.slices = make(map[sim.Name][]indexedSlice)
	for i := range d.Slices {
		slice := &d.Slices[i]
		id := nameOf(slice.Name)
		if same := s.slices[id]; len(same) > 0 && same[0].Name != slice.Name {
			return fmt.Errorf("the names of slices %q and %q collide; rename one", same[0].Name, slice.Name)
		}
		s.slices[id] = append(s.slices[id], indexedSlice{slice, i})
	}
	return nil
}

// Name is what snapshots and reports call the sheet.
func (s *Sheet) Name() string { return s.spec.Name }

// ID is how state refers to the sheet.
func (s *Sheet) ID() sim.Name { return s.id }

// Spec returns a copy of the sheet's pages, frames, tags and slices, with
// defaults filled in.
func (s *Sheet) Spec() SheetSpec { return s.spec.clone() }

// Len is the number of frames.
func (s *Sheet) Len() int { return len(s.spec.Frames) }

// Frame returns a frame, counted from 1.
func (s *Sheet) Frame(frame int) (Frame, error) {
	if frame < 1 || frame > s.Len() {
		return Frame{}, fmt.Errorf("sheet %q has no frame %d; its frames are 1 to %d", s.Name(), frame, s.Len())
	}
	return s.spec.Frames[frame-1], nil
}

// HasTag reports whether the sheet has a tag of that name.
func (s *Sheet) HasTag(name string) bool {
	t := s.tags[nameOf(name)]
	return t != nil && t.tag.Name == name
}

// Timeline returns the sequence and timing of a tag. For an unknown one, the
// error lists those that exist.
func (s *Sheet) Timeline(tag string) (*Timeline, error) {
	if !s.HasTag(tag) {
		return nil, s.noTag(tag)
	}
	return s.tags[nameOf(tag)], nil
}

func (s *Sheet) noTag(tag string) error {
	names := make([]string, len(s.spec.Tags))
	for i, t := range s.spec.Tags {
		names[i] = t.Name
	}
	return fmt.Errorf("sheet %q has no tag %q; its tags are %s", s.Name(), tag, say.Known(names))
}

// Clip returns the clip of a tag. Look clips up while defining the game, so that
// a typo fails before a match starts.
func (s *Sheet) Clip(tag string) (Clip, error) {
	t, err := s.Timeline(tag)
	if err != nil {
		return Clip{}, err
	}
	return t.clip, nil
}

// MustClip is [Sheet.Clip], but panics for an unknown tag.
func (s *Sheet) MustClip(tag string) Clip { return must(s.Clip(tag)) }

// Slice returns the first slice of that name. [Sheet.Spec] lists them all.
func (s *Sheet) Slice(name string) (Slice, bool) {
	id := s.SliceID(name)
	if id == 0 {
		return Slice{}, false
	}
	slice := *s.slices[id][0].Slice
	slice.Keys = slices.Clone(slice.Keys)
	return slice, true
}

// SliceID is how state refers to the slices of that name, or 0 if there are none.
func (s *Sheet) SliceID(name string) sim.Name {
	id := nameOf(name)
	if same := s.slices[id]; len(same) == 0 || same[0].Name != name {
		return 0
	}
	return id
}

// MustSliceID is [Sheet.SliceID], but panics for an unknown slice.
func (s *Sheet) MustSliceID(name string) sim.Name { return must(s.needSlice(name)) }

func (s *Sheet) needSlice(name string) (sim.Name, error) {
	if id := s.SliceID(name); id != 0 {
		return id, nil
	}
	var names []string
	for i := range s.spec.Slices {
		if slice := &s.spec.Slices[i]; s.slices[nameOf(slice.Name)][0].index == i {
			names = append(names, slice.Name)
		}
	}
	return 0, fmt.Errorf("sheet %q has no slice %q; its slices are %s", s.Name(), name, say.Known(names))
}

// names lists every string that state may refer to.
func (s *Sheet) names() []string {
	names := []string{s.Name()}
	for _, tag := range s.spec.Tags {
		names = append(names, tag.Name)
	}
	for _, slice := range s.spec.Slices {
		names = append(names, slice.Name)
	}
	return names
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("anim: %w", err))
	}
	return value
}
