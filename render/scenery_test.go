package render_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/scene"
)

const yardAssets = `[
	{"type": "texture", "key": "art", "src": "packs/yard/art.png"}, {"type": "texture", "key": "x.png"}, {"type": "texture", "key": "y.png"},
	{"type": "atlas", "key": "cells.atlas"}, {"type": "bitmap-font", "key": "font", "json": "font.json", "atlas": "art.png"},
	{"type": "shader", "key": "paint.kage"}, {"type": "audio", "key": "hum.wav"},
	{"type": "particles", "key": "flat.particles"}, {"type": "particles", "key": "deep.particles"},
	{"type": "geometry", "key": "cube", "source": {"kind": "cube"}},
	{"type": "geometry", "key": "first", "source": {"kind": "gltf", "src": "fighter.gltf"}},
	{"type": "geometry", "key": "hand", "source": {"kind": "gltf", "src": "fighter.gltf", "node": "hand"}},
	{"type": "geometry", "key": "foot", "source": {"kind": "gltf", "src": "fighter.gltf", "node": "foot"}},
	{"type": "geometry", "key": "sleeve", "source": {"kind": "gltf", "src": "sleeve.gltf"}}]`

// yardFiles is a pack whose one scene has these members in its root.
func yardFiles(t *testing.T, root string) fstest.MapFS {
	const oneMote = `"emission": {"burst": 1}, "speed": 1, "spread": 0, "size": 1, "life": 10`
	files := fstest.MapFS{
		"pack.json":       file(`{"format": "nacatamalon-pack", "files": ["Yard.scene.json"], "exports": {"scenes": ["Yard"]}}`),
		"Yard.scene.json": file(`{"format": "nacatamalon-scene", "assets": ` + yardAssets + `, "root": {` + root + `}}`),
		"art.png":         encoded(t, "ab cd"), "x.png": encoded(t, "x"), "y.png": encoded(t, "y"),
		"cells.atlas": file(`{"kind": "atlas", "format": 1, "texture": "art.png", "packed": {"a": {"x": 0, "y": 0, "w": 1, "h": 1},
			"b": {"x": 1, "y": 0, "w": 1, "h": 1}, "c": {"x": 0, "y": 1, "w": 1, "h": 1}}, "sequences": {
			"spin": {"frames": [1, 2], "fps": 1}, "once": {"frames": [0, 1], "fps": 1, "loop": false}}}`),
		"font.json": file(`{"glyphHeight": 1, "tracking": 0, "chars": [{"char": "a", "w": 1}, {"char": "b", "x": 1, "w": 1}]}`),
		"paint.kage": file(`//kage:unit pixels
			// @uniform red: f32 = 0
			// @uniform rest: vec2<f32> = 0, 0
			package main
			var Red float
			var Rest vec2
			func Fragment(dst vec4, src vec2, color vec4) vec4 { return vec4(Red, Rest, 1) }`),
		// Two frames at half of full scale.
		"hum.wav":        file("RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\x04\x00\x00\x00\x00\x40\x00\x40"),
		"flat.particles": file(`{"kind": "particles-2d", "direction": 0, ` + oneMote + `}`),
		"deep.particles": file(`{"kind": "particles-3d", ` + oneMote + `}`),
	}
	maps.Copy(files, blockFiles())
	return files
}

func loadedPack(t *testing.T, files fstest.MapFS) *asset.Handle[*asset.Pack] {
	loader := asset.NewLoader(files, asset.Options{})
	pack := loader.Pack(".")
	require.NoError(t, loader.Wait(t.Context()))
	return pack
}

// yard places one copy of a scene that has these members in its root.
func yard(t *testing.T, root string) (*render.Scenery, *render.Copy) {
	scenery := &render.Scenery{}
	return scenery, scenery.Place(loadedPack(t, yardFiles(t, root)), "", render.Transform{})
}

func assertFlat(t *testing.T, want string, scenery *render.Scenery) {
	t.Helper()
	r, warnings := newRenderer()
	assertDraws(t, want, func(dst *ebiten.Image) { r.Scenery(dst, scenery, render.Style{}) })
	assert.Empty(t, *warnings)
}

