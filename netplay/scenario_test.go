package netplay_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"runtime"
	"slices"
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

// duo starts A and B on a match of the usual length.
func duo(t testing.TB, c netsim.Conditions) (tb *table, a, b *peer) {
	tb = newTable(t, 1, c)
	return tb, tb.host(netplay.Options{Ticks: length()}), tb.join("B", netplay.Options{})
}

func TestCorrectAtLimit(t *testing.T) {
	t.Parallel()
	// The first held packet brings tick 300. Either it lets A advance, or A has meanwhile paused.
	for _, canAdvance := range []bool{true, false} {
		t.Run(fmt.Sprint("can advance ", canAdvance), func(t *testing.T) {
			tb, a, b := duo(t, usual())
			tb.input = func(player int, tick sim.Tick) sim.Input {
				if player == 1 && tick >= 300 {
					return punch
				}
				return 0
			}
			tb.until("B is about to punch", func() bool { tick, _ := b.InputTick(); return tick == 300 })
			var held [][]byte
			b.onSend = func(_ net.Addr, data []byte) bool { held = append(held, slices.Clone(data)); return false }
			tb.network.Run(500 * time.Millisecond)
			before := a.Stats()
			require.Equal(t, sim.Tick(299+8), before.Tick)
			require.Empty(t, a.all(netplay.Announced))

			a.SetPaused(!canAdvance)
			a.inject(b.Addr(), held[0])
			tb.network.Run(period)

			assert.Equal(t, before.Rollbacks+1, a.Stats().Rollbacks)
			assert.Equal(t, canAdvance, a.Stats().Tick > before.Tick)
			assert.Equal(t, punch, a.Predicted().Input(1))
			assert.Len(t, a.all(netplay.Announced), 1)
			a.SetPaused(false)
			b.onSend = nil
			tb.finish(a, b)
			tb.verify()
		})
	}
}

func TestFairRollback(t *testing.T) {
	long(t)
	tb, a, b := duo(t, usual())
	b.SetDrift(-0.005)
	tb.until("B has the match", func() bool { return b.Confirmed() != nil })
	b.stop()
	tb.network.Run(6 * period)
	b.Every(period, b.update)
	var depths, counts [2]float64
	shortestGap := sim.Tick(3000)
	for i, p := range tb.peers {
		var waits int64
		lastWait := sim.Tick(-3000)
		p.afterUpdate = func() {
			stats := p.Stats()
			if stats.Tick >= 600 && stats.Tick < 3000 {
				depths[i] += float64(stats.Depth)
				counts[i]++
			}
			if stats.Waits > waits {
				shortestGap, waits, lastWait = min(shortestGap, stats.Tick-lastWait), stats.Waits, stats.Tick
			}
		}
	}

	tb.finish(a, b)

	assert.InDelta(t, depths[0]/counts[0], depths[1]/counts[1], 1)
	assert.InDelta(t, 6+15, a.Stats().Waits+a.Stats().Stalls, 3, "the late start, and 0.5% of 3,000 ticks")
	assert.Zero(t, b.Stats().Waits)
	assert.GreaterOrEqual(t, shortestGap, sim.Tick(5), "waits are spread out")
	tb.verify()
}

func TestJitterAloneCausesFewWaits(t *testing.T) {
	long(t)
	for seed := range uint64(7) {
		tb := newTable(t, seed, netsim.Conditions{Latency: 50 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05})
		a := tb.host(netplay.Options{Ticks: 1500})
		tb.network.Run(period * time.Duration(seed) / 7)
		b := tb.join("B", netplay.Options{})

		tb.finish(a, b)

		assert.Less(t, a.Stats().Waits+b.Stats().Waits, int64(15), "seed %d", seed)
	}
}

func TestConfirmedWorldAdvancesEvenly(t *testing.T) {
	long(t)
	tb, a, b := duo(t, netsim.Conditions{Latency: 50 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.05})
	a.runTo(300)
	var updates, uneven, ragged, lag int
	last := a.Stats()
	a.afterUpdate = func() {
		now := a.Stats()
		updates, lag = updates+1, lag+int(now.Tick-now.Confirmed)
		if now.Confirmed != last.Confirmed+1 {
			uneven++
		}
		if int(now.Tick)-now.Depth != int(last.Tick)-last.Depth+1 {
			ragged++
		}
		last = now
	}

	a.runTo(2990)

	assert.Greater(t, ragged, updates/4, "inputs arrive unevenly")
	assert.Less(t, uneven, updates/50)
	assert.LessOrEqual(t, lag, 5*updates, "the slowest packets take 80 ms, or 5 ticks, and the delay hides 2")
	tb.finish(a, b)
	tb.verify()
}

