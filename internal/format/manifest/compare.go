package manifest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
)

// Kind is which part of a manifest changed.
type Kind string

// The kinds of change.
const (
	Game    Kind = "game"
	Version Kind = "version"
	Rate    Kind = "rate"
	Buttons Kind = "buttons"
	// Layout is a table or field that was added or reordered.
	Layout Kind = "layout"
	// Lost is a table or field that was removed or retyped.
	Lost Kind = "lost"
	// Renamed is a table or field whose former name the game declares.
	Renamed Kind = "renamed"
	Sheets  Kind = "sheet"
	Data    Kind = "data"
)

const (
	absent  = "absent"
	present = "present"
	// mostListed bounds the changes listed of each kind.
	mostListed = 50
)

// NotPlayed ends the subject of a change in a sheet of which only the digest is known.
const NotPlayed = ", which the match did not play,"

// Change is one difference between two manifests.
type Change struct {
	Kind Kind `json:"kind"`
	// Subject names what changed, such as `sheet "hero": duration of frame 7 (tag "jab")`.
	Subject string `json:"subject"`
	Was     string `json:"was"`
	Now     string `json:"now"`
}

func (c Change) String() string {
	switch {
	case c.Was == absent:
		return say.Text(c.Subject + " was added")
	case c.Now == absent:
		return say.Text(c.Subject + " was removed")
	}
	return say.Text(fmt.Sprintf("%s changed from %s to %s", c.Subject, c.Was, c.Now))
}

// Compare lists what changed from was to now. The order of sheets and tags is no change.
func Compare(was, now *Manifest) []Change { return CompareRenamed(was, now, schema.Renames{}) }

// CompareRenamed is [Compare] for a game that declares former names.
func CompareRenamed(was, now *Manifest, former schema.Renames) []Change {
	c := comparer{listed: map[Kind]int{}}
	c.add(Game, "the game", strconv.Quote(was.Game), strconv.Quote(now.Game))
	c.add(Version, "the version", strconv.Quote(was.Version), strconv.Quote(now.Version))
	c.add(Rate, "the rate", strconv.Itoa(was.Rate), strconv.Itoa(now.Rate))
	c.add(Buttons, "the button list", fmt.Sprintf("%q", was.Buttons), fmt.Sprintf("%q", now.Buttons))
	tables, renames := former.Apply(was.Schema)
	for _, r := range renames {
		c.add(Renamed, "the name of a "+r.What, strconv.Quote(r.Was), strconv.Quote(r.Now))
	}
	for _, change := range schema.Compare(schema.InNameOrder(tables), now.Schema) {
		kind := Layout
		if change.Kind == schema.Lost {
			kind = Lost
		}
		c.add(kind, fmt.Sprintf("%s %q", change.What, change.Path), change.Was, change.Now)
	}
	match(&c, Sheets, "sheet", was.Sheets, now.Sheets, func(s Sheet) string { return s.Name }, c.sheet)
	match(&c, Data, "data", was.Data, now.Data, func(d core.Data) string { return d.Name }, func(subject string, a, b core.Data) {
		c.add(Data, subject, spellDigest(a.Digest), spellDigest(b.Digest))
	})
	return c.changes
}

// Edited reports whether the change is of a kind, and to something that both sides have.
func (c Change) Edited(kind Kind) bool { return c.Kind == kind && c.Was != absent && c.Now != absent }

// Name is that of the table, field or data that was added, removed or changed.
func (c Change) Name() string {
	_, quoted, _ := strings.Cut(c.Subject, " ")
	name, _ := strconv.Unquote(quoted)
	return name
}

// Unvouched lists today's tables and fields of which a recording says nothing, as they are new or retyped.
func Unvouched(changes []Change) (paths []string) {
	for _, c := range changes {
		if c.Kind == Layout && c.Was == absent || c.Edited(Lost) {
			paths = append(paths, c.Name())
		}
	}
	return paths
}

// Has reports whether a change is of one of the kinds.
func Has(changes []Change, kinds ...Kind) bool {
	return slices.ContainsFunc(changes, func(c Change) bool { return slices.Contains(kinds, c.Kind) })
}

type comparer struct {
	changes []Change
	listed  map[Kind]int
}

func (c *comparer) add(kind Kind, subject, was, now string) {
	if was != now && c.listed[kind] < mostListed {
		c.listed[kind]++
		c.changes = append(c.changes, Change{kind, subject, was, now})
	}
}

// match pairs things by name, and those that share a name in order.
func match[T any](c *comparer, kind Kind, what string, was, now []T, name func(T) string, both func(subject string, a, b T)) {
	subject := func(item T) string { return fmt.Sprintf("%s %q", what, name(item)) }
	unmatched := map[string][]int{}
	for i, item := range now {
		unmatched[name(item)] = append(unmatched[name(item)], i)
	}
	for _, item := range was {
		if same := unmatched[name(item)]; len(same) > 0 {
			unmatched[name(item)] = same[1:]
			both(subject(item), item, now[same[0]])
		} else {
			c.add(kind, subject(item), present, absent)
		}
	}
	for i, item := range now {
		if same := unmatched[name(item)]; len(same) > 0 && i >= same[0] {
			c.add(kind, subject(item), absent, present)
		}
	}
}