// dot is a sprite of the one pixel x or y, with its corner on its position.
func dot(char, members string) string {
	return fmt.Sprintf(`{"type": "sprite", "texture": "%s.png", "anchor": {"x": 0, "y": 0}%s}`, char, members)
}

func TestASpriteLandsWhereItsCopyAndBoxesPutIt(t *testing.T) {
	scenery, placed := yard(t, `"children": [{"transform": {"x": 10}, "components": [{"type": "sprite", "texture": "art", "transform": {"y": 5}}]}]`)
	placed.Transform = render.Transform{At: at3(100, 50, 0), Rotation: at3(0, 0, math.Pi/2), Scale: at3(2, 2, 2)}
	screen := ebiten.NewImage(128, 128)

	render.New(render.Options{}).Scenery(screen, scenery, render.Style{})

	around := screen.SubImage(image.Rect(90-3, 70-3, 90+3, 70+3)).(*ebiten.Image)
	assert.Equal(t, "...... .ccaa. .ccaa. .ddbb. .ddbb. ......", seen(around))
}

func TestPlacedSpritesAndText(t *testing.T) {
	const (
		sprite = `{"type": "sprite", "texture": "art", `
		corner = `"anchor": {"x": 0, "y": 0}`
		text   = `{"type": "text", "font": "font", `
	)
	for _, tt := range []struct{ name, components, want string }{
		{"anchored in the middle", sprite + `"transform": {"x": 2, "y": 1}}`, ".ab .cd"},
		{"anchored at the far corner", sprite + `"transform": {"x": 2, "y": 2}, "anchor": {"x": 1, "y": 1}}`, "ab. cd."},
		{"flipped in place", sprite + corner + `, "flipX": true, "flipY": true}`, "dc. ba."},
		{"sized", sprite + corner + `, "width": 4}`, "aabb. ccdd."},
		{"a part of its texture", sprite + corner + `, "uvOffset": {"x": 0.5}, "uvScale": {"x": 0.5}}`, "b. d."},
		{"a repeated texture", sprite + corner + `, "uvOffset": {"x": -0.5}, "uvScale": {"x": 2, "y": 0.5}}`, "baba. ....."},
		{"a texture read backward", sprite + corner + `, "uvOffset": {"x": 1}, "uvScale": {"x": -1}}`, "ba. dc."},
		{"no texture", `{"type": "sprite", "width": 2, "height": 1, ` + corner + `}`, "##. ..."},
		{"an unknown texture", `{"type": "sprite", "texture": "lost", ` + corner + `}`, ".. .."},
		{"a frame by index", `{"type": "sprite", "atlas": "cells.atlas", "frame": 2, ` + corner + `}`, "c. .."},
		{"a frame by name", `{"type": "sprite", "atlas": "cells.atlas", "frame": "b", ` + corner + `}`, "b. .."},
		{"fields of the wrong type", sprite + corner + `, "width": "9", "flipX": 1, "visible": "no", "tint": []}`, "ab. cd."},
		{"hidden", dot("x", `, "visible": false`), ".."},
		{"ties keep their order", dot("x", "") + "," + dot("y", ""), "y."},
		{"a higher zIndex is in front", dot("x", `, "zIndex": 0.5`) + "," + dot("y", ""), "x."},
		{"text", text + `"text": "ab\nb"}`, "ab. b.."},
		{"text to the right", text + `"text": "ab\nb", "style": {"align": "right"}}`, "ab. .b."},
		{"text anchored", text + `"text": "ab\nb", "anchor": {"x": 1, "y": 0.5}, "transform": {"x": 3, "y": 1}}`, ".ab .b."},
		{"text sized and spaced", text + `"text": "ab\nb", "style": {"fontSize": 2, "letterSpacing": 1, "lineSpacing": 1}}`, "aa.bb aa.bb ..... bb... bb..."},
	} {
		t.Run(tt.name, func(t *testing.T) {
			scenery, _ := yard(t, `"components": [`+tt.components+`]`)
			assertFlat(t, tt.want, scenery)
		})
	}
}