func TestReserveIsGivenUpAfterAStall(t *testing.T) {
	tb, a, b := duo(t, usual())
	a.runTo(300)
	lag := a.Stats().Tick - a.Stats().Confirmed
	b.SetPath(a.Endpoint, netsim.Conditions{Loss: 1})
	tb.network.Run(100 * time.Millisecond)
	b.SetPath(a.Endpoint, usual())
	a.runTo(330)
	require.Greater(t, a.Stats().Tick-a.Stats().Confirmed, lag+3)

	a.runTo(700)

	assert.LessOrEqual(t, a.Stats().Tick-a.Stats().Confirmed, lag+1)
}

func TestPredictedWorldIsTheConfirmedOnePlusGuesses(t *testing.T) {
	t.Parallel()
	tb, a, b := duo(t, netsim.Conditions{Latency: 80 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1})
	a.runTo(10)
	a.afterUpdate = func() {
		stats, want := a.Stats(), a.Confirmed().Clone()
		for want.Tick() < stats.Tick {
			tick := want.Tick() + 1
			want.Step(tb.input(0, tick), tb.input(1, min(tick, stats.Tick-sim.Tick(stats.Depth))))
		}
		require.Equal(t, observe(want), observe(a.Predicted()))
	}
	tb.finish(a, b)
	assert.Greater(t, a.Stats().Rollbacks, int64(length()/10))
}

func TestNoPredictionUnlessAsked(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{Ticks: 200})
	a.predict = false
	b := tb.join("B", netplay.Options{})

	tb.finish(a, b)

	assert.Equal(t, slices.Repeat([]int{1}, 200), a.arena.runs[1:201])
	assert.Greater(t, slices.Max(b.arena.runs[:]), 1)
	tb.verify()
}

func TestWideInput(t *testing.T) {
	t.Parallel()
	var buttons []string
	for i := range 64 {
		buttons = append(buttons, fmt.Sprint("b", i))
	}
	assert.ErrorContains(t, newArena(build{buttons: buttons}).game.Err(), "the limit is 63")
	tb := newTable(t, 1, usual())
	tb.input = func(player int, tick sim.Tick) sim.Input {
		return sim.Input(rand.NewPCG(uint64(player), uint64(tick)).Uint64() >> 1)
	}
	wide := build{buttons: buttons[:63]}
	a := tb.add("host", "A", wide, netplay.Options{Ticks: length(), Match: sim.Match{Players: 4}, Players: []int{0, 2}})
	b := tb.add("join", "B", wide, netplay.Options{Choices: make([][]byte, 2)})

	tb.finish(a, b)

	assert.Equal(t, []int{1, 3}, b.Players())
	assert.Len(t, b.match().ticks, length())
	tb.verify()
	b.verifyRecording()
}

func TestRematchInNewSessions(t *testing.T) {
	t.Parallel()
	tb, a, b := duo(t, usual())
	old := map[*peer][][]byte{}
	for _, p := range tb.peers {
		p.onReceive = func(d netplay.Datagram) bool { old[p] = append(old[p], slices.Clone(d.Data)); return true }
	}
	tb.finish(a, b)
	first := a.match().ticks
	require.NoError(t, errors.Join(a.Close(), b.Close()))

	a.open("host", netplay.Options{Ticks: length()})
	b.open("join", netplay.Options{})
	for p, from := range map[*peer]*peer{a: b, b: a} {
		p.onReceive, p.events = nil, nil
		p.afterUpdate = func() {
			if len(old[p]) > 0 {
				p.inject(from.Addr(), old[p][0])
				old[p] = old[p][1:]
			}
		}
	}
	tb.finish(a, b)

	assert.Equal(t, first, a.match().ticks)
	assert.Greater(t, a.Stats().Damaged, int64(length()-100))
	assert.Greater(t, b.Stats().Damaged, int64(length()-100))
	tb.verify()
}