func (c *comparer) sheet(subject string, was, now Sheet) {
	if was.IsStub() || now.IsStub() {
		c.add(Sheets, subject+NotPlayed, spellDigest(was.Stub().Digest), spellDigest(now.Stub().Digest))
		return
	}
	c.add(Sheets, subject+": the number of frames", strconv.Itoa(len(was.Durations)), strconv.Itoa(len(now.Durations)))
	for i := 0; i < min(len(was.Durations), len(now.Durations)) && c.listed[Sheets] < mostListed; i++ {
		if a, b := was.Durations[i], now.Durations[i]; a != b {
			c.add(Sheets, fmt.Sprintf("%s: the duration of frame %d%s", subject, i+1, now.tagsOf(i+1)), spellDuration(a), spellDuration(b))
		}
	}
	match(c, Sheets, subject+": tag", was.Tags, now.Tags, func(t Tag) string { return t.Name }, func(subject string, a, b Tag) {
		if a != b {
			c.add(Sheets, subject, a.spell(), b.spell())
		}
	})
	match(c, Sheets, subject+": slice", was.Slices, now.Slices, func(s Slice) string { return s.Name }, func(subject string, a, b Slice) {
		c.add(Sheets, subject+" data", quote(a.Data), quote(b.Data))
		if frame, before, after := firstChange(a.Keys, b.Keys, Key.describe); before != after {
			c.add(Sheets, fmt.Sprintf("%s on frame %d%s", subject, frame, now.tagsOf(frame)), before, after)
		}
	})
	frame, before, after := firstChange(was.Canvases, now.Canvases, Canvas.describe)
	c.add(Sheets, fmt.Sprintf("%s: the canvas of frame %d", subject, frame), before, after)
}

// firstChange finds the first frame on which two lists of keys give different values.
func firstChange[T any](was, now []T, describe func(T) (frame int, value string)) (frame int, before, after string) {
	before, after = "nothing", "nothing"
	for before == after && len(was)+len(now) > 0 {
		var a, b int
		var nextBefore, nextAfter string
		if len(was) > 0 {
			a, nextBefore = describe(was[0])
		}
		if len(now) > 0 {
			b, nextAfter = describe(now[0])
		}
		takeWas, takeNow := len(was) > 0 && (len(now) == 0 || a <= b), len(now) > 0 && (len(was) == 0 || b <= a)
		if takeWas {
			frame, before, was = a, nextBefore, was[1:]
		}
		if takeNow {
			frame, after, now = b, nextAfter, now[1:]
		}
	}
	return frame, before, after
}

func (c Canvas) describe() (int, string) { return c.Frame, fmt.Sprintf("%dx%d", c.Size[0], c.Size[1]) }

func (k Key) describe() (int, string) {
	text := fmt.Sprint("bounds ", k.Bounds)
	if len(k.Center) > 0 {
		text += fmt.Sprint(" centre ", k.Center)
	}
	if len(k.Pivot) > 0 {
		text += fmt.Sprint(" pivot ", k.Pivot)
	}
	return k.Frame, text
}

func (t Tag) spell() string {
	text := fmt.Sprintf("frames %d-%d %v", t.From, t.To, t.Direction)
	if t.Repeat != 0 {
		text += fmt.Sprintf(" repeat %d", t.Repeat)
	}
	if t.Next != "" {
		text += " next " + quote(t.Next)
	}
	if t.Data != "" {
		text += " data " + quote(t.Data)
	}
	return text
}

// quote shortens free text, but so that different texts still read differently.
func quote(text string) string {
	if len(text) <= core.MaxNameBytes {
		return strconv.Quote(text)
	}
	return fmt.Sprintf("%.40q… (%d bytes, digest %016x)", text, len(text), xxh3.HashString(text))
}

func spellDigest(digest uint64) string { return fmt.Sprintf("digest %016x", digest) }

func spellDuration(flicks int64) string {
	if time := anim.Time(flicks); time%anim.Millisecond == 0 {
		return time.String()
	}
	// Snapped durations are thirds of a millisecond, which read better as decimals.
	thousandths := flicks * 10 / int64(anim.Millisecond/100)
	return fmt.Sprintf("%d.%03dms", thousandths/1000, thousandths%1000)
}

func (s Sheet) tagsOf(frame int) string {
	var names []string
	for _, t := range s.Tags {
		if t.From <= frame && frame <= t.To {
			names = append(names, t.Name)
		}
	}
	if names == nil {
		return ""
	}
	return " (tag " + say.Known(names) + ")"
}