func TestPlacedSpritesAreTintedAndShaded(t *testing.T) {
	const shaded = `, "material": {"effect": "paint.kage", "uniforms": {"red": 1, "rest": [0.2, 0.4]}}`
	scenery, _ := yard(t, `"components": [{"type": "sprite", "width": 2, "height": 2, "tint": {"r": 0.4, "b": 0, "a": 0.5}},`+
		dot("x", shaded+`, "transform": {"x": 1}`)+","+dot("x", shaded+`, "transform": {"x": 2}, "uniforms": {"red": 0.6}`)+`]`)
	dst := ebiten.NewImage(3, 1)

	render.New(render.Options{}).Scenery(dst, scenery, render.Style{})

	assertColor(t, shade(0.2, 0.5, 0, 0.5), dst, 0)
	assertColor(t, shade(1, 0.2, 0.4, 1), dst, 1)
	assertColor(t, shade(0.6, 0.2, 0.4, 1), dst, 2)
}

func TestBoxesHideAndPinWhatIsBelowThem(t *testing.T) {
	below := func(members, sprite string) string {
		return `{` + members + `, "children": [{"transform": {"x": 2}, "components": [` + sprite + `]}]}`
	}
	scenery, _ := yard(t, `"children": [`+below(`"screenSpace": true`, dot("x", ""))+","+below(`"visible": true`, dot("y", ""))+","+
		below(`"visible": false, "transform": {"x": 2}`, dot("y", ""))+`]`)
	r := render.New(render.Options{})
	r.Camera.X = 1

	assertDraws(t, ".yx.", func(dst *ebiten.Image) { r.Scenery(dst, scenery, render.Style{}) })
	assert.Equal(t, render.Camera{X: 1}, r.Camera)
}

func TestZIndexIsALayerAmongOtherSprites(t *testing.T) {
	scenery, _ := yard(t, `"components": [`+dot("x", `, "zIndex": 1`)+","+dot("y", `, "zIndex": -0.5, "transform": {"x": 1}, "width": 2`)+`]`)
	r := render.New(render.Options{})

	assertDraws(t, "xby", func(dst *ebiten.Image) {
		r.Layered(dst, func() {
			r.Sprite(dst, render.Whole(picture("ab")), 0, 0, render.Style{})
			r.Scenery(dst, scenery, render.Style{})
		})
	})
}

func TestPlacedAnimationsRunFromTheirOwnStart(t *testing.T) {
	playing := func(x int, animation string) string {
		return fmt.Sprintf(`{"type": "sprite", "atlas": "cells.atlas", "transform": {"x": %d.5, "y": 0.5}, "animation": %s}`, x, animation)
	}
	pack := loadedPack(t, yardFiles(t, `"components": [`+playing(0, `{"autoplay": "spin"}`)+","+
		playing(1, `{"autoplay": "spin", "speed": 0.5}`)+","+playing(2, `{"autoplay": "once"}`)+`]`))
	var scenery render.Scenery
	scenery.Place(pack, "Yard", render.Transform{})
	assertFlat(t, "bba ...", &scenery)

	scenery.Update(1)
	scenery.Place(pack, "Yard", render.Transform{At: at3(0, 1, 0)})
	assertFlat(t, "cbb bba", &scenery)

	scenery.Update(1)
	assertFlat(t, "bcb cbb", &scenery)
}

func TestCopiesFillInAndAreMovedHiddenAndRemovedAlone(t *testing.T) {
	loader, arrive := slowLoader(t, yardFiles(t, `"components": [`+dot("x", "")+`]`))
	var scenery render.Scenery
	first := scenery.Place(loader.Pack("."), "", render.Transform{})
	second := scenery.Place(loader.Pack("."), "", render.Transform{At: at3(1, 0, 0)})
	assertFlat(t, "...", &scenery)
	assert.Nil(t, first.Scene())

	arrive()
	assertFlat(t, "xx.", &scenery)
	second.Transform.At.X = 2
	assertFlat(t, "x.x", &scenery)
	first.Hidden = true
	assertFlat(t, "..x", &scenery)
	first.Hidden = false
	second.Remove()
	second.Remove()
	assertFlat(t, "x..", &scenery)
	scenery.Clear()
	assertFlat(t, "...", &scenery)
	assert.Nil(t, first.Scene())
}

