package fuzz_test

import (
	"math/big"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/machine"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
	"github.com/sameframe/sameframe/snapshot"
)

const machineTick = anim.Second / 60

func machineSheet(t testing.TB, frame anim.Time) *anim.Sheet {
	sheet, err := anim.NewGrid("knight", anim.Grid{
		ImageWidth: 160, ImageHeight: 16, FrameWidth: 16, FrameHeight: 16, Duration: frame,
		Tags: []anim.Tag{{Name: "stand", From: 1, To: 2}, {Name: "walk", From: 3, To: 6}, {Name: "swing", From: 7, To: 9}, {Name: "stun", From: 10, To: 10}},
	})
	require.NoError(t, err)
	return sheet
}

func machineFile(t testing.TB) []byte {
	data, err := os.ReadFile("../anim/machine/testdata/knight.machine.json")
	require.NoError(t, err)
	return data
}

// machineWorld returns nil if the file is refused.
func machineWorld(t *testing.T, file []byte, frame anim.Time) (*machine.Machine, *sim.World, sim.Entity) {
	g := sim.NewGame(sim.Config{Name: "fuzz", Rate: 60, Players: 1})
	anim.Install(g, machineSheet(t, frame))
	m, err := machine.Parse(g, "knight.json", file)
	if err != nil {
		require.ErrorContains(t, err, "knight.json")
		return nil, nil, sim.Entity{}
	}
	g.System("animate", m.Update)
	w, err := g.NewWorld(sim.Match{})
	require.NoError(t, err)
	e := w.Spawn()
	m.Add(w, e)
	return m, w, e
}

func machineRoundTrip(t *testing.T, w *sim.World) {
	before := w.Hash()
	data, err := snapshot.Marshal(w)
	require.NoError(t, err)
	require.NoError(t, snapshot.Unmarshal(data, w))
	require.Equal(t, before, w.Hash())
}

