package sheetfile

import (
	"cmp"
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
	meta := root.Get("meta")
	im.Format = Aseprite
	if strings.Contains(meta.Get("app").Keyword(), "texturepacker") || root.Get("textures").Exists() && !root.Get("frames").Exists() {
		im.Format = TexturePacker
	}
	frames := frameReader{importer: im}
	frames.readPages(root, im.path)
	packs := frames.readMultipack(root)
	if im.Cells = len(im.definition.Frames); im.Cells == 0 {
		listOfFrames(root).Fail("the sheet has no frames; export at least one")
	}
	im.readTags(meta.Get("frameTags"))
	im.readSlices(meta.Get("slices"))
	im.Layers = im.readLayers(meta.Get("layers"))
	if im.doc.Err() != nil || im.err != nil {
		return
	}
	frames.addPivots()
	if im.looksSplitByTags() {
		meta.Get("frameTags").Warn("this looks like an export with Split Tags (--split-tags), which repeats or moves frames " +
			"and leaves tag numbers unadjusted, so tags play the wrong frames; export without it, or load the .aseprite file")
	}
	im.nestTags()
	im.readAnimations(packs)
	for _, pack := range packs[1:] {
		im.adopt(pack)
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
	for _, v := range tags.Items() {
		name, from, to := v.Get("name").Text(), v.Get("from").Int(), v.Get("to").Int()
		const advice = "export the whole sprite, since exporting one tag, Split Tags or skipping empty frames leaves tag numbers unadjusted"
		switch last := im.Cells - 1; {
		case from < 0 || from > last:
			v.Get("from").Fail("tag %.80q starts at %d, outside the file's frames 0 to %d; %s", name, from, last, advice)
		case to > last:
			v.Get("to").Fail("tag %.80q ends at %d, outside the file's frames 0 to %d; %s", name, to, last, advice)
		case to < from:
			v.Get("to").Fail("tag %.80q ends at %d, before its start at %d; %s", name, to, from, advice)
		}
		im.addTag(v, anim.Tag{
			Name: checkOptionalName(v.Get("name")), From: from + 1, To: to + 1,
			Direction: readDirection(v.Get("direction"), name), Repeat: readRepeat(v.Get("repeat"), name),
		}, im.readUserData(v))
	}
}

func (im *importer) addTag(at place, tag anim.Tag, data UserData) {
	tag.Data = data.Text
	if im.written = append(im.written, tag); im.claimTagName(at, tag.Name) {
		im.definition.Tags, im.TagData = append(im.definition.Tags, tag), append(im.TagData, data)
	}
}

// claimTagName reports whether a tag may have the name, and warns if not.
func (im *importer) claimTagName(at place, name string) bool {
	switch {
	case name == "":
		at.Warn("a tag with no name is left out; name it to play it")
	case im.tagNames[name]:
		at.Warn("duplicate tag name %.80q: the first is kept; rename this one to play it", name)
	default:
		im.tagNames[name] = true
		return true
	}
	return false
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
		im.addSlice(v, anim.Slice{Name: checkOptionalName(v.Get("name")), Keys: readKeys(v.Get("keys"))}, im.readUserData(v))
	}
}

func (im *importer) addSlice(at place, slice anim.Slice, data UserData) {
	if slice.Name == "" {
		at.Warn("a slice with no name is left out; name it to use it")
		return
	}
	slice.Data = data.Text
	im.definition.Slices, im.SliceData = append(im.definition.Slices, slice), append(im.SliceData, data)
}

func readKeys(list jsondoc.Value) (keys []anim.SliceKey) {
	if tooMany(list, 0, maxKeys, "keys in a slice") {
		return nil
	}
	keys = slices.Grow(keys, list.Len())
	for _, v := range list.Items() {
		key := anim.SliceKey{Frame: v.Get("frame").IntIn(0, 1<<30-1) + 1, Bounds: readRect(v.Get("bounds"), 0)}
		if center := v.Get("center"); center.Exists() {
			key.Center, key.HasCenter = readRect(center, 0), true
		}
		if pivot := v.Get("pivot"); pivot.Exists() {
			key.Pivot, key.HasPivot = readPoint(pivot), true
		}
		keys = append(keys, key)
	}
	for i := 1; i < len(keys); i++ {
		if keys[i-1].Frame >= keys[i].Frame {
			list.Warn("the keys are not in rising frame order; they are sorted, and of two on one frame the later is kept")
			return sortKeys(keys)
		}
	}
	return keys
}

// sortKeys puts keys in frame order. Of two on one frame it keeps the later.
func sortKeys(keys []anim.SliceKey) []anim.SliceKey {
	slices.Reverse(keys)
	slices.SortStableFunc(keys, func(a, b anim.SliceKey) int { return cmp.Compare(a.Frame, b.Frame) })
	return slices.CompactFunc(keys, func(a, b anim.SliceKey) bool { return a.Frame == b.Frame })
}
