package asset_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
)

func effect(members string) *asset.Handle[*asset.Particles] {
	return files{"fx/a.particles": "{" + members + "}"}.loader().Particles("fx/a.particles")
}

func TestParticleFields(t *testing.T) {
	tests := []struct {
		name, members string
		change        func(*asset.Particles)
		warnings      int
	}{
		{"defaults", ``, func(*asset.Particles) {}, 0},
		{"wrong types take defaults", `"max": "9", "worldSpace": 0, "emission": 1, "gravity": [], "colorOverLife": {}, "sizeOverLife": [],
			"texture": " ", "blend": "screen", "trail": null, "children": null`, func(*asset.Particles) {}, 6},
		{"rounded and raised", `"max": 0.2, "spread": -1, "damping": -1, "emission": {"rate": 2.5, "burst": 3, "duration": -1, "loop": false}`,
			func(p *asset.Particles) { p.Max, p.Spread, p.Emission = 1, 0, asset.Emission{Rate: 2.5, Burst: 3} }, 0},
		{"ranges", `"life": 2, "speed": [5, -5]`, func(p *asset.Particles) {
			p.Life, p.Speed = asset.Range{Low: 2, High: 2}, asset.Range{Low: -5, High: 5}
		}, 0},
		{"old kind", `"kind": "particles2d", "blend": "additive", "gravity": {"y": 9}, "direction": 1`,
			func(p *asset.Particles) { p.Additive, p.Gravity.Y, p.Direction = true, 9, 1 }, 0},
		{"circle", `"shape": {"kind": "circle", "radius": 3, "edge": true}`,
			func(p *asset.Particles) { p.Shape = asset.Shape{Kind: asset.ShapeCircle, Radius: 3, Edge: true} }, 0},
		{"rect", `"shape": {"kind": "rect", "width": 3, "height": -1}`,
			func(p *asset.Particles) { p.Shape = asset.Shape{Kind: asset.ShapeRect, Width: 3} }, 0},
		{"line", `"shape": {"kind": "line", "length": 3, "angle": -1}`,
			func(p *asset.Particles) { p.Shape = asset.Shape{Kind: asset.ShapeLine, Length: 3, Angle: -1} }, 0},
		{"frame wins", `"frame": 0, "anim": "spin"`, func(p *asset.Particles) { p.Frame = 0 }, 0},
		{"curves are clamped and stably sorted", `"sizeOverLife": [{"t": 7, "scale": 3}, {"t": 1, "scale": 2}, {}]`,
			func(p *asset.Particles) {
				p.SizeOverLife = []asset.SizeStop{{Scale: 1}, {T: 1, Scale: 3}, {T: 1, Scale: 2}}
			}, 0},
		{"collision and trail defaults", `"collision": {}, "trail": {}`, func(p *asset.Particles) {
			p.Collision, p.Trail = &asset.Collision{Bounce: 0.3, Friction: 0.2}, &asset.Trail{Length: 8, Width: 1, Fade: true}
		}, 0},
		{"collision and trail", `"collision": {"mode": "die", "bounce": 2, "friction": -1}, "trail": {"length": 2.6, "width": -1, "fade": false}`,
			func(p *asset.Particles) {
				p.Collision, p.Trail = &asset.Collision{Die: true, Bounce: 1}, &asset.Trail{Length: 3}
			}, 0},
		{"collision needs world space", `"collision": {}, "worldSpace": false`, func(p *asset.Particles) { p.WorldSpace = false }, 1},
		{"bounds", `"bounds": {"center": {"z": -1}, "size": {"x": -2}}`,
			func(p *asset.Particles) { p.Bounds = &asset.Bounds{Center: asset.Vec3{Z: -1}, Size: asset.Vec3{X: 2}} }, 0},
		{"unknown members are kept", `"note": [1.0], "by": "me"`,
			func(p *asset.Particles) {
				p.Extra = map[string]json.RawMessage{"note": []byte("[1.0]"), "by": []byte(`"me"`)}
			}, 1},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			want := &asset.Particles{
				Frame: -1, Max: 100, WorldSpace: true, Emission: asset.Emission{Loop: true}, Shape: asset.Shape{Kind: asset.ShapePoint},
				Direction: -math.Pi / 2, Spread: 2 * math.Pi,
				Life: asset.Range{Low: 0.6, High: 1.2}, Speed: asset.Range{Low: 40, High: 90}, Size: asset.Range{Low: 4, High: 8},
				ColorOverLife: []asset.ColorStop{{Color: asset.Color{R: 1, G: 1, B: 1, A: 1}}}, SizeOverLife: []asset.SizeStop{{Scale: 1}},
			}
			tt.change(want)

			h := effect(tt.members)

			assert.Equal(t, want, ready(t, h))
			assert.Len(t, h.Warnings(), tt.warnings)
		})
	}
}

