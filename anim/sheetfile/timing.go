package sheetfile

import (
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
)

// maxChecked bounds the positions that TimingWarnings looks at, since tags may
// overlap and repeat without making the file any longer.
const maxChecked = 1 << 22

// Snap returns a copy of a sheet with each frame rounded to the nearest whole
// number of ticks, and at least one: at a rate of 60, 83 ms becomes 5 ticks.
func Snap(sheet *anim.Sheet, rate int) (*anim.Sheet, error) {
	if err := core.CheckRate(rate); err != nil {
		return nil, err
	}
	d := sheet.Spec()
	snap(d.Frames, rate)
	return anim.NewSheet(d)
}

// Retime returns a copy of a sheet in which a tag's frames last the given
// numbers of ticks: one for each frame, from the tag's first to its last,
// whichever way it plays. Other tags over the same frames change with it.
func Retime(sheet *anim.Sheet, rate int, tag string, ticks ...int) (*anim.Sheet, error) {
	if err := core.CheckRate(rate); err != nil {
		return nil, err
	}
	timeline, err := sheet.Timeline(tag)
	if err != nil {
		return nil, err
	}
	d, tick := sheet.Spec(), anim.Second/anim.Time(rate)
	frames := d.Frames[timeline.Tag().From-1 : timeline.Tag().To]
	if len(ticks) != len(frames) {
		return nil, fmt.Errorf("sheet %q: tag %q has %s and got %s; give one for each frame",
			sheet.Name(), tag, say.Count(len(frames), "frame"), say.Count(len(ticks), "length"))
	}
	for i, count := range ticks {
		if most := anim.MaxDuration / tick; count < 1 || anim.Time(count) > most {
			return nil, fmt.Errorf("sheet %q: frame %d of tag %q would last %d ticks; use 1 to %d", sheet.Name(), i+1, tag, count, int64(most))
		}
		frames[i].Duration = anim.Time(count) * tick
	}
	return anim.NewSheet(d)
}

func snap(frames []anim.Frame, rate int) {
	tick := anim.Second / anim.Time(rate)
	for i := range frames {
		frames[i].Duration = max((2*frames[i].Duration+tick)/(2*tick), 1) * tick
	}
}

// TimingWarnings lists the frames that, at normal speed, can be skipped or
// whose tick count varies between the loops of a tag. A snapped sheet has none.
func TimingWarnings(sheet *anim.Sheet, rate int) ([]string, error) {
	if err := core.CheckRate(rate); err != nil {
		return nil, err
	}
	return timingWarnings(sheet, rate), nil
}

// tickRange is the fewest and the most ticks for which a frame shows.
type tickRange struct{ least, most anim.Time }

type timingCheck struct {
	frames   []anim.Frame
	rate     int
	tick     anim.Time
	warnings []string
	unlisted int
}

func timingWarnings(sheet *anim.Sheet, rate int) []string {
	d := sheet.Spec()
	c := timingCheck{frames: d.Frames, rate: rate, tick: anim.Second / anim.Time(rate)}
	whole := true
	for _, frame := range d.Frames {
		whole = whole && frame.Duration%c.tick == 0
	}
	if whole {
		return nil
	}
	c.warnOfRuns(1, len(d.Frames), func(frame int) string {
		if d.Frames[frame-1].Duration >= c.tick {
			return ""
		}
		return "shorter than a tick, so can be skipped"
	})
	if len(d.Tags) == 0 {
		d.Tags = []anim.Tag{{}}
	}
	budget, unchecked := maxChecked, 0
	for _, tag := range d.Tags {
		if timeline, _ := sheet.Timeline(tag.Name); timeline.Len() <= budget {
			budget -= timeline.Len()
			c.checkTag(timeline)
		} else {
			unchecked++
		}
	}
	if c.unlisted > 0 {
		c.warnings = append(c.warnings, say.More(c.unlisted)+" timing warnings")
	}
	if unchecked > 0 {
		c.warnings = append(c.warnings, fmt.Sprintf("the timing of %d tags is not checked, as the tags come to more than %d steps", unchecked, maxChecked))
	}
	return c.warnings
}

func (c *timingCheck) checkTag(timeline *anim.Timeline) {
	tag := timeline.Tag()
	// Each loop starts at another point between two ticks: at every multiple of step, in time.
	step := c.tick
	if tag.Repeat == 0 {
		for rest := timeline.Cycle() % step; rest != 0; {
			step, rest = rest, step%rest
		}
	}
	shown := make([]tickRange, tag.To-tag.From+1)
	for i := range shown {
		shown[i].least = anim.MaxDuration
	}
	for position := range timeline.Len() {
		frame := timeline.Frame(position)
		duration := c.frames[frame-1].Duration
		// ticks counts those that fall in the frame, when the first comes wait after its start.
		ticks := func(wait anim.Time) anim.Time { return (duration - wait + c.tick - 1) / c.tick }
		soonest := (step - timeline.Start(position)%step) % step
		r := &shown[frame-tag.From]
		r.least, r.most = min(r.least, ticks(soonest+c.tick-step)), max(r.most, ticks(soonest))
	}
	where := "the sheet"
	if tag.Name != "" {
		where = fmt.Sprintf("tag %q", tag.Name)
	}
	c.warnOfRuns(tag.From, tag.To, func(frame int) string {
		r := shown[frame-tag.From]
		if r.least == r.most || r.least == 0 { // the second has been called skippable
			return ""
		}
		return fmt.Sprintf("the tick count varies between loops of %s, from %d to %d", where, r.least, r.most)
	})
}

// warnOfRuns gives one warning for each run of frames with one duration and one finding.
func (c *timingCheck) warnOfRuns(from, to int, finding func(frame int) string) {
	var last int
	for first := from; first <= to; first = last + 1 {
		found, duration := finding(first), c.frames[first-1].Duration
		for last = first; last < to && c.frames[last].Duration == duration && finding(last+1) == found; {
			last++
		}
		switch {
		case found == "":
		case len(c.warnings) == jsondoc.MaxWarnings:
			c.unlisted++
		default:
			frames := fmt.Sprintf("frame %d", first)
			if last > first {
				frames = fmt.Sprintf("frames %d to %d", first, last)
			}
			c.warnings = append(c.warnings, fmt.Sprintf("%s (%v at %d Hz): %s; snap the sheet to whole ticks", frames, duration, c.rate, found))
		}
	}
}
