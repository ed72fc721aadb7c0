package fuzz_test

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
	"github.com/sameframe/sameframe/snapshot"
)

const (
	puppetRig = `{"format": 1, "name": "crab", "asset_pack": "sea", "bones": [
		{"id": "claw", "parent": "arm", "rest": {"x": 10, "angle": -10}, "scale": [-1, 1], "anchor": [2, 3], "texture": "claw"},
		{"id": "shell", "size": [9, 4.5], "color": "#ff8000c0"},
		{"id": "arm", "parent": "shell", "rest": {"y": 8, "angle": 30}},
		{"id": "eye", "parent": "shell", "rest": {"x": 6}, "look_at": true, "z_order": 1}],
		"tracks": {"arms": ["arm", "claw"], "eyes": ["eye"]}}`
	// puppetSwing turns the arm by one degree each millisecond, which a model can follow with no keyframes.
	puppetSwing = `{"name": "swing", "track": "arms", "duration": 170, "loop": true, "keyframes": [
		{"t": 0, "bones": {"arm": {"angle": 0}}}, {"t": 40, "bones": {"arm": {"angle": 40}}}, {"t": 170, "bones": {"arm": {"angle": 170}}}]}`
)

// puppetShow is a world with one puppet in it.
type puppetShow struct {
	*puppet.Stage
	rig   *puppet.Rig
	swing *puppet.Animation
	pinch *puppet.Callback
	w     *sim.World
	e     sim.Entity
}

func newPuppetShow(t *testing.T, rig *puppet.Rig, animations ...*puppet.Animation) *puppetShow {
	g := sim.NewGame(sim.Config{Name: "show", Rate: 60, Players: 1})
	s := &puppetShow{Stage: puppet.NewStage(g), rig: rig}
	s.Install(rig, animations...)
	s.pinch = s.NewCallback("pinch", func(p puppet.Writer, _ anim.Time) { _ = p.WriteBone("claw", fixed.Pi/4) })
	var err error
	s.w, err = g.NewWorld(sim.Match{})
	require.NoError(t, err)
	s.e = s.Spawn(s.w, rig, fixed.Vec{})
	return s
}

func puppetCrab(t *testing.T) *puppet.Rig {
	rig, err := puppet.ParseRig("crab", []byte(puppetRig))
	require.NoError(t, err)
	return rig
}

func newPuppetCrabShow(t *testing.T) *puppetShow {
	rig := puppetCrab(t)
	swing, err := puppet.ParseAnimation(rig, "swing", []byte(puppetSwing))
	require.NoError(t, err)
	s := newPuppetShow(t, rig, swing)
	s.swing = swing
	return s
}

// exercise steps the world, poses every bone both ways, and reloads it.
func (s *puppetShow) exercise(t *testing.T) {
	for range 2 {
		for e, rig := range s.All(s.w) {
			parts := 0
			for bone, pose := range s.Parts(s.w, e) {
				require.Equal(t, s.PoseOf(s.w, e, bone.ID), pose)
				require.True(t, -fixed.Pi < pose.Angle && pose.Angle <= fixed.Pi)
				parts++
			}
			require.Len(t, rig.Bones(), parts)
		}
		s.w.Step(0)
	}
	s.reload(t, s)
}

func (s *puppetShow) reload(t *testing.T, from *puppetShow) {
	want := from.w.Hash()
	data, err := snapshot.Marshal(from.w)
	require.NoError(t, err)
	require.NoError(t, snapshot.Unmarshal(data, s.w))
	require.Equal(t, want, s.w.Hash())
}

func FuzzPuppetRig(f *testing.F) {
	f.Add(puppetRig)
	f.Add(`{"name": "a", "bones": [{"id": "a", "parent": "b"}, {"id": "b", "parent": "a"}]}`)
	f.Add(`{"name": "far", "bones": [{"id": "a", "look_at": true, "rest": {"x": 1e6, "y": -1e6, "angle": 1e6}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		rig, err := puppet.ParseRig("file", []byte(text))
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "file:"), err)
			return
		}
		s := newPuppetShow(t, rig)
		s.LookAt(s.w, s.e, fixed.Vec{X: fixed.Int(-1e8 + len(text)), Y: fixed.Int(int32(1e8))})
		s.exercise(t)
	})
}

func FuzzPuppetAnimation(f *testing.F) {
	f.Add(puppetSwing)
	f.Add(`{"name": "spin", "track": "eyes", "duration": 86400000, "keyframes": [
		{"t": 1, "bones": {"eye": {"angle": -1e6}}}, {"t": 86400000, "bones": {"eye": {"angle": 1e6}}}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		rig := puppetCrab(t)
		a, err := puppet.ParseAnimation(rig, "file", []byte(text))
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "file:"), err)
			return
		}
		s := newPuppetShow(t, rig, a)
		s.Play(s.w, s.e, a)
		s.exercise(t)
		s.SetSpeed(s.w, s.e, a, anim.Times(math.MaxInt32, 1))
		s.exercise(t)
	})
}

// puppetModel follows the crab tick by tick, in exact milliseconds and float degrees.
type puppetModel struct {
	on, loop, finished, looking, pinching bool
	ms, speed                             *big.Rat
	x, targetY                            float64
	arm, claw, eye                        float64
}

