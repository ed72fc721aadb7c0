package render

import (
	"cmp"
	"image"
	"slices"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/files/scenedoc"
)

// contents is a copy's components, ready to draw and play.
type contents struct {
	spots []*spot
	// flats are from back to front.
	flats            []placedFlat
	meshes           []placedMesh
	emitters         []placedEmitter
	lights           []placedLight
	sounds           []placedSound
	fog              Fog
	camera, camera3D scenedoc.Value
}

type placedEmitter struct {
	*spot
	*Emitter
	visible, smooth bool
}

type placedSound struct {
	box    int
	handle *asset.Handle[*asset.Sound]
	tone   Tone
	due    bool
	voice  Voice
}

// builder makes a copy's contents from its document. The pack has already warned of what is wrong there.
type builder struct {
	*Copy
	export asset.Export
	// materials lets components that are alike share a draw call.
	materials map[string]*Material
	// parts has the source of each geometry that comes from a model.
	parts map[string]scenedoc.Value
	box   int
}

func (b *builder) build() {
	b.parts = map[string]scenedoc.Value{}
	for _, entry := range slices.Backward(b.document.Assets) { // of two with one key, the first counts
		if entry.Type == "geometry" {
			b.parts[entry.Name] = entry.Get("source")
		}
	}
	for i, box := range b.document.Boxes {
		b.box = i
		for _, c := range box.Components {
			b.add(c, box.Visible && c.Get("visible").BoolOr(true))
		}
	}
	slices.SortStableFunc(b.flats, func(x, y placedFlat) int { return cmp.Compare(x.z, y.z) })
	slices.SortStableFunc(b.meshes, func(x, y placedMesh) int { return cmp.Compare(x.z, y.z) })
}

func (b *builder) add(c scenedoc.Component, visible bool) {
	switch v := c.Value; {
	case c.Type == "particles" || c.Type == "particles3d":
		b.addEmitter(v, c.Type == "particles3d", visible)
	case c.Type == "sound":
		b.addSound(v)
	case c.Type == "camera2d":
		b.camera = cmp.Or(b.camera, v)
	case c.Type == "camera3d":
		b.camera3D = cmp.Or(b.camera3D, v)
	case !visible:
	case c.Type == "sprite":
		b.addFlat(v, b.spot(v), b.sprite(v))
	case c.Type == "text":
		b.addFlat(v, b.spot(v), b.text(v))
	case c.Type == "mesh":
		b.addMesh(v)
	case c.Type == "light":
		b.addLight(v)
	case c.Type == "fog" && v.Get("enabled").BoolOr(true):
		b.fog = cmp.Or(b.fog, Fog{colorOr(v.Get("color"), 0), v.Get("near").FloatOr(10), v.Get("far").FloatOr(100)})
	}
}

func (b *builder) spot(component scenedoc.Value) *spot {
	s := &spot{box: b.box, local: localOf(component)}
	b.spots = append(b.spots, s)
	return s
}

// assetOf returns the asset that a field names, or nil.
func assetOf[T any](b *builder, kind string, key scenedoc.Value) *asset.Handle[T] {
	handle, _ := b.export.Asset(kind, key.TextOr("")).(*asset.Handle[T])
	return handle
}

func (b *builder) picture(key scenedoc.Value) Picture { return assetOf[image.Image](b, "texture", key) }

// colorOr reads {r, g, b, a}. A channel that is left out is grey, and alpha 1.
func colorOr(v scenedoc.Value, grey float64) asset.Color {
	channel := func(key string, fallback float64) float64 { return max(v.Get(key).FloatOr(fallback), 0) }
	return asset.Color{R: channel("r", grey), G: channel("g", grey), B: channel("b", grey), A: min(channel("a", 1), 1)}
}

// tintOf reads the tint and the alpha of a component or a material.
func tintOf(v scenedoc.Value) asset.Color {
	tint := colorOr(v.Get("tint"), 1)
	tint.A *= min(max(v.Get("alpha").FloatOr(1), 0), 1)
	return tint
}

// material returns a component's shader, with its material's uniforms and then its own, or nil.
func (b *builder) material(component scenedoc.Value) *Material {
	v := component.Get("material")
	shader := assetOf[*asset.Shader](b, "shader", v.Get("effect"))
	if shader == nil {
		return nil
	}
	layers := []scenedoc.Value{v.Get("uniforms"), component.Get("uniforms")}
	key := string(layers[1].AppendCanonical(layers[0].AppendCanonical(v.Get("effect").JSON())))
	if b.materials[key] == nil {
		m := NewMaterial(shader)
		for _, uniforms := range layers {
			for name, value := range uniforms.Members() {
				if values := knobValues(value); values != nil {
					m.Set(name, values...)
				}
			}
		}
		b.materials[key] = m
	}
	return b.materials[key]
}

// knobValues reads a number or a list of them.
func knobValues(v scenedoc.Value) (values []float32) {
	if v.IsNumber() {
		return []float32{float32(v.FloatOr(0))}
	}
	for _, item := range v.Items() {
		values = append(values, float32(item.FloatOr(0)))
	}
	return values
}

func (b *builder) addFlat(v scenedoc.Value, at *spot, shape flatShape) {
	f := placedFlat{
		spot: at, shape: shape, z: v.Get("zIndex").FloatOr(0), screenSpace: b.document.Boxes[b.box].ScreenSpace,
		smooth: v.Get("smooth").BoolOr(false), material: b.material(v),
	}
	if _, tinted := shape.(*Emitter); !tinted {
		f.tint = premultiplied(tintOf(v))
	}
	b.flats = append(b.flats, f)
}

func (b *builder) addEmitter(v scenedoc.Value, threeD, visible bool) {
	effect := assetOf[*asset.Particles](b, "particles", v.Get("effect"))
	if effect == nil {
		return
	}
	var e *Emitter
	if threeD {
		e = b.scenery.Effects.Start3D(effect, asset.Vec3{})
	} else {
		e = b.scenery.Effects.Start(effect, 0, 0)
	}
	scale := func(key string) float64 { return max(v.Get("overrides").Get(key).FloatOr(1), 0) }
	e.Tint(tintOf(v))
	e.inner().Override(scale("rateScale"), scale("sizeScale"), scale("speedScale"), scale("lifeScale"))
	if seed := v.Get("seed"); seed.IsNumber() {
		e.Seed(uint64(seed.IntOr(int64(seed.NumOr(0))))) // a fraction seeds by its bits
	}
	if !v.Get("autoplay").BoolOr(true) {
		e.Stop()
	}
	at := b.spot(v)
	b.emitters = append(b.emitters, placedEmitter{at, e, visible, v.Get("smooth").BoolOr(false)})
	if visible && !threeD {
		b.addFlat(v, at, e)
	}
}

func (b *builder) addSound(v scenedoc.Value) {
	tone := Tone{Volume: v.Get("volume").FloatOr(1), Pitch: max(v.Get("rate").FloatOr(1), 0), Loop: v.Get("loop").BoolOr(false)}
	if handle := assetOf[*asset.Sound](b, "audio", v.Get("audio")); handle != nil && tone.Volume > 0 {
		b.sounds = append(b.sounds, placedSound{box: b.box, handle: handle, tone: tone, due: v.Get("autoplay").BoolOr(false)})
	}
}
