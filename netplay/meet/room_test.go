//go:build !js

package meet

import (
	"bytes"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/rooms/hub"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
)

func TestASessionEndsWithItsRoomsErrorWithinTwoSeconds(t *testing.T) {
	for name, tt := range map[string]struct {
		prepare func(tb *table, host *player)
		want    error
	}{
		"closed room":   {func(_ *table, host *player) { host.leave() }, ErrNoRoom},
		"crashed host":  {func(_ *table, host *player) { host.room.stop() }, ErrNoRoom},
		"frozen server": {func(tb *table, _ *player) { tb.with(func() { tb.frozen = true }) }, ErrUnreachable},
		"dead server":   {func(tb *table, _ *player) { tb.stopServer() }, ErrUnreachable},
		"full room": {func(tb *table, _ *player) {
			tb.join(tb.site(cone), Options{RelayOnly: true}, netplay.Options{})
			tb.run(time.Second)
		}, ErrRoomFull},
	} {
		inVirtualTime(t, name, func(t *testing.T, tb *table) {
			limits := hub.DefaultLimits()
			limits.Guests = 1
			tb.startServer(limits)
			host := tb.host(tb.site(cone), Options{}, netplay.Options{})
			tb.run(time.Second)
			tt.prepare(tb, host)

			guest := tb.join(tb.site(cone), Options{}, netplay.Options{Timeout: -1})
			tb.run(1900 * time.Millisecond)

			require.ErrorIs(t, guest.err, tt.want)
			assert.NotContains(t, guest.err.Error(), "UDP")
		})
	}
}

func TestAHostIsToldOfADeadServer(t *testing.T) {
	inVirtualTime(t, "", func(t *testing.T, tb *table) {
		tb.stopServer()
		room, err := open(Options{Server: serverURL}, tb.site(cone).platform())
		require.NoError(t, err)
		// The error also passes through a degraded transport.
		session, err := netplay.Host(tb.game, netsim.Degrade(room, 1, netsim.Conditions{}), netplay.Options{Code: room.Code()})
		host := tb.seat(room, session, err)

		tb.run(time.Second)

		assert.EqualError(t, host.err, "cannot reach the server 203.0.113.1: connection refused")
	})
}

func TestConnectingDoesNotUseUpTheTimeout(t *testing.T) {
	inVirtualTime(t, "", func(_ *testing.T, tb *table) {
		tb.host(tb.site(cone), Options{}, netplay.Options{Ticks: 60})
		tb.run(time.Second)
		tb.with(func() { tb.dialTime = 4 * time.Second })

		tb.join(tb.site(cone), Options{}, netplay.Options{Timeout: time.Second})

		tb.finish()
	})
}

func TestAGuestMayComeJustBeforeItsHost(t *testing.T) {
	inVirtualTime(t, "", func(_ *testing.T, tb *table) {
		tb.with(func() { tb.dialTime = 700 * time.Millisecond })
		tb.host(tb.site(cone), Options{}, netplay.Options{Ticks: 60})
		tb.run(2 * tick)
		tb.with(func() { tb.dialTime = oneWay })

		tb.join(tb.site(cone), Options{}, netplay.Options{})

		tb.finish()
	})
}

func TestASilentHostIsNotBlamedOnAPort(t *testing.T) {
	inVirtualTime(t, "", func(t *testing.T, tb *table) {
		host, guest := tb.duel(tb.site(cone), tb.site(cone), 0)
		host.asleep = true

		tb.run(6 * time.Second)

		require.ErrorIs(t, guest.err, netplay.ErrTimeout)
		assert.EqualError(t, guest.err, "timed out: no answer from the host in 5s; check that the host's game is running, and that both sessions have the room's code")
	})
}

func TestCloseDeliversTheGoodbye(t *testing.T) {
	for _, kind := range []router{cone, symmetric} {
		overBothKinds(t, kind, kind, func(t *testing.T, tb *table, hostAt, guestAt *site) {
			host, guest := tb.duel(hostAt, guestAt, 0)
			tb.run(3 * time.Second)
			// Whatever the direct path would have carried is lost.
			tb.with(func() { tb.loss = 1 })

			host.leave()
			tb.run(500 * time.Millisecond)

			require.ErrorIs(t, guest.err, netplay.ErrHostLeft)
			_, err := guest.room.Connected()
			require.ErrorIs(t, err, ErrNoRoom)
			_, err = host.room.Connected()
			require.ErrorIs(t, err, net.ErrClosed)
			assert.NoError(t, host.room.Close(), "a second time")
		})
	}
}

func TestARoomServesOneSessionAfterAnother(t *testing.T) {
	inVirtualTime(t, "", func(t *testing.T, tb *table) {
		host, guest := tb.duel(tb.site(cone), tb.site(cone), 120)
		tb.finish()
		require.NoError(t, errors.Join(guest.session.Close(), host.session.Close()))
		tb.players = nil
		// Longer than any timeout of a path or of the server.
		time.Sleep(3 * time.Minute)

		session, err := netplay.Host(tb.game, host.room, netplay.Options{Code: host.room.Code(), Ticks: 60})
		tb.seat(host.room, session, err)
		session, err = netplay.Join(tb.game, guest.room, guest.room.Host(), netplay.Options{Code: guest.room.Code()})
		tb.seat(guest.room, session, err)

		tb.finish()
		tb.assertPaths(netplay.Path{})
	})
}

