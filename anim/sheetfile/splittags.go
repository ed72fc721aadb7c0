package sheetfile

import (
	"path"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/anim"
)

// looksSplitByTags spots Aseprite's Split Tags, where it does harm. That export
// lists each tag's frames in turn, and yet numbers the tags as in the sprite.
func (im *importer) looksSplitByTags() bool {
	return len(im.written) > 0 && (im.namesContradictTags() || im.framesFollowTags())
}

// namesContradictTags looks for a frame that is named "hero #jab 2.aseprite" and lies outside the tag.
func (im *importer) namesContradictTags() bool {
	const longestName = 200
	spans := map[string][2]int{}
	for _, tag := range im.written {
		if span, repeated := spans[tag.Name]; repeated {
			tag.From, tag.To = min(tag.From, span[0]), max(tag.To, span[1])
		}
		spans[tag.Name] = [2]int{tag.From, tag.To}
	}
	for i, frame := range im.definition.Frames {
		_, rest, _ := strings.Cut(frame.Name, " #")
		named, within := false, false
		for end := 1; end <= min(len(rest), longestName); end++ {
			if end == len(rest) || rest[end] == ' ' || rest[end] == '.' {
				span, known := spans[rest[:end]]
				named, within = named || known, within || span[0] <= i+1 && i+1 <= span[1]
			}
		}
		if named && !within {
			return true
		}
	}
	return false
}

// framesFollowTags is for names that say nothing: the tags laid end to end just
// fill the sheet, and each frame that two of them share is the same both times.
func (im *importer) framesFollowTags() bool {
	frames := im.definition.Frames
	last := frames[len(frames)-1].Name
	if strings.HasSuffix(strings.TrimSuffix(last, path.Ext(last)), " "+strconv.Itoa(len(frames)-1)) {
		return false // the names count through the whole sheet, and Split Tags starts again for each tag
	}
	var total int64
	for _, tag := range im.written {
		total += int64(tag.To - tag.From + 1)
	}
	if total != int64(len(frames)) {
		return false
	}
	copies, next, shared := make([]*anim.Frame, len(frames)+1), 0, false
	for _, tag := range im.written {
		for source := tag.From; source <= tag.To; source++ {
			frame, other := &frames[next], copies[source]
			if other != nil && (other.Duration != frame.Duration || other.Offset != frame.Offset || other.Rect.W != frame.Rect.W) {
				return false
			}
			shared = shared || other != nil
			copies[source] = frame
			next++
		}
	}
	return shared
}
