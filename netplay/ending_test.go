package netplay_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// knockout plays the table's inputs with no session, and returns the first tick on which the arena is over.
func (tb *table) knockout(b build, players int) sim.Tick {
	a := newArena(b)
	w, err := a.game.NewWorld(sim.Match{Players: players})
	require.NoError(tb.t, err)
	for inputs := make([]sim.Input, players); a.mostDamage(w) < b.knockout; w.Step(inputs...) {
		// The first two ticks are the delay's.
		for player := 0; player < players && w.Tick() >= 2; player++ {
			inputs[player] = tb.input(player, w.Tick()+1)
		}
	}
	return w.Tick()
}

func TestRulesEndTheMatchOnOneTick(t *testing.T) {
	t.Parallel()
	rules := build{knockout: 8}
	for seed := range uint64(shortened(12, 2)) {
		tb := newTable(t, seed, netsim.Conditions{Latency: 70 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.15})
		players := 2 + int(seed%2)
		o := netplay.Options{Match: sim.Match{Players: players}, Eager: seed%4 == 0}
		a := tb.add("host", "A", rules, o)
		for i := 1; i < players; i++ {
			tb.add("join", fmt.Sprint("P", i), rules, o)
		}
		playing, want := tb.peers, tb.knockout(rules, players)
		tb.add("watch", "S", rules, o)
		tb.finish(tb.peers...)
		tb.finish(tb.add("watch", "late", rules, o))
		tb.network.Run(time.Second)

		for _, p := range tb.peers {
			require.Equal(t, []netplay.Event{{Kind: netplay.Finished, Tick: want, Player: -1}}, p.all(netplay.Finished), "seed %d, %s", seed, p.name)
			assert.Equal(t, [3]sim.Tick{want, want, want}, [3]sim.Tick{p.Confirmed().Tick(), p.Predicted().Tick(), p.Stats().Tick})
			assert.Zero(t, p.Stats().Invalid)
			p.verifyRecording()
		}
		tb.verify()

		rematch(t, playing...)
		tb.until("the rematch starts", func() bool { return len(a.matches) == 2 })
		tb.network.Run(time.Second)
		tb.finish(tb.peers...)
		for _, p := range tb.peers {
			assert.Equal(t, want, p.all(netplay.Finished)[1].Tick)
		}
	}
}

func TestTicksEndAMatchThatTheRulesHaveNot(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.add("host", "A", build{knockout: 999}, netplay.Options{Ticks: 20}), tb.add("join", "B", build{knockout: 999}, netplay.Options{})

	tb.finish(a, b)

	assert.Equal(t, sim.Tick(20), b.Confirmed().Tick())
}

func TestEndOnOneSideAloneIsADesync(t *testing.T) {
	for _, builds := range [][2]build{{{knockout: 3}, {knockout: 9}}, {{knockout: 9}, {knockout: 3}}} {
		tb := newTable(t, 1, usual())
		tb.add("host", "A", builds[0], netplay.Options{})
		tb.add("join", "B", builds[1], netplay.Options{})

		tb.untilOver(tb.peers...)

		for _, p := range tb.peers {
			assert.Equal(t, tb.knockout(build{knockout: 3}, 2), desyncOf(t, p.err).Tick)
			assert.ErrorContains(t, p.err, "EndWhen ends the match on only one side")
			assert.Empty(t, p.all(netplay.Finished))
		}
	}
}

func TestMistakesInEndWhen(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{Match: sim.Match{Players: 1}})
	a.arena.game.EndWhen(func(w *sim.World) bool { return w.Spawn() == sim.Entity{} })
	tb.untilOver(a)
	failure, ok := errors.AsType[*sim.PanicError](a.err)
	require.True(t, ok)
	assert.Regexp(t, `"EndWhen" panicked on tick 1: .*would be a desync`, failure.Error())

	twice, none := newArena(build{knockout: 1}).game, newArena(build{}).game
	twice.EndWhen(func(*sim.World) bool { return true })
	none.EndWhen(nil)
	assert.ErrorContains(t, twice.Err(), "called twice")
	assert.ErrorContains(t, none.Err(), "got nil")
}

// The duel goes on to another match by itself, unless a program says that one is enough.
func TestDuelEndsWithItsFirstMatch(t *testing.T) {
	long(t)
	d, err := duel.New()
	require.NoError(t, err)
	d.Game.EndWhen(func(w *sim.World) bool { return d.Bout.Get(w).Phase == duel.MatchOver })
	m := newBotMatch(t, func() (*sim.Game, error) { return d.Game, nil }, usual(), 2, 0)

	for m.network.Run(time.Second); d.Bout.Get(m.sessions[0].Confirmed()).Phase != duel.MatchOver; {
		m.network.Run(time.Second)
	}
	m.network.Run(time.Second)

	for _, s := range m.sessions {
		assert.Equal(t, duel.MatchOver, d.Bout.Get(s.Confirmed()).Phase)
		assert.Zero(t, d.Bout.Get(s.Confirmed()).Elapsed)
	}
}

