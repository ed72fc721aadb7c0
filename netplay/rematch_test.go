package netplay_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

func TestHostClosesSoonAfterARematch(t *testing.T) {
	for wait := range 4 {
		tb, a, b := duo(t, usual())
		a.runTo(60)
		require.NoError(t, b.Rematch(netplay.RematchOptions{}))
		require.NoError(t, a.Rematch(netplay.RematchOptions{}))
		since := 0
		a.afterUpdate = func() {
			if len(a.matches) == 2 {
				if since == wait {
					require.NoError(t, a.Close())
				}
				since++
			}
		}
		tb.network.Run(time.Minute)
		assert.ErrorIs(t, b.err, netplay.ErrHostLeft, "the host closed %d updates after Started; a minute later the guest has %d matches, tick %d", wait, len(b.matches), b.Stats().Tick)
	}
}

func TestRematchAfterResumeKeepsChoices(t *testing.T) {
	want := [][]byte{[]byte("ryu"), []byte("guile")}
	w, err := newArena(build{}).game.NewWorld(sim.Match{Choices: want})
	require.NoError(t, err)
	saved, err := snapshot.Marshal(w)
	require.NoError(t, err)
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Snapshot: saved}), tb.join("B", netplay.Options{})
	a.runTo(30)
	require.Equal(t, want, a.Confirmed().Match().Choices)
	require.NoError(t, b.Rematch(netplay.RematchOptions{}))
	require.NoError(t, a.Rematch(netplay.RematchOptions{}))
	tb.until("rematch", func() bool { return len(a.matches) == 2 })
	assert.Equal(t, want, a.Confirmed().Match().Choices, "nil Choices keeps the last ones")
}

func TestRematchAfterRejoinKeepsChoices(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{Choices: [][]byte{[]byte("ryu")}})
	b := tb.join("B", netplay.Options{Choices: [][]byte{[]byte("guile")}})
	a.runTo(30)
	require.NoError(t, b.Close())
	c := tb.join("C", netplay.Options{Players: []int{1}})
	a.runTo(200)
	require.Equal(t, "guile", string(c.Confirmed().Match().Choices[1]))
	require.NoError(t, c.Rematch(netplay.RematchOptions{}))
	require.NoError(t, a.Rematch(netplay.RematchOptions{}))
	tb.until("rematch", func() bool { return len(a.matches) == 2 })
	assert.Equal(t, "guile", string(a.Confirmed().Match().Choices[1]))
}

func TestLastEventsComeWithTheirWorld(t *testing.T) {
	wrong := map[string]int{}
	for offset := range sim.Tick(12) {
		tb, a, b := duo(t, usual())
		tb.input = func(_ int, tick sim.Tick) sim.Input { return punch * sim.Input(tick%2) }
		for _, p := range tb.peers {
			seen := 0
			p.afterUpdate = func() {
				for _, e := range p.events[seen:] {
					if e.Kind == netplay.Confirmed && e.Tick > p.Confirmed().Tick() {
						wrong[p.name]++
					}
				}
				seen = len(p.events)
			}
		}
		a.runTo(60 + offset)
		require.NoError(t, b.Rematch(netplay.RematchOptions{}))
		require.NoError(t, a.Rematch(netplay.RematchOptions{}))
		tb.network.Run(time.Second)
	}
	assert.Empty(t, wrong, "Confirmed events of the old match, while Confirmed() is already the new world")
}

func TestRefusedNewcomerEvictsNobody(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Timeout: -1}), tb.join("B", netplay.Options{Timeout: -1})
	a.runTo(30)
	b.stop()
	tb.network.Run(time.Second)
	c := tb.join("C", netplay.Options{Choices: [][]byte{nil, nil}})
	tb.network.Run(3 * time.Second)
	b.Every(period, b.update)
	tb.network.Run(3 * time.Second)
	require.ErrorIs(t, c.err, netplay.ErrFull)
	assert.Empty(t, a.all(netplay.Left), "B was thrown out for a peer that was then refused; B: %v", b.err)
}

