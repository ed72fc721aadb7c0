package puppet_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestPosing(t *testing.T) {
	tests := []struct {
		name string
		run  func(t *testing.T, s *scene)
	}{
		{"spawning gives the rest pose", func(_ *testing.T, s *scene) {
			s.angleIs("arm", 30)
			s.jointIs("arm", 100, 58)
			s.angleIs("hand", 20)
			s.jointIs("hand", 108.660, 63)
		}},
		{"a keyed bone carries its child", func(_ *testing.T, s *scene) {
			s.Play(s.w, s.e, s.wave)
			s.runTo(7)
			s.angleIs("arm", 42)
			s.angleIs("hand", 32)
			s.jointIs("hand", 107.431, 64.691)
		}},
		{"a loop wraps on reaching its duration", func(t *testing.T, s *scene) {
			s.Play(s.w, s.e, s.wave)
			s.runTo(15)
			s.angleIs("arm", 90)
			assert.Equal(t, xy(100, 68), s.PoseOf(s.w, s.e, "hand").Position)
			s.runTo(60)
			s.angleIs("arm", 0)
			assert.True(t, s.Playing(s.w, s.e, s.wave))
		}},
		{"double speed", func(_ *testing.T, s *scene) {
			s.Play(s.w, s.e, s.wave)
			s.SetSpeed(s.w, s.e, s.wave, anim.Times(2, 1))
			s.runTo(35)
			s.angleIs("arm", 60)
		}},
		{"a finished animation holds its end until stopped", func(t *testing.T, s *scene) {
			s.Play(s.w, s.e, s.wave)
			s.SetLoop(s.w, s.e, s.wave, false)
			s.runTo(59)
			assert.True(t, s.Playing(s.w, s.e, s.wave))
			s.runTo(60)
			s.angleIs("arm", -60)
			assert.False(t, s.Playing(s.w, s.e, s.wave))
			assert.True(t, s.Finished(s.w, s.e, s.wave))
			assert.True(t, s.Stop(s.w, s.e, s.wave))
			s.runTo(61)
			s.angleIs("arm", 30)
		}},
		{"looping a finished animation does not restart it", func(_ *testing.T, s *scene) {
			s.Play(s.w, s.e, s.wave)
			s.SetLoop(s.w, s.e, s.wave, false)
			s.runTo(70)
			s.SetLoop(s.w, s.e, s.wave, true)
			s.runTo(80)
			s.angleIs("arm", -60)
		}},
		{"a negative speed holds", func(t *testing.T, s *scene) {
			s.Play(s.w, s.e, s.wave)
			s.runTo(7)
			s.SetSpeed(s.w, s.e, s.wave, anim.Times(-1, 1))
			s.runTo(30)
			s.angleIs("arm", 42)
			assert.True(t, s.Playing(s.w, s.e, s.wave))
		}},
		{"playing again rewinds and resets the speed", func(t *testing.T, s *scene) {
			s.Play(s.w, s.e, s.wave)
			s.SetSpeed(s.w, s.e, s.wave, anim.Times(1, 3))
			s.runTo(9)
			s.Play(s.w, s.e, s.wave)
			s.runTo(15)
			assert.Equal(t, 100*anim.Millisecond, s.TimeOf(s.w, s.e, s.wave))
		}},
		{"a track plays one animation, beside the other tracks", func(t *testing.T, s *scene) {
			s.Play(s.w, s.e, s.nod)
			s.Play(s.w, s.e, s.wave)
			s.Play(s.w, s.e, s.point)
			assert.False(t, s.Stop(s.w, s.e, s.wave), "wave is idle, so stopping it does nothing")
			assert.False(t, s.SetSpeed(s.w, s.e, s.wave, anim.Speed{}))
			s.runTo(1)
			s.angleIs("hand", 35)
			s.angleIs("head", 15)
			assert.Zero(t, s.TimeOf(s.w, s.e, s.wave))
			s.StopAll(s.w, s.e)
			s.runTo(2)
			s.angleIs("hand", 20)
			s.angleIs("head", 0)
		}},
		{"a bone looks unless an animation holds it", func(t *testing.T, s *scene) {
			s.LookAt(s.w, s.e, xy(136, 90))
			s.runTo(1)
			s.angleIs("head", 53.130)
			s.Play(s.w, s.e, s.nod)
			s.runTo(2)
			s.angleIs("head", 15)
			s.Stop(s.w, s.e, s.nod)
			s.StopLooking(s.w, s.e)
			s.runTo(3)
			s.angleIs("head", 0)
			_, looking := s.LookTargetOf(s.w, s.e)
			assert.False(t, looking)
		}},
		{"looking straight back is 180 degrees, not -180", func(_ *testing.T, s *scene) {
			s.LookAt(s.w, s.e, xy(0, 50))
			s.runTo(1)
			s.angleIs("head", 180)
		}},
		{"a callback writes a bone unless its track is playing", func(t *testing.T, s *scene) {
			s.SetCallback(s.w, s.e, s.twist)
			s.runTo(1)
			require.NoError(t, s.refusal)
			s.angleIs("hand", 75)

			s.Play(s.w, s.e, s.wave)
			s.SetLoop(s.w, s.e, s.wave, false)
			s.runTo(8)
			require.ErrorIs(t, s.refusal, puppet.ErrTrackPlaying)
			assert.ErrorContains(t, s.refusal, `bone "hand" of rig "imp", in track "arms"`)
			s.angleIs("hand", 32)

			s.runTo(61)
			require.NoError(t, s.refusal, "a finished animation is not playing")
			s.angleIs("hand", -15)
		}},
		{"facing follows the latest move that went anywhere", func(t *testing.T, s *scene) {
			assert.True(t, s.Has(s.w, s.e))
			assert.False(t, s.Has(s.w, s.w.Spawn()))
			assert.Zero(t, s.FacingOf(s.w, s.e))
			for range 2 {
				s.MoveTo(s.w, s.e, xy(100, 40))
				assert.Equal(t, deg(-90), s.FacingOf(s.w, s.e))
			}
			assert.Equal(t, xy(100, 40), s.PositionOf(s.w, s.e))
			s.jointIs("arm", 100, 48)
			s.angleIs("body", 0)
		}},
		{"adding a puppet again starts afresh", func(t *testing.T, s *scene) {
			s.Play(s.w, s.e, s.nod)
			s.SetCallback(s.w, s.e, s.twist)
			s.Add(s.w, s.e, s.rig, xy(0, 0))
			s.runTo(1)
			s.angleIs("head", 0)
			s.angleIs("hand", 20)
			assert.Same(t, s.rig, s.RigOf(s.w, s.e))
			assert.True(t, s.Remove(s.w, s.e))
			assert.Nil(t, s.RigOf(s.w, s.e))
			assert.True(t, s.w.Alive(s.e))
		}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) { tt.run(t, newScene(t).start()) })
	}
}