// Any file is refused by name, or gives a machine that runs and can be saved.
func FuzzMachineFile(f *testing.F) {
	f.Add(machineFile(f))
	f.Add([]byte(`{"initial":"a","keepTriggers":true,"params":{"n":-2e9,"t":"trigger"},"states":{"a":{"clip":"walk","speed":2e9,"speedParam":"n"}},
		"transitions":[{"from":"*","to":"a","self":true,"exitTime":1e9,"when":{"t":false,"n":["<=",0.5]}}]}`))
	f.Add([]byte(`{"name":"x","sheet":"knight","initial":"a","states":{"a":{"clip":"stun","loop":false,"speed":0}}}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		if m, w, _ := machineWorld(t, file, 0); m != nil {
			for range 40 {
				w.Step(0)
			}
			machineRoundTrip(t, w)
		}
	})
}

// machineModel is the knight, written naively: one unwrapped time, and a walk
// over every start of a position.
type machineModel struct {
	frame, time           anim.Time
	state                 string
	quarterPace           int64
	armed, attack, struck bool
	frozen                int
	events                []string
}

func (m *machineModel) clip() (markers [][]string, loops bool) {
	return map[string][][]string{
		"stand": {{"breath"}, nil},
		"walk":  {{"left"}, nil, {"right"}, nil},
		"swing": {{"grunt"}, {"hit", "spark"}, nil},
		"stun":  {{"ouch"}},
	}[m.state], m.state == "stand" || m.state == "walk"
}

func (m *machineModel) enter(state string) {
	m.events = append(m.events, m.state+">"+state)
	m.state, m.time = state, 0
	markers, _ := m.clip()
	m.events = append(m.events, markers[0]...)
}

func (m *machineModel) tick() {
	m.events = nil
	markers, loops := m.clip()
	n, next := anim.Time(len(markers)), m.time/m.frame+1
	switch {
	case m.frozen > 0:
		m.frozen--
	case m.state == "walk":
		m.time += machineTick * anim.Time(max(m.quarterPace, -m.quarterPace)) / 4
	default:
		m.time += machineTick
	}
	for start := next; start < next+n && start*m.frame <= m.time && (loops || start < n); start++ {
		m.events = append(m.events, markers[start%n]...)
	}
	switch cycle := n * m.frame; {
	case m.struck && m.state != "stun":
		m.enter("stun")
	case m.state == "stand" && m.quarterPace != 0:
		m.enter("walk")
	case m.state == "walk" && m.quarterPace == 0:
		m.enter("stand")
	case m.attack && (loops && m.armed || m.state == "swing" && 2*m.time >= cycle):
		m.enter("swing")
	case m.state == "swing" && m.time >= cycle, m.state == "stun" && m.time >= 2*cycle:
		m.enter("stand")
	}
	m.attack, m.struck = false, false
}

// The machine and its playback agree with the model, whatever is done between ticks.
func FuzzMachineBehaviour(f *testing.F) {
	f.Add(uint8(99), []byte{0, 4, 9, 20, 1, 0, 9, 9, 4, 5, 1, 0, 9, 12, 2, 0, 9, 3, 4, 3, 6, 0, 9, 30})
	f.Add(uint8(2), []byte{0, 127, 9, 5, 7, 0, 0, 0xfd, 9, 7, 3, 0, 1, 0, 9, 2, 5, 2, 8, 0, 9, 9})
	f.Add(uint8(36), []byte{5, 3, 9, 3, 4, 6, 9, 4, 6, 0, 7, 0, 9, 20, 0, 1, 9, 31, 8, 0, 9, 31})
	f.Fuzz(func(t *testing.T, millis uint8, script []byte) {
		model := machineModel{frame: (1 + anim.Time(millis)) * anim.Millisecond, state: "stand", armed: true}
		m, w, e := machineWorld(t, machineFile(t), model.frame)
		for op := range slices.Chunk(script[:min(len(script), 400)&^1], 2) {
			switch arg := op[1]; op[0] % 12 {
			case 0:
				model.quarterPace = int64(int8(arg))
				m.MustNumber("pace").Set(w, e, fixed.Ratio(model.quarterPace, 4))
			case 1:
				model.attack = true
				m.MustTrigger("attack").Fire(w, e)
			case 2:
				model.struck = true
				m.MustTrigger("struck").Fire(w, e)
			case 3:
				model.armed = arg%2 == 1
				m.MustBool("armed").Set(w, e, model.armed)
			case 4:
				model.frozen = max(model.frozen, int(arg%16))
				anim.Freeze(w, e, int(arg%16))
			case 5:
				model.enter([]string{"stand", "walk", "swing", "stun"}[arg%4])
				m.Play(w, e, m.MustState(model.state))
			case 6:
				machineRoundTrip(t, w)
			case 7:
				require.NoError(t, anim.Replace(w.Game(), machineSheet(t, model.frame), w))
			case 8:
				w = w.Clone()
			default:
				for range 1 + arg%32 {
					model.tick()
					w.Step(0)
					machineCompare(t, &model, m, w, e)
				}
			}
		}
	})
}

func machineCompare(t *testing.T, model *machineModel, m *machine.Machine, w *sim.World, e sim.Entity) {
	text := w.Game().Text
	var events []string
	for event := range m.Events().All(w) {
		if event.Changed() {
			events = append(events, text(event.From.Name)+">"+text(event.State.Name))
		} else {
			events = append(events, text(event.Marker.Name))
		}
	}
	require.Equal(t, model.events, events)
	require.Equal(t, model.state, text(m.StateOf(w, e).Name))

	markers, loops := model.clip()
	cycle := anim.Time(len(markers)) * model.frame
	shown := min(model.time, cycle)
	if loops {
		shown = model.time % cycle
	}
	require.Equal(t, shown, anim.TimeOf(w, e))
	want, err := fixed.Parse(big.NewRat(int64(model.time), int64(cycle)).FloatString(30))
	require.NoError(t, err)
	require.Equal(t, want, m.NormalizedTimeOf(w, e))
}