func rematch(t *testing.T, peers ...*peer) {
	t.Helper()
	for _, p := range peers {
		require.NoError(t, p.Rematch(netplay.RematchOptions{}))
	}
}

func named(names ...string) (choices [][]byte) {
	for _, name := range names {
		choices = append(choices, []byte(name))
	}
	return choices
}

func TestRematchStartsWithoutAPlayerWhoLeftAndKeepsTheirChoice(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{Match: sim.Match{Players: 3}, Choices: named("ryu")})
	b, c := tb.join("B", netplay.Options{Choices: named("guile"), Players: []int{1}}), tb.join("C", netplay.Options{Choices: named("ken")})
	a.runTo(30)
	require.NoError(t, c.Rematch(netplay.RematchOptions{Choices: named("too late")}))
	tb.network.Run(time.Second / 2)
	require.NoError(t, c.Close())

	rematch(t, a, b)
	tb.until("the rematch is played", func() bool { return len(b.matches) == 2 && b.Stats().Agreed > 20 })

	assert.Equal(t, named("ryu", "guile", "ken"), b.Confirmed().Match().Choices)
	assert.Equal(t, sim.Disconnected, b.Confirmed().Input(2))
}

func TestChoicesFromOneMatchToTheNext(t *testing.T) {
	w, err := newArena(build{}).game.NewWorld(sim.Match{Choices: named("saved", "too")})
	require.NoError(t, err)
	saved, err := snapshot.Marshal(w)
	require.NoError(t, err)
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Choices: named("ryu")}), tb.join("B", netplay.Options{Choices: named("guile")})
	b.runTo(10)
	for _, round := range []struct {
		name        string
		host, guest netplay.RematchOptions
		want        [2]string
	}{
		{name: "one changes", guest: netplay.RematchOptions{Choices: named("ken")}, want: [2]string{"ryu", "ken"}},
		{name: "a snapshot has its own", host: netplay.RematchOptions{Snapshot: saved}, want: [2]string{"saved", "too"}},
		{name: "and those are the last ones", want: [2]string{"saved", "too"}},
		{name: "an empty one clears", guest: netplay.RematchOptions{Choices: [][]byte{nil}}, want: [2]string{"saved", ""}},
	} {
		played := len(b.matches)
		require.NoError(t, a.Rematch(round.host))
		require.NoError(t, b.Rematch(round.guest))
		tb.until(round.name, func() bool { return len(b.matches) > played })
		got := b.Confirmed().Match().Choices
		assert.Equal(t, round.want, [2]string{string(got[0]), string(got[1])}, round.name)
	}
}

func TestSpectatorsDesyncIsSettledBeforeARematch(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{}), tb.join("B", netplay.Options{})
	s := tb.add("watch", "S", build{faultAt: 40}, netplay.Options{})
	a.runTo(20)
	rematch(t, b)
	// The spectator's bad digest gets out, but its state never does.
	tb.until("S is at the fault", func() bool { return s.Stats().Confirmed >= 40 })
	s.stop()
	tb.network.Run(10 * period)
	require.Empty(t, a.all(netplay.SpectatorLeft))

	rematch(t, a)
	tb.until("the rematch starts", func() bool { return len(a.matches) == 2 })

	left := slices.IndexFunc(a.events, func(e netplay.Event) bool { return e.Kind == netplay.SpectatorLeft })
	require.GreaterOrEqual(t, left, 0)
	assert.Equal(t, sim.Tick(40), desyncOf(t, a.events[left].Err).Tick)
	assert.True(t, slices.ContainsFunc(a.events[left:], func(e netplay.Event) bool { return e.Kind == netplay.Started }))
	s.Every(period, s.update)
	tb.untilOver(s)
	assert.ErrorIs(t, s.err, netplay.ErrDesync)
	assert.Len(t, s.matches, 1)
}

