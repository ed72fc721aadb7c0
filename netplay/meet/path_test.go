//go:build !js

package meet

import (
	"fmt"
	"math/bits"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/hub"
	"github.com/sameframe/sameframe/netplay"
)

// overBothKinds runs a test between native peers, and again with a guest that has only a data channel.
func overBothKinds(t *testing.T, hostKind, guestKind router, test func(t *testing.T, tb *table, host, guest *site)) {
	for _, kind := range []string{"ice", "channel"} {
		inVirtualTime(t, fmt.Sprintf("%s to %s by %s", hostKind, guestKind, kind), func(t *testing.T, tb *table) {
			host, guest := tb.site(hostKind), tb.site(guestKind)
			guest.browser = kind == "channel"
			test(t, tb, host, guest)
		})
	}
}

func TestEachPairOfRoutersTakesItsBestPathAndSaysWhy(t *testing.T) {
	noWay := relayed("the routers allow no direct path")
	for _, tt := range []struct {
		host, guest router
		want        netplay.Path
	}{
		{public, public, netplay.Path{}},
		{public, symmetric, netplay.Path{}},
		{symmetric, public, netplay.Path{}},
		{cone, cone, netplay.Path{}},
		{cone, symmetric, noWay},
		{symmetric, symmetric, noWay},
		{noUDP, public, relayed("UDP is blocked at the host")},
		{cone, noUDP, relayed("UDP is blocked at the guest")},
		{noUDP, noUDP, relayed("no UDP reaches the server")},
	} {
		overBothKinds(t, tt.host, tt.guest, func(t *testing.T, tb *table, hostAt, guestAt *site) {
			_, guest := tb.duel(hostAt, guestAt, 600)

			tb.run(time.Second)
			assert.Positive(t, guest.confirmed, "play starts without waiting for a path")
			tb.finish()

			tb.assertPaths(tt.want)
			assert.Zero(t, guest.session.Stats().Stalls)
		})
	}
}

func TestAMatchSurvivesAnAddressChanging(t *testing.T) {
	for _, kind := range []router{cone, symmetric} {
		for _, who := range []string{"guest", "host"} {
			t.Run(who, func(t *testing.T) {
				overBothKinds(t, kind, kind, func(t *testing.T, tb *table, hostAt, guestAt *site) {
					_, guest := tb.duel(hostAt, guestAt, 600)
					tb.run(4 * time.Second)

					map[string]*site{"host": hostAt, "guest": guestAt}[who].move()
					tb.finish()

					assert.Equal(t, kind == symmetric, guest.path().Relayed)
					assert.Greater(t, guest.longestFreeze, 20, "the move cut it off")
					assert.Less(t, guest.longestFreeze, 90)
				})
			})
		}
	}
}

func TestAMatchSurvivesTheDirectPathDyingOneWay(t *testing.T) {
	for _, who := range []string{"guest", "host"} {
		t.Run("deaf "+who, func(t *testing.T) {
			overBothKinds(t, cone, cone, func(t *testing.T, tb *table, hostAt, guestAt *site) {
				host, guest := tb.duel(hostAt, guestAt, 2400)
				deaf := map[string]*site{"host": hostAt, "guest": guestAt}[who]
				tb.run(3 * time.Second)
				tb.assertPaths(netplay.Path{})

				tb.with(func() { tb.deaf[deaf.ip] = true })
				tb.run(time.Second)
				tb.assertPaths(relayed("seeking a direct path"))
				tb.run(14 * time.Second)
				tb.assertPaths(relayed("UDP is blocked at the " + who))
				tb.with(func() { tb.deaf[deaf.ip] = false })
				tb.finish()

				tb.assertPaths(netplay.Path{})
				assert.Less(t, max(host.longestFreeze, guest.longestFreeze), 15)
			})
		})
	}
}

func TestAMatchSurvivesTheServerRestarting(t *testing.T) {
	for _, kind := range []router{cone, symmetric} {
		overBothKinds(t, kind, kind, func(t *testing.T, tb *table, hostAt, guestAt *site) {
			host, guest := tb.duel(hostAt, guestAt, 600)
			tb.run(3 * time.Second)

			tb.stopServer()
			tb.run(3 * time.Second)
			connected, err := guest.room.Connected()
			assert.False(t, connected)
			require.NoError(t, err)
			require.ErrorIs(t, guest.room.Err(), ErrUnreachable)
			tb.startServer(hub.DefaultLimits())
			tb.finish()

			assert.Equal(t, kind == cone, guest.longestFreeze < 10, "froze for %d updates", guest.longestFreeze)
			assert.NoError(t, host.room.Err())
			assert.NoError(t, guest.room.Err())
		})
	}
}

func TestAShortOutageOrAHitchKeepsThePath(t *testing.T) {
	overBothKinds(t, cone, cone, func(t *testing.T, tb *table, hostAt, guestAt *site) {
		host, guest := tb.duel(hostAt, guestAt, 1200)
		tb.run(5 * time.Second)

		for _, p := range []*player{host, guest} {
			p.asleep = true
			tb.run(2 * time.Second)
			p.asleep = false
			tb.run(time.Second)
		}
		tb.with(func() { tb.loss = 1 })
		tb.run(300 * time.Millisecond)
		tb.with(func() { tb.loss = 0.05 })
		tb.finish()

		tb.assertPaths(netplay.Path{})
		tb.with(func() { assert.Equal(t, 1, guestAt.attempts) })
	})
}

