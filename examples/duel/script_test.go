package duel_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/sim"
)

// match plays scripts. Each line, or part between semicolons, is how long to
// hold and then what each player holds:
//
//	12 down+right | left    for 12 ticks
//	over cpu | gone         until the phase: ready, fight, over (round) or result (match)
//
// A player with no entry holds nothing. A # starts a comment.
type match struct {
	*duel.Duel
	t testing.TB
	w *sim.World
	// tick counts from the latest mark.
	tick      int
	cues      []heard
	opponents []*duel.Opponent
	afterStep func()
}

type heard struct {
	duel.Cue
	tick int
}

func newMatch(t testing.TB, players int, options duel.Options) *match {
	t.Helper()
	d, err := duel.New()
	require.NoError(t, err)
	w, err := d.Game.NewWorld(sim.Match{Players: players, Options: options.Bytes()})
	require.NoError(t, err)
	m := &match{Duel: d, t: t, w: w, afterStep: func() {}}
	for player := range players {
		m.opponents = append(m.opponents, d.NewOpponent(player, 1))
	}
	return m
}

// fighting returns two players whose round has begun, after a script that ticks are not counted for.
func fighting(t testing.TB, before string) *match {
	return newMatch(t, 2, duel.Options{}).play("fight;" + before).mark()
}

func (m *match) mark() *match {
	m.tick, m.cues = 0, nil
	return m
}

func (m *match) play(script string) *match {
	m.t.Helper()
	for line := range strings.Lines(script) {
		line, _, _ = strings.Cut(line, "#")
		for part := range strings.SplitSeq(line, ";") {
			if length, held, _ := strings.Cut(strings.TrimSpace(part), " "); length != "" {
				m.hold(length, strings.Split(held, "|"))
			}
		}
	}
	return m
}

func (m *match) hold(length string, held []string) {
	m.t.Helper()
	if phase := slices.Index([]string{"ready", "fight", "over", "result"}, length); phase >= 0 {
		for limit := m.tick + 20_000; m.bout().Phase != duel.Phase(phase); m.step(held) {
			require.Less(m.t, m.tick, limit, "phase %q never came", length)
		}
		return
	}
	ticks, err := strconv.Atoi(length)
	require.NoError(m.t, err)
	for range ticks {
		m.step(held)
	}
}

func (m *match) step(held []string) {
	inputs := make([]sim.Input, m.w.Players())
	for player, names := range held {
		for name := range strings.SplitSeq(strings.TrimSpace(names), "+") {
			switch button := slices.Index(m.Game.Config().Buttons, name); {
			case button >= 0:
				inputs[player] |= 1 << button
			case name == "cpu":
				inputs[player] = m.opponents[player].Input(m.w)
			case name == "gone":
				inputs[player] |= sim.Disconnected
			case name != "":
				m.t.Fatalf("there is no button %q", name)
			}
		}
	}
	m.w.Step(inputs...)
	m.tick++
	for cue := range m.Cues.All(m.w) {
		m.cues = append(m.cues, heard{cue, m.tick})
	}
	m.afterStep()
}

func (m *match) bout() *duel.Bout               { return m.Bout.Get(m.w) }
func (m *match) fighter(side int) *duel.Fighter { return m.Fighters.Get(m.w, m.bout().Fighters[side]) }

func (m *match) state(side int) string {
	return m.Game.Text(m.Machine.StateOf(m.w, m.bout().Fighters[side]).Name)
}

func (m *match) heard(kind duel.CueKind) []heard {
	return slices.DeleteFunc(slices.Clone(m.cues), func(h heard) bool { return h.Kind != kind })
}

// only returns the one cue of a kind since the mark.
func (m *match) only(kind duel.CueKind) heard {
	m.t.Helper()
	require.Len(m.t, m.heard(kind), 1, "cues: %v", m.cues)
	return m.heard(kind)[0]
}

// freed plays a script, and returns the last tick on which each fighter became free to act.
func (m *match) freed(script string) (ticks [2]int) {
	m.afterStep = func() {
		for side := range ticks {
			if !slices.Contains([]string{"idle", "crouch", "walk", "walk_back"}, m.state(side)) {
				ticks[side] = m.tick + 1
			}
		}
	}
	m.play(script)
	return ticks
}