func TestParticlesRefuse(t *testing.T) {
	for members, want := range map[string]string{
		`"format": 2`: "format 2 is newer",
		`"kind": "particles3d", "shape": {"kind": "rect"}`: `"rect" is a 2D shape`,
		`"kind": "particles3d", "shape": {"kind": "star"}`: "want point, sphere, box or cone",
		`"kind": "particles3d", "direction": {"y": 0}`:     "direction: has no length",
		`"kind": "atlas"`:                           `kind: want "particles-2d"`,
		`"emission": {"burst": -1}`:                 "emission.burst: want 0 or more",
		`"shape": {"kind": "cone"}`:                 `"cone" is a 3D shape`,
		`"shape": {"kind": "star"}`:                 "want point, circle, rect or line",
		`"life": [1, 0]`:                            "longer than 0 seconds",
		`"speed": [1, 2, 3]`:                        "speed: want one number or [low, high]",
		`"size": [1, "2"]`:                          "size[1]: want a number",
		`"colorOverLife": [{"t": 0}]`:               "colorOverLife[0].color: is missing",
		`"collision": {"mode": "stick"}`:            "want bounce or die",
		`"collision": true`:                         "collision: want an object",
		`"trail": []`:                               "trail: want an object",
		`"bounds": 1`:                               "bounds: want an object",
		`"children": {}`:                            "children: want a list",
		`"children": [{"on": "birth"}]`:             "children[0].src: is missing",
		`"children": [{"src": "b", "on": "hit"}]`:   "want birth or death",
		`"max": 1e12`:                               "above the limit",
		`"max": 100000, "trail": {"length": 10000}`: "1000000000 copies",
	} {
		err := failure(t, effect(members))
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "fx/a.particles:1:")
	}
}

func TestColors(t *testing.T) {
	for text, want := range map[string][]float64{
		`"#F30"`:                      {1, 0.2, 0, 1},
		`"#ff330066"`:                 {1, 0.2, 0, 0.4},
		`"#ff330066", "alpha": 0.5`:   {1, 0.2, 0, 0.5},
		`" Lime"`:                     {0, 1, 0, 1},
		`"rebeccapurple"`:             {0.4, 0.2, 0.6, 1},
		`"transparent"`:               {0, 0, 0, 0},
		`"rgb(255, 51, 300)"`:         {1, 0.2, 1, 1},
		`"rgba(100% 20% 0% / 25%)"`:   {1, 0.2, 0, 0.25},
		`"hsl(30, 100%, 50%)"`:        {1, 0.5, 0, 1},
		`"hsla(-120deg,50%,25%,.5)"`:  {0.125, 0.125, 0.375, 0.5},
		`{"r": 1, "g": 0.5, "b": 0}`:  {1, 0.5, 0, 1},
		`{"r": 255, "g": 0, "b": 0}`:  nil,
		`"#ff33"`:                     nil,
		`"blurple"`:                   nil,
		`"rgb(1, 2)"`:                 nil,
		`"hsl(1furlong, 100%, 100%)"`: nil,
		`7`:                           nil,
	} {
		h := effect(`"colorOverLife": [{"color": ` + text + `}]`)
		if want == nil {
			assert.ErrorContains(t, failure(t, h), "colorOverLife[0].color", text)
			continue
		}
		c := ready(t, h).ColorAt(0)
		assert.InDeltaSlice(t, want, []float64{c.R, c.G, c.B, c.A}, 1e-9, text)
	}
}

func TestCurvesInterpolateAndHold(t *testing.T) {
	p := ready(t, effect(`"sizeOverLife": [{"t": 0.25, "scale": 2}, {"t": 0.75, "scale": 4}],
		"colorOverLife": [{"t": 1, "color": "#000", "alpha": 0}, {"color": "#f00"}]`))

	assert.Equal(t, []float64{2, 3, 4}, []float64{p.ScaleAt(0), p.ScaleAt(0.5), p.ScaleAt(1)})
	assert.Equal(t, asset.Color{R: 0.75, A: 0.75}, p.ColorAt(0.25))
}

func TestParticleFramesComeFromTheAtlas(t *testing.T) {
	for members, want := range map[string]string{
		`"frame": 1`: "[2]", `"frame": "r"`: "[2]", `"anim": "spin"`: "[3 4 5]", `"anim": ""`: "[1]",
		`"frame": 2`: "no frame 2", `"frame": "z"`: `no frame named "z"`, `"anim": "z"`: `no tag "z"`,
	} {
		l := files{"s/a.particles": `{"texture": "x.png", "atlas": "a.atlas", ` + members + `}`, "s/a.atlas": atlasText, "a.png": blank(8, 4)}.loader()
		p := ready(t, l.Particles("s/a.particles"))

		assert.Nil(t, p.Texture)
		assert.Contains(t, fmt.Sprint(p.Frames(ready(t, p.Atlas))), want)
	}
}