func TestRematchInOneSession(t *testing.T) {
	t.Parallel()
	tb := newTable(t, 1, netsim.Conditions{Latency: 50 * time.Millisecond, Loss: 0.1, Duplicate: 0.2, Reorder: 0.3})
	a, b := tb.host(netplay.Options{Choices: [][]byte{[]byte("ryu")}}), tb.join("B", netplay.Options{})
	s := tb.watch("S")
	a.runTo(200)
	var second bytes.Buffer
	require.NoError(t, b.Rematch(netplay.RematchOptions{Choices: [][]byte{[]byte("guile")}, Record: &second}))
	a.runTo(300)
	require.Len(t, a.all(netplay.RematchAsked), 1)
	require.Len(t, a.matches, 1, "the host has not asked yet")
	tb.verify()

	require.NoError(t, a.Rematch(netplay.RematchOptions{Match: sim.Match{Seed: 9}, Ticks: 400}))
	tb.finish(a, b, s)

	want := sim.Match{Seed: 9, Players: 2, Choices: [][]byte{[]byte("ryu"), []byte("guile")}}
	fresh, err := newArena(build{}).game.NewWorld(want)
	require.NoError(t, err)
	assert.Equal(t, fresh.Hash(), a.match().start.Hash())
	for _, p := range tb.peers {
		assert.Len(t, p.matches, 2)
		assert.Equal(t, want, p.Confirmed().Match())
		assert.Zero(t, p.Stats().Invalid)
	}
	tb.verify()
	for file, ticks := range map[*bytes.Buffer]int{&b.recording: len(b.matches[0].ticks), &second: 400} {
		summary, err := replay.Verify(b.arena.game, file, replay.Options{})
		require.NoError(t, err)
		assert.Equal(t, ticks, summary.Ticks)
	}
}

func TestResume(t *testing.T) {
	t.Parallel()
	tb, a, b := duo(t, usual())
	a.runTo(600)
	b.stop()
	var saved []byte
	var left confirmedTick
	tb.until("B times out", func() bool {
		if len(a.all(netplay.Left)) > 0 {
			return true
		}
		var err error
		saved, err = snapshot.Marshal(a.Confirmed())
		left = observe(a.Confirmed())
		require.NoError(t, err)
		return false
	})
	assert.ErrorIs(t, a.all(netplay.Left)[0].Err, netplay.ErrTimeout)
	require.NoError(t, errors.Join(a.Close(), b.Close()))

	a.events, b.events = nil, nil
	a.open("host", netplay.Options{Snapshot: saved, Ticks: 600})
	b.open("join", netplay.Options{})
	tb.finish(a, b)

	for _, p := range tb.peers {
		assert.Equal(t, left, observe(p.match().start))
		assert.InDelta(t, 1200, int(p.Confirmed().Tick()), 3)
		p.verifyRecording()
	}
	tb.verify()
}

func TestDamagedPackets(t *testing.T) {
	tb, a, b := duo(t, usual())
	random := rand.New(rand.NewPCG(1, 2))
	damaged := map[*peer]int64{}
	for from, to := range map[*peer]*peer{a: b, b: a} {
		sent := 0
		from.onSend = func(addr net.Addr, data []byte) bool {
			// The first and third are of the handshake.
			if sent++; sent != 1 && sent != 3 && random.IntN(100) != 0 {
				return true
			}
			if data = slices.Clone(data); random.IntN(2) == 0 {
				data = data[:random.IntN(len(data))]
			} else {
				data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			}
			damaged[to]++
			to.inject(from.Addr(), data)
			return false
		}
	}

	tb.finish(a, b)
	a.onSend, b.onSend = nil, nil
	tb.network.Run(time.Second)

	for _, p := range tb.peers {
		assert.Greater(t, damaged[p], int64(length()/200))
		assert.Equal(t, damaged[p], p.Stats().Damaged)
	}
	tb.verify()
}

func TestSpectatorVanishes(t *testing.T) {
	t.Parallel()
	tb, a, b := duo(t, usual())
	s := tb.watch("S")
	a.runTo(300)
	s.stop()
	stalls, sent := a.Stats().Stalls+b.Stats().Stalls, 0
	a.onSend = func(to net.Addr, data []byte) bool {
		if to == s.Addr() {
			sent += len(data)
		}
		return true
	}

	a.runTo(650)
	assert.Less(t, sent, 30_000, "what is sent for it is bounded")
	assert.Len(t, a.Stats().Peers, 1)
	sent = 0
	tb.finish(a, b)

	assert.Zero(t, sent)
	assert.Equal(t, stalls, a.Stats().Stalls+b.Stats().Stalls)
	require.Len(t, a.all(netplay.SpectatorLeft), 1)
	assert.ErrorIs(t, a.all(netplay.SpectatorLeft)[0].Err, netplay.ErrTimeout)
	tb.verify()
}

