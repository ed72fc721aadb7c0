package netplay_test

import (
	"bytes"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

func desyncOf(t *testing.T, err error) *netplay.Desync {
	t.Helper()
	d, ok := errors.AsType[*netplay.Desync](err)
	require.True(t, ok, "want a desync, got %v", err)
	return d
}

func (tb *table) untilOver(peers ...*peer) {
	tb.t.Helper()
	for _, p := range peers {
		tb.until(p.name+"'s session ends", func() bool { return p.err != nil })
	}
}

func TestTrueDesyncsOnly(t *testing.T) {
	t.Parallel()
	tb := newTable(t, 1, netsim.Conditions{Latency: 150 * time.Millisecond})
	seeded := tb.input
	tb.input = func(player int, tick sim.Tick) sim.Input { return seeded(player, tick) | move }
	a := tb.host(netplay.Options{Delay: new(0), DesyncDir: t.TempDir()})
	b := tb.add("join", "B", build{faultAt: 900}, netplay.Options{Delay: new(0), DesyncDir: t.TempDir()})

	tb.untilOver(a, b)

	assert.Greater(t, a.arena.runs[1], 1, "tick 1 was guessed")
	for i, p := range tb.peers {
		d, other := desyncOf(t, p.err), tb.peers[1-i]
		here, _ := p.match().at(900)
		there, _ := other.match().at(900)
		assert.Equal(t, sim.Tick(900), d.Tick)
		assert.Equal(t, []int{1 - i}, d.Players)
		assert.Equal(t, here.hashes, d.Local)
		assert.Equal(t, there.hashes, d.Remote)
		require.Len(t, d.Fields, 1)
		want, _ := strconv.Atoi(d.Fields[0].Want)
		got, _ := strconv.Atoi(d.Fields[0].Got)
		assert.Equal(t, 1000*(1-2*i), got-want)
		assert.Regexp(t, `^desync at tick 900 with player \d\n  entity 2\.1 fighter\.Damage: \d+ here, \d+ there\n  state hash`, d.Error())

		read := func(name string) []byte {
			data, err := os.ReadFile(filepath.Join(d.Dir, name))
			require.NoError(t, err)
			return data
		}
		fields, err := snapshot.Diff(read("local.snapshot"), read("remote.snapshot"))
		require.NoError(t, err)
		assert.Equal(t, d.Fields, fields)
		_, err = replay.Verify(p.arena.game, bytes.NewReader(read("local.replay")), replay.Options{})
		assert.NoError(t, err)
		_, err = replay.Verify(other.arena.game, bytes.NewReader(read("local.replay")), replay.Options{})
		assert.ErrorContains(t, err, "tick 900", "the replay shows the fault to the other build")
		p.verifyRecording()
	}
}

func TestDesyncIsTracedOnABadNetwork(t *testing.T) {
	long(t)
	bad := netsim.Conditions{Latency: 75 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.25, Duplicate: 0.1}
	for seed := range uint64(30) {
		tb := newTable(t, seed, bad)
		faulty, builds := int(seed%3), [3]build{{crowd: 500}, {crowd: 500}, {crowd: 500}}
		builds[faulty].faultAt = 50
		tb.add("host", "A", builds[0], netplay.Options{Match: sim.Match{Players: 3}})
		tb.add("join", "B", builds[1], netplay.Options{})
		tb.add("join", "C", builds[2], netplay.Options{})

		tb.untilOver(tb.peers...)

		for i, p := range tb.peers {
			require.ErrorIs(t, p.err, netplay.ErrDesync, "seed %d, %s", seed, p.name)
			require.ErrorContains(t, p.err, "desync at tick 50 ", "seed %d, %s", seed, p.name)
			if i == 0 || i == faulty {
				require.Len(t, desyncOf(t, p.err).Fields, 1, "seed %d, %s", seed, p.name)
			}
		}
	}
}

func TestDesyncInSetup(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{}), tb.add("join", "B", build{crowd: 1}, netplay.Options{})

	tb.untilOver(a, b)

	assert.ErrorContains(t, a.err, "desync at tick 0 ")
	assert.ErrorContains(t, b.err, "onlooker")
}

// A sheet that is reloaded after the handshake changes no state, only what is shown.
func TestDesyncInPlaybackAlone(t *testing.T) {
	tb, a, b := duo(t, usual())
	require.NoError(t, anim.Replace(b.arena.game, heroSheet(50*anim.Millisecond)))

	tb.untilOver(a, b)

	d := desyncOf(t, a.err)
	assert.Equal(t, sim.Tick(3), d.Tick, "50 ms is 3 ticks")
	assert.Equal(t, d.Local.State, d.Remote.State)
	assert.ErrorContains(t, d, "entity 1.1 frameOf: hero/idle frame 1 here, hero/idle frame 2 there")
}

func TestSheetsOfALiveWorldStay(t *testing.T) {
	_, a, _ := duo(t, usual())
	a.runTo(10)
	assert.ErrorContains(t, anim.Replace(a.arena.game, heroSheet(50*anim.Millisecond), a.Confirmed()), "being played online")
}

func TestDesyncOnTheLastTickIsNoFinish(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Ticks: 50}), tb.add("join", "B", build{faultAt: 50}, netplay.Options{})

	tb.untilOver(a, b)

	for _, p := range tb.peers {
		assert.Equal(t, sim.Tick(50), desyncOf(t, p.err).Tick)
		assert.Empty(t, p.all(netplay.Finished))
	}
}

