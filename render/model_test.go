package render_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const sampleModels = "../../shared/samples/models"

// blocks is a file whose meshes are unit squares: 0 plain, 1 with a morph that
// widens it by 4, and 2 with its left edge on joint 0 and its right half on joint 1.
// Its clip "reach" moves node 1 from x = 2 to 6 in a second, and "swell" takes node 0's morph from 0 to 1.
func blocks(nodes, more string) *fstest.MapFile {
	return file(testmodel.File(`"nodes": `+nodes+`, "meshes": [
		{"primitives": [{"mode": 5, "attributes": {"POSITION": 0}}]},
		{"primitives": [{"mode": 5, "attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}], "weights": [0.25]},
		{"primitives": [{"mode": 5, "attributes": {"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3}}]}]`+more,
		testmodel.Of("VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0),
		testmodel.Of("VEC3", 0, 0, 0, 4, 0, 0, 0, 0, 0, 4, 0, 0),
		testmodel.Of("VEC4", slices.Repeat([]float32{0, 0, 1, 0}, 4)...),
		testmodel.Of("VEC4", 0, 1, 0, 0, 2, 0, 2, 0, 1, 0, 0, 0, 0, 2, 2, 0),
		testmodel.Of("SCALAR", 0, 1),
		testmodel.Of("VEC3", 2, 0, 0, 6, 0, 0),
		testmodel.Of("MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -2, 0, 0, 1),
	))
}

const (
	reachClip = `, "animations": [{"name": "reach", "samplers": [{"input": 4, "output": 5}], "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}]}]`
	swellClip = `, "animations": [{"name": "swell", "samplers": [{"input": 4, "output": 4}], "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}]}]`
)

func blockFiles() fstest.MapFS {
	return fstest.MapFS{
		"fighter.gltf": blocks(`[{"name": "body", "mesh": 0, "children": [1]}, {"name": "hand", "mesh": 0, "translation": [2, 0, 0]}]`, reachClip),
		// The nodes are in another order, two are new, and there are no clips.
		"costume.gltf": blocks(`[{"name": "sword", "mesh": 0, "translation": [1, 0, 0]}, {"name": "hand", "children": [0]},
			{"name": "body", "children": [1]}, {"name": "pet", "mesh": 0, "translation": [1, 0, 0]}]`, ""),
		"sleeve.gltf": blocks(`[{"name": "body", "children": [1]}, {"name": "hand", "translation": [2, 0, 0]}, {"mesh": 2, "skin": 0, "translation": [50, 0, 0]}]`,
			reachClip+`, "skins": [{"joints": [0, 1], "inverseBindMatrices": 6}]`),
		"balloon.gltf": blocks(`[{"name": "balloon", "mesh": 1}]`, swellClip),
	}
}

func shownModel(t testing.TB, loader *asset.Loader, name string) *asset.Handle[*asset.Model] {
	handle := loader.Model(name)
	_, err := handle.Wait(t.Context())
	require.NoError(t, err)
	return handle
}

func shownBlocks(t testing.TB, name string) *asset.Handle[*asset.Model] {
	return shownModel(t, asset.NewLoader(blockFiles(), asset.Options{}), name)
}

func modelWorld(m *model.Model, sheets ...*anim.Sheet) (*sim.World, sim.Entity) {
	g := sim.NewGame(sim.Config{Name: "models", Rate: 60, Players: 1})
	if len(sheets) > 0 {
		anim.Install(g, sheets...)
	}
	model.Install(g, m)
	w := must(g.NewWorld(sim.Match{}))
	e := w.Spawn()
	model.Place(w, e, m, model.Placement{})
	return w, e
}

func pass(w *sim.World, ticks int) {
	for range ticks {
		w.Step(0)
	}
}

func TestModelIsPosedFromAClipAndTime(t *testing.T) {
	for _, tt := range []struct {
		file string
		pose render.Pose
		want string
	}{
		{"fighter.gltf", render.Pose{}, "#.#....."},
		{"fighter.gltf", render.Pose{Clip: "reach", Seconds: 0.5}, "#...#..."},
		{"fighter.gltf", render.Pose{Clip: "reach", Seconds: 1.25}, "#.....#."},
		{"fighter.gltf", render.Pose{Clip: "reach", Seconds: math.NaN()}, "#.#....."},
		{"fighter.gltf", render.Pose{Clip: "reach", Seconds: 1.25, Loop: true}, "#..#...."},
		{"fighter.gltf", render.Pose{Clip: "reach", Seconds: -0.25, Loop: true}, "#....#.."},
		{"fighter.gltf", render.Pose{Loop: true, Transform: render.Transform{At: at3(1, 0, 0), Scale: at3(2, 0, 0)}}, ".##..##."},
		{"fighter.gltf", render.Pose{Transform: render.Transform{At: at3(8, 1, 0), Rotation: at3(0, 0, math.Pi)}}, ".....#.#"},
		{"sleeve.gltf", render.Pose{}, "#......."},
		{"sleeve.gltf", render.Pose{Clip: "reach", Seconds: 1}, "###....."},
		{"balloon.gltf", render.Pose{}, "##......"},
		{"balloon.gltf", render.Pose{Clip: "swell", Seconds: 0.75}, "####...."},
	} {
		shown := shownBlocks(t, tt.file)
		assertViews(t, tt.want, func(s *render.Space) { s.Model(shown, tt.pose, render.ModelStyle{}) })
	}
}

func TestEntityIsPosedByNodeName(t *testing.T) {
	rules := model.MustLoad(blockFiles(), "fighter.gltf", model.Options{})
	w, e := modelWorld(rules)
	wears := func(file, want string, hide ...string) {
		t.Helper()
		shown := shownBlocks(t, file)
		assertViews(t, want, func(s *render.Space) { s.Entity(shown, w, e, render.ModelStyle{Hide: hide}) })
	}
	wears("fighter.gltf", "#.#.....")
	anim.PlayOnce(w, e, rules.MustClip("reach"))
	pass(w, 30)
	wears("fighter.gltf", "#...#...")
	wears("costume.gltf", ".#...#..")
	wears("sleeve.gltf", "##......")
	wears("costume.gltf", ".#......", "body")
	wears("fighter.gltf", "#.......", "hand")

	model.Place(w, e, rules, model.Placement{At: fixed.Vec3{X: fixed.Int(8)}, Mirror: true})
	wears("fighter.gltf", "...#...#")
	wears("costume.gltf", "..#...#.")
	wears("sleeve.gltf", "......##")

	w.Despawn(e)
	wears("fighter.gltf", "........")
	w = nil
	wears("fighter.gltf", "........")
}

func TestEachDrawOfASkinHasItsOwnPose(t *testing.T) {
	sleeve := shownBlocks(t, "sleeve.gltf")
	assertViews(t, "#.###.", func(s *render.Space) {
		s.Model(sleeve, render.Pose{}, render.ModelStyle{})
		s.Model(sleeve, render.Pose{Clip: "reach", Seconds: 1, Transform: render.Transform{At: at3(2, 0, 0)}}, render.ModelStyle{})
	})
}

func TestEntityMorphsThroughAFade(t *testing.T) {
	rules, shown := model.MustLoad(blockFiles(), "balloon.gltf", model.Options{}), shownBlocks(t, "balloon.gltf")
	w, e := modelWorld(rules)
	anim.PlayOnce(w, e, rules.MustClip("swell"))
	pass(w, 60)
	draw := func(s *render.Space) { s.Entity(shown, w, e, render.ModelStyle{}) }
	assertViews(t, "#####.", draw)
	model.Fade(w, e, anim.Clip{}, 0, 3)
	assertViews(t, "##....", draw)
	pass(w, 1)
	assertViews(t, "###...", draw)
}

func TestModelDrawsNothingUntilItArrivesAndReloads(t *testing.T) {
	files := blockFiles()
	loader, arrive := slowLoader(t, files)
	r, warnings := newRenderer()
	shows := func(want string) {
		t.Helper()
		assertDraws(t, want, func(dst *ebiten.Image) {
			r.View(dst, frontView(dst), func(s *render.Space) {
				s.Model(loader.Model("fighter.gltf"), render.Pose{}, render.ModelStyle{})
				s.Model(loader.Model("missing.gltf"), render.Pose{}, render.ModelStyle{})
			})
		})
	}
	shows("...")
	arrive()
	shows("#.#")

	loader = asset.NewLoader(fstest.MapFS{"fighter.gltf": files["balloon.gltf"]}, asset.Options{})
	shownModel(t, loader, "fighter.gltf")
	r.Release()
	shows("##.")
	assert.Empty(t, *warnings)
}

func TestWrongNamesListTheRightOnes(t *testing.T) {
	r, warnings := newRenderer()
	w, e := modelWorld(model.MustLoad(blockFiles(), "fighter.gltf", model.Options{}))
	fighter, balloon := shownBlocks(t, "fighter.gltf"), shownBlocks(t, "balloon.gltf")
	assertDraws(t, "###.", func(dst *ebiten.Image) {
		r.View(dst, frontView(dst), func(s *render.Space) {
			s.Model(fighter, render.Pose{Clip: "raech"}, render.ModelStyle{Hide: []string{"hnad"}})
			s.Entity(balloon, w, e, render.ModelStyle{})
			s.Model(asset.Of("made", &asset.Model{Parts: make([]asset.Part, 1)}), render.Pose{}, render.ModelStyle{})
		})
	})
	require.Len(t, *warnings, 4)
	for i, pattern := range []string{`"fighter.gltf" has no clip "raech".*reach`, `no node "hnad".*body.*hand`, `"balloon.gltf" stays at rest.*body`, `no loader made it`} {
		assert.Regexp(t, pattern, (*warnings)[i])
	}
}

func TestWorldSkipsModels(t *testing.T) {
	rules, sheet := model.MustLoad(blockFiles(), "fighter.gltf", model.Options{}), strip(1)
	w, e := modelWorld(rules, sheet)
	anim.Play(w, e, rules.MustClip("reach"))
	r, warnings := newRenderer()
	require.NoError(t, r.Bind(sheet, picture("a")))
	draw := func(dst *ebiten.Image) { r.World(dst, w, nil) }

	assertDraws(t, "..", draw)
	anim.Place(w, e, anim.Placement{})
	show(w, sheet, 1, anim.Placement{At: vec(1, 0)})
	assertDraws(t, ".a", draw)
	assert.Empty(t, *warnings)
}

func TestSamplesHaveTheBoundsThatThreeJSGives(t *testing.T) {
	type sample struct {
		Tick   int
		Bounds *[2][3]float64
	}
	paths := must(filepath.Glob(sampleModels + "/*.gl*"))
	if len(paths) == 0 {
		t.Skip("the samples folder is absent")
	}
	for _, path := range paths {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			if testing.Short() && must(os.Stat(path)).Size() > 1<<20 {
				t.Skip("too large for a short run")
			}
			var want struct {
				Triangles int
				Rest      sample
				Clips     []struct{ Samples []sample }
			}
			require.NoError(t, json.Unmarshal(must(os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path))+".want")), &want))
			shown := shownModel(t, asset.NewLoader(os.DirFS(sampleModels), asset.Options{}), name)
			m, _ := shown.Get()
			for i := range m.Parts {
				m.Parts[i].Surface.DoubleSided = true
			}
			rules := model.MustLoad(os.DirFS(sampleModels), name, model.Options{})
			w, e := modelWorld(rules)
			r, warnings := newRenderer()
			check := func(clip string, at sample) {
				for way, draw := range map[string]func(*render.Space){
					"world": func(s *render.Space) { s.Entity(shown, w, e, render.ModelStyle{}) },
					"clip": func(s *render.Space) {
						s.Model(shown, render.Pose{Clip: clip, Seconds: float64(at.Tick) / 60}, render.ModelStyle{})
					},
				} {
					box, triangles := r.Bounds(256, draw)
					require.Equal(t, want.Triangles, triangles)
					if triangles > 0 {
						require.InDeltaSlice(t, slices.Concat(at.Bounds[0][:], at.Bounds[1][:]), slices.Concat(box[0][:], box[1][:]), 0.001, "%q at tick %d, by %s", clip, at.Tick, way)
					}
				}
			}
			check("", want.Rest)
			for i, clip := range want.Clips {
				name := rules.Sheet().Spec().Tags[i].Name
				for _, at := range clip.Samples {
					anim.PlayOnce(w, e, rules.MustClip(name))
					pass(w, at.Tick)
					check(name, at)
				}
			}
			assert.Empty(t, *warnings)
		})
	}
}
