package model_test

import (
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/internal/files/gltf"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/internal/tests/testmodel"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
	"github.com/sameframe/sameframe/snapshot"
)

// figure has limbs of seven nodes from one root. Its clip moves and turns every node, with 25 keys in a second.
func figure(nodes int) fs.FS {
	var (
		b                        testmodel.Builder
		tree, samplers, channels []string
		limbs                    []string
		times                    []float32
	)
	random := rand.New(rand.NewPCG(5, 7))
	for key := range 25 {
		times = append(times, float32(key)/24)
	}
	input := b.Floats("SCALAR", times...)
	for node := range nodes {
		if tree = append(tree, `{}`); node%7 != 0 && node+1 < nodes {
			tree[node] = fmt.Sprintf(`{"children": [%d]}`, node+1)
		}
		if node%7 == 1 {
			limbs = append(limbs, fmt.Sprint(node))
		}
		for i, path := range []string{"translation", "rotation"} {
			values := make([]float32, (3+i)*len(times))
			for j := range values {
				values[j] = random.Float32()
			}
			channels = append(channels, fmt.Sprintf(`{"sampler": %d, "target": {"node": %d, "path": %q}}`, len(samplers), node, path))
			samplers = append(samplers, fmt.Sprintf(`{"input": %d, "output": %d}`, input, b.Floats(fmt.Sprint("VEC", 3+i), values...)))
		}
	}
	tree[0] = `{"children": [` + strings.Join(limbs, ",") + `]}`
	return fstest.MapFS{"figure.glb": {Data: b.Binary(fmt.Sprintf(`"nodes": [%s], "animations": [{"name": "dance", "samplers": [%s], "channels": [%s]}]`,
		strings.Join(tree, ","), strings.Join(samplers, ","), strings.Join(channels, ",")))}}
}

// floatRig poses one linear clip in float64, with every saving that the fixed-point code has:
// arcs worked out beforehand, one search for shared key times, and no work for what does not move.
type floatRig struct {
	nodes []floatNode
	order []int
	poses []floatTransform

	time     float64
	times    *float64
	key      int
	fraction float64
}

type (
	floatVec       struct{ x, y, z float64 }
	floatQuat      struct{ x, y, z, w float64 }
	floatTransform struct{ x, y, z, at floatVec }
)

type floatNode struct {
	parent                       int
	rest                         floatTransform
	at, size                     floatVec
	turn                         floatQuat
	translation, rotation, scale *floatChannel
}

type floatChannel struct {
	times         []float64
	vectors       []floatVec
	turns, across []floatQuat
	angles        []float64
}

func toVec(v fixed.Vec3) floatVec { return floatVec{v.X.Float64(), v.Y.Float64(), v.Z.Float64()} }

func toQuat(q fixed.Quat) floatQuat {
	return floatQuat{q.X.Float64(), q.Y.Float64(), q.Z.Float64(), q.W.Float64()}
}

func newFloatRig(rig *gltf.Rig, clip *gltf.Clip) *floatRig {
	r := &floatRig{order: rig.Order, poses: make([]floatTransform, len(rig.Nodes))}
	shared := map[*int64][]float64{}
	convert := func(c *gltf.Channel) *floatChannel {
		if c == nil {
			return nil
		}
		f := &floatChannel{times: shared[&c.Times[0]]}
		for _, time := range c.Times[min(len(f.times), len(c.Times)):] {
			f.times = append(f.times, float64(time)/gltf.Second)
		}
		shared[&c.Times[0]], f.times = f.times, f.times[:len(c.Times)]
		for v := c.Values; len(v) > 0; v = v[c.Width:] {
			if c.Width == 3 {
				f.vectors = append(f.vectors, toVec(fixed.Vec3{X: v[0], Y: v[1], Z: v[2]}))
			} else {
				f.turns = append(f.turns, toQuat(fixed.Quat{X: v[0], Y: v[1], Z: v[2], W: v[3]}))
			}
		}
		for _, arc := range c.Arcs {
			f.across, f.angles = append(f.across, toQuat(arc.Across)), append(f.angles, arc.Angle.Float64())
		}
		return f
	}
	for i, n := range rig.Nodes {
		node := floatNode{
			parent: n.Parent, rest: floatTransform{toVec(n.Rest.X), toVec(n.Rest.Y), toVec(n.Rest.Z), toVec(n.Rest.At)},
			at: toVec(n.Local.Translation), turn: toQuat(n.Local.Rotation), size: toVec(n.Local.Scale),
		}
		if t := clip.Track(i); t != nil {
			node.translation, node.rotation, node.scale = convert(t.Translation), convert(t.Rotation), convert(t.Scale)
		}
		r.nodes = append(r.nodes, node)
	}
	return r
}

