package sheetfile

import (
	"path"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// maxExpanded bounds the frames of a format in which a few bytes can ask for many.
const maxExpanded = 1 << 18

// readTexture adds the one page of a format that leaves its image's size unsaid.
// The path in v is relative to dir.
func (im *importer) readTexture(v jsondoc.Value, dir string) (size anim.Size) {
	written := strings.TrimSpace(v.Text())
	ref, isRelative := relative(written)
	switch {
	case im.doc.Err() != nil:
		return size
	case !isRelative:
		v.Want("the relative path of an image")
		return size
	case im.options.ImageSize == nil:
		v.Fail("this format leaves the size of %s unsaid; use Load, or set Options.ImageSize", v)
		return size
	}
	ref = path.Join(dir, ref)
	w, h, err := im.options.ImageSize(ref)
	if err != nil {
		v.Fail("this format needs the size of its image, %q: %w", ref, err)
	} else if min(w, h) < 1 || max(w, h) > maxPixels {
		v.Fail("the image %q is %dx%d; each side must be 1 to %d", ref, w, h, maxPixels)
	}
	size = anim.Size{W: int32(w), H: int32(h)}
	im.definition.Pages, im.Images = []anim.Page{{Image: written, Size: size}}, []string{ref}
	return size
}

// room reports whether count more frames fit, and fails at v if not.
func (im *importer) room(v jsondoc.Value, count int64) bool {
	if int64(len(im.definition.Frames))+count > maxExpanded {
		v.Fail("the sheet comes to more than the limit of %d frames, with each sequence written out; split it", maxExpanded)
	}
	return im.doc.Err() == nil
}

// addCell adds a frame, which must lie in the image.
func (im *importer) addCell(v jsondoc.Value, name string, x, y int64, size anim.Size) {
	if !im.room(v, 1) {
		return
	}
	if image := im.definition.Pages[0].Size; x < 0 || y < 0 || x+int64(size.W) > int64(image.W) || y+int64(size.H) > int64(image.H) {
		v.Fail("the %dx%d frame at %d,%d reaches outside the %dx%d image; check the numbers and the image",
			size.W, size.H, x, y, image.W, image.H)
		return
	}
	rect := anim.Rect{X: int32(x), Y: int32(y), W: size.W, H: size.H}
	im.definition.Frames = append(im.definition.Frames, anim.Frame{Name: name, Rect: rect, Duration: defaultDuration})
}