func TestPropsOverrideThoseOfTheRootsScripts(t *testing.T) {
	const script = `"components": [{"type": "script", "ref": "sign.js", "props": {"says": "hello", "times": 1}}]`
	pack := loadedPack(t, yardFiles(t, script+`, "children": [{`+script+`}]`))
	var scenery render.Scenery
	props := func(overrides ...render.Prop) (all []string) {
		for box := range scenery.Place(pack, "", render.Transform{}, overrides...).Scene().Walk(scene.Placement{}) {
			v := box.Components[0].Get("props")
			all = append(all, fmt.Sprintf("%s %d %t", v.Get("says").TextOr(""), v.Get("times").IntOr(0), v.Get("loud").BoolOr(false)))
		}
		return all
	}

	assert.Equal(t, []string{"stop 1 true", "hello 1 false"}, props(render.NewProp("says", "stop"), render.NewProp("loud", true)))
	assert.Equal(t, []string{"hello 1 false", "hello 1 false"}, props())
}

func TestWhatASceneryCannotShowIsOneWarning(t *testing.T) {
	files := yardFiles(t, `"components": [{"type": "sprite", "atlas": "cells.atlas", "frame": 3}, {"type": "mesh", "geometry": "foot"},
		{"type": "sprite", "atlas": "cells.atlas", "animation": {"autoplay": "spun"}}, {"type": "particles", "effect": "deep.particles"}]`)
	files["pack.json"] = file(`{"format": "nacatamalon-pack", "files": ["Yard.scene.json", "Post.box"], "exports": {"scenes": ["Yard"], "boxes": ["Post"]}}`)
	files["Post.box"] = file(`{"format": "nacatamalon-scene"}`)
	var scenery render.Scenery
	pack, dst := loadedPack(t, files), ebiten.NewImage(1, 1)
	r, warnings := newRenderer()

	for range 2 {
		scenery.Place(pack, "", render.Transform{})
		scenery.Place(pack, "Yard", render.Transform{}, render.NewProp("at", math.NaN())).Play("gate")
		scenery.Update(1)
		r.Scenery(dst, &scenery, render.Style{})
		r.View(dst, render.View{}, func(s *render.Space) { s.Scenery(&scenery) })
	}

	wanted := []string{
		`has no export ""; its exports are "Post", "Yard"`, `prop "at" is left out`, `no box named "gate"`, `has no frame 3; its frames are 0 to 2`,
		`"spun"`, `has no such part "foot"; its parts are "body", "hand"`, `effect "deep.particles" is not run`,
	}
	assert.Len(t, *warnings, len(wanted))
	for _, want := range wanted {
		assert.Contains(t, strings.Join(*warnings, "\n"), want)
	}
}

func TestComponentsGoWithoutAssetsThatHaveNotCome(t *testing.T) {
	const root = `"name": "all", "components": [{"type": "sprite", "texture": "art", "material": {"effect": "paint.kage"}},
		{"type": "sprite", "atlas": "cells.atlas"}, {"type": "text", "text": "ab", "font": "font"}, {"type": "mesh", "geometry": "hand"},
		{"type": "particles", "effect": "flat.particles"}, {"type": "particles3d", "effect": "deep.particles"},
		{"type": "sound", "audio": "hum.wav", "autoplay": true}, {"type": "mesh"}, {"type": "sprite"}, {"type": "sound"}]`
	files := yardFiles(t, root)
	for name, document := range map[string]*fstest.MapFile{
		"their files are missing": files["Yard.scene.json"],
		"they are not listed":     file(`{"format": "nacatamalon-scene", "root": {` + root + `}}`),
	} {
		t.Run(name, func(t *testing.T) {
			loader := asset.NewLoader(fstest.MapFS{"pack.json": files["pack.json"], "Yard.scene.json": document}, asset.Options{})
			var scenery render.Scenery
			placed := scenery.Place(loader.Pack("."), "", render.Transform{})
			_ = loader.Wait(t.Context())
			scenery.Update(1)

			require.NotNil(t, placed.Scene())
			r, _ := newRenderer()
			assertDraws(t, "... ...", func(dst *ebiten.Image) {
				r.Scenery(dst, &scenery, render.Style{})
				r.View(dst, frontView(dst), func(s *render.Space) { s.Scenery(&scenery) })
			})
		})
	}
}