func TestPathsThatLeaveTheRootFailOnTheirOwn(t *testing.T) {
	p := ready(t, effect(`"texture": "../../a.png", "children": [{"src": "/b.particles", "on": "birth"}]`))

	assert.ErrorIs(t, failure(t, p.Texture), asset.ErrOutside)
	assert.ErrorIs(t, failure(t, p.Children[0].Effect), asset.ErrOutside)
}

func parent(children ...string) string {
	list := []map[string]string{}
	for _, child := range children {
		list = append(list, map[string]string{"src": child, "on": "death"})
	}
	text, _ := json.Marshal(map[string]any{"children": list})
	return string(text)
}

func TestAnEffectIsReadyBeforeWhatItUses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, disk := files{
			"fx/a": `{"texture": "../a.png", "children": [{"src": "b", "on": "birth", "count": 2.6}, {"src": "lost", "on": "death"}]}`,
			"fx/b": `{"max": 7}`, "a.png": blank(1, 1),
		}.gated("fx/b", "a.png")

		a := ready(t, l.Particles("fx/a"))
		assert.Equal(t, asset.Progress{Total: 4, Loaded: 1}, l.Progress())

		close(disk.release)
		assert.EqualError(t, l.Wait(t.Context()), "fx/lost: file does not exist")
		assert.Equal(t, asset.Ready, a.Texture.State())
		assert.Equal(t, 7, ready(t, a.Children[0].Effect).Max)
		assert.Equal(t, []any{asset.OnBirth, 3}, []any{a.Children[0].On, a.Children[0].Count})
	})
}

func TestACycleOfChildrenIsRefusedFromEveryRoot(t *testing.T) {
	l, disk := files{"a": parent("a", "b", "c"), "b": parent("c"), "c": parent("./b", "a")}.gated()
	var draw func(h *asset.Handle[*asset.Particles]) string
	draw = func(h *asset.Handle[*asset.Particles]) string {
		text := h.Path() + "("
		for _, child := range ready(t, h).Children {
			text += draw(child.Effect)
		}
		return text + ")"
	}

	a, c := l.Particles("a"), l.Particles("c")

	assert.Equal(t, "a(b(c())c())", draw(a))
	assert.Equal(t, "c(b()a(b()))", draw(c))
	assert.Contains(t, l.Warnings(), `c: child "a" is refused, because it makes a cycle: a -> b -> c -> a`)
	assert.Equal(t, map[string]int{"a": 1, "b": 1, "c": 1}, disk.opens)
}

func TestOneRootLoadsAtMost256Files(t *testing.T) {
	chain := files{}
	for i := range 300 {
		chain[fmt.Sprint(i)] = parent(fmt.Sprint(i+1), fmt.Sprint(i+1))
	}
	l, disk := chain.gated()

	l.Particles("0")

	require.NoError(t, l.Wait(t.Context()))
	assert.Len(t, disk.opens, 257)
	assert.Contains(t, l.Warnings()[0], `256: child "257" is left out`)
}

func TestAnEffectMadeInCodeNeedsNoCurves(t *testing.T) {
	var effect asset.Particles

	assert.Equal(t, asset.Color{R: 1, G: 1, B: 1, A: 1}, effect.ColorAt(0.5))
	assert.Equal(t, 1.0, effect.ScaleAt(0.5))
}

func TestA3DEffect(t *testing.T) {
	const kind = `"kind": "particles-3d"`
	plain := ready(t, effect(kind))
	assert.True(t, plain.ThreeD)
	assert.Equal(t, []any{asset.Vec3{Y: 1}, asset.Range{Low: 1, High: 2}, asset.Range{Low: 0.1, High: 0.25}}, []any{plain.Heading, plain.Speed, plain.Size})

	p := ready(t, effect(kind+`, "direction": {"x": 0.75}, "gravity": {"x": 1, "y": 2, "z": 3}`))
	assert.Equal(t, []any{asset.Vec3{X: 0.6, Y: 0.8}, asset.Vec2{X: 1, Y: 2}, 3.0}, []any{p.Heading, p.Gravity, p.GravityZ})
	assert.Equal(t, asset.Vec3{Z: -1}, ready(t, effect(kind+`, "direction": {"y": 0, "z": -1e300}`)).Heading)

	for shape, want := range map[string]asset.Shape{
		`"kind": "sphere", "radius": 2, "edge": true`: {Kind: asset.ShapeSphere, Radius: 2, Edge: true},
		`"kind": "box", "size": [1, -2, 3]`:           {Kind: asset.ShapeBox, Width: 1, Depth: 3},
		`"kind": "cone", "radius": 2, "angle": 0.5`:   {Kind: asset.ShapeCone, Radius: 2, Angle: 0.5},
	} {
		assert.Equal(t, want, ready(t, effect(kind+`, "shape": {`+shape+`}`)).Shape)
	}
}

