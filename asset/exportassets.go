package asset

import (
	"cmp"
	"slices"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/scenedoc"
	"github.com/sameframe/sameframe/internal/say"
)

// loadAssets starts loading a document's assets. One that is left out has a nil entry, so that it is warned of once.
func (r *exportReader) loadAssets(entries []scenedoc.Asset) map[scenedoc.Key]Asset {
	assets := map[scenedoc.Key]Asset{}
	for _, entry := range entries {
		if _, taken := assets[entry.Key]; taken {
			entry.Warn("the %.80q key %.80q is taken by an earlier asset; use another key", entry.Type, entry.Name)
			continue
		}
		a := r.loadAsset(entry)
		if assets[entry.Key] = a; a != nil {
			r.manifest.follows = append(r.manifest.follows, a)
		}
	}
	return assets
}

func (r *exportReader) loadAsset(entry scenedoc.Asset) Asset {
	l, source := r.pack.Loader, entry.Get("source")
	src := cmp.Or(entry.Get("src").TextOr(""), entry.Name)
	switch entry.Type {
	case "texture":
		return loadFromPack(r.pack, entry, src, l.Image)
	case "atlas":
		return loadFromPack(r.pack, entry, src, l.Sheet)
	case "shader":
		return loadFromPack(r.pack, entry, src, l.Shader)
	case "particles":
		return loadFromPack(r.pack, entry, src, l.Particles)
	case "audio":
		return loadFromPack(r.pack, entry, src, l.Sound)
	case "font":
		picture, ok := resolveInPack(r.pack, entry, entry.Get("atlas").TextOr(""), "a bitmap font needs json and atlas")
		if !ok {
			return nil
		}
		return loadFromPack(r.pack, entry, entry.Get("json").TextOr(""), func(name string, _ ...Option) *Handle[*Font] { return l.Font(name, picture) })
	case "geometry":
		if source.Get("kind").Keyword() == "gltf" {
			return loadFromPack(r.pack, entry, source.Get("src").TextOr(""), l.Model)
		}
		geometry, err := r.shapes.get(source)
		if err == nil {
			return Of(entry.Name, geometry)
		}
		entry.Warn("geometry %.80q is left out: %v", entry.Name, err)
	case "tilemap": // only data, as its component is
	default:
		entry.Warn("asset %.80q is left out: its type %.80q is unknown", entry.Name, entry.Type)
	}
	return nil
}

func loadFromPack[T any](pack *Pack, entry scenedoc.Asset, ref string, load func(string, ...Option) *Handle[T]) Asset {
	if name, ok := resolveInPack(pack, entry, ref, "it names no file"); ok {
		return load(name)
	}
	return nil
}

func resolveInPack(pack *Pack, entry scenedoc.Asset, ref, ifEmpty string) (name string, ok bool) {
	name, err := pack.Resolve(ref)
	if ref == "" {
		entry.Warn("%s %.80q is left out: %s", entry.Type, entry.Name, ifEmpty)
	} else if err != nil {
		entry.Warn("%s %.80q is left out: %v", entry.Type, entry.Name, err)
	}
	return name, ref != "" && err == nil
}

// checkComponents warns of whatever placing the document will leave out.
func (c *exportContent) checkComponents() {
	var unused []string
	var firstUnused scenedoc.Value
	for _, box := range c.document.Boxes {
		for _, component := range box.Components {
			if c.checkComponent(component) {
				continue
			}
			if unused == nil {
				firstUnused = component.Value
			}
			unused = append(unused, component.Type)
		}
	}
	if unused != nil {
		slices.Sort(unused)
		firstUnused.Warn("components of these types are kept as data, and neither drawn nor played: %s", say.Known(slices.Compact(unused)))
	}
}

// checkComponent reports whether a component's type is one that is shown, or that is meant to be only data.
func (c *exportContent) checkComponent(component scenedoc.Component) bool {
	v, material := component.Value, component.Get("material")
	switch component.Type {
	case "sprite":
		c.checkKey(v, "texture", "texture")
		c.checkKey(v, "atlas", "atlas")
	case "text":
		c.checkKey(v, "font", "font")
	case "mesh":
		c.checkKey(v, "geometry", "geometry")
		c.checkKey(material, "texture", "texture")
	case "particles", "particles3d":
		c.checkKey(v, "effect", "particles")
	case "sound":
		c.checkKey(v, "audio", "audio")
	case "light", "fog", "camera2d", "camera3d":
	case "script", "store", "physics2d", "physics3d", "physics-world-2d", "physics-world-3d", "particle-collider-2d", "particle-collider-3d":
		return true
	default:
		return false
	}
	c.checkKey(material, "effect", "shader")
	for _, hook := range []string{"fragment", "vertex", "fragmentGlsl", "vertexGlsl"} {
		if source := material.Get(hook); source.TextOr("") != "" {
			source.Warn("inline shader source is ignored; put it in a .shader or .kage file, and name that in effect")
			break
		}
	}
	checkTypes(v)
	checkTypes(material)
	checkTypes(v.Get("style"))
	checkTypes(v.Get("overrides"))
	return true
}

func (c *exportContent) checkKey(owner scenedoc.Value, field, kind string) {
	reference := owner.Typed(field, jsondoc.String)
	key := scenedoc.Key{Type: kind, Name: reference.TextOr("")}
	if _, listed := c.assets[key]; key.Name != "" && !listed {
		reference.Warn("assets lists no %s %.80q, so the component goes without; add it there", kind, key.Name)
		c.assets[key] = nil
	}
}

// checkTypes warns of fields that will take their defaults. A field's name has one type in every component.
func checkTypes(v scenedoc.Value) {
	for field := range v.Members() {
		switch field {
		case "width", "height", "zIndex", "alpha", "seed", "intensity", "range", "angle", "penumbra", "near", "far", "zoom", "fov",
			"volume", "rate", "fontSize", "letterSpacing", "lineSpacing", "rateScale", "sizeScale", "speedScale", "lifeScale":
			v.Typed(field, jsondoc.Number)
		case "flipX", "flipY", "smooth", "visible", "autoplay", "loop", "enabled":
			v.Typed(field, jsondoc.Bool)
		case "tint", "color", "emissive", "anchor", "uvOffset", "uvScale", "animation", "material", "uniforms", "style", "overrides":
			v.Typed(field, jsondoc.Object)
		case "text", "kind", "projection", "align":
			v.Typed(field, jsondoc.String)
		}
	}
}