func TestPlacedMeshes(t *testing.T) {
	const cube = `{"type": "mesh", "geometry": "cube", "transform": {"x": 0.5, "y": 0.5}}`
	for _, tt := range []struct{ name, root, want string }{
		{"a shape", `"transform": {"x": 1}, "components": [` + cube + `]`, "... .#."},
		{"turned about z, then y", `"transform": {"x": 1, "rotation": 1.5707963, "rotationY": 3.1415926, "scaleX": 2}, "components": [` + cube + `]`, ".#. .#."},
		{"mirrored", `"transform": {"x": 3, "scaleX": -1}, "components": [` + cube + `]`, "..#"},
		{"scaled to nothing", `"transform": {"scaleX": 0}, "components": [` + cube + `]`, "..."},
		{"textured", `"components": [{"type": "mesh", "geometry": "cube", "material": {"texture": "art", "smooth": false},
			"transform": {"x": 1, "y": 1, "scaleX": 2, "scaleY": 2}}]`, "ab. cd."},
		{"a model's first part", `"components": [{"type": "mesh", "geometry": "first"}]`, "#.."},
		{"a named part, in its own place and surface", `"components": [{"type": "mesh", "geometry": "hand", "material": {"texture": "art"}}]`, "..#"},
		{"a skinned part at rest", `"transform": {"x": 1}, "components": [{"type": "mesh", "geometry": "sleeve"}]`, ".#."},
		{"in the camera's space", `"screenSpace": true, "transform": {"x": 0.5, "y": -0.5, "z": -2}, "components": [` + cube + `]`, "..#"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			scenery, _ := yard(t, tt.root)
			assertViews(t, tt.want, func(s *render.Space) { s.Scenery(scenery) })
			assertFlat(t, ". .", scenery)
		})
	}
}

func TestPlacedLightsFogAndSurfaces(t *testing.T) {
	const ambient = `{"type": "light", "kind": "ambient"}`
	for _, tt := range []struct {
		name, material, box, components string
		want                            color.RGBA
	}{
		{name: "ambient", components: `{"type": "light", "kind": "ambient", "color": {"r": 0.4, "b": 0}, "intensity": 0.5}`, want: shade(0.2, 0.5, 0, 1)},
		{name: "no intensity", components: `{"type": "light", "intensity": 0}`, want: gray(0)},
		{name: "turned by itself", components: `{"type": "light", "transform": {"rotationY": 1.0471976}}`, want: gray(0.5)},
		{name: "not turned by its box", box: `"rotationY": 1`, components: `{"type": "light"}`, want: gray(1)},
		{name: "moved by its box", box: `"z": 2, "scaleZ": 2`, components: `{"type": "light", "kind": "point", "transform": {"x": 0.5, "y": 0.5, "z": 1}}`, want: gray(0.6)},
		{name: "within a spot", box: `"x": 0.5, "y": 0.5, "z": 1`, components: `{"type": "light", "kind": "spot", "range": 2}`, want: gray(0.5)},
		{name: "outside it", box: `"x": 1.5, "y": 0.5, "z": 1`, components: `{"type": "light", "kind": "spot"}`, want: gray(0)},
		{name: "hidden", components: `{"type": "light", "visible": false}, {"type": "light", "intensity": 0.2}`, want: gray(0.2)},
		{name: "fog", components: ambient + `, {"type": "fog", "near": 6, "far": 16, "color": {"r": 1}}`, want: shade(1, 0.6, 0.6, 1)},
		{name: "a surface", material: `"tint": {"r": 0.2, "g": 0.2}, "emissive": {"g": 0.4}, "alpha": 0.5`, components: ambient, want: shade(0.1, 0.3, 0.5, 0.5)},
	} {
		t.Run(tt.name, func(t *testing.T) {
			// The cube's front is at z = 0, and 10 from the camera.
			scenery, _ := yard(t, `"components": [{"type": "mesh", "geometry": "cube", "transform": {"x": 0.5, "y": 0.5, "z": -0.5}, "material": {`+tt.material+`}}],
				"children": [{"transform": {`+tt.box+`}, "components": [`+tt.components+`]}]`)
			assertColor(t, tt.want, rowOf(1, func(v *render.View) { v.Lights = nil }, func(s *render.Space) { s.Scenery(scenery) }), 0)
		})
	}
}

