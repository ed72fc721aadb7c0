package render

import (
	"fmt"
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
)

// Sprite is one still picture, for what is not in the world: a backdrop, an icon,
// a panel. It keeps its picture and region if its sheet is bound again or
// replaced. The zero Sprite draws nothing.
type Sprite struct {
	// PivotX and PivotY are the point that is placed, as fractions of the
	// untrimmed size. Zero is the top left corner.
	PivotX, PivotY float64
	// Center is the part that [Renderer.NineSlice] stretches both ways. Empty is all of it.
	Center image.Rectangle

	// A sprite is either a region of a page, or a cell of a grid.
	page   *page
	region region
	canvas image.Point
	grid   asset.Grid
	cell   int
}

// Whole returns the sprite of an entire picture.
func Whole(picture Picture) Sprite { return Cell(asset.Grid{Image: picture}, 0) }

// Cell returns the sprite of a grid's cell, counted from 0. It panics if there is no such cell.
func Cell(grid asset.Grid, cell int) Sprite {
	if cell < 0 || cell >= grid.Len() {
		panic(fmt.Sprintf("render: there is no cell %d; the grid has cells 0 to %d", cell, grid.Len()-1))
	}
	return Sprite{grid: grid, cell: cell}
}

// Frame returns the sprite of a sheet's frame, counted from 1. The sheet must be
// bound; for an [asset.Sheet] s, call Bind(s.Sheet, s.Pages...).
func (r *Renderer) Frame(sheet *anim.Sheet, frame int) (Sprite, error) {
	f, err := sheet.Frame(frame)
	if err != nil {
		return Sprite{}, err
	}
	b := r.bindingOf(sheet)
	if b.frames == nil {
		return Sprite{}, fmt.Errorf("sheet %q has no picture; call Renderer.Bind first", sheet.Name())
	}
	bound := &b.frames[frame-1]
	return Sprite{page: bound.page, region: bound.region, canvas: image.Pt(int(f.Canvas.W), int(f.Canvas.H))}, nil
}

// Slice returns the sprite of the part of a frame that a slice covers, with the
// slice's nine-slice centre and pivot, if it has them.
func (r *Renderer) Slice(sheet *anim.Sheet, name string, frame int) (Sprite, error) {
	if _, err := sheet.Pivot(name, frame); err != nil {
		return Sprite{}, err
	}
	slice, _ := sheet.Slice(name)
	key, live := slice.KeyAt(frame)
	if !live {
		return Sprite{}, fmt.Errorf("sheet %q: slice %q is not on frame %d", sheet.Name(), name, frame)
	}
	s, err := r.Frame(sheet, frame)
	if err != nil {
		return Sprite{}, err
	}
	bounds := toRectangle(key.Bounds)
	s.region, s.canvas = s.region.clip(bounds), bounds.Size()
	s.region.offsetX, s.region.offsetY = s.region.offsetX-key.Bounds.X, s.region.offsetY-key.Bounds.Y
	if key.HasCenter {
		s.Center = toRectangle(key.Center)
	}
	if key.HasPivot {
		s.PivotX, s.PivotY = float64(key.Pivot.X)/float64(key.Bounds.W), float64(key.Pivot.Y)/float64(key.Bounds.H)
	}
	return s, nil
}

// atlasSprites returns the sprite of every frame of a loaded sheet, which needs no binding.
func atlasSprites(atlas *asset.Sheet) []Sprite {
	definition := atlas.Sheet.Spec()
	pages := make([]page, len(definition.Pages))
	for i := range min(len(pages), len(atlas.Pages)) {
		pages[i] = page{picture: atlas.Pages[i], sheet: definition.Name, size: definition.Pages[i].Size}
	}
	sprites := make([]Sprite, len(definition.Frames))
	for i := range sprites {
		f := &definition.Frames[i]
		sprites[i] = Sprite{page: &pages[f.Page], region: frameRegion(f, pages[f.Page].size), canvas: image.Pt(int(f.Canvas.W), int(f.Canvas.H))}
	}
	return sprites
}

// Size returns the untrimmed size. That of a [Whole] or [Cell] is zero until its picture arrives.
func (s Sprite) Size() image.Point {
	if s.page != nil {
		return s.canvas
	}
	cell, _ := s.grid.Rect(s.cell)
	return cell.Size()
}

