package machine_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
	"github.com/sameframe/sameframe/snapshot"
)

func save(t *testing.T, w *sim.World) []byte {
	t.Helper()
	data, err := snapshot.Marshal(w)
	require.NoError(t, err)
	return data
}

func reorder(s *machine.Spec) {
	slices.Reverse(s.States)
	slices.Reverse(s.Params)
	slices.Reverse(s.Transitions[2].When)
}

func TestSnapshotsSurviveReordering(t *testing.T) {
	a, b := newKnight(t, keepTriggers), newKnight(t, keepTriggers, reorder)
	a.do("pace=1.5 armed=false attack")
	a.run(9)

	require.NoError(t, snapshot.Unmarshal(save(t, a.w), b.w))

	assert.Equal(t, "walk", b.state())
	assert.Equal(t, 3*fixed.Half, b.MustNumber("pace").Get(b.w, b.e))
	assert.True(t, b.MustTrigger("attack").Get(b.w, b.e))
	assert.False(t, b.MustTrigger("struck").Get(b.w, b.e))
	for tick := range 60 {
		if tick == 20 {
			a.do("armed=true")
			b.do("armed=true")
		}
		require.Equal(t, a.run(1), b.run(1))
		require.Equal(t, a.w.Hash(), b.w.Hash())
	}
}

func TestANewParameterHasItsStartingValue(t *testing.T) {
	k := newKnight(t, func(s *machine.Spec) { s.Params = append(s.Params, machine.NumberParam("ammo", 6*fixed.One)) })
	require.NoError(t, snapshot.Unmarshal(save(t, newKnight(t).w), k.w))
	assert.Equal(t, 6*fixed.One, k.MustNumber("ammo").Get(k.w, k.e))
}

func TestDiffNamesTheParameter(t *testing.T) {
	k := newKnight(t)
	before := save(t, k.w)
	k.do("pace=2.5")
	diff, err := snapshot.Diff(before, save(t, k.w))
	require.NoError(t, err)
	assert.Equal(t, []snapshot.Difference{{Entity: k.e, Path: "machine.knight.pace", Want: "0", Got: "2.5"}}, diff)
}

func TestRestoreRefusesNonsense(t *testing.T) {
	// forged has the layout of the machine's own row.
	type forged struct {
		Phase, Step anim.Time
		Laps        int32
		State       machine.State
		Triggered   bool
	}
	tests := []struct {
		name   string
		row    forged
		state  string
		attack bool
		want   string
	}{
		{"a sound row", forged{}, "stand", false, ""},
		{"an unknown state", forged{}, "fly", false, `machine "knight" has no state "fly"; its states are`},
		{"another state's clip", forged{}, "walk", false, `does not play that state's clip "walk"`},
		{"a negative time", forged{Phase: -1}, "stand", false, "impossible time"},
		{"negative laps", forged{Laps: -1}, "stand", false, "impossible time"},
		{"a huge step", forged{Step: 1 << 62}, "stand", false, "impossible time"},
		{"a hidden trigger", forged{}, "stand", true, `trigger "attack"`},
		{"a parameter without a state", forged{}, "", false, `has parameter "attack", but does not run`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			g := knightGame(t)
			rows, attack := sim.NewTable[forged](g, "machine.knight"), sim.NewTable[bool](g, "machine.knight.attack")
			tt.row.State.Name = g.Name(tt.state)
			w, err := g.NewWorld(sim.Match{})
			require.NoError(t, err)
			e := w.Spawn()
			anim.Play(w, e, knightSheet(t).MustClip("stand"))
			attack.Set(w, e, tt.attack)
			if tt.state != "" {
				rows.Set(w, e, tt.row)
			}
			k := newKnight(t)
			before := k.w.Hash()

			err = snapshot.Unmarshal(save(t, w), k.w)

			if tt.want == "" {
				assert.NoError(t, err)
				return
			}
			assert.ErrorContains(t, err, tt.want)
			assert.Equal(t, before, k.w.Hash())
		})
	}
}

func dataOf(k *knight) []core.Data { return (*core.Game)(k.w.Game()).Data() }

func TestDigestCoversBehaviourOnly(t *testing.T) {
	want := dataOf(newKnight(t))
	assert.Equal(t, want, dataOf(newKnight(t, reorder)))
	for name, change := range map[string]func(*machine.Spec){
		"initial":   func(s *machine.Spec) { s.Initial = "walk" },
		"keep":      keepTriggers,
		"start":     func(s *machine.Spec) { s.Params[1] = machine.BoolParam("armed", false) },
		"clip":      func(s *machine.Spec) { s.States[0].Clip = "walk" },
		"once":      func(s *machine.Spec) { s.States[0].Once = true },
		"speed":     func(s *machine.Spec) { s.States[0].Speed = fixed.Half },
		"param":     func(s *machine.Spec) { s.States[1].SpeedParam = "" },
		"marker":    func(s *machine.Spec) { s.States[0].Markers[0].Position = 1 },
		"op":        func(s *machine.Spec) { s.Transitions[0].When[0] = machine.Compare("pace", ">", 0) },
		"target":    func(s *machine.Spec) { s.Transitions[4].To = "walk" },
		"on end":    func(s *machine.Spec) { s.Transitions[4].OnEnd = false },
		"exit time": func(s *machine.Spec) { s.Transitions[6].ExitTime++ },
		"priority":  func(s *machine.Spec) { s.Transitions[5].Priority = 0 },
		"self":      func(s *machine.Spec) { s.Transitions[5].Self = true },
	} {
		assert.NotEqual(t, want, dataOf(newKnight(t, change)), name)
	}
}
