package render

import (
	"image"

	"github.com/sameframe/sameframe/anim"
)

// region is a part of a texture, and where it lies on its untrimmed canvas.
type region struct {
	// x and y are the corner in the texture. w and h are the upright size.
	x, y, w, h       int32
	offsetX, offsetY int32
	// rotated means stored a quarter turn clockwise.
	rotated bool
}

func regionAt(r image.Rectangle) region {
	return region{x: int32(r.Min.X), y: int32(r.Min.Y), w: int32(r.Dx()), h: int32(r.Dy())}
}

// frameRegion is a frame, measured from the corner of its page.
func frameRegion(f *anim.Frame, page anim.Size) region {
	g := region{f.Rect.X, f.Rect.Y, f.Rect.W, f.Rect.H, f.Offset.X, f.Offset.Y, f.Rotated}
	// An imported frame may reach outside its page, where other pictures lie.
	inside := image.Rect(0, 0, int(page.W), int(page.H)).Sub(image.Pt(int(g.x), int(g.y)))
	if g.rotated {
		inside = image.Rect(inside.Min.Y, int(g.h)-inside.Max.X, inside.Max.Y, int(g.h)-inside.Min.X)
	}
	return g.clip(inside.Add(image.Pt(int(g.offsetX), int(g.offsetY))))
}

// clip keeps what lies within an area of the canvas.
func (g region) clip(area image.Rectangle) region {
	kept := area.Sub(image.Pt(int(g.offsetX), int(g.offsetY))).Intersect(image.Rect(0, 0, int(g.w), int(g.h)))
	left, top := int32(kept.Min.X), int32(kept.Min.Y)
	if g.rotated {
		g.x, g.y = g.x+g.h-int32(kept.Max.Y), g.y+left
	} else {
		g.x, g.y = g.x+left, g.y+top
	}
	g.w, g.h, g.offsetX, g.offsetY = int32(kept.Dx()), int32(kept.Dy()), g.offsetX+left, g.offsetY+top
	return g
}

func toRectangle(r anim.Rect) image.Rectangle {
	return image.Rect(int(r.X), int(r.Y), int(r.X)+int(r.W), int(r.Y)+int(r.H))
}