func TestLookAtGoesParentsFirstAndBeforeKeyframes(t *testing.T) {
	s := newScene(t, `"id": "arm",`, `"id": "arm", "look_at": true,`, `"id": "hand",`, `"id": "hand", "look_at": true,`).start()

	s.LookAt(s.w, s.e, xy(100, 63)) // between the arm's joint and, once the arm has turned, the hand's
	s.runTo(1)
	s.angleIs("arm", 90)
	s.angleIs("hand", -90)

	s.Play(s.w, s.e, s.wave)
	s.runTo(8)
	s.angleIs("hand", 42-180)

	s.StopAll(s.w, s.e)
	s.LookAt(s.w, s.e, xy(100, 58)) // on the arm's joint
	s.runTo(9)
	s.angleIs("arm", 30)
	s.angleIs("hand", -150)
}

func TestPlayFromAnEarlierSystemShowsTimeZeroOnThatTick(t *testing.T) {
	s := &scene{t: t, game: newGame(), rig: impRig(t)}
	wave := waveOf(t, s.rig)
	s.game.System("direct", func(w *sim.World) {
		if w.Tick() == 3 {
			s.Play(w, s.e, wave)
		}
	})
	s.Stage = puppet.NewStage(s.game)
	s.Install(s.rig)
	s.Install(s.rig, wave)

	s.start().runTo(3)
	s.angleIs("arm", 0)
	s.runTo(10)
	s.angleIs("arm", 42)
}

