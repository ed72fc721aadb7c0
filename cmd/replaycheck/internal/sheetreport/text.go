package sheetreport

import (
	"fmt"
	"io"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/say"
)

func (r *report) writeText(w io.Writer) {
	d := r.written
	snapped := ""
	if r.Snap {
		snapped = ", snapped to whole ticks"
	}
	fmt.Fprintf(w, "%s: %s sheet, %s, %s, %s; %d ticks a second%s\n", r.path, r.format,
		say.Count(len(d.Frames), "frame"), say.Count(len(d.Tags), "tag"), say.Count(len(d.Slices), "slice"), r.Rate, snapped)
	for i, page := range d.Pages {
		line(w, "page %d: %dx%d %s", i, page.Size.W, page.Size.H, imageName(page))
	}

	const frameRow = "%5v  %-20s %8s %7s  %s"
	line(w, "\n"+frameRow, "frame", "rect", "ms", "ticks", "")
	for i, f := range d.Frames {
		line(w, frameRow, i+1, rect(f.Rect), decimal(f.Duration, anim.Millisecond), decimal(r.played.Frames[i].Duration, r.tick), r.notes(f))
	}
	for _, slice := range d.Slices {
		writeSlice(w, slice)
	}
	for _, t := range r.timelines {
		t.write(w)
	}
}

func imageName(page anim.Page) string {
	if imagehead.IsEmbedded(page.Image) {
		return "(embedded)"
	}
	return say.Text(page.Image)
}

// line prints a row without the padding of its empty last columns.
func line(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf(format, args...), " "))
}

func rect(r anim.Rect) string { return fmt.Sprintf("%dx%d at %d,%d", r.W, r.H, r.X, r.Y) }

func (r *report) notes(f anim.Frame) string {
	var notes []string
	if len(r.written.Pages) > 1 {
		notes = append(notes, fmt.Sprintf("page %d", f.Page))
	}
	if f.Rotated {
		notes = append(notes, "rotated")
	}
	if f.Offset != (anim.Point{}) || f.Canvas != (anim.Size{W: f.Rect.W, H: f.Rect.H}) {
		notes = append(notes, fmt.Sprintf("at %d,%d of %dx%d", f.Offset.X, f.Offset.Y, f.Canvas.W, f.Canvas.H))
	}
	if f.Name != "" {
		notes = append(notes, fmt.Sprintf("%q", f.Name))
	}
	return strings.Join(notes, "  ")
}

func writeSlice(w io.Writer, slice anim.Slice) {
	line(w, "\nslice %q: %s%s", slice.Name, say.Count(len(slice.Keys), "key"), labelled(", data", slice.Data))
	for _, key := range slice.Keys {
		area := rect(key.Bounds)
		if key.HasCenter {
			area += ", centre " + rect(key.Center)
		}
		if key.HasPivot {
			area += fmt.Sprintf(", pivot %d,%d", key.Pivot.X, key.Pivot.Y)
		}
		if key.Bounds.W == 0 || key.Bounds.H == 0 {
			area = "hidden"
		}
		line(w, "  from frame %d: %s", key.Frame, area)
	}
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%s %q", label, text)
}

func (t timeline) write(w io.Writer) {
	title, plays := fmt.Sprintf("tag %q", t.Tag), "loops"
	if t.Tag == "" {
		title = "whole sheet"
	}
	if !t.Loops {
		plays = "plays " + say.Count(t.tag.Repeat, "time")
	}
	line(w, "\n%s: frames %d-%d %v, %s, %s%s%s", title, t.tag.From, t.tag.To, t.tag.Direction, plays,
		say.Count(t.Ticks, "tick"), labelled(", then", t.tag.Next), labelled(", data", t.tag.Data))
	const row = "  %-11v %5v %6v"
	line(w, row, "ticks", "frame", "lasts")
	for _, s := range t.Steps {
		line(w, row, s.span, s.Frame, s.Ticks)
	}
	for _, l := range t.Slices {
		if l.Active == t.Ticks {
			line(w, "  %q is live throughout", l.Name)
			continue
		}
		spans := each(l.Spans, func(_ int, s span) string { return s.String() })
		line(w, "  %q is live on ticks %s: start-up %d, active %d, recovery %d", l.Name, strings.Join(spans, ", "), l.Startup, l.Active, l.Recovery)
	}
}

func (s span) String() string {
	switch s.Ticks {
	case 0:
		return "skipped"
	case 1:
		return fmt.Sprint(s.Start)
	}
	return fmt.Sprintf("%d-%d", s.Start, s.end()-1)
}
