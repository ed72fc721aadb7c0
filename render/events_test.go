package render_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// ledger is the one code path of a game that undoes what is taken back.
type ledger struct {
	ticks     map[render.EventID]sim.Tick
	blasts    []render.EventID
	cancelled []render.EventID
}

func (c charge) keepLedger(t *testing.T, r *render.Runner) *ledger {
	l := &ledger{ticks: map[render.EventID]sim.Tick{}}
	render.OnWithID(r, c.ticked, func(id render.EventID, tick sim.Tick) {
		assert.NotZero(t, id)
		assert.NotContains(t, l.ticks, id)
		l.ticks[id] = tick
	})
	render.OnWithID(r, c.blast, func(id render.EventID, _ struct{}) { l.blasts = append(l.blasts, id) })
	r.OnCancel = func(id render.EventID) { l.cancelled = append(l.cancelled, id) }
	return l
}

func TestOnlyAWrongGuessIsCancelled(t *testing.T) {
	tests := []struct {
		name            string
		source          func(*netplay.Session) *render.OnlineMatch
		holdFor         sim.Tick
		shown, takeBack int
	}{
		{"a wrong guess", render.Predicted, 9, 1, 1},
		{"a right one", render.Predicted, 10, 1, 0},
		{"the confirmed view", render.Online, 9, 0, 0},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var l *ledger
			var early []render.EventID
			playOnline(t, tt.source, tt.holdFor, func(v *viewer, s *netplay.Session) {
				if l == nil {
					l = v.charge.keepLedger(t, &v.Runner)
				}
				s.Predicted() // The session then announces its guesses, also to a view that shows none.
				early = slices.Clone(l.cancelled)
			})

			require.Len(t, l.blasts, tt.shown)
			assert.ElementsMatch(t, l.blasts[:tt.takeBack], early)
		})
	}
}

func TestGuessesLeftOpenAreCancelledAtANewSource(t *testing.T) {
	var l *ledger
	var open []sim.Tick
	playOnline(t, render.Predicted, 0, func(v *viewer, s *netplay.Session) {
		if l == nil {
			l = v.charge.keepLedger(t, &v.Runner)
		}
		if open == nil && s.Confirmed() != nil && s.Confirmed().Tick() > 30 {
			open = span(s.Confirmed().Tick()+1, s.Predicted().Tick())
			v.Source, v.Input = render.Local(must(v.charge.game.NewWorld(sim.Match{}))), nil
		}
	})

	require.NotEmpty(t, open)
	assert.Equal(t, open, l.cancelledTicks())
}

func (l *ledger) cancelledTicks() (ticks []sim.Tick) {
	for _, id := range l.cancelled {
		ticks = append(ticks, l.ticks[id])
	}
	return ticks
}

func TestAReplayTakesBackWhatItGoesBackPast(t *testing.T) {
	c := newCharge(1)
	match := render.Replay(must(replay.NewPlayer(c.game, bytes.NewReader(recordIdle(t, 30)))))
	v := c.view(t, match)
	l := c.keepLedger(t, &v.Runner)

	v.run(10)
	match.Seek(20)
	v.run(3)
	assert.Empty(t, l.cancelled)

	match.Seek(8)
	v.run(2)
	match.StepBack()
	v.run(1)
	assert.Equal(t, []sim.Tick{22, 21, 10, 9, 9}, l.cancelledTicks())
	assert.NotEqual(t, l.cancelled[3], l.cancelled[4], "an event that is played again is a new one")
}
