package asset_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
)

// exported loads a pack of one scene with these members, and a picture.
func exported(t *testing.T, members string) (asset.Export, []string) {
	h := files{
		"p/pack.json":         manifest(`"files": ["Yard.scene.json"], "exports": {"scenes": ["Yard"]}`),
		"p/Yard.scene.json":   `{"format": "nacatamalon-scene", ` + members + `}`,
		"p/art/banner.png":    blank(8, 4),
		"outside/picture.png": blank(8, 4),
	}.loader().Pack("p")
	pack := ready(t, h)
	require.Len(t, pack.Scenes, 1, h.Warnings())
	return pack.Scenes[0], h.Warnings()
}

func TestAnExportLoadsItsAssetsFromInsideThePack(t *testing.T) {
	export, warnings := exported(t, `"assets": [{"type": "texture", "key": "banner", "src": "packs/p/art/banner.png"},
		{"type": "texture", "key": "art/banner.png"}, {"type": "texture", "key": "up", "src": "../outside/picture.png"}]`)

	assert.Empty(t, warnings)
	assert.Same(t, export.Asset("texture", "banner"), export.Asset("texture", "art/banner.png"))
	<-export.Asset("texture", "banner").Done()
	assert.Equal(t, asset.Ready, export.Asset("texture", "banner").State())
	assert.ErrorContains(t, failure(t, export.Asset("texture", "up")), "pack p: outside/picture.png: file does not exist")
	assert.Nil(t, export.Asset("atlas", "banner"))
}

func TestWhatAnExportLeavesOutIsOneWarning(t *testing.T) {
	assets := func(list string) string { return `"assets": [` + list + `]` }
	components := func(list string) string { return `"root": {"components": [` + list + `]}` }
	const banner = `{"type": "texture", "key": "art/banner.png"}`
	for want, members := range map[string]string{
		`is taken by an earlier asset`:       assets(banner + "," + banner),
		`its type "video" is unknown`:        assets(`{"type": "video", "key": "v"}`),
		`texture "/a.png" is left out`:       assets(`{"type": "texture", "key": "/a.png"}`),
		`a bitmap font needs json and atlas`: assets(`{"type": "font", "key": "f", "json": "f.json"}`),
		`its kind "teapot" is not one of`:    assets(`{"type": "geometry", "key": "g", "source": {"kind": "teapot"}}`),
		`segments is above the limit of 256`: assets(`{"type": "geometry", "key": "g", "source": {"kind": "cone", "segments": 1e9}}`),
		`assets lists no texture "lost"`:     components(`{"type": "sprite", "texture": "lost"}, {"type": "mesh", "material": {"texture": "lost"}}`),
		`inline shader source is ignored`:    components(`{"type": "sprite", "material": {"fragment": "fn effect() {}"}}`),
		`width: want a number, found "wide"`: components(`{"type": "sprite", "width": "wide"}`),
		`nor played: "music", "tilemap"`:     components(`{"type": "tilemap"}, {"type": "script"}, {"type": "music"}, {"type": "tilemap"}`),
	} {
		_, warnings := exported(t, members)

		if assert.Len(t, warnings, 1, want) {
			assert.Contains(t, warnings[0], "pack p: Yard.scene.json:1:")
			assert.Contains(t, warnings[0], want)
		}
	}
}

func TestShapesHaveTheirSizeAndFaceOutward(t *testing.T) {
	const pi = math.Pi
	for source, want := range map[string]struct {
		half         [3]float64
		area, volume float64
	}{
		`"cube"`: {[3]float64{0.5, 0.5, 0.5}, 6, 1},
		`"cube", "width": 2, "height": 4, "depth": 6`: {[3]float64{1, 2, 3}, 88, 48},
		`"plane", "width": 2, "depth": 6`:             {[3]float64{1, 0, 3}, 12, 0},
		`"circle"`:                                    {[3]float64{0.5, 0, 0.5}, pi / 4, 0},
		`"circle", "radius": 2, "segments": 4`:        {[3]float64{2, 0, 2}, 8, 0},
		`"uvSphere", "radius": 1`:                     {[3]float64{1, 1, 1}, 4 * pi, 4 * pi / 3},
		`"icoSphere", "radius": 1, "segments": 40`:    {[3]float64{1, 1, 1}, 4 * pi, 4 * pi / 3},
		`"cylinder", "radius": 1, "height": 3`:        {[3]float64{1, 1.5, 1}, 8 * pi, 3 * pi},
		`"cone", "radius": 3, "height": 4`:            {[3]float64{3, 2, 3}, 24 * pi, 12 * pi},
		`"torus", "segments": 64`:                     {[3]float64{0.7, 0.2, 0.7}, 4 * pi * pi * 0.5 * 0.2, 2 * pi * pi * 0.5 * 0.04},
	} {
		t.Run(source, func(t *testing.T) {
			export, _ := exported(t, fmt.Sprintf(`"assets": [{"type": "geometry", "key": "g", "source": {"kind": %s}}]`, source))
			g := ready(t, export.Asset("geometry", "g").(*asset.Handle[*asset.Geometry]))

			var half [3]float64
			var area, volume float64
			for corners := range slices.Chunk(g.Indices, 3) {
				a, b, c := g.Positions[corners[0]], g.Positions[corners[1]], g.Positions[corners[2]]
				var square, outward float64
				for i := range 3 {
					j, k := (i+1)%3, (i+2)%3
					across := float64((b[j]-a[j])*(c[k]-a[k])-(b[k]-a[k])*(c[j]-a[j])) / 2
					square, outward, volume = square+across*across, outward+across*float64(g.Normals[corners[0]][i]), volume+across*float64(a[i])/3
					half[i] = max(half[i], math.Abs(float64(a[i])), math.Abs(float64(b[i])))
				}
				area += math.Sqrt(square)
				require.GreaterOrEqual(t, outward, 0.95*math.Sqrt(square)-1e-9, "a normal is not that of its triangle's front")
			}
			assert.InDeltaSlice(t, want.half[:], half[:], 0.01)
			assert.InEpsilon(t, want.area, area, 0.02)
			assert.InDelta(t, want.volume, volume, 0.02*want.volume)
			if strings.HasPrefix(source, `"plane"`) || strings.HasPrefix(source, `"circle"`) {
				assert.Equal(t, [3]float32{0, 1, 0}, g.Normals[0])
			}
		})
	}
}