func (m *puppetModel) step() {
	m.arm, m.claw, m.eye = 30, -10, 0
	if m.looking {
		m.eye = math.Atan2(m.targetY, -(m.x+6)) * 180 / math.Pi
	}
	if end := big.NewRat(170, 1); m.on && !m.finished && m.speed.Sign() > 0 {
		m.ms.Add(m.ms, new(big.Rat).Mul(m.speed, big.NewRat(1000, 60)))
		for m.loop && m.ms.Cmp(end) >= 0 {
			m.ms.Sub(m.ms, end)
		}
		if m.ms.Cmp(end) >= 0 {
			m.ms, m.finished = end, true
		}
	}
	if m.on {
		m.arm, _ = m.ms.Float64()
	}
	if m.pinching && (!m.on || m.finished) {
		m.claw = 45
	}
}

func (m *puppetModel) check(t *testing.T, s *puppetShow) {
	require.Equal(t, m.on && !m.finished, s.Playing(s.w, s.e, s.swing))
	for bone, want := range map[string]float64{"arm": m.arm, "claw": m.arm + m.claw, "eye": m.eye} {
		got := s.PoseOf(s.w, s.e, bone).Angle.InDegrees().Float64()
		require.InDelta(t, 0, math.Remainder(got-want, 360), 1e-4, bone)
	}
	sin, cos := math.Sincos(m.arm * math.Pi / 180)
	claw := s.PoseOf(s.w, s.e, "claw").Position
	require.InDeltaSlice(t, []float64{m.x + 10*cos, 8 + 10*sin}, []float64{claw.X.Float64(), claw.Y.Float64()}, 1e-5)
}

// FuzzPuppetPlayback reads pairs of an action and its argument.
func FuzzPuppetPlayback(f *testing.F) {
	f.Add([]byte{1, 0, 0, 4, 2, 7, 0, 9, 8, 0, 0, 3, 3, 1, 9, 0, 0, 15, 5, 0, 0, 1, 4, 0, 0, 1})
	f.Add([]byte{6, 40, 7, 200, 5, 0, 0, 1, 1, 0, 2, 250, 0, 2, 8, 0, 6, 1, 5, 1, 0, 1, 2, 120, 0, 5})
	f.Fuzz(func(t *testing.T, script []byte) {
		s, other := newPuppetCrabShow(t), newPuppetCrabShow(t)
		m := puppetModel{arm: 30, claw: -10}
		for script = script[:min(len(script), 200)]; len(script) >= 2; script = script[2:] {
			n, even := int(int8(script[1])), script[1]%2 == 0
			switch script[0] % 10 {
			case 0:
				for range script[1] % 16 {
					s.w.Step(0)
					m.step()
				}
			case 1:
				s.Play(s.w, s.e, s.swing)
				m.on, m.loop, m.finished, m.ms, m.speed = true, true, false, new(big.Rat), big.NewRat(1, 1)
			case 2:
				require.Equal(t, m.on, s.SetSpeed(s.w, s.e, s.swing, anim.Times(n, 6)))
				m.speed = big.NewRat(int64(n), 6)
			case 3:
				s.SetLoop(s.w, s.e, s.swing, even)
				m.loop = even
			case 4:
				require.Equal(t, m.on, s.Stop(s.w, s.e, s.swing))
				m.on = false
			case 5:
				if m.pinching = even; even {
					s.SetCallback(s.w, s.e, s.pinch)
				} else {
					s.ClearCallback(s.w, s.e, s.pinch)
				}
			case 6:
				if m.looking, m.targetY = even, float64(n); even {
					s.LookAt(s.w, s.e, fixed.Vec{Y: fixed.Int(n)})
				} else {
					s.StopLooking(s.w, s.e)
				}
			case 7:
				s.MoveTo(s.w, s.e, fixed.Vec{X: fixed.Int(n) + fixed.Half})
				m.x = float64(n) + 0.5
			case 8:
				other.reload(t, s)
				s, other = other, s
			case 9:
				saved := s.w.Clone()
				s.w.Despawn(s.e)
				s.w.Step(0)
				s.w.CopyFrom(saved)
			}
			m.check(t, s)
		}
	})
}

// FuzzPuppetRows damages saved rows behind the checksum: what still loads must be safe to step and save.
func FuzzPuppetRows(f *testing.F) {
	f.Add([]byte{0, 7, 0x7f})
	f.Add([]byte{2, 1, 9, 3, 23, 0xff, 3, 8, 1})
	f.Add([]byte{1, 4, 1})
	f.Fuzz(func(t *testing.T, damage []byte) {
		s := newPuppetCrabShow(t)
		s.Play(s.w, s.e, s.swing)
		s.LookAt(s.w, s.e, fixed.Vec{X: fixed.One})
		s.SetCallback(s.w, s.e, s.pinch)
		s.w.Step(0)
		before := s.w.Hash()
		image, err := (*core.World)(s.w).Image()
		require.NoError(t, err)
		for ; len(damage) >= 3; damage = damage[3:] {
			rows := image.Tables[int(damage[0])%len(image.Tables)].Rows
			rows[int(damage[1])%len(rows)] = damage[2]
		}
		for _, table := range image.Tables {
			for _, field := range table.Fields {
				for _, offset := range field.Offsets() {
					if field.Kind == schema.Bool {
						table.Rows[offset] &= 1 // the snapshot reader refuses other bools
					}
				}
			}
		}

		if _, err := (*core.World)(s.w).Restore(image); err != nil {
			require.Equal(t, before, s.w.Hash())
			return
		}
		s.exercise(t)
	})
}
