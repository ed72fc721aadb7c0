package sheetfile

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"math/big"
	"path"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/state/core"
)

// frameReader reads the pages and frames of Aseprite's and TexturePacker's JSON.
type frameReader struct {
	*importer
	padded      []padding // of the page being read
	pivots      []anim.SliceKey
	warnedGrid  bool
	warnedPivot bool
}

// padding is the clear pixels inside each edge of a frame's rectangle.
type padding struct {
	frame  int
	pixels int32
}

func listOfFrames(root jsondoc.Value) jsondoc.Value {
	if pages := root.Get("textures"); pages.Exists() && !root.Get("frames").Exists() {
		return pages
	}
	return root.Get("frames")
}

// readPages reads the pages of the file at name.
func (r *frameReader) readPages(root jsondoc.Value, name string) {
	pages := root.Get("textures")
	if root.Get("frames").Exists() || !pages.Exists() {
		r.readPage(root.Get("meta"), root.Get("frames"), name)
	} else if !tooMany(pages, len(r.definition.Pages), maxPages, "pages") {
		for _, page := range pages.Items() {
			r.readPage(page, page.Get("frames"), name)
		}
	}
}

func (r *frameReader) readPage(about, frames jsondoc.Value, name string) {
	d := &r.definition
	if kind := frames.Kind(); kind != jsondoc.List && kind != jsondoc.Object {
		frames.Want("a list or an object of frames")
		return
	}
	page := anim.Page{Image: about.Get("image").Label()}
	image := imageHint(page.Image, name)
	if size := about.Get("size"); size.Exists() {
		page.Size = anim.Size{W: floored(size.Get("w"), 1), H: floored(size.Get("h"), 1)}
	} else {
		image, page.Size = r.measure(size, image, name)
	}
	if len(d.Pages) == 0 && imagehead.IsEmbedded(page.Image) && core.CheckText(page.Image) != nil {
		d.Name = path.Base(twinImage(name))
	}
	d.Pages, r.Images = append(d.Pages, page), append(r.Images, image)
	if tooMany(frames, len(d.Frames), anim.MaxFrames, "frames") {
		return
	}
	first := len(d.Frames)
	d.Frames, r.padded = slices.Grow(d.Frames, frames.Len()), nil
	if frames.Kind() == jsondoc.Object {
		for name, frame := range frames.Entries() {
			r.readFrame(name, frame)
		}
	} else {
		for _, frame := range frames.Items() {
			r.readFrame(frame.Get("filename").Label(), frame)
		}
	}
	r.dropPadding(d.Frames[first:])
}

// imageHint resolves the image that the sheet at name asks for.
func imageHint(hint, name string) string {
	if hint == "" || imagehead.IsEmbedded(hint) {
		return hint
	}
	ref, isRelative := relative(hint)
	if !isRelative {
		ref = path.Base(ref)
	}
	return path.Join(path.Dir(name), ref)
}

// twinImage is the PNG of a sheet's own name.
func twinImage(name string) string { return strings.TrimSuffix(name, path.Ext(name)) + ".png" }

// measure finds the image of a page that has no size: as hinted, or else beside the sheet.
func (r *frameReader) measure(at jsondoc.Value, hint, name string) (image string, size anim.Size) {
	var w, h int
	var err error
	switch image = cmp.Or(hint, twinImage(name)); {
	case imagehead.IsEmbedded(hint):
		w, h, err = embeddedSize(hint)
	case r.options.ImageSize == nil:
		at.Fail("is missing; add it, or use Load or Options.ImageSize to take it from the image")
		return image, size
	default:
		w, h, err = r.options.ImageSize(image)
		beside := path.Join(path.Dir(name), path.Base(image))
		if beside != image && (errors.Is(err, fs.ErrNotExist) || err != nil && !fs.ValidPath(image)) {
			image = beside
			w, h, err = r.options.ImageSize(image)
		}
	}
	if err != nil {
		at.Fail("is missing, so the size must come from the image %.200q: %w", image, err)
	} else if min(w, h) < 1 || max(w, h) > maxPixels {
		at.Fail("the image %.200q is %dx%d; each side must be 1 to %d", image, w, h, maxPixels)
	}
	return image, anim.Size{W: int32(w), H: int32(h)}
}

func embeddedSize(uri string) (width, height int, err error) {
	data, err := imagehead.Embedded(uri)
	if err != nil {
		return 0, 0, err
	}
	config, _, err := imagehead.Config(bytes.NewReader(data))
	return config.Width, config.Height, err
}

