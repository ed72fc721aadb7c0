package render

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render/internal/particle"
)

// Effects is the particle effects that are running. They are only for show, with
// random numbers of their own. The zero Effects is ready to use.
type Effects struct{ system particle.System }

// Emitter is one running effect, with its own particles, clock and random stream.
type Emitter particle.Emitter

// Start starts a 2D effect at a point of the world, from the next update on. One
// that is still loading starts when it arrives.
func (fx *Effects) Start(effect *asset.Handle[*asset.Particles], x, y float64) *Emitter {
	return (*Emitter)(fx.system.Start(effect, x, y))
}

// SetSolids gives the rectangles that 2D particles with a collision rule meet.
// Tiles that touch act as one solid.
func (fx *Effects) SetSolids(solids ...Rect) {
	fx.system.Solids = fx.system.Solids[:0]
	for _, solid := range solids {
		fx.system.Solids = append(fx.system.Solids, particle.Rect(solid.X, solid.Y, solid.W, solid.H))
	}
}

// Update lets time pass. A [Runner] calls it for its Effects.
func (fx *Effects) Update(seconds float64) { fx.system.Update(seconds) }

// Clear ends every effect at once.
func (fx *Effects) Clear() { fx.system.Clear() }

// Len is the number of living particles, those of child effects included.
func (fx *Effects) Len() int { return fx.system.Len() }

func (e *Emitter) inner() *particle.Emitter { return (*particle.Emitter)(e) }

// MoveTo moves the emitter, and in 3D keeps its z. Its particles follow only if the effect is not in world space.
func (e *Emitter) MoveTo(x, y float64) { e.inner().MoveTo(x, y) }

// Aim changes how new particles leave: mirrored left to right if flipX, then
// turned clockwise by angle radians. Gravity stays as it is.
func (e *Emitter) Aim(angle float64, flipX bool) { e.inner().Aim(angle, flipX) }

// Burst has count more particles born on the next update, as far as there is room.
func (e *Emitter) Burst(count int) { e.inner().Burst(count) }

// Stop ends emission, and lets the living particles finish.
func (e *Emitter) Stop() { e.inner().Stop() }

// Restart has emission begin again from its first cycle. To start an effect that waits, Stop it at once.
func (e *Emitter) Restart() { e.inner().Restart() }

// Tint multiplies the colour and alpha of its particles, and of its children's.
func (e *Emitter) Tint(c asset.Color) { e.inner().SetTint(c) }

// Seed makes its random numbers from now on, and its children's, the same on every run.
func (e *Emitter) Seed(seed uint64) { e.inner().Seed(seed) }

// Done reports whether the effect has no particles left and will emit no more.
func (e *Emitter) Done() bool { return e.inner().Done() }

// Effects draws every running 2D effect, oldest first. The style's pivot is the world's origin.
//
// A particle's size is its width. With no texture or atlas it is a square; with
// one that is loading or has failed, it is not drawn.
func (r *Renderer) Effects(dst *ebiten.Image, fx *Effects, style Style) {
	r.batch.begin(dst)
	defer r.batch.end()
	r.warnOfRefused(fx)
	for _, e := range fx.system.Emitters() {
		r.Emitter(dst, (*Emitter)(e), style)
	}
}

func (r *Renderer) warnOfRefused(fx *Effects) {
	for _, effect := range fx.system.Refused {
		r.warn("effect %q is not run: start a 2D one with Start, and a 3D one with Start3D", effect.Path())
	}
	fx.system.Refused = nil
}

// Emitter is [Renderer.Effects] for one effect and its children, to give it a style of its own.
func (r *Renderer) Emitter(dst *ebiten.Image, e *Emitter, style Style) {
	if style.Hidden || e.inner().ThreeD() {
		return
	}
	style.Color.ScaleWithColorScale(premultiplied(e.inner().Tint()))
	r.batch.begin(dst)
	defer r.batch.end()
	if effect, ready := e.inner().Effect().Get(); ready {
		r.particles(e.inner(), effect, style)
	}
	for _, child := range e.inner().Children() {
		if child != nil {
			r.Emitter(dst, (*Emitter)(child), style)
		}
	}
}

func (r *Renderer) particles(e *particle.Emitter, effect *asset.Particles, style Style) {
	frames := r.framesOf(e.Effect().Path(), effect)
	if frames == nil && (effect.Texture != nil || effect.Atlas != nil) {
		return
	}
	style.Additive = style.Additive || effect.Additive
	whole, tint := r.transform(0, 0, &style), style.Color
	for look := range e.Looks(effect) {
		style.Color = tint
		style.Color.ScaleWithColorScale(premultiplied(look.Color))
		g, width, height := plain, 1.0, 1.0
		if frames == nil {
			r.use(r.whiteTexture(), &style)
		} else if part, size, ok := r.open(frameAt(frames, look.Age), &style); ok {
			g, width, height = part, float64(size.X), float64(size.Y)
		} else {
			continue
		}
		m := whole.within(placed(look.X, look.Y, look.Size/width, look.Size/width, look.Angle))
		r.batch.quad(&g, width/2, height/2, &m)
	}
}

func premultiplied(c asset.Color) (scale ebiten.ColorScale) {
	scale.Scale(float32(c.R*c.A), float32(c.G*c.A), float32(c.B*c.A), float32(c.A))
	return scale
}

// frameAt stretches frames over a particle's life.
func frameAt(frames []Sprite, age float64) *Sprite {
	return &frames[min(int(age*float64(len(frames))), len(frames)-1)]
}

// framesOf returns the sprites that a particle goes through, or nil if there are none yet.
func (r *Renderer) framesOf(name string, effect *asset.Particles) []Sprite {
	frames, known := r.particleFrames[effect]
	if known {
		return frames
	}
	if atlas, ready := effect.Atlas.Get(); ready {
		numbers, err := effect.Frames(atlas)
		if err != nil {
			r.warn("effect %q is not drawn: %v", name, err)
		}
		all := atlasSprites(atlas)
		for _, number := range numbers {
			frames = append(frames, all[number-1])
		}
	} else if effect.Atlas != nil {
		return nil
	} else if effect.Texture != nil {
		frames = []Sprite{Whole(effect.Texture)}
	}
	r.particleFrames[effect] = frames
	return frames
}
