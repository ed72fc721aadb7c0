package render

import (
	"errors"
	"fmt"
	"image"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/sim"
)

// binding ties the sheets of one name to their pictures.
type binding struct {
	pages []*page
	// sheet is the revision that frames were worked out from.
	sheet  *anim.Sheet
	frames []boundFrame
	// pass is the call of World that last compared sheet with its world's.
	pass uint64
}

// page is where one image of a sheet lies.
type page struct {
	picture Picture
	sheet   string
	size    anim.Size
	// area is the part of the picture that the image fills; empty for all of it.
	area image.Rectangle

	// Once the picture has arrived, either refusal or bounds and origin are set.
	arrived bool
	refusal error
	bounds  image.Rectangle
	origin  image.Point
}

type boundFrame struct {
	// region is measured from the page's corner.
	region region
	page   *page
	// pivotX and pivotY are pivot's place on the canvas. Entities mostly share one.
	pivot          anim.Pivot
	pivotX, pivotY float64
}

// Bind gives a sheet its pictures, one for each page. The binding goes by the
// sheet's name, so it outlasts [anim.Replace]; bind again to change a picture.
//
// A picture that has failed, or is not the size that the sheet says, is refused,
// and any earlier binding stays. If it is still loading, the sheet is not drawn
// until it arrives, and a wrong size is a warning then.
func (r *Renderer) Bind(sheet *anim.Sheet, pictures ...Picture) error {
	return r.bind(sheet, pictures, make([]image.Rectangle, len(pictures)))
}

// BindWithin is [Renderer.Bind] for a sheet whose pages are areas of one larger picture.
func (r *Renderer) BindWithin(sheet *anim.Sheet, picture Picture, areas ...image.Rectangle) error {
	pictures := make([]Picture, len(areas))
	for i, area := range areas {
		if area.Empty() {
			return fmt.Errorf("the area %v is empty; give the place of the sheet's image in the picture", area)
		}
		pictures[i] = picture
	}
	return r.bind(sheet, pictures, areas)
}

func (r *Renderer) bind(sheet *anim.Sheet, pictures []Picture, areas []image.Rectangle) error {
	if sheet == nil {
		return errors.New("cannot bind a nil sheet; check the error of the call that made it")
	}
	pages := sheet.Spec().Pages
	if len(pictures) != len(pages) {
		return fmt.Errorf("sheet %q has %d pages and got %d pictures; give one for each", sheet.Name(), len(pages), len(pictures))
	}
	b := &binding{}
	for i, picture := range pictures {
		if picture == nil {
			return fmt.Errorf("sheet %q got a nil picture; pass a handle from asset.Loader.Image or asset.Of", sheet.Name())
		}
		if err := picture.Err(); err != nil {
			return fmt.Errorf("sheet %q has no picture: %w", sheet.Name(), err)
		}
		p := &page{picture: picture, sheet: sheet.Name(), size: pages[i].Size, area: areas[i]}
		if p.check(); p.refusal != nil {
			return p.refusal
		}
		b.pages = append(b.pages, p)
	}
	r.bindings[sheet.ID()] = b
	return nil
}

// check measures the picture if it has arrived.
func (p *page) check() {
	source, _ := p.picture.Get()
	if source == nil {
		return
	}
	p.arrived, p.bounds = true, source.Bounds()
	area := p.area
	if area.Empty() {
		area = p.bounds
	}
	p.origin = area.Min
	if area.Dx() != int(p.size.W) || area.Dy() != int(p.size.H) {
		p.refusal = fmt.Errorf("sheet %q was cut from an image of %dx%d, but got %dx%d of %q; export the two together",
			p.sheet, p.size.W, p.size.H, area.Dx(), area.Dy(), p.picture.Path())
	} else if !area.In(p.bounds) {
		p.refusal = fmt.Errorf("sheet %q: the area %v is not inside %q, which is %v", p.sheet, area, p.picture.Path(), p.bounds)
	}
}

// usable reports whether a page has a picture of the right size.
func (r *Renderer) usable(p *page) bool {
	if !p.arrived {
		if p.check(); p.refusal != nil {
			r.warn("%v", p.refusal)
		}
	}
	return p.arrived && p.refusal == nil
}

// bindingOf returns a sheet's binding, with its frames. It has none if the sheet has no pictures.
func (r *Renderer) bindingOf(sheet *anim.Sheet) *binding {
	b := r.bindings[sheet.ID()]
	if b == nil {
		if err := r.bindFromAssets(sheet); err != nil {
			r.warn("%v", err)
			r.bindings[sheet.ID()] = &binding{}
		}
		b = r.bindings[sheet.ID()]
	}
	if b.sheet == sheet || b.pages == nil {
		return b
	}
	definition := sheet.Spec()
	b.sheet, b.frames = sheet, make([]boundFrame, len(definition.Frames))
	for i := range definition.Frames {
		f := &definition.Frames[i]
		if f.Page >= len(b.pages) || definition.Pages[f.Page].Size != b.pages[f.Page].size {
			r.warn("sheet %q is not drawn: the sheet that was bound under its name has other image sizes", sheet.Name())
			b.frames = nil
			break
		}
		b.frames[i] = boundFrame{region: frameRegion(f, b.pages[f.Page].size), page: b.pages[f.Page]}
	}
	return b
}

func (r *Renderer) bindFromAssets(sheet *anim.Sheet) error {
	var pictures []Picture
	for _, p := range sheet.Spec().Pages {
		if r.options.Assets == nil || p.Image == "" {
			return fmt.Errorf("sheet %q is not drawn: it has no picture; call Renderer.Bind", sheet.Name())
		}
		pictures = append(pictures, r.options.Assets.Image(p.Image))
	}
	return r.Bind(sheet, pictures...)
}

// bindingIn is bindingOf for the sheet that a world knows by that name.
func (r *Renderer) bindingIn(w *sim.World, name sim.Name) *binding {
	if b := r.bindings[name]; b != nil && b.pass == r.pass {
		return b
	}
	timeline, err := anim.FindClip(w, anim.Clip{Sheet: name})
	if err != nil {
		panic("render: an entity plays a sheet that its world lacks: " + err.Error())
	}
	b := r.bindingOf(timeline.Sheet())
	b.pass = r.pass
	return b
}

// UV is the corners of a frame, as fractions of a texture.
type UV struct{ U0, V0, U1, V1 float64 }

// UV returns where a frame, counted from 1, is stored: in its page, or in the
// whole of the picture that [Renderer.BindWithin] was given, once that has arrived.
func (r *Renderer) UV(sheet *anim.Sheet, frame int) (UV, error) {
	f, err := sheet.Frame(frame)
	if err != nil {
		return UV{}, err
	}
	if f.Rotated {
		f.Rect.W, f.Rect.H = f.Rect.H, f.Rect.W
	}
	stored, whole := toRectangle(f.Rect), image.Point{}
	if b := r.bindings[sheet.ID()]; b != nil && f.Page < len(b.pages) && r.usable(b.pages[f.Page]) {
		p := b.pages[f.Page]
		stored, whole = stored.Add(p.origin.Sub(p.bounds.Min)), p.bounds.Size()
	} else {
		size := sheet.Spec().Pages[f.Page].Size
		whole = image.Pt(int(size.W), int(size.H))
	}
	w, h := float64(whole.X), float64(whole.Y)
	return UV{float64(stored.Min.X) / w, float64(stored.Min.Y) / h, float64(stored.Max.X) / w, float64(stored.Max.Y) / h}, nil
}
