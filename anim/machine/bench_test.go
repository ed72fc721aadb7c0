package machine_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const (
	crowdLoop = 120
	frameTime = 100 * anim.Millisecond
)

// orders gives each knight four orders in every crowdLoop ticks: walk, attack, be struck, stop.
func orders(w *sim.World, knights []sim.Entity, give func(e sim.Entity, order int)) {
	for order := range 4 {
		for i := (int(w.Tick()) + (4-order)*crowdLoop/4) % crowdLoop; i < len(knights); i += crowdLoop {
			give(knights[i], order)
		}
	}
}

func spawnCrowd(t testing.TB, g *sim.Game, knights []sim.Entity, start func(*sim.World, sim.Entity)) *sim.World {
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	for i := range knights {
		knights[i] = w.Spawn()
		start(w, knights[i])
	}
	return w
}

func machineCrowd(t testing.TB, n int) (*sim.World, *sim.Event[machine.Event]) {
	g, knights := knightGame(t), make([]sim.Entity, n)
	m, err := machine.New(g, knightSpec())
	require.NoError(t, err)
	pace, attack, struck := m.MustNumber("pace"), m.MustTrigger("attack"), m.MustTrigger("struck")
	g.System("animate", m.Update)
	g.System("orders", func(w *sim.World) {
		orders(w, knights, func(e sim.Entity, order int) {
			switch order {
			case 0:
				pace.Set(w, e, fixed.One)
			case 1:
				attack.Fire(w, e)
			case 2:
				struck.Fire(w, e)
			default:
				pace.Set(w, e, 0)
			}
		})
	})
	return spawnCrowd(t, g, knights, m.Add), m.Events()
}

const (
	stand = iota
	walk
	swing
	stun
)

type switchRow struct {
	Time                  anim.Time
	Pace                  int32
	State                 uint8
	Armed, Attack, Struck bool
}

// switchCrowd is the knight as a switch, with the same duties: it honours
// hitstop, plays the clips and emits the same events.
func switchCrowd(t testing.TB, n int) (*sim.World, *sim.Event[machine.Event]) {
	g, knights, sheet := knightGame(t), make([]sim.Entity, n), knightSheet(t)
	rows, events := sim.NewTable[switchRow](g, "knight"), sim.NewEvent[machine.Event](g, "event")
	var clips [4]anim.Clip
	var states [4]machine.State
	for i, name := range []string{"stand", "walk", "swing", "stun"} {
		clips[i], states[i] = sheet.MustClip(name), machine.State{Name: g.Name(name)}
	}
	marker := func(name string) machine.Marker { return machine.Marker{Name: g.Name(name)} }
	first := [4]machine.Marker{marker("breath"), marker("left"), marker("grunt"), marker("ouch")}
	right, hit, spark := marker("right"), marker("hit"), marker("spark")

	g.System("animate", func(w *sim.World) {
		for e, r := range rows.All(w) {
			if !anim.Frozen(w, e) {
				before := r.Time
				r.Time += anim.Second / 60
				switch r.State {
				case stand:
					if r.Time >= 2*frameTime {
						r.Time -= 2 * frameTime
						events.Emit(w, machine.Event{Entity: e, State: states[stand], Marker: first[stand]})
					}
				case walk:
					r.Time = before + anim.Second/60*anim.Time(max(r.Pace, -r.Pace))
					if before < 2*frameTime && r.Time >= 2*frameTime {
						events.Emit(w, machine.Event{Entity: e, State: states[walk], Marker: right, Position: 2})
					}
					if r.Time >= 4*frameTime {
						r.Time -= 4 * frameTime
						events.Emit(w, machine.Event{Entity: e, State: states[walk], Marker: first[walk]})
					}
				case swing:
					if before < frameTime && r.Time >= frameTime {
						events.Emit(w, machine.Event{Entity: e, State: states[swing], Marker: hit, Position: 1})
						events.Emit(w, machine.Event{Entity: e, State: states[swing], Marker: spark, Position: 1})
					}
				}
			}
			var next uint8
			switch {
			case r.Struck && r.State != stun:
				next = stun
			case r.State == stand && r.Pace != 0:
				next = walk
			case r.State == walk && r.Pace == 0:
				next = stand
			case r.Attack && (r.State <= walk && r.Armed || r.State == swing && r.Time >= 3*frameTime/2):
				next = swing
			case r.State == swing && r.Time >= 3*frameTime, r.State == stun && r.Time >= 2*frameTime:
				next = stand
			default:
				r.Attack, r.Struck = false, false
				continue
			}
			events.Emit(w, machine.Event{Entity: e, State: states[next], From: states[r.State]})
			events.Emit(w, machine.Event{Entity: e, State: states[next], Marker: first[next]})
			r.State, r.Time, r.Attack, r.Struck = next, 0, false, false
			if next <= walk {
				anim.Play(w, e, clips[next])
			} else {
				anim.PlayOnce(w, e, clips[next])
			}
		}
	})
	g.System("orders", func(w *sim.World) {
		orders(w, knights, func(e sim.Entity, order int) {
			switch r := rows.Get(w, e); order {
			case 0:
				r.Pace = 1
			case 1:
				r.Attack = true
			case 2:
				r.Struck = true
			default:
				r.Pace = 0
			}
		})
	})
	return spawnCrowd(t, g, knights, func(w *sim.World, e sim.Entity) {
		rows.Set(w, e, switchRow{Armed: true})
		anim.Play(w, e, clips[stand])
	}), events
}

func TestTheSwitchIsTheSameGraph(t *testing.T) {
	ours, ourEvents := machineCrowd(t, 1000)
	theirs, theirEvents := switchCrowd(t, 1000)
	byEntity := func(events []machine.Event) map[sim.Entity][]machine.Event {
		grouped := map[sim.Entity][]machine.Event{}
		for _, event := range events {
			grouped[event.Entity] = append(grouped[event.Entity], event)
		}
		return grouped
	}
	for range 2 * crowdLoop {
		ours.Step(0)
		theirs.Step(0)
		require.Equal(t, byEntity(slices.Collect(theirEvents.All(theirs))), byEntity(slices.Collect(ourEvents.All(ours))))
		require.Equal(t, anim.Hash(theirs), anim.Hash(ours))
	}
}

func BenchmarkRatioMachineUpdate(b *testing.B) {
	ratio.Sizes(b, func(b *testing.B, n int) {
		ours, _ := machineCrowd(b, n)
		theirs, _ := switchCrowd(b, n)
		ratio.AtMost(b, 3, func() { ours.Step(0) }, func() { theirs.Step(0) })
	})
}