func TestPlacedParticlesFollowTheirBoxAndWaitToBePlayed(t *testing.T) {
	// Unturned, the flat effect heads right and the deep one up, each at one unit a second.
	scenery, placed := yard(t, `"children": [
		{"transform": {"x": 0.5, "y": 0.5, "rotation": 1.5707963}, "components": [{"type": "particles", "effect": "flat.particles"}]},
		{"name": "gate", "transform": {"x": 0.5, "y": 0.5, "rotation": -1.5707963},
		 "components": [{"type": "particles3d", "effect": "deep.particles", "autoplay": false, "overrides": {"speedScale": 2}}]}]`)
	inSpace := func(s *render.Space) { s.Scenery(scenery) }
	bearAndFly := func() {
		scenery.Update(1e-9)
		scenery.Update(1)
	}

	bearAndFly()
	assertFlat(t, ".. #. ..", scenery)
	assertViews(t, "... ...", inSpace)

	placed.Play("gate")
	bearAndFly()
	assertFlat(t, ".. .. #.", scenery)
	assertViews(t, "... ..#", inSpace)

	placed.Remove()
	assertFlat(t, ".. .. ..", scenery)
	assertViews(t, "... ...", inSpace)
}

func TestPlacedSoundsPlayUntilTheCopyIsRemoved(t *testing.T) {
	scenery, placed := yard(t, `"components": [{"type": "sound", "audio": "hum.wav", "loop": true, "autoplay": true, "volume": 0.5}],
		"children": [{"name": "bell", "components": [{"type": "sound", "audio": "hum.wav", "loop": true}]}]`)
	speaker, device := render.UnpluggedSpeaker()
	scenery.Speaker = speaker
	heard := func() float32 {
		scenery.Update(1)
		samples := make([]float32, 4096)
		require.NoError(t, binary.Read(device, binary.NativeEndian, samples))
		return slices.Max(samples[2048:])
	}

	assert.InDelta(t, 0.25, heard(), 1e-3)
	for range 2 {
		placed.Play("bell")
		assert.InDelta(t, 0.75, heard(), 1e-3, "a loop starts again, and is not doubled")
	}
	placed.Remove()
	assert.Zero(t, heard())
}

func TestACopyOffersItsCamerasUnmoved(t *testing.T) {
	_, placed := yard(t, `"transform": {"x": 100}, "components": [{"type": "camera2d", "zoom": 2, "transform": {"x": 3, "y": 4, "rotation": 0.5}},
		{"type": "camera3d", "projection": "orthographic", "zoom": 20, "transform": {"y": 2, "rotationY": 1.57079632679}}]`)
	placed.Transform.At.Y = 100

	flat, angle, found := placed.Camera()
	deep, found3D := placed.Camera3D(200)

	require.True(t, found && found3D)
	assert.Equal(t, render.Camera{X: 3, Y: 4, Zoom: 2}, flat)
	assert.InDelta(t, 0.5, angle, 0)
	// Turned to look along -x, it has -z on its right.
	x, y, _ := deep.ToScreen(at3(-5, 3, -2), 200, 200)
	assert.InDeltaSlice(t, []float64{100 + 2*20, 100 - 20}, []float64{x, y}, 1e-6)

	_, bare := yard(t, "")
	_, _, found = bare.Camera()
	assert.False(t, found)
}
