package gltf

import (
	"math"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// Material is a surface. A primitive with none is opaque and white.
type Material struct {
	Name                     string
	Color                    [4]float32
	Emissive                 [3]float32
	Texture, EmissiveTexture Texture
	Alpha                    Alpha
	Cutoff                   float32 // for [Mask]
	DoubleSided              bool
}

// Alpha is what a material's alpha means.
type Alpha uint8

// The meanings.
const (
	Opaque Alpha = iota
	Mask
	Blend
)

// Texture is an image and how to sample it.
type Texture struct {
	Image        int // or [None]
	WrapU, WrapV Wrap
	Nearest      bool // false is bilinear
}

// Wrap is what lies past a texture's edge.
type Wrap uint8

// The ways to wrap.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Image is an encoded picture: its bytes, or else the path of its file from
// the asset root. It has neither if no material that is read uses it.
type Image struct {
	Name  string
	Data  []byte
	Path  string
	Place jsondoc.Value // for messages; it keeps the file in memory
}

func (r *shapeReader) readMaterials(root jsondoc.Value) {
	for _, list := range []string{"images", "materials"} {
		within(root.Get(list), maxParts, list)
	}
	for _, v := range root.Get("images").Items() {
		r.Images = append(r.Images, Image{Name: v.Get("name").Label(), Place: v})
	}
	textures := r.readTextures(root)
	for _, v := range root.Get("materials").Items() {
		pbr := v.Get("pbrMetallicRoughness")
		m := Material{
			Name:            v.Get("name").Label(),
			Color:           [4]float32(factors(pbr.Get("baseColorFactor"), 1, 1, 1, 1)),
			Emissive:        [3]float32(factors(v.Get("emissiveFactor"), 0, 0, 0)),
			Texture:         r.useTexture(pbr.Get("baseColorTexture"), textures),
			EmissiveTexture: r.useTexture(v.Get("emissiveTexture"), textures),
			Cutoff:          0.5,
			DoubleSided:     v.Get("doubleSided").BoolOr(false),
		}
		if cutoff := v.Get("alphaCutoff"); cutoff.Exists() {
			m.Cutoff = finite(cutoff)
		}
		switch mode := v.Get("alphaMode"); {
		case mode.Keyword() == "mask":
			m.Alpha = Mask
		case mode.Keyword() == "blend":
			m.Alpha = Blend
		case mode.Exists() && mode.Keyword() != "opaque":
			mode.Want("OPAQUE, MASK or BLEND")
		}
		for _, other := range []jsondoc.Value{v.Get("normalTexture"), v.Get("occlusionTexture"), pbr.Get("metallicRoughnessTexture")} {
			if other.Exists() {
				other.Warn("the texture is left out; only base colour and emissive ones are drawn")
			}
		}
		r.Materials = append(r.Materials, m)
	}
}

func (r *shapeReader) readTextures(root jsondoc.Value) (textures []Texture) {
	const nearest = 9728
	var samplers []Texture
	for _, v := range root.Get("samplers").Items() {
		samplers = append(samplers, Texture{WrapU: readWrap(v.Get("wrapS")), WrapV: readWrap(v.Get("wrapT")), Nearest: v.Get("magFilter").IntOr(0) == nearest})
	}
	for _, v := range root.Get("textures").Items() {
		var t Texture
		if i := optionalIndex(v.Get("sampler"), len(samplers), "sampler"); i != None {
			t = samplers[i]
		}
		t.Image = optionalIndex(v.Get("source"), len(r.Images), "image")
		textures = append(textures, t)
	}
	return textures
}

func readWrap(v jsondoc.Value) Wrap {
	switch v.IntOr(0) {
	case 33071:
		return Clamp
	case 33648:
		return Mirror
	}
	return Repeat
}

// useTexture follows a material's reference to a texture, and finds its image.
func (r *shapeReader) useTexture(use jsondoc.Value, textures []Texture) Texture {
	none := Texture{Image: None}
	if !use.Exists() {
		return none
	}
	i := index(use.Get("index"), len(textures), "texture")
	switch {
	case r.doc.Err() != nil:
		return none
	case use.Get("texCoord").IntOr(0) != 0:
		use.Warn("the texture is left out, since it is on a second UV set; put it on the first")
		return none
	case textures[i].Image == None:
		use.Warn("the texture is left out, since it has no PNG or JPEG image")
		return none
	}
	if transform := use.Get("extensions").Get("KHR_texture_transform"); transform.Exists() {
		transform.Warn("the texture's transform is left out; apply it to the UVs")
	}
	image := &r.Images[textures[i].Image]
	if image.Data != nil || image.Path != "" {
		return textures[i]
	}
	if view := optionalIndex(image.Place.Get("bufferView"), len(r.views), "buffer view"); view != None {
		image.Data = r.bytesOf(&r.views[view])
	} else {
		image.Data, image.Path = r.locate(image.Place.Get("uri"))
	}
	return textures[i]
}

// factors reads a list of as many numbers as the fallback, which stands in for one that is left out.
func factors(list jsondoc.Value, fallback ...float32) []float32 {
	if sized(list, len(fallback)) {
		for i, v := range list.Items() {
			fallback[i] = finite(v)
		}
	}
	return fallback
}

func finite(v jsondoc.Value) float32 {
	f := v.Float()
	if math.Abs(f) > math.MaxFloat32 {
		v.Fail("%s is out of range", v)
		return 0
	}
	return float32(f)
}
