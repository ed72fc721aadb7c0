package render

import (
	"fmt"
	"image"
	"log"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/sim"
)

// Picture is an image that may still be loading. [asset.Of] makes one of an
// image in memory, an *ebiten.Image included.
type Picture = *asset.Handle[image.Image]

// Options configure a [Renderer]. The zero value is ready to use.
type Options struct {
	// Assets, if set, supplies the pictures of a sheet that was never bound, from
	// the image paths in the sheet's pages.
	Assets *asset.Loader
	// Warn is told, once each, of what cannot be drawn as asked. Nil logs it.
	Warn func(message string)
}

// Camera maps the world onto the image that is drawn on. The zero Camera maps
// pixel to pixel, which suits a status bar.
type Camera struct {
	// X and Y are the point of the world at the image's top left corner.
	X, Y float64
	// Zoom is the image's pixels for each of the world's. Zero is 1.
	Zoom float64
}

// ToScreen returns where a point of the world is, from the image's corner.
func (c Camera) ToScreen(x, y float64) (float64, float64) {
	return (x - c.X) * orOne(c.Zoom), (y - c.Y) * orOne(c.Zoom)
}

// ToWorld is the reverse of [Camera.ToScreen].
func (c Camera) ToWorld(x, y float64) (float64, float64) {
	return x/orOne(c.Zoom) + c.X, y/orOne(c.Zoom) + c.Y
}

// Rect is an area in pixels, with +y down.
type Rect struct{ X, Y, W, H float64 }

// Renderer draws, and keeps the textures and compiled shaders that this takes.
// Each drawing method has finished when it returns, except inside
// [Renderer.Layered], so it mixes freely with Ebitengine's own.
type Renderer struct {
	// Camera applies to everything drawn until it is changed.
	Camera Camera

	options  Options
	warned   map[string]bool
	bindings map[sim.Name]*binding
	batch    batch
	cache
	puppets puppetArt
	graphs  graphState
	// white is the texture of plain rectangles.
	white *ebiten.Image
	// pass counts the calls of World, so that each looks a sheet up once.
	pass uint64
}

// cache is what can be made again from the assets.
type cache struct {
	textures       map[textureKey]*ebiten.Image
	programs       map[*asset.Shader]*program
	particleFrames map[*asset.Particles][]Sprite
	post           postState
	space          *Space
}

// New returns a renderer with no sheet bound.
func New(options Options) *Renderer {
	if options.Warn == nil {
		options.Warn = func(message string) { log.Print("render: ", message) }
	}
	r := &Renderer{options: options, warned: map[string]bool{}, bindings: map[sim.Name]*binding{}, puppets: newPuppetArt()}
	r.Release()
	return r
}

// Release lets go of every texture and compiled shader; those still in use are
// made again when next drawn. Call it after a scene or a reload. Bindings stay.
func (r *Renderer) Release() {
	r.cache = cache{
		textures:       map[textureKey]*ebiten.Image{},
		programs:       map[*asset.Shader]*program{},
		particleFrames: map[*asset.Particles][]Sprite{},
	}
}

func (r *Renderer) warn(format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !r.warned[message] {
		r.warned[message] = true
		r.options.Warn(message)
	}
}

func orOne(v float64) float64 {
	if v == 0 {
		return 1
	}
	return v
}
