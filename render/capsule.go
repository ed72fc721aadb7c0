package render

import (
	"image/color"
	"iter"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/render/internal/mesh"
)

// Capsules outlines and shades capsules, such as those of [model.Capsules], as a
// camera sees them. Nothing hides them, so draw them after the [Renderer.View].
func (r *Renderer) Capsules(dst *ebiten.Image, camera Camera3D, capsules iter.Seq[model.Capsule], c color.Color) {
	area := dst.Bounds()
	lens := mesh.Camera(camera).Lens(area.Dx(), area.Dy())
	var shade ebiten.ColorScale
	shade.ScaleWithColor(c)
	shade.ScaleAlpha(0.25)
	for capsule := range capsules {
		outline, visible := lens.Outline(mesh.Vector(capsule.A), mesh.Vector(capsule.B), capsule.Radius.Float64())
		if !visible || !lens.Usable() {
			continue
		}
		var (
			corners [mesh.OutlinePoints]ebiten.Vertex
			fan     []uint16
		)
		for i, p := range outline {
			corners[i] = ebiten.Vertex{
				DstX: float32(p[0] + float64(area.Min.X)), DstY: float32(p[1] + float64(area.Min.Y)), SrcX: 1.5, SrcY: 1.5,
				ColorR: shade.R(), ColorG: shade.G(), ColorB: shade.B(), ColorA: shade.A(),
			}
			if i >= 2 {
				fan = append(fan, 0, uint16(i-1), uint16(i))
			}
		}
		dst.DrawTriangles(corners[:], fan, r.whiteTexture(), &ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha})
		for i, from := range corners {
			to := corners[(i+1)%len(corners)]
			vector.StrokeLine(dst, from.DstX, from.DstY, to.DstX, to.DstY, 1, c, false)
		}
	}
}