func TestServerRunsAndRecordsAMatch(t *testing.T) {
	rules := build{knockout: 8}
	tb := newTable(t, 1, roundTrip(250))
	server := tb.add("serve", "A", rules, netplay.Options{Name: "server"})
	server.SetPaused(true)
	b := tb.add("join", "B", rules, netplay.Options{Name: "blue", Players: []int{0}})
	tb.network.Run(2 * time.Second)
	require.Equal(t, "server[]! blue[0]!*", b.sees())
	c := tb.add("join", "C", rules, netplay.Options{})

	tb.finish(server, b, c)

	assert.Empty(t, server.Players())
	assert.Equal(t, tb.knockout(rules, 2), server.Confirmed().Tick())
	assert.Greater(t, b.Stats().Window, 15, "two players' inputs are relayed too")
	tb.verify()
	server.verifyRecording()

	rematch(t, b, c)
	tb.network.Run(time.Second)
	require.Len(t, server.matches, 1, "the server has yet to give the next match's options")
	require.NoError(t, errors.Join(b.Close(), c.Close()))
	tb.network.Run(time.Second)
	rematch(t, server)
	tb.network.Run(time.Second)
	require.Len(t, server.matches, 1, "nobody is there to play")
	d := tb.add("join", "D", rules, netplay.Options{})
	d.runTo(1)
	rematch(t, d)
	tb.until("the rematch starts", func() bool { return len(d.matches) == 2 })
}

func TestServersGuestsRunAtFullSpeed(t *testing.T) {
	tb := newTable(t, 1, roundTrip(250))
	tb.add("serve", "A", build{}, netplay.Options{})
	tb.join("B", netplay.Options{})
	tb.join("C", netplay.Options{})

	assert.GreaterOrEqual(t, tb.speed(), 0.99)
}

func TestGuestsHearOfAServersSilenceAndDesync(t *testing.T) {
	tb := newTable(t, 1, usual())
	server, b := tb.add("serve", "A", build{}, netplay.Options{}), tb.add("join", "B", build{faultAt: 90}, netplay.Options{Players: []int{1}})
	tb.join("C", netplay.Options{Players: []int{0}}).runTo(10)
	server.stop()
	tb.network.Run(time.Second)
	server.Every(period, server.update)

	tb.untilOver(tb.peers...)

	for _, kind := range []netplay.Kind{netplay.Interrupted, netplay.Resumed} {
		require.Len(t, b.all(kind), 1)
		assert.Equal(t, -1, b.all(kind)[0].Player)
	}
	assert.ErrorContains(t, b.err, "desync at tick 90 with the host")
	assert.ErrorContains(t, server.err, "desync at tick 90 with player 1")
	_, err := netplay.Serve(server.arena.game, server, netplay.Options{Choices: named("ryu")})
	assert.ErrorContains(t, err, "use Host to play")
}

// notesOf returns a replay's notes in its header, and at its end.
func notesOf(t *testing.T, p *peer) (first, last map[string]string) {
	r, err := replay.Open(bytes.NewReader(p.recording.Bytes()))
	require.NoError(t, err)
	first = r.Header().Notes
	for err == nil {
		_, _, err = r.Next()
	}
	require.ErrorIs(t, err, io.EOF)
	return first, r.Header().Notes
}

func TestRecordingsCarryNamesAndTheResult(t *testing.T) {
	tb := newTable(t, 1, usual())
	for i, role := range []string{"host", "join"} {
		tb.add(role, role, build{}, netplay.Options{Ticks: 50, Name: role, Notes: func(w *sim.World) map[string]string {
			members := tb.peers[i].Lobby().Members
			return map[string]string{"names": members[0].Name + " " + members[1].Name, "length": fmt.Sprint(w.Tick())}
		}})
	}
	tb.finish(tb.peers...)

	for _, p := range tb.peers {
		first, last := notesOf(t, p)
		assert.Equal(t, map[string]string{"names": "host join", "length": "0"}, first)
		assert.Equal(t, map[string]string{"names": "host join", "length": "50"}, last)
		p.verifyRecording()
	}
}

func TestBadNoteCostsOnlyItself(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{Match: sim.Match{Players: 1}, Notes: func(*sim.World) map[string]string {
		return map[string]string{"chat": strings.Repeat("x", 1<<20), "date": "today"}
	}})
	a.runTo(30)

	assert.ErrorContains(t, a.Close(), `the replay lacks a note: note "chat" has 1048576 bytes`)

	_, last := notesOf(t, a)
	assert.Equal(t, map[string]string{"date": "today"}, last)
	a.verifyRecording()
}

func TestRematchDoesNotOvertakeTheRulesEnd(t *testing.T) {
	for name, away := range map[string]int{"nobody is away": -1, "the host is away": 0, "the guest is away": 1} {
		t.Run(name, func(t *testing.T) {
			tb, rules := newTable(t, 1, usual()), build{knockout: 10}
			for _, role := range []string{"host", "join", "watch"} {
				p := tb.add(role, role, rules, netplay.Options{})
				p.afterUpdate = func() {
					if len(p.matches) == 1 && p.arena.mostDamage(p.Confirmed()) >= rules.knockout {
						p.SetReady(true)
					}
				}
			}
			tb.peers[0].runTo(30)
			if away >= 0 {
				comeBack := tb.peers[away].goAway()
				tb.network.Run(8 * time.Second)
				tb.peers[away].SetReady(true)
				comeBack()
			}

			for _, p := range tb.peers {
				tb.until("the rematch starts", func() bool { return len(p.matches) == 2 })
				require.Len(t, p.all(netplay.Finished), 1, p.name)
				assert.Equal(t, rules.knockout, p.arena.mostDamage(p.matches[0].world), p.name)
			}
		})
	}
}