func TestAChildOfTheOtherDimensionWarns(t *testing.T) {
	l := files{"a": parent("b"), "b": `{"kind": "particles-3d"}`}.loader()
	l.Particles("a")

	require.NoError(t, l.Wait(t.Context()))

	assert.Equal(t, []string{`b: is left out of "a", because one is 2D and the other 3D; give both the same kind`}, l.Warnings())
}

func TestAWarningHasItsPlace(t *testing.T) {
	h := effect("\n\"gravity\": [0, 300],\n\"emission\": {\"rat\": 9}")
	ready(t, h)

	assert.ElementsMatch(t, []string{
		"fx/a.particles:2:12: gravity: want an object {x, y}, found a list; using the defaults",
		"fx/a.particles:3:21: emission.rat: unknown member, ignored; want one of rate, burst, duration, loop",
	}, h.Warnings())
}

// eachSpoiling changes one place of a JSON tree at a time: to each other type, or by adding a key.
func eachSpoiling(path string, value any, set func(any), try func(path string)) {
	for _, wrong := range []any{"text", 0.5, true, []any{1.0, 2.0, 3.0, 4.0}, map[string]any{"odd": 1.0}} {
		if path != "" && reflect.TypeOf(wrong) != reflect.TypeOf(value) {
			set(wrong)
			try(path)
		}
	}
	set(value)
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			eachSpoiling(fmt.Sprintf("%s[%d]", path, i), item, func(v any) { value[i] = v }, try)
		}
	case map[string]any:
		for _, key := range slices.Collect(maps.Keys(value)) {
			eachSpoiling(strings.TrimPrefix(path+"."+key, "."), value[key], func(v any) { value[key] = v }, try)
		}
		value["misspelt"] = 1
		try(strings.TrimPrefix(path+".misspelt", "."))
		delete(value, "misspelt")
	}
}

func TestNoWrongShapeOrUnknownKeyIsSilent(t *testing.T) {
	const common = `"format": 1, "texture": "a.png", "atlas": "", "anim": "a", "frame": 0, "max": 9, "blend": "alpha",
		"emission": {"rate": 1, "burst": 1, "duration": 1, "loop": true}, "spread": 1, "damping": 0, "worldSpace": true,
		"life": [1, 2], "speed": [1, 2], "size": [1, 2], "spin": [1, 2], "sizeOverLife": [{"t": 0, "scale": 1}],
		"colorOverLife": [{"t": 0, "color": "red", "alpha": 1}, {"color": {"r": 1, "g": 1, "b": 1, "a": 1}}],
		"collision": {"mode": "die", "bounce": 1, "friction": 1}, "trail": {"length": 1, "width": 1, "fade": true},
		"bounds": {"center": {"x": 1, "y": 1, "z": 1}, "size": {"x": 1, "y": 1, "z": 1}}, "children": [{"src": "b", "on": "birth", "count": 1}],`
	const flat = `"kind": "particles-2d", "direction": 1, "gravity": {"x": 1, "y": 1}, `
	const deep = `"kind": "particles-3d", "direction": {"x": 1, "y": 1, "z": 1}, "gravity": {"x": 1, "y": 1, "z": 1}, `
	for _, members := range []string{
		common + flat + `"shape": {"kind": "point"}`,
		flat + `"shape": {"kind": "circle", "radius": 1, "edge": true}`,
		flat + `"shape": {"kind": "rect", "width": 1, "height": 1}`,
		flat + `"shape": {"kind": "line", "length": 1, "angle": 1}`,
		deep + `"shape": {"kind": "sphere", "radius": 1, "edge": true}`,
		deep + `"shape": {"kind": "box", "size": [1, 1, 1]}`,
		deep + `"shape": {"kind": "cone", "radius": 1, "angle": 1}`,
	} {
		var root any
		require.NoError(t, json.Unmarshal([]byte("{"+members+"}"), &root))
		messages := func() string {
			text, _ := json.Marshal(root)
			h := effect(string(text[1 : len(text)-1]))
			<-h.Done()
			return fmt.Sprint(h.Warnings(), h.Err())
		}
		require.Equal(t, "[] <nil>", messages())
		eachSpoiling("", root, func(any) {}, func(path string) {
			// A range may be one number, and a frame a name.
			other := root.(map[string]any)[path]
			if other == 0.5 && slices.Contains([]string{"life", "speed", "size", "spin"}, path) || other == "text" && path == "frame" {
				return
			}
			assert.Regexp(t, `a\.particles:1:\d+: `+regexp.QuoteMeta(path), messages())
		})
	}
}