// The spectator hears nothing of the faulty tick until the rematch brings the old match's end.
func TestOldMatchsLastDigestIsCompared(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{}), tb.join("B", netplay.Options{})
	s := tb.add("watch", "S", build{faultAt: 50}, netplay.Options{})
	a.runTo(30)
	a.SetPath(s.Endpoint, netsim.Conditions{Loss: 1})
	a.runTo(60)
	rematch(t, a, b)
	tb.until("the rematch starts", func() bool { return len(a.matches) == 2 })

	a.SetPath(s.Endpoint, usual())
	tb.network.Run(time.Second)

	assert.ErrorIs(t, s.err, netplay.ErrDesync)
	assert.Len(t, s.matches, 1)
	require.Len(t, a.all(netplay.SpectatorLeft), 1)
	assert.ErrorContains(t, a.all(netplay.SpectatorLeft)[0].Err, "of the match before")
}

func TestSpectatorThatMissesManyRematches(t *testing.T) {
	for _, missed := range []int{9, 64, 65} {
		tb := newTable(t, 1, netsim.Conditions{Latency: 10 * time.Millisecond})
		o := netplay.Options{Timeout: time.Hour}
		a, b, s := tb.host(o), tb.join("B", o), tb.add("watch", "S", build{}, o)
		s.runTo(20)
		a.SetPath(s.Endpoint, netsim.Conditions{Loss: 1})
		for n := range missed {
			rematch(t, a, b)
			tb.until("the rematch is played", func() bool { return len(b.matches) == n+2 && b.Stats().Agreed > 2 })
		}

		a.SetPath(s.Endpoint, usual())
		tb.network.Run(5 * time.Second)

		if missed > 64 {
			assert.ErrorIs(t, s.err, netplay.ErrDropped)
			assert.ErrorContains(t, s.err, "more than 64 matches behind")
			continue
		}
		require.NoError(t, s.err, "after %d", missed)
		require.Len(t, s.matches, missed+1)
		for i, h := range s.matches[:missed] {
			assert.Equal(t, a.matches[i].ticks, h.ticks)
		}
		assert.Zero(t, s.Stats().Invalid)
	}
}

func TestNewcomerEvictsOnlyThoseWhosePlacesItTakes(t *testing.T) {
	tb := newTable(t, 1, usual())
	o := netplay.Options{Timeout: -1, Match: sim.Match{Players: 4}}
	a := tb.host(o)
	for _, p := range []*peer{tb.join("B", o), tb.join("C", o), tb.join("D", o)} {
		p.runTo(10)
	}
	for _, p := range tb.peers[1:] {
		p.stop()
	}
	tb.network.Run(time.Second)

	e := tb.join("E", netplay.Options{Choices: [][]byte{nil, nil}})
	tb.network.Run(time.Second)

	assert.Equal(t, []int{1, 2}, e.Players())
	assert.Len(t, a.all(netplay.Left), 2)
}

// A rematch does not wait for a guest who is catching up.
func TestChoiceThatMissesARematchCountsForTheNext(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{}), tb.join("B", netplay.Options{Choices: named("old")})
	b.runTo(20)
	require.NoError(t, b.Close())
	c := tb.join("C", netplay.Options{})
	tb.until("C has the match", func() bool { return c.Confirmed() != nil })
	rematch(t, a)
	require.NoError(t, c.Rematch(netplay.RematchOptions{Choices: named("new")}))
	tb.network.Run(time.Second)
	require.Len(t, a.matches, 2)
	require.Equal(t, "old", string(a.Confirmed().Match().Choices[1]))

	rematch(t, a, c)
	tb.network.Run(time.Second)

	assert.Equal(t, "new", string(a.Confirmed().Match().Choices[1]))
}

func TestChoiceGivenAtARejoinCountsForTheNextMatch(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{}), tb.join("B", netplay.Options{Choices: named("first")})
	b.runTo(20)
	require.NoError(t, b.Close())
	c := tb.join("C", netplay.Options{Choices: named("second")})
	tb.network.Run(2 * time.Second)
	require.Equal(t, "first", string(c.Confirmed().Match().Choices[1]))

	rematch(t, a, c)
	tb.network.Run(time.Second)

	assert.Equal(t, "second", string(a.Confirmed().Match().Choices[1]))
}
