package sheetfile

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

const (
	maxMilliseconds = 65535
	maxKeys         = 1 << 18
)

// readAseprite also reads TexturePacker's JSON, of which Aseprite's is an extension.
func (im *importer) readAseprite(root jsondoc.Value) {
	meta, pages := root.Get("meta"), root.Get("textures")
	im.Format = Aseprite
	if strings.Contains(meta.Get("app").Keyword(), "texturepacker") {
		im.Format = TexturePacker
	}
	frames := root.Get("frames")
	if frames.Exists() || !pages.Exists() {
		im.readPage(meta, frames)
	} else if im.Format, frames = TexturePacker, pages; !tooMany(pages, 0, maxPages, "pages") {
		for _, page := range pages.Items() {
			im.readPage(page, page.Get("frames"))
		}
	}
	if im.Cells = len(im.definition.Frames); im.Cells == 0 {
		frames.Fail("the sheet has no frames; export at least one")
	}
	im.readTags(meta.Get("frameTags"))
	im.readSlices(meta.Get("slices"))
	im.Layers = im.readLayers(meta.Get("layers"))
}

func (im *importer) readPage(about, frames jsondoc.Value) {
	d := &im.definition
	if kind := frames.Kind(); kind != jsondoc.List && kind != jsondoc.Object {
		frames.Want("a list or an object of frames")
		return
	}
	page := anim.Page{Image: about.Get("image").Label(), Size: readSize(about.Get("size"), 1)}
	d.Pages, im.Images = append(d.Pages, page), append(im.Images, im.imageHint(page.Image))
	if tooMany(frames, len(d.Frames), anim.MaxFrames, "frames") {
		return
	}
	d.Frames = slices.Grow(d.Frames, frames.Len())
	if frames.Kind() == jsondoc.Object {
		for name, frame := range frames.Entries() {
			im.readFrame(name, frame)
		}
		return
	}
	for _, frame := range frames.Items() {
		im.readFrame(frame.Get("filename").Label(), frame)
	}
}

func (im *importer) imageHint(hint string) string {
	if hint == "" {
		return ""
	}
	ref, isRelative := relative(hint)
	if !isRelative {
		ref = path.Base(ref)
	}
	return path.Join(im.dir, ref)
}

func (im *importer) readFrame(name string, v jsondoc.Value) {
	d := &im.definition
	frame := anim.Frame{
		Name:     name,
		Page:     len(d.Pages) - 1,
		Rect:     readRect(v.Get("frame"), 1),
		Rotated:  readFlag(v.Get("rotated")),
		Duration: anim.Time(v.Get("duration").IntInOr(1, maxMilliseconds, 100)) * anim.Millisecond,
	}
	readFlag(v.Get("trimmed")) // only checked: the sizes below say it all
	if canvas := v.Get("sourceSize"); canvas.Exists() {
		// Some packers write 0 for what they did not measure.
		if size := readSize(canvas, 0); size.W > 0 && size.H > 0 {
			frame.Canvas = size
		}
	}
	if v := v.Get("spriteSourceSize"); v.Exists() {
		kept := readRect(v, 0)
		frame.Offset = anim.Point{X: kept.X, Y: kept.Y}
		// Inner padding is clear, so drawing it too, that much further out, puts the picture in its place.
		if extra := frame.Rect.W - kept.W; kept.W > 0 && extra > 0 && extra%2 == 0 && extra == frame.Rect.H-kept.H {
			frame.Offset = anim.Point{X: kept.X - extra/2, Y: kept.Y - extra/2}
		}
	}
	d.Frames = append(d.Frames, frame)

	stored, image := frame.Rect, d.Pages[frame.Page].Size
	if frame.Rotated {
		stored.W, stored.H = stored.H, stored.W
	}
	if !inside(stored, image) {
		v.Get("frame").Warn("frame %d (%dx%d at %d,%d) reaches outside the %dx%d image, and is clipped when drawn",
			len(d.Frames), stored.W, stored.H, stored.X, stored.Y, image.W, image.H)
	}
}

// readFlag reads an optional boolean, which Spriter writes as a string.
func readFlag(v jsondoc.Value) bool {
	if word := v.Keyword(); word == "true" || word == "false" {
		return word == "true"
	}
	return v.BoolOr(false)
}