func TestTheServerLearnsNeitherTheCodeNorTheSignals(t *testing.T) {
	overBothKinds(t, cone, cone, func(t *testing.T, tb *table, hostAt, guestAt *site) {
		host, _ := tb.duel(hostAt, guestAt, 180)
		tb.finish()
		tb.assertPaths(netplay.Path{})

		var all []byte
		tb.with(func() { all = bytes.Join(tb.overheard, nil) })
		c := host.room.invitation.code
		for _, secret := range []string{c.String(), string(c), string(c.derive("signals")), "candidate", "10.1.0.2", "abilities"} {
			assert.NotContains(t, string(all), secret)
		}
		assert.Contains(t, string(all), string(c.derive("room")), "what it does learn")
	})
}

func TestAGuestReturnsOnlyToItsOwnHost(t *testing.T) {
	inVirtualTime(t, "", func(t *testing.T, tb *table) {
		host, guest := tb.duel(tb.site(cone), tb.site(cone), 900)
		tb.run(3 * time.Second)
		tb.with(func() { tb.dialTime = time.Second })
		tb.stopServer()
		tb.run(100 * time.Millisecond)

		// Another holder of the link is first at the restarted server.
		tb.with(func() { tb.dialTime = oneWay })
		tb.startServer(hub.DefaultLimits())
		other := newRoom(host.room.invitation, true, Options{}, tb.site(cone).platform())
		tb.run(4 * time.Second)

		require.ErrorIs(t, host.room.Err(), frame.RoomTaken)
		require.ErrorIs(t, guest.room.Err(), ErrNoRoom)
		_, overheard := other.Receive()
		assert.False(t, overheard)
		require.NoError(t, other.Close())
		tb.finish()
		assert.NoError(t, guest.room.Err())
	})
}

func TestASenderStaysWithinTheServersRate(t *testing.T) {
	inVirtualTime(t, "", func(t *testing.T, tb *table) {
		_, guest := tb.duel(tb.site(noUDP), tb.site(noUDP), 300)
		tb.run(time.Second)
		var connections int
		tb.with(func() { connections = len(tb.pipes) })

		for range 120 {
			for range 100 {
				guest.room.Send(guest.room.Host(), make([]byte, netplay.MaxDatagram))
			}
			tb.run(tick)
		}

		tb.finish()
		assert.Less(t, guest.longestFreeze, 10, "inputs get through among the large packets")
		tb.with(func() { assert.Len(t, tb.pipes, connections, "nobody had to connect again") })
	})
}

func TestSnapshotsLeaveRoomForInputs(t *testing.T) {
	guest, sent := offline(false)
	for range 2000 {
		guest.Send(guest.Host(), make([]byte, netplay.MaxDatagram))
	}
	sent.frames = nil

	for range 100 {
		guest.Send(guest.Host(), make([]byte, 43))
	}

	assert.Len(t, sent.frames, 100)
}

func TestOptionsAreChecked(t *testing.T) {
	for want, o := range map[string]Options{
		"set Options.Server":                     {},
		`the server "ftp://play.example" is not`: {Server: "ftp://play.example"},
		`the page "http://" is not`:              {Server: "play.example", Page: "http://"},
		"Options.ConnectTimeout is 5ns":          {Server: "play.example", ConnectTimeout: 5},
	} {
		_, err := open(o, platform{})
		assert.ErrorContains(t, err, want)
	}
}

// offline is a room with no goroutine, whose frames go nowhere.
func offline(isHost bool) (*Room, *recorder) {
	c := code(strings.ReplaceAll(sampleCode, "-", ""))
	server := must(parseURL(serverURL))
	r := makeRoom(invitation{server, server, c}, isHost, Options{}, platform{})
	sent := &recorder{}
	r.uplink = &uplink{socket: sent, slots: map[byte]*peer{}, allowance: frame.Allowance{PerSecond: 1 << 20}}
	return r, sent
}

type recorder struct {
	socket
	frames [][]byte
}

func (r *recorder) send(f []byte) { r.frames = append(r.frames, bytes.Clone(f)) }

func TestASignalOpensOnlyWhereItWasMeantFor(t *testing.T) {
	guest, sent := offline(false)
	guest.peers[frame.ID{}].tell(1, 7, signal{Candidate: "here"})
	payload := sent.frames[0][frame.Header:]
	host, _ := offline(true)
	opens := func(p *peer, payload []byte) bool {
		attempt, s, ok := p.unseal(payload)
		return ok && attempt > 0 && s.Candidate == "here"
	}

	assert.True(t, opens(newPeer(host, guest.token.ID()), payload))
	assert.False(t, opens(guest.peers[frame.ID{}], payload), "reflected")
	assert.False(t, opens(newPeer(host, frame.ID{1}), payload), "as another guest's")
	assert.False(t, opens(newPeer(host, guest.token.ID()), append([]byte{8}, payload[1:]...)), "as another attempt's")
}

func TestGuestsWhoComeAndGoCostTheHostLittle(t *testing.T) {
	host, _ := offline(true)
	host.seat(host.uplink, 0, 0, frame.ID{0xff, 0xff})

	for i := range 3 * maxPeers {
		host.seat(host.uplink, time.Duration(i), 1, frame.ID{byte(i), byte(i >> 8), 1})
	}
	assert.Len(t, host.peers, maxPeers)
	host.forgetAbsent(2 * forgetAfter)

	assert.Len(t, host.peers, 2)
	assert.Contains(t, host.peers, frame.ID{0xff, 0xff})
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	guest, _ := offline(false)
	guest.uplink.socket = discard{}
	datagram := append([]byte{relayLost, 0}, make([]byte, 43)...)

	allocations := testing.AllocsPerRun(100, func() {
		guest.Send(guest.Host(), datagram)
		_ = guest.handle(guest.uplink, guest.Now(), datagram)
		if _, ok := guest.Receive(); !ok {
			t.Fail()
		}
	})

	assert.Zero(t, allocations)
}

type discard struct{ socket }

func (discard) send([]byte) {}
