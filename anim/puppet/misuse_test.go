package puppet_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/internal/state/core"
)

func panicText(call func()) (text string) {
	defer func() { text = fmt.Sprint(recover()) }()
	call()
	return ""
}

func TestMisusePanicsInPlainWords(t *testing.T) {
	tests := []struct {
		name   string
		misuse func(s *scene)
		want   string
	}{
		{"despawned", func(s *scene) { s.start().w.Despawn(s.e); s.PositionOf(s.w, s.e) }, "PositionOf: entity 1.1 is despawned"},
		{"not a puppet", func(s *scene) { s.start().StopAll(s.w, s.w.Spawn()) }, "StopAll: entity 2.1 is not a puppet"},
		{"unknown bone", func(s *scene) { s.start().PoseOf(s.w, s.e, "tail") },
			`rig "imp" has no bone "tail"; it has "arm", "body", "hand", "head"`},
		{"animation not installed", func(s *scene) { s.start().Play(s.w, s.e, holding(s.t, s.rig, "shrug", "arms", "arm", 0)) },
			`animation "shrug" is not installed`},
		{"animation of another rig", func(s *scene) { s.start().Play(s.w, s.e, waveOf(s.t, impRig(s.t, "imp", "elf"))) },
			`animation "wave" was built for rig "elf", not "imp"`},
		{"nil animation", func(s *scene) { s.start().Play(s.w, s.e, nil) }, "the animation is nil"},
		{"rig not installed", func(s *scene) { s.start().Spawn(s.w, impRig(s.t), xy(0, 0)) }, `rig "imp" is not installed`},
		{"too far", func(s *scene) { s.start().MoveTo(s.w, s.e, xy(1e8+1, 0)) }, "beyond the limit of ±100000000"},
		{"callback of another game", func(s *scene) { s.start().SetCallback(s.w, s.e, newScene(s.t).twist) }, "not one of this game's"},
		{"installing late", func(s *scene) { s.start().Install(s.rig) }, "was sealed"},
		{"writer kept after its callback", func(s *scene) {
			var kept puppet.Writer
			keep := s.NewCallback("keep", func(p puppet.Writer, _ anim.Time) { kept = p })
			s.start().SetCallback(s.w, s.e, keep)
			s.runTo(1)
			_ = kept.WriteBone("hand", 0)
		}, `WriteBone of bone "hand" outside a callback`},
		{"too many callbacks", func(s *scene) {
			var many []*puppet.Callback
			for i := range 17 {
				many = append(many, s.NewCallback(fmt.Sprint(i), func(puppet.Writer, anim.Time) {}))
			}
			s.start()
			for _, c := range many {
				s.SetCallback(s.w, s.e, c)
			}
		}, `already runs 16 callbacks, the limit; clear one before setting "16"`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene(t)
			assert.Contains(t, panicText(func() { tt.misuse(s) }), tt.want)
		})
	}
}

func TestARecordedWorldRefusesChangesBetweenSteps(t *testing.T) {
	s := newScene(t).start()
	s.Play(s.w, s.e, s.wave)
	before := s.w.Hash()
	defer (*core.World)(s.w).Hold("being recorded")()

	for i, change := range []func(){
		func() { s.Add(s.w, s.e, s.rig, xy(0, 0)) },
		func() { s.Remove(s.w, s.e) },
		func() { s.MoveTo(s.w, s.e, xy(1, 1)) },
		func() { s.LookAt(s.w, s.e, xy(1, 1)) },
		func() { s.StopLooking(s.w, s.e) },
		func() { s.Play(s.w, s.e, s.nod) },
		func() { s.SetSpeed(s.w, s.e, s.wave, anim.Speed{}) },
		func() { s.SetLoop(s.w, s.e, s.wave, false) },
		func() { s.Stop(s.w, s.e, s.wave) },
		func() { s.StopAll(s.w, s.e) },
		func() { s.SetCallback(s.w, s.e, s.twist) },
		func() { s.ClearCallback(s.w, s.e, s.twist) },
	} {
		assert.Contains(t, panicText(change), "would be a desync", i)
	}
	assert.Equal(t, before, s.w.Hash())
}

func TestDefinitionMistakesAreCollected(t *testing.T) {
	idle := func(puppet.Writer, anim.Time) {}
	tests := []struct {
		name    string
		mistake func(s *scene)
		want    string
	}{
		{"nil rig", func(s *scene) { s.Install(nil) }, "nil rig or animation"},
		{"nil animation", func(s *scene) { s.Install(s.rig, nil) }, "nil rig or animation"},
		{"rig twice", func(s *scene) { s.Install(impRig(s.t)) }, `two rigs are named "imp"`},
		{"animation twice", func(s *scene) { s.Install(s.rig, s.wave) }, `two animations named "wave"`},
		{"animation of a copy", func(s *scene) { s.Install(s.rig, waveOf(s.t, impRig(s.t))) }, `another copy of rig "imp"`},
		{"callback twice", func(s *scene) { s.NewCallback("twist", idle) }, `callback "twist" is defined twice`},
		{"nameless callback", func(s *scene) { s.NewCallback("", idle) }, "name is empty"},
		{"nil callback", func(s *scene) { s.NewCallback("sway", nil) }, `callback "sway" is nil`},
		{"second stage", func(s *scene) { puppet.NewStage(s.game) }, `"puppet" is defined twice`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			s := newScene(t)
			tt.mistake(s)
			assert.ErrorContains(t, s.game.Err(), tt.want)
		})
	}
}
