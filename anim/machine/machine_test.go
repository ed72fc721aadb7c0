package machine_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func keepTriggers(s *machine.Spec) { s.KeepTriggers = true }

func TestUpdate(t *testing.T) {
	type after = map[int]string
	tests := []struct {
		name     string
		change   func(*machine.Spec)
		actions  after
		tick     int
		state    string
		position int
		num, den int
		events   string
	}{
		{"creation fires no marker", nil, nil, 1, "stand", 0, 1, 12, ""},
		{"a wrap fires position 0", nil, nil, 12, "stand", 0, 1, 1, "breath"},
		{"entry fires position 0", nil, after{0: "pace=1"}, 1, "walk", 0, 0, 1, "stand>walk left"},
		{"a marker fires at its start", nil, after{0: "pace=1"}, 13, "walk", 2, 1, 2, "right"},
		{"speed ignores the sign", nil, after{0: "pace=-2"}, 13, "walk", 0, 1, 1, "left"},
		{"a long step fires each position once", nil, after{0: "pace=60"}, 2, "walk", 2, 5, 2, "right left"},
		{"an unused trigger is dropped", nil, after{0: "pace=1 attack"}, 2, "walk", 0, 1, 24, ""},
		{"a kept trigger waits", keepTriggers, after{0: "pace=1 attack"}, 2, "swing", 0, 0, 1, "walk>swing grunt"},
		{"all conditions must hold at once", nil, after{0: "armed=false attack", 3: "armed=true"}, 4, "stand", 0, 1, 3, ""},
		{"shared positions fire in written order", nil, after{0: "attack"}, 7, "swing", 1, 1, 3, "hit spark"},
		{"on end", nil, after{0: "attack"}, 19, "stand", 0, 0, 1, "swing>stand breath"},
		{"before the exit time", nil, after{0: "attack", 8: "attack"}, 9, "swing", 1, 4, 9, ""},
		{"at the exit time", nil, after{0: "attack", 9: "attack"}, 10, "swing", 0, 0, 1, "swing>swing grunt"},
		{"old markers come before the change", nil, after{0: "attack", 6: "struck"}, 7, "stun", 0, 0, 1, "hit spark swing>stun ouch"},
		{"priority beats written order", nil, after{0: "attack struck"}, 1, "stun", 0, 0, 1, "stand>stun ouch"},
		{"any state skips its own target", nil, after{0: "struck", 9: "struck"}, 10, "stun", 0, 3, 2, ""},
		{"self re-enters", func(s *machine.Spec) { s.Transitions[5].Self = true }, after{0: "struck", 9: "struck"}, 10, "stun", 0, 0, 1, "stun>stun ouch"},
		{"an exit time past the end", nil, after{0: "struck"}, 13, "stand", 0, 0, 1, "stun>stand breath"},
		{"play restarts the state", nil, after{5: "play:stand"}, 6, "stand", 0, 1, 12, "stand>stand breath"},

		{"any state has no precedence", func(s *machine.Spec) { s.Transitions[5].Priority = 0 }, after{0: "attack struck"}, 1, "swing", 0, 0, 1, "stand>swing grunt"},
		{"a taken transition uses up a kept trigger", keepTriggers, after{0: "attack"}, 10, "swing", 1, 1, 2, ""},
		{"the rate is read anew", nil, after{0: "pace=1", 7: "pace=3"}, 9, "walk", 2, 1, 2, "right"},
		{"a third is exact", nil, after{0: "pace=0.33333333333"}, 37, "walk", 2, 1, 2, "right"},
		{"speed multiplies the parameter", func(s *machine.Spec) { s.States[1].Speed = fixed.Half }, after{0: "pace=4"}, 7, "walk", 2, 1, 2, "right"},
		{"a held clip still takes transitions", func(s *machine.Spec) { s.States[0].Speed = -fixed.One }, after{20: "attack"}, 21, "swing", 0, 0, 1, "stand>swing grunt"},
		{"a negative speed holds", func(s *machine.Spec) { s.States[0].Speed = -fixed.One }, nil, 12, "stand", 0, 0, 1, ""},
		{"a one-frame loop fires at each wrap", func(s *machine.Spec) { s.States[3].Once = false }, after{0: "struck"}, 7, "stun", 0, 1, 1, "ouch"},
		{"a finished clip fires nothing", nil, after{0: "struck"}, 7, "stun", 0, 1, 1, ""},
		{"on end works for a loop", func(s *machine.Spec) { s.States[2].Once = false }, after{0: "attack"}, 19, "stand", 0, 0, 1, "grunt swing>stand breath"},
		{"an exit time stays reached", func(s *machine.Spec) { s.States[2].Once, s.Transitions[4].From = false, []string{"stun"} },
			after{0: "attack", 20: "attack"}, 21, "swing", 0, 0, 1, "swing>swing grunt"},
		{"an exit time of two thirds is met on its tick", func(s *machine.Spec) { s.Transitions[3].ExitTime = fixed.Ratio(2, 3) },
			after{0: "attack", 12: "attack"}, 13, "swing", 0, 0, 1, "swing>swing grunt"},
		{"a step past the end fires the rest once", func(s *machine.Spec) { s.States[2].Speed = 100 * fixed.One }, after{0: "attack"}, 2, "stand", 0, 0, 1, "hit spark swing>stand breath"},
		{"the return of a ping-pong is its own position", func(s *machine.Spec) { s.States[0].Clip, s.States[0].Markers[0].Position = "bounce", 3 }, nil, 18, "stand", 3, 3, 4, "breath"},
		{"a tag with repeats never loops", func(s *machine.Spec) { s.States[0].Clip = "twice" }, nil, 24, "stand", 3, 1, 1, ""},
		{"an unset trigger is a condition too", func(s *machine.Spec) { s.Transitions[0].When = []machine.Condition{machine.Is("attack", false)} }, nil, 1, "walk", 0, 0, 1, "stand>walk left"},
	}
	for _, tt := range tests {
		check := func(t *testing.T, k *knight) {
			var events string
			for tick := range tt.tick {
				k.do(tt.actions[tick])
				events = k.run(1)
			}
			assert.Equal(t, tt.state, k.state())
			assert.Equal(t, tt.position, anim.PositionOf(k.w, k.e))
			assert.Equal(t, fixed.Ratio(tt.num, tt.den), k.time())
			assert.Equal(t, tt.events, events)
		}
		t.Run(tt.name, func(t *testing.T) {
			if tt.change != nil {
				check(t, newKnight(t, tt.change))
				return
			}
			check(t, newKnight(t))
			g := knightGame(t)
			m, err := machine.Load(g, os.DirFS("testdata"), "knight.machine.json")
			require.NoError(t, err)
			check(t, startKnight(t, g, m))
		})
	}
}

