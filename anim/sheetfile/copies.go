package sheetfile

import (
	"slices"

	"github.com/sameframe/sameframe/anim"
)

// maxCopied bounds the frames that are written out, times one more than the slices that each must take along.
const maxCopied = 1 << 20

// span returns frames that play the given ones when played forward. Unless
// those already follow one another, it appends copies, with their slices.
func (im *importer) span(at place, frames []int) (from, to int) {
	consecutive := true
	for i, frame := range frames {
		consecutive = consecutive && frame == frames[0]+i
	}
	if consecutive {
		return frames[0], frames[len(frames)-1]
	}
	d := &im.definition
	cost := int64(len(frames)) * int64(1+len(d.Slices))
	if len(d.Frames)+len(frames) > maxExpanded || int64(im.copies)+cost > maxCopied {
		failExpanded(at)
		return 1, 1
	}
	im.copies += int(cost)
	from = len(d.Frames) + 1
	for _, frame := range frames {
		d.Frames = append(d.Frames, d.Frames[frame-1])
	}
	for i := range d.Slices {
		slice := &d.Slices[i]
		slice.Keys = keysBefore(slice.Keys, from)
		for step, frame := range frames {
			key, _ := slice.KeyAt(frame)
			slice.Keys = showFrom(slice.Keys, from+step, key)
		}
	}
	return from, len(d.Frames)
}

func failExpanded(at place) {
	at.Fail("with its tags written out, the sheet comes to more than the limit of %d frames, or of %d frames times slices; "+
		"lower their repeats, or split it", maxExpanded, maxCopied)
}

// keysBefore drops the keys from a frame on. Those past a file's last frame must not come to apply.
func keysBefore(keys []anim.SliceKey, frame int) []anim.SliceKey {
	end, _ := slices.BinarySearchFunc(keys, frame, func(k anim.SliceKey, frame int) int { return k.Frame - frame })
	return keys[:end]
}

// showFrom appends a key on a frame after the last, unless it would change nothing. The zero key hides the slice.
func showFrom(keys []anim.SliceKey, frame int, key anim.SliceKey) []anim.SliceKey {
	shown, _ := anim.Slice{Keys: keys}.KeyAt(frame)
	if key.Frame = shown.Frame; key == shown {
		return keys
	}
	key.Frame = frame
	return append(keys, key)
}
