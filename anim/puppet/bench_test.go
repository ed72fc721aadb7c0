package puppet_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// floatPuppet does a tick's maths in float64 on plain slices, with no world.
// Its first bone is the root, parents come first, and its looking bones are the root's children.
type floatPuppet struct {
	bones            []floatBone
	curves           []floatCurve
	lookers          []int
	angles           []float64
	poses            []floatPose
	origin           floatPose
	targetX, targetY float64
	time, duration   float64
}

type floatBone struct {
	parent      int
	x, y, angle float64
}

type floatCurve struct {
	bone int
	keys []floatKey
}

type floatKey struct{ at, angle float64 }

type floatPose struct{ x, y, angle, cos, sin float64 }

func wrapFloat(angle float64) float64 {
	if angle > math.Pi {
		return angle - 2*math.Pi
	} else if angle <= -math.Pi {
		return angle + 2*math.Pi
	}
	return angle
}

func (p *floatPose) point(b *floatBone) (x, y float64) {
	return p.x + b.x*p.cos - b.y*p.sin, p.y + b.x*p.sin + b.y*p.cos
}

func (p *floatPose) place(parent *floatPose, b *floatBone, local float64) {
	p.x, p.y = parent.point(b)
	p.angle = wrapFloat(parent.angle + local)
	p.sin, p.cos = math.Sincos(p.angle)
}

func (f *floatPuppet) step() {
	for i := range f.bones {
		f.angles[i] = f.bones[i].angle
	}
	root := &f.poses[0]
	root.place(&f.origin, &f.bones[0], f.angles[0])
	for _, i := range f.lookers {
		x, y := root.point(&f.bones[i])
		f.angles[i] = wrapFloat(math.Atan2(f.targetY-y, f.targetX-x) - root.angle)
	}
	if f.time += 1.0 / 60; f.time >= f.duration {
		f.time -= f.duration
	}
	for _, c := range f.curves {
		low, high := 0, len(c.keys)-1
		for high-low > 1 {
			if middle := (low + high) >> 1; c.keys[middle].at <= f.time {
				low = middle
			} else {
				high = middle
			}
		}
		from, to := c.keys[low], c.keys[high]
		f.angles[c.bone] = from.angle + (to.angle-from.angle)*(f.time-from.at)/(to.at-from.at)
	}
	for i := range f.bones {
		parent := &f.origin
		if i > 0 {
			parent = &f.poses[f.bones[i].parent]
		}
		f.poses[i].place(parent, &f.bones[i], f.angles[i])
	}
}

// spider is one 20-bone puppet made both ways: a body, three eyes that look,
// and four legs of four keyed bones, each leg on its own track.
type spider struct {
	stage *puppet.Stage
	w     *sim.World
	e     sim.Entity
	poses []puppet.Pose
	float floatPuppet
}

func newSpider(t testing.TB) *spider {
	t.Helper()
	const keyframes, gap = 5, 203 * anim.Millisecond
	seconds := func(t anim.Time) float64 { return float64(t) / float64(anim.Second) }
	f := floatPuppet{
		angles: make([]float64, 20), poses: make([]floatPose, 20), lookers: []int{1, 2, 3},
		origin: floatPose{x: 100, y: 50, cos: 1}, targetX: 30, targetY: -70, duration: seconds((keyframes - 1) * gap),
	}
	spec := puppet.RigSpec{Name: "spider", Tracks: map[string][]string{}}
	for i := range 20 {
		bone, parent := puppet.Bone{ID: fmt.Sprint(i), Offset: xy(5+i, i%5-2), Angle: deg(i*47%200 - 100), LookAt: 1 <= i && i <= 3}, 0
		if i > 4 && i%4 != 0 {
			parent = i - 1
		}
		if i > 0 {
			bone.Parent = fmt.Sprint(parent)
		}
		if leg := fmt.Sprint("leg", i/4); i >= 4 {
			spec.Tracks[leg] = append(spec.Tracks[leg], bone.ID)
		}
		spec.Bones = append(spec.Bones, bone)
		f.bones = append(f.bones, floatBone{parent, bone.Offset.X.Float64(), bone.Offset.Y.Float64(), bone.Angle.Float64()})
	}
	rig, err := puppet.NewRig(spec)
	require.NoError(t, err)

	var walks []*puppet.Animation
	for leg := 1; leg <= 4; leg++ {
		walk := puppet.AnimationSpec{Name: fmt.Sprint("walk", leg), Track: fmt.Sprint("leg", leg), Duration: (keyframes - 1) * gap, Loop: true}
		for k := range keyframes {
			walk.Keyframes = append(walk.Keyframes, puppet.Keyframe{At: anim.Time(k) * gap, Angles: map[string]fixed.Num{}})
		}
		for i := 4 * leg; i < 4*leg+4; i++ {
			curve := floatCurve{bone: i}
			for k, frame := range walk.Keyframes {
				angle := deg((i*31+k*77)%180 - 90)
				frame.Angles[fmt.Sprint(i)] = angle
				curve.keys = append(curve.keys, floatKey{seconds(frame.At), angle.Float64()})
			}
			f.curves = append(f.curves, curve)
		}
		a, err := puppet.NewAnimation(rig, walk)
		require.NoError(t, err)
		walks = append(walks, a)
	}

	g := newGame()
	s := &spider{stage: puppet.NewStage(g), float: f}
	s.stage.Install(rig, walks...)
	s.w, err = g.NewWorld(sim.Match{})
	require.NoError(t, err)
	s.e = s.stage.Spawn(s.w, rig, xy(100, 50))
	s.stage.LookAt(s.w, s.e, xy(30, -70))
	for _, walk := range walks {
		s.stage.Play(s.w, s.e, walk)
	}
	return s
}

func (s *spider) step() {
	s.w.Step(0)
	s.poses = s.stage.AppendPoses(s.poses[:0], s.w, s.e)
}

func TestPosesMatchTheSameMathsInFloats(t *testing.T) {
	s := newSpider(t)
	for range 200 {
		s.step()
		s.float.step()
		for i, want := range s.float.poses {
			got := s.poses[i]
			require.InDeltaSlice(t, []float64{want.x, want.y, 0},
				[]float64{got.Position.X.Float64(), got.Position.Y.Float64(), wrapFloat(got.Angle.Float64() - want.angle)}, 1e-6)
		}
	}
}

// BenchmarkRatioPose20Bones times a whole Step and every bone's world pose.
func BenchmarkRatioPose20Bones(b *testing.B) {
	s := newSpider(b)
	ratio.AtMost(b, 2, s.step, s.float.step)
}