func (r *floatRig) seek(times []float64) (int, float64) {
	if len(times) == 1 {
		return 0, 0
	}
	if r.times != &times[0] {
		low, high := 0, len(times)
		for high-low > 1 {
			if middle := (low + high) / 2; times[middle] <= r.time {
				low = middle
			} else {
				high = middle
			}
		}
		r.times, r.key, r.fraction = &times[0], low, 0
		if high < len(times) && r.time > times[low] {
			r.fraction = (r.time - times[low]) / (times[high] - times[low])
		}
	}
	return r.key, r.fraction
}

func (r *floatRig) vector(c *floatChannel) floatVec {
	key, u := r.seek(c.times)
	a := c.vectors[key]
	if u == 0 {
		return a
	}
	b := c.vectors[key+1]
	return floatVec{a.x + (b.x-a.x)*u, a.y + (b.y-a.y)*u, a.z + (b.z-a.z)*u}
}

func (r *floatRig) rotation(c *floatChannel) floatQuat {
	key, u := r.seek(c.times)
	a := c.turns[key]
	if u == 0 {
		return a
	}
	p := c.across[key]
	sin, cos := math.Sincos(c.angles[key] * u)
	return floatQuat{a.x*cos + p.x*sin, a.y*cos + p.y*sin, a.z*cos + p.z*sin, a.w*cos + p.w*sin}
}

func (t *floatTransform) direction(v floatVec) floatVec {
	return floatVec{t.x.x*v.x + t.y.x*v.y + t.z.x*v.z, t.x.y*v.x + t.y.y*v.y + t.z.y*v.z, t.x.z*v.x + t.y.z*v.y + t.z.z*v.z}
}

func (r *floatRig) pose(root *floatTransform, seconds float64) {
	r.time, r.times = seconds, nil
	for _, i := range r.order {
		n := &r.nodes[i]
		local := n.rest
		if n.translation != nil || n.rotation != nil || n.scale != nil {
			q, s := n.turn, n.size
			if n.translation != nil {
				local.at = r.vector(n.translation)
			}
			if n.rotation != nil {
				q = r.rotation(n.rotation)
			}
			if n.scale != nil {
				s = r.vector(n.scale)
			}
			x2, y2, z2 := 2*q.x, 2*q.y, 2*q.z
			xx, yy, zz, xy, xz, yz, wx, wy, wz := q.x*x2, q.y*y2, q.z*z2, q.x*y2, q.x*z2, q.y*z2, q.w*x2, q.w*y2, q.w*z2
			local.x = floatVec{(1 - yy - zz) * s.x, (xy + wz) * s.x, (xz - wy) * s.x}
			local.y = floatVec{(xy - wz) * s.y, (1 - xx - zz) * s.y, (yz + wx) * s.y}
			local.z = floatVec{(xz + wy) * s.z, (yz - wx) * s.z, (1 - xx - yy) * s.z}
		}
		parent, out := root, &r.poses[i]
		if n.parent != gltf.None {
			parent = &r.poses[n.parent]
		}
		at := parent.direction(local.at)
		out.x, out.y, out.z = parent.direction(local.x), parent.direction(local.y), parent.direction(local.z)
		out.at = floatVec{at.x + parent.at.x, at.y + parent.at.y, at.z + parent.at.z}
	}
}