func TestComparisons(t *testing.T) {
	// Each string is the outcome for a pace of 1, 2 and 3, compared with 2.
	for op, want := range map[string]string{"==": "-+-", "!=": "+-+", ">": "--+", ">=": "-++", "<": "+--", "<=": "++-"} {
		for i, pace := range []string{"1", "2", "3"} {
			k := newKnight(t, func(s *machine.Spec) { s.Transitions[0].When[0] = machine.Compare("pace", op, 2*fixed.One) })
			k.do("pace=" + pace)
			k.run(1)
			assert.Equal(t, want[i] == '+', k.state() == "walk", "%s %s 2", pace, op)
		}
	}
}

func TestAnotherUpdatePassesNoTime(t *testing.T) {
	k := newKnight(t)
	k.run(3)
	k.Update(k.w)
	assert.Equal(t, fixed.Ratio(1, 4), k.time())

	k.do("pace=1 attack")
	k.UpdateEntity(k.w, k.e)
	assert.Equal(t, "walk", k.state())
	assert.False(t, k.MustTrigger("attack").Get(k.w, k.e))
}

func TestParameterCalls(t *testing.T) {
	k := newKnight(t, keepTriggers)
	pace, armed, attack := k.MustNumber("pace"), k.MustBool("armed"), k.MustTrigger("attack")
	k.do("pace=2 armed=false attack attack")
	k.run(4)
	assert.Equal(t, 2*fixed.One, pace.Get(k.w, k.e))
	assert.False(t, armed.Get(k.w, k.e))
	assert.True(t, attack.Get(k.w, k.e))

	attack.Reset(k.w, k.e)
	assert.False(t, attack.Get(k.w, k.e), "firing twice is firing once")

	k.do("attack play:walk")
	assert.True(t, attack.Get(k.w, k.e), "Play leaves triggers alone")
	k.run(3)
	k.ResetParams(k.w, k.e)
	assert.Zero(t, pace.Get(k.w, k.e))
	assert.True(t, armed.Get(k.w, k.e))
	assert.False(t, attack.Get(k.w, k.e))
	assert.Equal(t, "walk", k.state())
	assert.Equal(t, fixed.Ratio(1, 4), k.time())
	assert.Equal(t, anim.Speed{}, anim.SpeedOf(k.w, k.e))
}

