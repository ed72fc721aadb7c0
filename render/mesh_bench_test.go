package render_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// worm is a bending tube of 10,000 triangles, all in sight, and two ways to skin it.
// Its rings have one to four of its 24 joints in turn.
type worm struct {
	renderer *render.Renderer
	world    *sim.World
	entity   sim.Entity
	shown    *asset.Handle[*asset.Model]
	geometry *asset.Geometry
	// The baseline is handed its joints posed, bound and in the camera's space.
	joints   [][12]float32
	vertices []ebiten.Vertex
}

const (
	wormSide     = 64
	wormDistance = 4
)

func wormCamera() render.Camera3D { return render.Camera3D{At: at3(0, 0, wormDistance), FOV: 90} }

func wormFile() string {
	const rings, around, joints = 100, 50, 24
	var positions, normals, uvs, indices, weights, binds []float32
	for ring := range rings + 1 {
		var share [4]float32
		for k := range ring%4 + 1 {
			share[k] = 1
		}
		first := float32(ring * (joints - 4) / rings)
		for k := range around + 1 {
			sin, cos := math.Sincos(2 * math.Pi * float64(k) / around)
			positions, normals = append(positions, float32(sin)/2, float32(ring)*4/rings-2, float32(cos)/2), append(normals, float32(sin), 0, float32(cos))
			uvs = append(uvs, float32(k)/around, float32(ring)/rings)
			indices, weights = append(indices, first, first+1, first+2, first+3), append(weights, share[:]...)
		}
	}
	var nodes, channels, all []string
	for i := range joints {
		nodes = append(nodes, fmt.Sprintf(`{"translation": [0, 0.01, 0], "children": [%d]}`, i+1))
		channels = append(channels, fmt.Sprintf(`{"sampler": 0, "target": {"node": %d, "path": "rotation"}}`, i))
		all, binds = append(all, fmt.Sprint(i)), append(binds, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -0.01*float32(i+1), 0, 1)
	}
	var triangles []uint32
	for ring := range uint32(rings) {
		for k := range uint32(around) {
			a := ring*(around+1) + k
			triangles = append(triangles, a, a+1, a+around+1, a+1, a+around+2, a+around+1)
		}
	}
	return testmodel.File(fmt.Sprintf(`"nodes": [%s, {"mesh": 0, "skin": 0}], "skins": [{"joints": [%s], "inverseBindMatrices": 6}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "JOINTS_0": 3, "WEIGHTS_0": 4}, "indices": 5}]}],
		"animations": [{"name": "bend", "samplers": [{"input": 7, "output": 8}], "channels": [%s]}]`,
		strings.Join(nodes, ","), strings.Join(all, ","), strings.Join(channels, ",")),
		testmodel.Of("VEC3", positions...), testmodel.Of("VEC3", normals...), testmodel.Of("VEC2", uvs...),
		testmodel.Of("VEC4", indices...), testmodel.Of("VEC4", weights...), testmodel.Indices(triangles...), testmodel.Of("MAT4", binds...),
		testmodel.Of("SCALAR", 0, 1), testmodel.Of("VEC4", 0, 0, 0, 1, 0.01, 0.02, 0.02, 1))
}

func newWorm(tb testing.TB) *worm {
	files := fstest.MapFS{"worm.gltf": file(wormFile())}
	rules := model.MustLoad(files, "worm.gltf", model.Options{})
	w := &worm{renderer: render.New(render.Options{}), shown: shownModel(tb, asset.NewLoader(files, asset.Options{}), "worm.gltf")}
	w.world, w.entity = modelWorld(rules)
	anim.Play(w.world, w.entity, rules.MustClip("bend"))
	pass(w.world, 30)
	m, _ := w.shown.Get()
	w.geometry = m.Parts[0].Geometry
	require.Len(tb, w.geometry.Indices, 3*10_000)
	w.vertices = make([]ebiten.Vertex, len(w.geometry.Positions))
	poses := model.AppendPoses(nil, w.world, w.entity)
	for i, bind := range m.Skeletons[0].InverseBinds {
		t, joint := poses[i].Mul(bind), [12]float32{}
		for k, column := range [...]fixed.Vec3{t.X, t.Y, t.Z, t.At} {
			joint[k], joint[4+k], joint[8+k] = float32(column.X.Float64()), float32(column.Y.Float64()), float32(column.Z.Float64())
		}
		joint[11] -= wormDistance
		w.joints = append(w.joints, joint)
	}
	return w
}