func TestDesyncIsReportedIfThePeerVanishes(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{}), tb.add("join", "B", build{faultAt: 50}, netplay.Options{})
	tb.until("A has told of tick 50", func() bool { return a.Stats().Confirmed == 50 })
	a.stop()

	tb.untilOver(b)

	assert.ErrorContains(t, b.err, "desync at or soon after tick 50 with player 0")
}

func TestDesyncsReplayLeadsUpToIt(t *testing.T) {
	t.Parallel()
	// It starts on the last but one multiple of 600 that the peer confirmed.
	for faultAt, want := range map[sim.Tick]int{1: 1, 500: 500, 1200: 600, 1700: 1100} {
		if int(faultAt) > length() {
			continue
		}
		tb := newTable(t, 1, usual())
		tb.host(netplay.Options{})
		tb.add("join", "B", build{faultAt: faultAt}, netplay.Options{})

		tb.untilOver(tb.peers...)

		for _, p := range tb.peers {
			summary, err := replay.Verify(newArena(p.build).game, bytes.NewReader(desyncOf(t, p.err).Replay), replay.Options{})
			require.NoError(t, err)
			assert.Equal(t, want, summary.Ticks)
		}
	}
}

func TestDesyncOutlastsWhatTheHostDoesMeanwhile(t *testing.T) {
	t.Parallel()
	for name, act := range map[string]func(*peer) error{
		"drop":    func(a *peer) error { return a.Drop(1) },
		"rematch": func(a *peer) error { return a.Rematch(netplay.RematchOptions{}) },
	} {
		for after := 0; after < 24; after += shortened(1, 8) {
			tb := newTable(t, 1, usual())
			a, b := tb.host(netplay.Options{}), tb.add("join", "B", build{faultAt: 30}, netplay.Options{})
			b.runTo(1)
			require.NoError(t, b.Rematch(netplay.RematchOptions{}))
			tb.until("A is past the fault", func() bool { return a.Stats().Confirmed >= 30 })
			tb.network.Run(time.Duration(after) * period)
			if a.err == nil {
				require.NoError(t, act(a))
			}

			tb.network.Run(3 * time.Second)

			if name == "rematch" {
				require.ErrorIs(t, b.err, netplay.ErrDesync, "%s after %d", name, after)
			}
			if a.err == nil {
				require.Len(t, a.all(netplay.Left), 1, "%s after %d", name, after)
				require.Error(t, a.all(netplay.Left)[0].Err)
				require.Greater(t, a.Stats().Tick, sim.Tick(100), "%s after %d: the host is stuck", name, after)
			}
		}
	}
}

func TestManySpectatorsDesyncAtOnce(t *testing.T) {
	t.Parallel()
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Ticks: 200}), tb.join("B", netplay.Options{})
	for i := range 5 {
		tb.add("watch", strconv.Itoa(i), build{faultAt: 60}, netplay.Options{})
	}

	tb.finish(a, b)
	tb.untilOver(tb.peers[2:]...)

	traced := 0
	require.Len(t, a.all(netplay.SpectatorLeft), 5)
	for _, e := range a.all(netplay.SpectatorLeft) {
		traced += len(desyncOf(t, e.Err).Fields)
	}
	assert.Equal(t, 2, traced, "the host takes two states at a time")
	assert.Zero(t, a.Stats().Invalid, "the other three were sent in good faith")
	for _, s := range tb.peers[2:] {
		assert.Equal(t, sim.Tick(60), desyncOf(t, s.err).Tick)
	}
}

func TestSpectatorsDesyncDoesNotStopThePlayers(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Ticks: 400}), tb.join("B", netplay.Options{})
	s := tb.add("watch", "S", build{faultAt: 100}, netplay.Options{})

	tb.finish(a, b)

	require.Len(t, a.all(netplay.SpectatorLeft), 1)
	for _, err := range []error{s.err, a.all(netplay.SpectatorLeft)[0].Err} {
		assert.Regexp(t, `(?s)desync at tick 100 .*fighter\.Damage`, desyncOf(t, err).Error())
	}
	assert.Zero(t, a.Stats().Stalls)
}

func TestUnsavedDesyncStillReports(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o666))
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{DesyncDir: file})
	tb.add("join", "B", build{faultAt: 5}, netplay.Options{})

	tb.untilOver(a)

	assert.Regexp(t, `(?s)fighter\.Damage.*not saved`, a.err.Error())
}

func TestPlayersTracesLeaveRoomForASpectators(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.add("host", "A", build{faultAt: 60}, netplay.Options{Match: sim.Match{Players: 3}})
	tb.join("B", netplay.Options{})
	tb.join("C", netplay.Options{})
	s := tb.watch("S")
	// The guests' traces begin first, and end last.
	for _, guest := range tb.peers[1:3] {
		guest.onSend = func(_ net.Addr, data []byte) bool { return len(data) < 200 || guest.Confirmed() == nil }
	}
	s.SetPath(a.Endpoint, netsim.Conditions{Latency: 200 * time.Millisecond})

	tb.until("S has left", func() bool { return len(a.all(netplay.SpectatorLeft)) > 0 })

	assert.Len(t, desyncOf(t, a.all(netplay.SpectatorLeft)[0].Err).Fields, 1)
}
