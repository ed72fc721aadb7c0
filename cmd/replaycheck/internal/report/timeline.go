package report

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// timeline is a table with a column for each tick around a divergence.
type timeline struct {
	Ticks  []sim.Tick
	Tick   sim.Tick
	Groups []laneGroup
}

// laneGroup is a player or an entity.
type laneGroup struct {
	Name  string
	Lanes []lane
}

type lane struct {
	Name  string
	Spans []span
}

// span is some ticks on which a lane shows the same.
type span struct {
	Ticks int
	// Class is "held", "clip", "frame", "differs", or "" for nothing.
	Class, Text, Title string
}

func laneOf(name string, moments []protocol.Moment, cell func(protocol.Moment) span) lane {
	l := lane{Name: name}
	for _, m := range moments {
		s := cell(m)
		if n := len(l.Spans) - 1; n >= 0 && s.Class != "" && s.Class == l.Spans[n].Class && s.Title == l.Spans[n].Title {
			l.Spans[n].Ticks++
		} else {
			s.Ticks = 1
			l.Spans = append(l.Spans, s)
		}
	}
	return l
}

// timeline sets the finding's first target beside the reference. It is nil if no tick could be played.
func (f Finding) timeline() *timeline {
	d := f.first()
	if len(d.Timeline) == 0 {
		return nil
	}
	t := &timeline{Tick: d.Tick}
	players := 0
	for _, m := range d.Timeline {
		t.Ticks, players = append(t.Ticks, m.Tick), max(players, len(m.Inputs))
	}
	for player := range players {
		t.Groups = append(t.Groups, inputLanes(d.Timeline, player, f.replay.Buttons))
	}
	var entities []uint64
	for _, m := range slices.Concat(d.Timeline, d.ReferenceTimeline) {
		for _, s := range m.Shown {
			if !slices.Contains(entities, s.Entity) {
				entities = append(entities, s.Entity)
			}
		}
	}
	for _, e := range entities {
		group := laneGroup{Name: "entity " + core.EntityFromBits(e).String()}
		if len(d.ReferenceTimeline) > 0 {
			group.Lanes = frameLanes(d.Reference, d.Timeline, d.ReferenceTimeline, nil, e)
		}
		group.Lanes = append(group.Lanes, frameLanes(f.results[0].Target, d.Timeline, d.Timeline, d.ReferenceTimeline, e)...)
		t.Groups = append(t.Groups, group)
	}
	return t
}

// inputLanes has a lane for each button that the player touches.
func inputLanes(moments []protocol.Moment, player int, buttons []string) laneGroup {
	input := func(m protocol.Moment) sim.Input {
		if player < len(m.Inputs) {
			return m.Inputs[player]
		}
		return 0
	}
	var touched sim.Input
	for _, m := range moments {
		touched |= input(m)
	}
	group := laneGroup{Name: fmt.Sprint("player ", player)}
	if touched == 0 {
		group.Lanes = []lane{laneOf("nothing held", moments, func(protocol.Moment) span { return span{} })}
	}
	for ; touched != 0; touched &= touched - 1 {
		button := touched & -touched
		name := script.Spell(button, buttons)
		group.Lanes = append(group.Lanes, laneOf(name, moments, func(m protocol.Moment) span {
			if input(m)&button == 0 {
				return span{}
			}
			return span{Class: "held", Title: name}
		}))
	}
	return group
}

// frameLanes shows an entity's clips and frames in one run, and marks the frames that are not the reference's.
func frameLanes(name string, columns, run, reference []protocol.Moment, entity uint64) []lane {
	clips := laneOf(name, columns, func(m protocol.Moment) span {
		if s, _ := shownAt(run, m.Tick, entity); s != nil {
			return span{Class: "clip", Text: s.Clip(), Title: s.Clip()}
		}
		return span{}
	})
	frames := laneOf("", columns, func(m protocol.Moment) span {
		s, _ := shownAt(run, m.Tick, entity)
		if s == nil {
			return span{}
		}
		cell := span{Class: "frame", Text: strconv.Itoa(s.Frame), Title: s.Spell()}
		if want, played := shownAt(reference, m.Tick, entity); played && (want == nil || want.Spell() != s.Spell()) {
			cell.Class = "differs"
		}
		return cell
	})
	return []lane{clips, frames}
}

// shownAt is what an entity shows on a tick, if anything, and whether the run has that tick.
func shownAt(run []protocol.Moment, tick sim.Tick, entity uint64) (shown *capture.Shown, played bool) {
	at := slices.IndexFunc(run, func(m protocol.Moment) bool { return m.Tick == tick })
	if at < 0 {
		return nil, false
	}
	if i := slices.IndexFunc(run[at].Shown, func(s capture.Shown) bool { return s.Entity == entity }); i >= 0 {
		shown = &run[at].Shown[i]
	}
	return shown, true
}
