package netplay_test

import (
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

func TestSpectatorSeesTheEndBeforeARematch(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b, s := tb.host(netplay.Options{Ticks: 100}), tb.join("B", netplay.Options{}), tb.watch("S")
	a.runTo(80)
	a.SetPath(s.Endpoint, netsim.Conditions{Loss: 1})
	tb.finish(a, b)
	for _, p := range []*peer{a, b} {
		require.NoError(t, p.Rematch(netplay.RematchOptions{Ticks: 50}))
	}
	tb.until("the rematch starts", func() bool { return len(a.matches) == 2 })

	var finishedAt []sim.Tick
	s.afterUpdate = func() {
		if len(s.all(netplay.Finished)) > len(finishedAt) {
			finishedAt = append(finishedAt, s.Confirmed().Tick())
		}
	}
	a.SetPath(s.Endpoint, usual())
	tb.finish(a, b, s)

	assert.Equal(t, a.matches[0].ticks, s.matches[0].ticks)
	assert.Len(t, s.matches[0].hits, len(a.matches[0].hits))
	assert.Equal(t, []sim.Tick{100, 50}, finishedAt)
	tb.verify()
}

func TestLateRematchRequestDoesNotCountForTheNextMatch(t *testing.T) {
	tb, a, b := duo(t, usual())
	a.runTo(20)
	require.NoError(t, b.Close())
	c := tb.join("C", netplay.Options{})
	tb.until("C has its snapshot", func() bool { return c.Confirmed() != nil })
	for _, p := range []*peer{a, c} {
		require.NoError(t, p.Rematch(netplay.RematchOptions{}))
	}
	tb.network.Run(time.Second)
	require.Len(t, c.matches, 2)

	require.NoError(t, a.Rematch(netplay.RematchOptions{}))
	tb.network.Run(time.Second)

	assert.Len(t, a.matches, 2, "C has not asked for a third")
}

// TestEverythingAtOnce has peers leave, die, come back, pause, watch and ask for
// rematches at random. Once they stop, everyone must be playing one match.
func TestEverythingAtOnce(t *testing.T) {
	for seed := range uint64(shortened(40, 1)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 7))
			tb := newTable(t, seed, netsim.Conditions{
				Latency: time.Duration(random.IntN(120)) * time.Millisecond, Jitter: 20 * time.Millisecond,
				Loss: random.Float64() / 5, Duplicate: 0.05, Reorder: 0.05,
			})
			players := make([]*peer, 2+random.IntN(3))
			options := func(player int) netplay.Options {
				return netplay.Options{
					Match: sim.Match{Players: len(players)}, Players: []int{player}, Timeout: time.Minute,
					Delay: new(random.IntN(8)), Window: new(random.IntN(12)),
				}
			}
			players[0] = tb.host(options(0))
			enter := func(player int) { players[player] = tb.join(fmt.Sprint("P", len(tb.peers)), options(player)) }
			for player := 1; player < len(players); player++ {
				enter(player)
			}
			a, watchers := players[0], []*peer{}
			for range 30 {
				tb.network.Run(time.Duration(random.IntN(500)) * time.Millisecond)
				player := random.IntN(len(players))
				switch p, action := players[player], random.IntN(8); {
				case p.Confirmed() == nil:
				case action == 0 && p != a:
					require.NoError(t, p.Close())
					enter(player)
				case action == 1 && p != a:
					p.stop()
					p.onSend = func(net.Addr, []byte) bool { return false }
					enter(player)
				case action == 2:
					watchers = append(watchers, tb.watch(fmt.Sprint("S", len(tb.peers))))
				case action == 3:
					p.SetPaused(!p.Paused())
				case action == 4:
					require.NoError(t, p.SetDelay(random.IntN(20)))
				case action == 5:
					for _, p := range players {
						// It is refused if it was asked for already, or the peer has no match yet.
						_ = p.Rematch(netplay.RematchOptions{Match: sim.Match{Seed: random.Uint64()}})
					}
				}
			}
			for _, p := range players {
				p.SetPaused(false)
			}

			tb.network.Run(6 * time.Second)
			before := a.Stats().Confirmed
			tb.network.Run(time.Second)

			require.Greater(t, a.Stats().Confirmed, before)
			for _, p := range slices.Concat(players, watchers) {
				require.NoError(t, p.err, p.name)
				require.Zero(t, p.Stats().Invalid, p.name)
				require.Greater(t, p.Stats().Agreed, before-40, p.name)
			}
			for player := range players {
				require.NotEqual(t, sim.Disconnected, a.Confirmed().Input(player))
			}
			for _, p := range tb.peers {
				p.verifyAnnouncements()
				for _, h := range p.matches {
					verifyAgainst(t, a.matches, h)
				}
			}
		})
	}
}

// verifyAgainst compares what a peer saw of a match with the host's match of the same seed.
func verifyAgainst(t testing.TB, hosts []*history, h *history) {
	i := slices.IndexFunc(hosts, func(host *history) bool { return host.start.Match().Seed == h.start.Match().Seed })
	for n, got := range h.ticks {
		if want, ok := hosts[i].at(h.first + sim.Tick(n)); ok && want != got {
			require.Equal(t, want, got, "match %d, tick %d", i, int(h.first)+n)
		}
	}
}