func TestPlayGoesOnAsSoonAsAnOutageEnds(t *testing.T) {
	overBothKinds(t, cone, cone, func(t *testing.T, tb *table, hostAt, guestAt *site) {
		_, guest := tb.duel(hostAt, guestAt, 600)
		tb.run(3 * time.Second)

		tb.stopServer()
		tb.with(func() { tb.loss = 1 })
		tb.run(90 * tick)
		tb.with(func() { tb.loss = 0 })
		tb.finish()

		assert.InDelta(t, 100, guest.longestFreeze, 20)
	})
}

func TestFailedSearchesGrowRare(t *testing.T) {
	inVirtualTime(t, "", func(t *testing.T, tb *table) {
		guestAt := tb.site(symmetric)
		tb.host(tb.site(symmetric), Options{}, netplay.Options{Lobby: true})
		tb.join(guestAt, Options{}, netplay.Options{})

		tb.run(3 * time.Minute)

		// Eight seconds each, with waits of 1, 2, 4, 8, 16, 32 and 64 between.
		tb.with(func() { assert.Equal(t, 7, guestAt.attempts) })
	})
}

func TestRelayOnlySendsNoUDP(t *testing.T) {
	for _, who := range []string{"guest", "host"} {
		inVirtualTime(t, who, func(t *testing.T, tb *table) {
			tb.host(tb.site(public), Options{RelayOnly: who == "host"}, netplay.Options{Ticks: 180})
			tb.join(tb.site(public), Options{RelayOnly: who == "guest"}, netplay.Options{})

			tb.finish()

			tb.assertPaths(relayed("the " + who + " chose the relay"))
			tb.with(func() { assert.Zero(t, tb.udp) })
		})
	}
}

func TestEveryLobbyShowsEveryGuestsPath(t *testing.T) {
	inVirtualTime(t, "", func(t *testing.T, tb *table) {
		match := netplay.Options{Ticks: 900}
		match.Match.Players = 4
		tb.host(tb.site(cone), Options{}, match)
		for i, kind := range []router{cone, symmetric, noUDP} {
			tb.join(tb.site(kind), Options{}, netplay.Options{Players: []int{i + 1}})
			tb.run(time.Second)
		}

		tb.finish()

		want := []netplay.Path{{}, {}, relayed("the routers allow no direct path"), relayed("UDP is blocked at the guest")}
		for _, p := range tb.players {
			var paths []netplay.Path
			for _, member := range p.session.Lobby().Members {
				paths = append(paths, member.Path)
			}
			assert.Equal(t, want, paths)
		}
	})
}

// sendSnapshot has the guest send 1 MB a second, as a host does to a late joiner. It returns
// how many of each tick's 16 datagrams came without delay. loss is the network's on a tick.
func sendSnapshot(tb *table, host, guest *Room, ticks int, loss func(tick int) float64) (inTime []int) {
	const flight = 5
	// This is the size of a packet with a piece of a message.
	datagram, arrived := make([]byte, 1140), make([]uint16, ticks)
	var guestAddr net.Addr
	for now := range ticks + flight {
		tb.with(func() { tb.loss = loss(now) })
		for i := range 16 {
			datagram[0], datagram[1] = byte(i), byte(min(now, 255))
			guest.Send(guest.Host(), datagram)
		}
		host.Send(guestAddr, make([]byte, 43))
		time.Sleep(tick)
		for d, ok := host.Receive(); ok; d, ok = host.Receive() {
			guestAddr = d.From
			if sent := int(d.Data[1]); len(d.Data) == len(datagram) && sent < ticks && now-sent <= flight {
				arrived[sent] |= 1 << d.Data[0]
			}
		}
	}
	for _, pieces := range arrived {
		inTime = append(inTime, bits.OnesCount16(pieces))
	}
	return inTime
}

func TestEachPathCarriesASnapshotByItself(t *testing.T) {
	for _, kind := range []router{cone, symmetric} {
		overBothKinds(t, kind, kind, func(t *testing.T, tb *table, hostAt, guestAt *site) {
			host, guest := tb.duel(hostAt, guestAt, 0)
			tb.run(3 * time.Second)
			if kind == cone {
				tb.stopServer()
			}

			inTime, total := sendSnapshot(tb, host.room, guest.room, 90, func(int) float64 { return 0.02 }), 0

			for _, count := range inTime {
				total += count
			}
			assert.Greater(t, total, 90*16*9/10, "%v", inTime)
		})
	}
}

// After an outage, a data channel first sends what was lost. Inputs must not wait behind that.
func TestAnOutageDuringASnapshotHoldsNothingUp(t *testing.T) {
	for _, outage := range []int{15, 60} {
		overBothKinds(t, cone, cone, func(t *testing.T, tb *table, hostAt, guestAt *site) {
			host, guest := tb.duel(hostAt, guestAt, 0)
			tb.run(3 * time.Second)

			inTime := sendSnapshot(tb, host.room, guest.room, 170, func(tick int) float64 {
				if 30 <= tick && tick < 30+outage {
					return 1
				}
				return 0.02
			})

			late := 0
			for _, count := range inTime {
				if count == 0 {
					late++
				}
			}
			assert.Less(t, late, 25, "after %d ticks: %v", outage, inTime)
		})
	}
}