func TestRoughHandshake(t *testing.T) {
	long(t)
	rough := netsim.Conditions{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.3, Duplicate: 0.3, Reorder: 0.3}
	for seed := range uint64(200) {
		tb := newTable(t, seed, rough)
		a, b := tb.host(netplay.Options{Ticks: 30}), tb.join("B", netplay.Options{})
		tb.until("both start", func() bool { return a.Confirmed() != nil && b.Confirmed() != nil })
		require.Less(t, tb.network.Now(), 10*time.Second, "seed %d", seed)
		tb.finish(a, b)
		for _, p := range tb.peers {
			require.Equal(t, []netplay.Event{{Kind: netplay.Started, Player: -1}}, p.all(netplay.Started), "seed %d", seed)
			require.Zero(t, p.Stats().Invalid, "seed %d", seed)
		}
		tb.verify()
	}
}

func TestMismatchedPeers(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name  string
		guest build
		want  string
	}{
		{"game", build{name: "chess"}, `the game is "arena" at the host and "chess" at the guest`},
		{"version", build{version: "2"}, `the version is "1" at the host and "2" at the guest`},
		{"rate", build{rate: 30}, `the rate is 60 at the host and 30 at the guest`},
		{"buttons", build{buttons: []string{"jump"}}, `the button list is \["move".*\] at the host and \["jump"\] at the guest`},
		{"state layout", build{extraTable: true}, `table "mine" is absent at the host and a table at the guest`},
		{"sheet timing", build{frame: 50 * anim.Millisecond}, `sheet "hero": the duration of frame 1 .* is 100ms at the host and 50ms at the guest`},
		{"ending", build{knockout: 1}, `EndWhen is absent at the host and declared at the guest`},
		{"data", build{data: "nerfed"}, `data "moves" is digest \w{16} at the host and digest \w{16} at the guest`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			tb := newTable(t, 1, netsim.Conditions{Latency: 50 * time.Millisecond, Loss: 0.2})
			a, b := tb.host(netplay.Options{Ticks: 20}), tb.add("join", "B", tt.guest, netplay.Options{})

			tb.network.Run(3 * time.Second)

			require.Len(t, a.all(netplay.Refused), 1)
			for _, err := range []error{a.all(netplay.Refused)[0].Err, b.err} {
				require.ErrorIs(t, err, netplay.ErrIncompatible)
				assert.Regexp(t, tt.want, err.Error())
			}
			assert.Nil(t, a.Confirmed())
			assert.Nil(t, b.Confirmed())
			tb.finish(tb.join("C", netplay.Options{}))
		})
	}
}

// The harness overwrites the input slice and the packet buffer after every call, in every test.
func TestReusedBuffer(t *testing.T) {
	tb := newTable(t, 1, netsim.Conditions{Latency: 50 * time.Millisecond, Loss: 0.1})
	choice, stage := []byte("ken"), []byte("dojo")
	a := tb.host(netplay.Options{Ticks: length(), Match: sim.Match{Options: stage}})
	b := tb.join("B", netplay.Options{Choices: [][]byte{choice}})
	clear(choice)
	clear(stage)

	tb.finish(a, b)

	for tick := sim.Tick(3); int(tick) <= length(); tick++ {
		got, _ := b.match().at(tick)
		require.Equal(t, []sim.Input{tb.input(0, tick), tb.input(1, tick)}, got.inputs[:2])
	}
	assert.Equal(t, sim.Match{Players: 2, Options: []byte("dojo"), Choices: [][]byte{nil, []byte("ken")}}, b.Confirmed().Match())
	tb.verify()
}

func liveHeap() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

func TestThreePlayerSoak(t *testing.T) {
	long(t)
	c := netsim.Conditions{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.02}
	m := newBotMatch(t, func() (*sim.Game, error) { return newArena(build{}).game, nil }, c, 3, 100_000)
	m.sessions[1].Predicted()
	m.runTo(10_000)
	before := liveHeap()

	m.runTo(100_000)

	assert.InDelta(t, before, liveHeap(), 64<<10)
	for _, s := range m.sessions {
		assert.Equal(t, m.sessions[0].Confirmed().Hash(), s.Confirmed().Hash())
	}
}
