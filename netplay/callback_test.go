package netplay_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/sim"
)

func TestPanicInAdmitRefusesOnlyThatPeer(t *testing.T) {
	tb := newTable(t, 1, usual())
	// This check forgets that a spectator has no choices, and that a choice may be empty.
	a := tb.host(netplay.Options{Admit: func(m netplay.Member) error {
		_ = m.Choices[0][0]
		return nil
	}})
	b := tb.join("B", netplay.Options{Choices: named("ken")})
	a.runTo(30)

	s := tb.watch("S")
	require.NoError(t, b.SetChoices(nil))
	a.runTo(120)

	require.NoError(t, b.err)
	require.Len(t, a.all(netplay.Refused), 2)
	require.Len(t, b.all(netplay.Refused), 1)
	for _, err := range []error{s.err, b.all(netplay.Refused)[0].Err, a.all(netplay.Refused)[0].Err} {
		require.ErrorIs(t, err, netplay.ErrRefused)
		assert.ErrorContains(t, err, "Options.Admit panicked: runtime error: index out of range")
	}
	tb.verify()
}

func TestPanicInNotesCostsOnlyTheNotes(t *testing.T) {
	for _, panicAt := range []sim.Tick{0, 50} {
		tb := newTable(t, 1, usual())
		o := netplay.Options{Ticks: 50, Notes: func(w *sim.World) map[string]string {
			if w.Tick() == panicAt {
				panic("boom")
			}
			return map[string]string{"date": "today"}
		}}
		tb.host(o)
		tb.join("B", o)

		tb.finish(tb.peers...)

		for _, p := range tb.peers {
			require.Len(t, p.all(netplay.RecordingFailed), 1)
			assert.ErrorContains(t, p.all(netplay.RecordingFailed)[0].Err, "Options.Notes panicked: boom")
			_, last := notesOf(t, p)
			assert.Equal(t, map[string]string{"date": "today"}, last)
			p.verifyRecording()
		}
	}
}

func TestAdmitThatChangesTheSessionIsToldWhichCall(t *testing.T) {
	tb := newTable(t, 1, usual())
	var a *peer
	a = tb.host(netplay.Options{Admit: func(netplay.Member) error { return a.SendMessage("welcome") }})
	b := tb.join("B", netplay.Options{})

	tb.network.Run(time.Second)

	assert.ErrorContains(t, b.err, "SendMessage was called from inside Update")
}