func TestCallbacksRunBySpawnOrderThenName(t *testing.T) {
	s := newScene(t)
	var log []string
	var then func(name string, p puppet.Writer)
	callbacks := map[string]*puppet.Callback{}
	for _, name := range []string{"c", "a", "b"} {
		callbacks[name] = s.NewCallback(name, func(p puppet.Writer, dt anim.Time) {
			assert.Equal(t, anim.Second/60, dt)
			log = append(log, fmt.Sprint(p.Entity(), name))
			then(name, p)
		})
	}
	second := s.start().Spawn(s.w, s.rig, xy(0, 0))
	for _, name := range []string{"b", "c", "a", "b"} {
		s.SetCallback(s.w, second, callbacks[name])
		s.SetCallback(s.w, s.e, callbacks[name])
	}

	then = func(string, puppet.Writer) {}
	s.runTo(1)
	assert.Equal(t, []string{"1.1a", "1.1b", "1.1c", "2.1a", "2.1b", "2.1c"}, log)

	log, then = nil, func(name string, p puppet.Writer) {
		if p.Entity() == second {
			p.World().Despawn(second)
		} else {
			assert.Equal(t, name == "a", s.ClearCallback(p.World(), p.Entity(), callbacks["b"]))
		}
	}
	s.runTo(2)
	assert.Equal(t, []string{"1.1a", "1.1c", "2.1a"}, log)
}

func TestPartsComeBackToFrontWithoutChangingTheWorld(t *testing.T) {
	s := newScene(t, `{"id": "body"}`, `{"id": "body", "z_order": 1}`, `"id": "hand",`, `"id": "hand", "z_order": -2,`).start()
	s.Play(s.w, s.e, s.wave)
	s.runTo(7)
	before := s.w.Hash()
	defer (*core.World)(s.w).Hold("being recorded")()

	var order []string
	for e, rig := range s.All(s.w) {
		assert.Same(t, s.rig, rig)
		for bone, pose := range s.Parts(s.w, e) {
			order = append(order, bone.ID)
			assert.Equal(t, s.PoseOf(s.w, e, bone.ID), pose)
		}
	}

	assert.Equal(t, []string{"hand", "arm", "body", "head"}, order)
	assert.Equal(t, s.PoseOf(s.w, s.e, "hand"), s.AppendPoses(make([]puppet.Pose, 1), s.w, s.e)[3])
	assert.Equal(t, before, s.w.Hash())
}

func TestRigsOfEverySizeReachTheirLimitsWithoutOverflow(t *testing.T) {
	g := newGame()
	stage := puppet.NewStage(g)
	var rigs []*puppet.Rig
	for _, size := range []int{1, 2, 3, 5, 9, 17, 25, 33, 65, 129, 256} {
		spec := puppet.RigSpec{Name: fmt.Sprint("snake", size), Tracks: map[string][]string{}}
		for i := size; i > 0; i-- {
			bone := puppet.Bone{ID: fmt.Sprint(i), Offset: xy(1e6, 1e6), LookAt: i == size}
			if i > 1 {
				bone.Parent = fmt.Sprint(i - 1)
			}
			spec.Bones, spec.Tracks[bone.ID] = append(spec.Bones, bone), []string{bone.ID}
		}
		rig, err := puppet.NewRig(spec)
		require.NoError(t, err)
		stage.Install(rig)
		rigs = append(rigs, rig)
	}
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	for _, rig := range rigs {
		e := stage.Spawn(w, rig, xy(1e8, 1e8))
		stage.LookAt(w, e, xy(-1e8, -1e8))
		w.Step(0)

		size := len(rig.Bones())
		tip := stage.PoseOf(w, e, fmt.Sprint(size))
		assert.Equal(t, xy(1e8+size*1e6, 1e8+size*1e6), tip.Position)
		assert.Equal(t, deg(-135), tip.Angle)
	}
}

func TestNothingAllocatesPerTick(t *testing.T) {
	s := newScene(t).start()
	other := s.w.Clone()
	poses := make([]puppet.Pose, 4)
	var reach fixed.Num

	allocations := testing.AllocsPerRun(100, func() {
		s.Play(s.w, s.e, s.wave)
		s.SetCallback(s.w, s.e, s.twist)
		s.LookAt(s.w, s.e, xy(1, 2))
		s.MoveTo(s.w, s.e, xy(int(s.w.Tick()), 0))
		s.w.Step(0)
		other.CopyFrom(s.w)
		s.ClearCallback(s.w, s.e, s.twist)
		reach += s.PoseOf(s.w, s.e, "hand").Angle + s.AppendPoses(poses[:0], s.w, s.e)[0].Angle
		for _, pose := range s.Parts(s.w, s.e) {
			reach += pose.Angle
		}
	})

	assert.Zero(t, allocations)
}