// open makes the following quads come from a sprite's texture, and returns its
// region there and its size. It reports false if there is nothing to draw.
func (r *Renderer) open(s *Sprite, style *Style) (g region, size image.Point, ok bool) {
	if style.Hidden {
		return g, size, false
	}
	texture, g, size := r.locate(s, style.Recolor)
	if texture != nil {
		r.use(texture, style)
	}
	return g, size, texture != nil
}

// locate returns no texture if there is nothing to draw.
func (r *Renderer) locate(s *Sprite, recolor Recolor) (texture *ebiten.Image, g region, size image.Point) {
	if s.page != nil {
		texture, g, size = r.pageTexture(s.page, recolor), s.region, s.canvas
		g.x, g.y = g.x+int32(s.page.origin.X), g.y+int32(s.page.origin.Y)
	} else if cell, ready := s.grid.Rect(s.cell); ready {
		texture, g, size = r.texture(s.grid.Image, recolor), regionAt(cell), cell.Size()
	}
	return texture, g, size
}

// Sprite draws a sprite with its pivot at (x, y).
func (r *Renderer) Sprite(dst *ebiten.Image, s Sprite, x, y float64, style Style) {
	r.batch.begin(dst)
	defer r.batch.end()
	if g, size, ok := r.open(&s, &style); ok {
		m := r.transform(x, y, &style)
		r.batch.quad(&g, s.PivotX*float64(size.X), s.PivotY*float64(size.Y), &m)
	}
}

// NineSlice fills an area with a sprite. The corners around [Sprite.Center] keep
// their size, unless the area is too small for them; the rest stretches. The
// style's pivot is the middle of the area.
func (r *Renderer) NineSlice(dst *ebiten.Image, s Sprite, area Rect, style Style) {
	r.batch.begin(dst)
	defer r.batch.end()
	g, size, ok := r.open(&s, &style)
	if !ok || area.W <= 0 || area.H <= 0 {
		return
	}
	center := s.Center.Intersect(image.Rectangle{Max: size})
	if center.Empty() {
		center.Max = size
	}
	fromX, toX := cuts(center.Min.X, center.Max.X, size.X, area.W)
	fromY, toY := cuts(center.Min.Y, center.Max.Y, size.Y, area.H)
	whole := r.transform(area.X+area.W/2, area.Y+area.H/2, &style)
	for row := range 3 {
		for column := range 3 {
			cell := image.Rect(fromX[column], fromY[row], fromX[column+1], fromY[row+1])
			if part := g.clip(cell); part.w > 0 {
				scaleX, scaleY := (toX[column+1]-toX[column])/float64(cell.Dx()), (toY[row+1]-toY[row])/float64(cell.Dy())
				m := whole.within(placed(toX[column]-area.W/2, toY[row]-area.H/2, scaleX, scaleY, 0))
				r.batch.quad(&part, float64(cell.Min.X), float64(cell.Min.Y), &m)
			}
		}
	}
}

// cuts returns the edges of the three parts along one axis, in the sprite and stretched to length.
func cuts(low, high, size int, length float64) (from [4]int, to [4]float64) {
	before, after := float64(low), float64(size-high)
	shrink := min(1, length/(before+after))
	return [4]int{0, low, high, size}, [4]float64{0, before * shrink, length - after*shrink, length}
}

// Fill draws a rectangle of one colour. The style's pivot is its middle.
func (r *Renderer) Fill(dst *ebiten.Image, area Rect, c color.Color, style Style) {
	if style.Hidden || area.W <= 0 || area.H <= 0 {
		return
	}
	r.batch.begin(dst)
	defer r.batch.end()
	whole := r.transform(area.X+area.W/2, area.Y+area.H/2, &style)
	r.box(whole.within(affine{a: area.W, d: area.H}), 0.5, c, style)
}

// box adds a unit square, centred on the y axis and with its point pivotX at m's origin.
func (r *Renderer) box(m affine, pivotX float64, c color.Color, style Style) {
	style.Color.ScaleWithColor(c)
	r.use(r.whiteTexture(), &style)
	r.batch.quad(&plain, pivotX, 0.5, &m)
}
