package render

import (
	"cmp"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/mesh"
)

// View is how a picture of 3D space is taken. Space is right-handed, with +y up.
type View struct {
	Camera Camera3D
	// Lights may hold 8 lamps, and any ambient lights. With none at all, a lamp
	// shines over the camera's shoulder.
	Lights []Light
	Fog    Fog
	// Antialias smooths edges, by drawing four times the pixels.
	Antialias bool
}

// Camera3D is where space is seen from. The zero one is at the origin, and looks along -z.
type Camera3D struct {
	// The camera stands At one point and looks at Target. Up is +y if zero.
	At, Target, Up asset.Vec3
	// FOV is the angle from the picture's top to its bottom, in degrees; 60 if zero.
	// Height, if set, makes the camera orthographic, showing that many units from top to bottom.
	FOV, Height float64
	// Nothing is drawn nearer than Near, 0.1 if zero, or farther than Far, 1000 if zero.
	Near, Far float64
}

// ToScreen returns where a point is seen on an image of the given size, from its
// corner. inRange is false for a point behind the camera, or outside Near to Far.
func (c Camera3D) ToScreen(point asset.Vec3, width, height int) (x, y float64, inRange bool) {
	lens := mesh.Camera(c).Lens(width, height)
	return lens.Project(point)
}

// LightKind is how a [Light] shines.
type LightKind uint8

// The kinds of light. All but AmbientLight are lamps.
const (
	DirectionalLight LightKind = iota // along Direction, everywhere
	PointLight                        // from At, all round
	SpotLight                         // from At, in a cone about Direction
	AmbientLight                      // the least light that any surface gets
)

// Light lights the surfaces that face it. It casts no shadows.
type Light struct {
	Kind LightKind
	// Color is white if zero, and Intensity 1.
	Color     asset.Color
	Intensity float64
	// Direction is -z if zero.
	At, Direction asset.Vec3
	// Range is the distance over which a point or spot light fades to nothing; 10 if zero.
	Range float64
	// Angle is from a spot light's axis to its edge, in radians; π/6 if zero.
	// Penumbra is the share of that, from 0 to 1, over which the edge fades.
	Angle, Penumbra float64
}

// Fog fades what is drawn to Color, evenly from the distance Near to Far. The zero Fog is none.
type Fog struct {
	Color     asset.Color
	Near, Far float64
}

// Transform places something in space: it is scaled, turned, and then moved.
// The zero Transform leaves it as it is.
type Transform struct {
	At asset.Vec3
	// Rotation is in radians about each axis, applied in the order z, x, y.
	Rotation asset.Vec3
	// Scale is 1 on each axis that is zero. A negative one mirrors.
	Scale asset.Vec3
}

func (t Transform) matrix() mesh.Matrix {
	return mesh.Compose(t.At, t.Rotation, asset.Vec3{X: orOne(t.Scale.X), Y: orOne(t.Scale.Y), Z: orOne(t.Scale.Z)})
}

// maxSmoothSide is the largest side that Antialias may double, within what any graphics card takes.
const maxSmoothSide = 4096

// View draws a picture of 3D space over all of dst. draw puts things in the space,
// in any order: the nearer hide the farther. Where there is nothing, dst stays as it is.
func (r *Renderer) View(dst *ebiten.Image, view View, draw func(*Space)) {
	s := r.openSpace()
	defer s.close()
	area, samples := dst.Bounds(), 1
	if area.Empty() {
		return
	}
	if view.Antialias && max(area.Dx(), area.Dy()) <= maxSmoothSide {
		samples = 2
	}
	lens := mesh.Camera(view.Camera).Lens(area.Dx()*samples, area.Dy()*samples)
	if !lens.Usable() {
		r.warn("a view is not drawn: its camera needs finite numbers, a FOV between 0 and 180, no negative Height, and 0 < Near < Far")
		return
	}
	s.start(&view, lens, area.Size())
	draw(s)
	if picture := s.paint(area.Size().Mul(samples)); picture != nil {
		options := ebiten.DrawImageOptions{DisableMipmaps: true}
		if samples > 1 {
			options.Filter = ebiten.FilterLinear
		}
		options.GeoM.Scale(1/float64(samples), 1/float64(samples))
		options.GeoM.Translate(float64(area.Min.X), float64(area.Min.Y))
		dst.DrawImage(picture, &options)
	}
}

func orWhite(c asset.Color) asset.Color { return cmp.Or(c, asset.Color{R: 1, G: 1, B: 1, A: 1}) }
