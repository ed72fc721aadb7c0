package explore

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Reach is all that one path shows.
type Reach struct {
	// Features are in the order of their first ticks, which Ticks gives, counted from the start.
	Features []Feature `json:"features"`
	Ticks    []int     `json:"ticks"`
	// Counts is how often each block ran, and Last lists those that ran on the last tick played.
	Counts []uint64 `json:"counts,omitempty"`
	Last   []int    `json:"last,omitempty"`
}

// Survey plays a path to its end or its panic. It leaves the invariants out, as they are no part of a step. watch may be nil.
func Survey(g *sim.Game, counters []uint32, p Path, watch func(*sim.World)) (*Reach, error) {
	(*core.Game)(g).IgnoreInvariants()
	defer (*core.Game)(g).CheckInvariants()
	reach := &Reach{Counts: make([]uint64, len(counters))}
	w, err := p.World(g)
	if _, panicked := errors.AsType[*sim.PanicError](err); panicked {
		return reach, nil
	} else if err != nil {
		return nil, err
	}
	if watch != nil {
		watch(w)
	}
	tick, seen := 0, map[Feature]bool{}
	o := newObserver(g, Counters{Blocks: counters}, true, sink{see: func(f Feature, _ uint64) {
		if !seen[f] {
			seen[f] = true
			reach.Features, reach.Ticks = append(reach.Features, f), append(reach.Ticks, tick)
		}
	}})
	match := w.Match()
	o.begin(w, &match)
	o.opening(&match)
	for inputs := range p.Runs.Each(w.Players()) {
		tick++
		failure := step.Try(w, inputs)
		reach.Last = reach.Last[:0]
		for i, count := range counters {
			if count > 0 {
				reach.Counts[i] += uint64(count)
				reach.Last = append(reach.Last, i)
			}
		}
		if failure != nil {
			o.blocks()
			break
		}
		o.tick()
	}
	return reach, nil
}

// Item is something besides code that a replay can reach.
type Item struct {
	Feature Feature `json:"feature"`
	// Name is as a report prints it. A frame's is that of its clip.
	Name  string `json:"name"`
	Frame int    `json:"frame,omitempty"`
}

// Catalog is all that there is to reach in a game, apart from its code.
type Catalog struct {
	Game        string `json:"game"`
	Frames      []Item `json:"frames"`
	Transitions []Item `json:"transitions"`
	Choices     []Item `json:"choices"`
	Options     []Item `json:"options"`
}

// CatalogOf lists the frames of each tag, and those of each sheet that has no tags.
func CatalogOf(g *sim.Game) *Catalog {
	game, c := (*core.Game)(g), &Catalog{Game: g.Config().Name}
	if library, ok := game.Library().(interface{ Sheets() []*anim.Sheet }); ok {
		for _, sheet := range library.Sheets() {
			c.addFrames(sheet)
		}
	}
	for index, t := range game.Transitions() {
		name := fmt.Sprintf("%s transitions[%d]: %s -> %s", t.Machine, t.Number, strings.Join(t.From, ", "), t.To)
		c.Transitions = append(c.Transitions, Item{Feature: newFeature(transition, uint64(index)), Name: name})
	}
	for _, choice := range game.Choices() {
		c.Choices = append(c.Choices, Item{Feature: choiceFeature(choice.Bytes), Name: choice.Name})
	}
	for _, option := range game.Options() {
		c.Options = append(c.Options, Item{Feature: optionFeature(option.Bytes), Name: option.Name})
	}
	return c
}

func (c *Catalog) addFrames(sheet *anim.Sheet) {
	tags := sheet.Spec().Tags
	if len(tags) == 0 {
		tags = []anim.Tag{{}}
	}
	for _, tag := range tags {
		timeline, err := sheet.Timeline(tag.Name)
		if err != nil {
			continue
		}
		// Repeats and ping-pong add no frame after the first two legs.
		frames := make([]int, min(timeline.Len(), 2*sheet.Len()))
		for position := range frames {
			frames[position] = timeline.Frame(position)
		}
		slices.Sort(frames)
		name := strings.TrimSuffix(sheet.Name()+"/"+tag.Name, "/")
		for _, number := range slices.Compact(frames) {
			c.Frames = append(c.Frames, Item{frameFeature(timeline.Clip(), number), name, number})
		}
	}
}