func TestMarkerEventsSayWhere(t *testing.T) {
	k := newKnight(t)
	k.do("pace=1")
	k.run(13)
	for event := range k.Events().All(k.w) {
		assert.Equal(t, machine.Event{Entity: k.e, State: k.MustState("walk"), Marker: k.MustMarker("right"), Position: 2}, event)
	}
	assert.Equal(t, 1, k.read)
}

func TestRemoveLeavesTheClip(t *testing.T) {
	k := newKnight(t)
	assert.True(t, k.Remove(k.w, k.e))
	assert.False(t, k.Remove(k.w, k.e))
	assert.Empty(t, k.run(18))
	assert.Zero(t, k.StateOf(k.w, k.e))
	assert.Equal(t, 2, anim.FrameOf(k.w, k.e))
}

func TestHugeRatesSaturate(t *testing.T) {
	k := newKnight(t, func(s *machine.Spec) { s.States[1].Speed = fixed.Max })
	k.MustNumber("pace").Set(k.w, k.e, fixed.Min)
	k.run(30_000)
	assert.Equal(t, 1<<30, int(k.time().Floor()))
}

func TestMisuseIsNamed(t *testing.T) {
	k := newKnight(t)
	_, err := k.State("wlak")
	assert.EqualError(t, err, `machine "knight" has no state "wlak"; its states are "stand", "stun", "swing", "walk"`)
	_, err = k.Number("speed")
	assert.EqualError(t, err, `machine "knight" has no parameter "speed"; its parameters are "armed", "attack", "pace", "struck"`)
	_, err = k.Bool("attack")
	assert.ErrorContains(t, err, "is a trigger, not a bool")
	_, err = k.Trigger("armed")
	assert.ErrorContains(t, err, "is a bool, not a trigger")
	_, err = k.Marker("thud")
	assert.ErrorContains(t, err, `its markers are "breath", `)
	assert.PanicsWithError(t, `machine: parameter "armed" of machine "knight" is a bool, not a number`, func() { k.MustNumber("armed") })
	assert.PanicsWithValue(t, `machine: entity none does not run machine "knight"; call Add first`, func() { k.MustBool("armed").Set(k.w, sim.Entity{}, true) })
	assert.Panics(t, func() { k.Play(k.w, k.e, machine.State{}) })
	assert.Panics(t, func() { machine.Trigger{}.Fire(k.w, k.e) })
}

func TestNothingAllocates(t *testing.T) {
	k := newKnight(t)
	pace, attack := k.MustNumber("pace"), k.MustTrigger("attack")
	play := func() {
		for tick := range 90 {
			pace.Set(k.w, k.e, fixed.Int(tick/20))
			if tick == 50 {
				attack.Fire(k.w, k.e)
			}
			k.w.Step(0)
		}
	}
	assert.Zero(t, testing.AllocsPerRun(5, play))
	require.NoError(t, anim.Replace(k.w.Game(), knightSheet(t), k.w))
	assert.Zero(t, testing.AllocsPerRun(5, play), "after a reload")
}