// posers returns two functions that each pose the clip at the same 16 times, having checked that they agree.
func posers(t testing.TB, files fs.FS, path, clip string) (inFixed, inFloat func()) {
	m := model.MustLoad(files, path, model.Options{})
	file, err := gltf.Load(files, path)
	require.NoError(t, err)
	var floating *floatRig
	for i := range file.Rig.Clips {
		if file.Rig.Clips[i].Name == clip {
			floating = newFloatRig(file.Rig, &file.Rig.Clips[i])
		}
	}
	w, _ := stage(t, m)
	root := &floatTransform{x: floatVec{x: 1}, y: floatVec{y: 1}, z: floatVec{z: 1}}
	var entities []sim.Entity
	var seconds []float64
	var poses []fixed.Transform
	for i := range anim.Time(16) {
		e := w.Spawn()
		model.Place(w, e, m, model.Placement{})
		anim.PlayOnce(w, e, m.MustClip(clip))
		anim.SetTime(w, e, (2*i+1)*tick)
		entities, seconds = append(entities, e), append(seconds, float64(2*i+1)/60)
		floating.pose(root, seconds[i])
		poses = model.AppendPoses(poses[:0], w, e)
		for node, want := range floating.poses {
			require.InDeltaSlice(t, []float64{want.at.x, want.at.y, want.at.z}, floats(poses[node].At), 1e-6)
		}
	}
	return func() {
			for _, e := range entities {
				poses = model.AppendPoses(poses[:0], w, e)
			}
		}, func() {
			for _, s := range seconds {
				floating.pose(root, s)
			}
		}
}

func TestFixedPointStaysWithinAMillionthOfFloats(t *testing.T) {
	posers(t, figure(57), "figure.glb", "dance")
}

func BenchmarkRatioPose(b *testing.B) {
	b.Run("EveryNodeMoves", func(b *testing.B) {
		inFixed, inFloat := posers(b, figure(57), "figure.glb", "dance")
		ratio.AtMost(b, 3, inFixed, inFloat)
	})
	b.Run("SampleKnight", func(b *testing.B) {
		if _, err := os.Stat(samples); err != nil {
			b.Skip("the samples folder is absent")
		}
		inFixed, inFloat := posers(b, os.DirFS(samples), "Knight.glb", "Running_A")
		ratio.AtMost(b, 3, inFixed, inFloat)
	})
}

// crowd is a world of entities that each play, and fade from, a model of so many nodes.
func crowd(t testing.TB, nodes, entities int) *sim.World {
	m := model.MustLoad(figure(nodes), "figure.glb", model.Options{})
	w, first := stage(t, m)
	w.Despawn(first)
	for range entities {
		e := w.Spawn()
		model.Place(w, e, m, model.Placement{})
		model.Fade(w, e, m.MustClip("dance"), 0, 9)
		anim.Play(w, e, m.MustClip("dance"))
	}
	return w
}

func TestAWorldHoldsNoBones(t *testing.T) {
	small, err := snapshot.Marshal(crowd(t, 2, 3))
	require.NoError(t, err)
	large, err := snapshot.Marshal(crowd(t, 200, 3))
	require.NoError(t, err)

	assert.Len(t, large, len(small))
}

// The baseline plays sprites, and has plain rows of the sizes of a placement and a fade.
func BenchmarkRatioModelWorldCopy(b *testing.B) {
	const entities = 1000
	sheet, err := anim.NewGrid("sprite", anim.Grid{ImageWidth: 2, ImageHeight: 1, FrameWidth: 1, FrameHeight: 1})
	require.NoError(b, err)
	g := sim.NewGame(sim.Config{Name: "sprites", Rate: 60, Players: 1})
	anim.Install(g, sheet)
	placements, fades := sim.NewTable[[7]int64](g, "placement"), sim.NewTable[[3]int64](g, "fade")
	sprites, err := g.NewWorld(sim.Match{})
	require.NoError(b, err)
	for range entities {
		e := sprites.Spawn()
		anim.Play(sprites, e, sheet.MustClip(""))
		placements.Set(sprites, e, [7]int64{})
		fades.Set(sprites, e, [3]int64{})
	}
	// Two sources take turns, so that no copy can skip what it already has.
	copier := func(a, b *sim.World) func() {
		to := a.Clone()
		return func() { to.CopyFrom(a); to.CopyFrom(b) }
	}
	twin := func(w *sim.World) *sim.World {
		saved, err := snapshot.Marshal(w)
		require.NoError(b, err)
		restored, _, err := snapshot.NewWorld(w.Game(), saved)
		require.NoError(b, err)
		return restored
	}
	models := crowd(b, 57, entities)

	ratio.AtMost(b, 1.1, copier(models, twin(models)), copier(sprites, twin(sprites)))
}