func (w *worm) draw(s *render.Space) { s.Entity(w.shown, w.world, w.entity, render.ModelStyle{}) }

func (w *worm) prepare() { w.renderer.Triangles(wormCamera(), wormSide, wormSide, w.draw) }

// bareLoop skins and projects each vertex, and looks at no triangle.
func (w *worm) bareLoop() {
	const half = wormSide / 2
	g := w.geometry
	for i := range w.vertices {
		px, py, pz := g.Positions[i][0], g.Positions[i][1], g.Positions[i][2]
		ax, ay, az := g.Normals[i][0], g.Normals[i][1], g.Normals[i][2]
		var x, y, z, nx, ny, nz float32
		for k, weight := range &g.Weights[i] {
			if weight == 0 {
				break
			}
			m := &w.joints[g.Joints[i][k]]
			x += weight * (m[0]*px + m[1]*py + m[2]*pz + m[3])
			y += weight * (m[4]*px + m[5]*py + m[6]*pz + m[7])
			z += weight * (m[8]*px + m[9]*py + m[10]*pz + m[11])
			nx += weight * (m[0]*ax + m[1]*ay + m[2]*az)
			ny += weight * (m[4]*ax + m[5]*ay + m[6]*az)
			nz += weight * (m[8]*ax + m[9]*ay + m[10]*az)
		}
		q, v := -1/z, &w.vertices[i]
		v.DstX, v.DstY, v.SrcX, v.SrcY = half+half*x*q, half-half*y*q, g.UVs[i][0]*q, g.UVs[i][1]*q
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = q, q, q, q
		v.Custom0, v.Custom1, v.Custom2, v.Custom3 = nx*q, ny*q, nz*q, q
	}
}

func TestSkinningMatchesABareLoopAndAllocatesNothing(t *testing.T) {
	w := newWorm(t)
	w.bareLoop()
	batches := w.renderer.Triangles(wormCamera(), wormSide, wormSide, w.draw)

	require.Len(t, batches, 1)
	assert.InDelta(t, 4600, len(batches[0].Indices)/3, 400, "a little under half of a tube faces the camera")
	for _, v := range batches[0].Vertices {
		column, ring := math.Round(float64(v.SrcX/v.Custom3)*50), math.Round(float64(v.SrcY/v.Custom3)*100)
		want := w.vertices[int(ring*51+column)]
		require.InDeltaSlice(t, []float32{want.DstX, want.DstY, want.Custom0, want.Custom1, want.Custom2, want.Custom3},
			[]float32{v.DstX, v.DstY, v.Custom0, v.Custom1, v.Custom2, v.Custom3}, 1e-4)
	}
	assert.Zero(t, testing.AllocsPerRun(10, w.prepare))
}

// BenchmarkRatioSkinning stops where the triangles are ready for Ebitengine.
func BenchmarkRatioSkinning(b *testing.B) {
	w := newWorm(b)
	ratio.AtMost(b, 1.5, w.prepare, w.bareLoop)
}

// BenchmarkRatioSkinningAndSubmitting is a whole View, with Ebitengine's queueing of its three passes.
func BenchmarkRatioSkinningAndSubmitting(b *testing.B) {
	w, screen, pixels := newWorm(b), ebiten.NewImage(wormSide, wormSide), make([]byte, 4*wormSide*wormSide)
	view := func() { w.renderer.View(screen, render.View{Camera: wormCamera()}, w.draw) }
	finish := func() { screen.ReadPixels(pixels) }
	compareCalls(b, view, w.bareLoop, finish)
	b.ReportMetric(float64(fewestAllocations(view, func() {}, finish)), "allocs")
	b.ReportMetric(1.5, "at-most")
}