// floored reads a number of pixels, rounded down: a packer that scales a sheet leaves fractions.
func floored(v jsondoc.Value, least int) int32 {
	if v.Kind() != jsondoc.Number || !strings.ContainsAny(v.Number(), ".eE") {
		return length(v, least)
	}
	exact := v.Rat()
	n := new(big.Int).Div(exact.Num(), exact.Denom())
	if !n.IsInt64() || n.Int64() < int64(least) || n.Int64() > maxPixels {
		v.Fail("want a number from %d to %d, found %s", least, maxPixels, v)
		return int32(least)
	}
	return int32(n.Int64())
}

// flooredRect reads a rectangle. Any side that the file leaves out is that of fallback, if there is one.
func flooredRect(v jsondoc.Value, fallback *anim.Rect) (r anim.Rect) {
	if fallback != nil {
		r = *fallback
	}
	r.X, r.Y = floored(v.Get("x"), -maxPixels), floored(v.Get("y"), -maxPixels)
	if w := v.Get("w"); w.Exists() || fallback == nil {
		r.W = floored(w, 0)
	}
	if h := v.Get("h"); h.Exists() || fallback == nil {
		r.H = floored(h, 0)
	}
	return r
}

func (r *frameReader) readFrame(name string, v jsondoc.Value) {
	d := &r.definition
	frame := anim.Frame{
		Name:     name,
		Page:     len(d.Pages) - 1,
		Rect:     flooredRect(v.Get("frame"), nil),
		Rotated:  readFlag(v.Get("rotated")),
		Duration: anim.Time(v.Get("duration").IntInOr(1, maxMilliseconds, 100)) * anim.Millisecond,
	}
	frame.Canvas = anim.Size{W: max(frame.Rect.W, 1), H: max(frame.Rect.H, 1)}
	if frame.Rect.W == 0 || frame.Rect.H == 0 {
		frame.Rect.W, frame.Rect.H = 0, 0
	}
	trimmed := readFlag(v.Get("trimmed"))
	if canvas := v.Get("sourceSize"); canvas.Exists() {
		// Some packers write 0 for what they did not measure.
		if size := (anim.Size{W: floored(canvas.Get("w"), 0), H: floored(canvas.Get("h"), 0)}); size.W > 0 && size.H > 0 {
			frame.Canvas = size
		}
	}
	if v := v.Get("spriteSourceSize"); v.Exists() {
		kept := flooredRect(v, &frame.Rect)
		frame.Offset = anim.Point{X: kept.X, Y: kept.Y}
		// Drawing inner padding too, that much further out, puts the picture in its place.
		if extra := frame.Rect.W - kept.W; kept.W > 0 && extra > 0 && extra%2 == 0 && extra == frame.Rect.H-kept.H {
			frame.Offset = anim.Point{X: kept.X - extra/2, Y: kept.Y - extra/2}
			r.padded = append(r.padded, padding{len(d.Frames), extra / 2})
		}
		// Each cell of a grid is as large as the canvas, and yet lies at its place in the whole sprite.
		if trimmed && !r.warnedGrid && r.Format == Aseprite && kept.W == frame.Canvas.W && kept.H == frame.Canvas.H && (kept.X != 0 || kept.Y != 0) {
			r.warnedGrid = true
			v.Warn("this looks like an export with Source: Grid (--split-grid), whose cells are drawn displaced, " +
				"each at its place in the grid; export with Source: Sprite, or cut the image with anim.NewGrid")
		}
	}
	d.Frames = append(d.Frames, frame)
	r.readPivot(v, frame.Canvas)

	stored, image := frame.Rect, d.Pages[frame.Page].Size
	if frame.Rotated {
		stored.W, stored.H = stored.H, stored.W
	}
	if stored.W > 0 && !inside(stored, image) {
		v.Get("frame").Warn("frame %d (%dx%d at %d,%d) reaches outside the %dx%d image, and is clipped when drawn",
			len(d.Frames), stored.W, stored.H, stored.X, stored.Y, image.W, image.H)
	}
}

// dropPadding narrows a page's padded frames to their pictures, since Aseprite
// draws an extruded border inside the padding. The file does not say whether it
// did, but an extruded frame never touches the image's top or left edge.
func (r *frameReader) dropPadding(page []anim.Frame) {
	if slices.ContainsFunc(page, func(f anim.Frame) bool { return f.Rect.X < 1 || f.Rect.Y < 1 }) {
		return
	}
	for _, padded := range r.padded {
		f, p := &r.definition.Frames[padded.frame], padded.pixels
		f.Rect = anim.Rect{X: f.Rect.X + p, Y: f.Rect.Y + p, W: f.Rect.W - 2*p, H: f.Rect.H - 2*p}
		f.Offset = anim.Point{X: f.Offset.X + p, Y: f.Offset.Y + p}
	}
}
