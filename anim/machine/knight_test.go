package machine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// knightSheet has frames of 100 ms, which is 6 ticks. Each change edits its grid.
func knightSheet(t testing.TB, changes ...func(*anim.Grid)) *anim.Sheet {
	t.Helper()
	grid := anim.Grid{ImageWidth: 160, ImageHeight: 16, FrameWidth: 16, FrameHeight: 16, Tags: []anim.Tag{
		{Name: "stand", From: 1, To: 2}, {Name: "walk", From: 3, To: 6}, {Name: "swing", From: 7, To: 9}, {Name: "stun", From: 10, To: 10},
		{Name: "bounce", From: 1, To: 3, Direction: anim.PingPong}, {Name: "twice", From: 1, To: 2, Repeat: 2},
	}}
	for _, change := range changes {
		change(&grid)
	}
	sheet, err := anim.NewGrid("knight", grid)
	require.NoError(t, err)
	return sheet
}

func knightGame(t testing.TB) *sim.Game {
	t.Helper()
	g := sim.NewGame(sim.Config{Name: "test", Rate: 60, Players: 1})
	anim.Install(g, knightSheet(t))
	return g
}

// knightSpec is testdata/knight.machine.json in Go.
func knightSpec() machine.Spec {
	type (
		marks = []machine.MarkerSpec
		when  = []machine.Condition
	)
	return machine.Spec{
		Name: "knight", Initial: "stand",
		Params: []machine.Param{
			machine.NumberParam("pace", 0), machine.BoolParam("armed", true), machine.TriggerParam("attack"), machine.TriggerParam("struck"),
		},
		States: []machine.StateSpec{
			{Name: "stand", Clip: "stand", Markers: marks{{0, "breath"}}},
			{Name: "walk", Clip: "walk", SpeedParam: "pace", Markers: marks{{0, "left"}, {2, "right"}}},
			{Name: "swing", Clip: "swing", Once: true, Markers: marks{{0, "grunt"}, {1, "hit"}, {1, "spark"}}},
			{Name: "stun", Clip: "stun", Once: true, Markers: marks{{0, "ouch"}}},
		},
		Transitions: []machine.Transition{
			{From: []string{"stand"}, To: "walk", When: when{machine.Compare("pace", "!=", 0)}},
			{From: []string{"walk"}, To: "stand", When: when{machine.Compare("pace", "==", 0)}},
			{From: []string{"stand", "walk"}, To: "swing", When: when{machine.Is("attack", true), machine.Is("armed", true)}},
			{From: []string{"swing"}, To: "swing", When: when{machine.Is("attack", true)}, ExitTime: fixed.Half},
			{From: []string{"swing"}, To: "stand", OnEnd: true},
			{From: []string{machine.Any}, To: "stun", When: when{machine.Is("struck", true)}, Priority: 5},
			{From: []string{"stun"}, To: "stand", ExitTime: 2 * fixed.One},
		},
	}
}

// knight is one entity that runs a machine in a world of its own.
type knight struct {
	*machine.Machine
	t testing.TB
	w *sim.World
	e sim.Entity
	// heard holds the events since the tick before the latest.
	heard []string
	read  int
}

func newKnight(t testing.TB, changes ...func(*machine.Spec)) *knight {
	t.Helper()
	g, spec := knightGame(t), knightSpec()
	for _, change := range changes {
		change(&spec)
	}
	m, err := machine.New(g, spec)
	require.NoError(t, err)
	return startKnight(t, g, m)
}

func startKnight(t testing.TB, g *sim.Game, m *machine.Machine) *knight {
	t.Helper()
	g.System("animate", m.Update)
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	k := &knight{Machine: m, t: t, w: w, e: w.Spawn()}
	m.Add(w, k.e)
	return k
}

func (k *knight) state() string   { return k.w.Game().Text(k.StateOf(k.w, k.e).Name) }
func (k *knight) time() fixed.Num { return k.NormalizedTimeOf(k.w, k.e) }

// do applies actions such as "pace=1", "armed=false", "attack" and "play:stand".
func (k *knight) do(actions string) {
	for action := range strings.FieldsSeq(actions) {
		name, value, assigns := strings.Cut(action, "=")
		switch state, plays := strings.CutPrefix(action, "play:"); {
		case plays:
			k.Play(k.w, k.e, k.MustState(state))
		case !assigns:
			k.MustTrigger(name).Fire(k.w, k.e)
		case value == "true" || value == "false":
			k.MustBool(name).Set(k.w, k.e, value == "true")
		default:
			number, err := fixed.Parse(value)
			require.NoError(k.t, err)
			k.MustNumber(name).Set(k.w, k.e, number)
		}
	}
}

func (k *knight) listen() {
	text, i := k.w.Game().Text, 0
	for event := range k.Events().All(k.w) {
		if i++; i <= k.read {
			continue
		}
		if event.Changed() {
			k.heard = append(k.heard, text(event.From.Name)+">"+text(event.State.Name))
		} else {
			k.heard = append(k.heard, text(event.Marker.Name))
		}
	}
	k.read = i
}

// run steps some ticks and returns all their events.
func (k *knight) run(ticks int) string {
	k.heard = nil
	for range ticks {
		k.listen()
		k.w.Step(0)
		k.read = 0
		k.listen()
	}
	return strings.Join(k.heard, " ")
}

// newKnightWith runs a system of the test's before the machine's update.
func newKnightWith(t testing.TB, system func(*sim.World, sim.Entity)) (k *knight) {
	t.Helper()
	g := knightGame(t)
	g.System("test", func(w *sim.World) { system(w, k.e) })
	m, err := machine.New(g, knightSpec())
	require.NoError(t, err)
	k = startKnight(t, g, m)
	return k
}