func (im *importer) readTags(tags jsondoc.Value) {
	if tooMany(tags, 0, maxListed, "tags") {
		return
	}
	seen := map[string]bool{}
	for _, v := range tags.Items() {
		name, from, to := v.Get("name").Text(), v.Get("from").Int(), v.Get("to").Int()
		const advice = "export the whole sprite, since exporting one tag or skipping empty frames leaves tag numbers unadjusted"
		switch last := im.Cells - 1; {
		case from < 0 || from > last:
			v.Get("from").Fail("tag %.80q starts at %d, outside the file's frames 0 to %d; %s", name, from, last, advice)
		case to > last:
			v.Get("to").Fail("tag %.80q ends at %d, outside the file's frames 0 to %d; %s", name, to, last, advice)
		case to < from:
			v.Get("to").Fail("tag %.80q ends at %d, before its start at %d; %s", name, to, from, advice)
		}
		data := im.readUserData(v)
		tag := anim.Tag{
			Name: name, From: from + 1, To: to + 1, Data: data.Text,
			Direction: readDirection(v.Get("direction"), name), Repeat: readRepeat(v.Get("repeat"), name),
		}
		switch {
		case name == "":
			v.Warn("a tag with no name is left out; name it to play it")
		case seen[name]:
			v.Warn("duplicate tag name %.80q: the first is kept; rename this one to play it", name)
		default:
			seen[checkName(v.Get("name"), name)] = true
			im.definition.Tags, im.TagData = append(im.definition.Tags, tag), append(im.TagData, data)
		}
	}
}

func readDirection(v jsondoc.Value, tag string) anim.Direction {
	word := v.Keyword()
	for direction := anim.Forward; direction <= anim.PingPongReverse; direction++ {
		if word == direction.String() {
			return direction
		}
	}
	if v.Exists() {
		v.Warn("tag %.80q has the unknown direction %s and plays forward; use forward, reverse, pingpong or pingpong_reverse", tag, v)
	}
	return anim.Forward
}

// readRepeat takes a number, or the string that Aseprite writes.
func readRepeat(v jsondoc.Value, tag string) int {
	count := int64(-1)
	switch v.Kind() {
	case jsondoc.Absent, jsondoc.Null:
		return 0
	case jsondoc.Number:
		count = v.Int64()
	case jsondoc.String:
		if n, err := strconv.ParseInt(v.Keyword(), 10, 32); err == nil {
			count = n
		}
	}
	if count < 0 || count > maxRepeat {
		v.Fail("tag %.80q has a repeat of %s; want a whole number from 0 to %d", tag, v, maxRepeat)
	}
	return int(count)
}

func (im *importer) readSlices(list jsondoc.Value) {
	if tooMany(list, 0, maxListed, "slices") {
		return
	}
	for _, v := range list.Items() {
		data := im.readUserData(v)
		slice := anim.Slice{Name: v.Get("name").Text(), Data: data.Text, Keys: readKeys(v.Get("keys"))}
		if slice.Name == "" {
			v.Warn("a slice with no name is left out; name it to use it")
			continue
		}
		checkName(v.Get("name"), slice.Name)
		im.definition.Slices, im.SliceData = append(im.definition.Slices, slice), append(im.SliceData, data)
	}
}

func readKeys(list jsondoc.Value) (keys []anim.SliceKey) {
	if tooMany(list, 0, maxKeys, "keys in a slice") {
		return nil
	}
	keys = slices.Grow(keys, list.Len())
	ordered := true
	for i, v := range list.Items() {
		key := anim.SliceKey{Frame: v.Get("frame").IntIn(0, 1<<30-1) + 1, Bounds: readRect(v.Get("bounds"), 0)}
		if center := v.Get("center"); center.Exists() {
			key.Center, key.HasCenter = readRect(center, 0), true
		}
		if pivot := v.Get("pivot"); pivot.Exists() {
			key.Pivot, key.HasPivot = readPoint(pivot), true
		}
		ordered = ordered && (i == 0 || keys[i-1].Frame < key.Frame)
		keys = append(keys, key)
	}
	if ordered {
		return keys
	}
	list.Warn("the keys are not in rising frame order; they are sorted, and of two on one frame the later is kept")
	slices.Reverse(keys)
	slices.SortStableFunc(keys, func(a, b anim.SliceKey) int { return cmp.Compare(a.Frame, b.Frame) })
	return slices.CompactFunc(keys, func(a, b anim.SliceKey) bool { return a.Frame == b.Frame })
}
