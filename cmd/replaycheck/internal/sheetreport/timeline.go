package sheetreport

import (
	"fmt"

	"github.com/sameframe/sameframe/anim"
)

// Tags may overlap and repeat without making a file longer, so the work on timelines has its own bounds.
const (
	maxSteps   = 1 << 19 // over all tags
	maxLookups = 1 << 24 // steps times slices
	maxSpans   = 1 << 19
)

// timeline is the first play of a tag at normal speed. Its ticks count from 1,
// as frame data does: tick 1 is the one on which the clip starts.
type timeline struct {
	Tag    string `json:"tag"`
	Ticks  int64  `json:"ticks"`
	Loops  bool   `json:"loops"`
	Steps  []step `json:"steps"`
	Slices []live `json:"slices"`

	tag anim.Tag
}

// span is a run of ticks. One of no ticks is a frame that is skipped.
type span struct {
	Start int64 `json:"start"`
	Ticks int64 `json:"ticks"`
}

func (s span) end() int64 { return s.Start + s.Ticks }

type step struct {
	Frame int `json:"frame"`
	span
}

// live is when any slice of one name has an area.
type live struct {
	Name     string `json:"name"`
	Startup  int64  `json:"startup"`  // ticks before the first live one
	Active   int64  `json:"active"`   // live ticks
	Recovery int64  `json:"recovery"` // ticks after the last live one
	Spans    []span `json:"live"`
}

func (r *report) planTimelines(sheet *anim.Sheet) {
	tags := r.played.Tags
	if len(tags) == 0 {
		tags = []anim.Tag{{}}
	}
	groups := groupByName(r.played.Slices)
	steps, spans := int64(0), 0
	for _, tag := range tags {
		clip, _ := sheet.Timeline(tag.Name)
		more := steps + int64(clip.Len())
		if more > maxSteps || more*int64(len(r.played.Slices)) > maxLookups || spans > maxSpans {
			continue
		}
		steps = more
		t := r.plan(clip)
		for _, group := range groups {
			if l, ever := t.whenLive(group); ever {
				t.Slices, spans = append(t.Slices, l), spans+len(l.Spans)
			}
		}
		r.timelines = append(r.timelines, t)
	}
	if left := len(tags) - len(r.timelines); left > 0 {
		r.warnings = append(r.warnings, fmt.Sprintf("%s: %d of %d timelines are left out, as they are too long to print", r.path, left, len(tags)))
	}
}

func (r *report) plan(clip *anim.Timeline) timeline {
	ticksBefore := func(t anim.Time) int64 { return int64((t + r.tick - 1) / r.tick) }
	tag := clip.Tag()
	t := timeline{Tag: tag.Name, tag: tag, Ticks: ticksBefore(clip.Cycle()), Loops: tag.Repeat == 0, Slices: []live{}}
	for position := range clip.Len() {
		frame, start := clip.Frame(position), clip.Start(position)
		first, end := ticksBefore(start), ticksBefore(start+r.played.Frames[frame-1].Duration)
		t.Steps = append(t.Steps, step{frame, span{Start: first + 1, Ticks: end - first}})
	}
	return t
}

func groupByName(slices []anim.Slice) (groups [][]anim.Slice) {
	places := map[string]int{}
	for _, slice := range slices {
		place, known := places[slice.Name]
		if !known {
			place, groups = len(groups), append(groups, nil)
			places[slice.Name] = place
		}
		groups[place] = append(groups[place], slice)
	}
	return groups
}

func isLive(group []anim.Slice, frame int) bool {
	for _, slice := range group {
		if _, ok := slice.KeyAt(frame); ok {
			return true
		}
	}
	return false
}

func (t timeline) whenLive(group []anim.Slice) (l live, ever bool) {
	for _, s := range t.Steps {
		if s.Ticks == 0 || !isLive(group, s.Frame) {
			continue
		}
		l.Active += s.Ticks
		if last := len(l.Spans) - 1; last >= 0 && l.Spans[last].end() == s.Start {
			l.Spans[last].Ticks += s.Ticks
		} else {
			l.Spans = append(l.Spans, s.span)
		}
	}
	if l.Spans == nil {
		return l, false
	}
	l.Name, l.Startup, l.Recovery = group[0].Name, l.Spans[0].Start-1, t.Ticks+1-l.Spans[len(l.Spans)-1].end()
	return l, true
}
