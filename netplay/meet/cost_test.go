//go:build !js

package meet

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/netplay"
)

// cost is what one peer of a duel sends in a tick, with IP headers: to its peer, and to the server.
type cost struct{ packets, bytes float64 }

func (tb *table) measure(d time.Duration) cost {
	require.True(tb.t, tb.runUntil(time.Minute, func() bool { return !tb.players[0].path().Relayed && !tb.players[1].path().Relayed }))
	tb.run(time.Second)
	tb.with(func() { tb.udp, tb.relay = traffic{}, traffic{} })
	tb.run(d)
	var c cost
	updates := float64(2 * (d / tick))
	// A frame for the server also causes one from it, and TCP's acknowledgement of that.
	tb.with(func() {
		c = cost{float64(tb.udp.packets+3*tb.relay.packets) / updates, float64(tb.udp.bytes+3*tb.relay.bytes) / updates}
	})
	return c
}

func costInARoom(tb *table, browser bool, d time.Duration) cost {
	hostAt, guestAt := tb.site(cone), tb.site(cone)
	guestAt.browser = browser
	tb.duel(hostAt, guestAt, 0)
	return tb.measure(d)
}

func costOfPlainUDP(tb *table, d time.Duration) cost {
	listen := func() *netplay.Socket {
		at := tb.site(public)
		conn, err := at.machine.ListenPacket("udp4", at.ip+":7000")
		require.NoError(tb.t, err)
		socket := netplay.NewSocket(conn)
		tb.t.Cleanup(func() { _ = socket.Close() })
		return socket
	}
	hostSocket := listen()
	session, err := netplay.Host(tb.game, hostSocket, netplay.Options{Code: sampleCode})
	tb.seat(nil, session, err)
	session, err = netplay.Join(tb.game, listen(), hostSocket.Addr(), netplay.Options{Code: sampleCode})
	tb.seat(nil, session, err)
	return tb.measure(d)
}

func TestDirectPathsCostLittleMoreThanUDP(t *testing.T) {
	const span = 20 * time.Second
	var udp, ice, channel, lossy cost
	inVirtualTime(t, "udp", func(_ *testing.T, tb *table) { udp = costOfPlainUDP(tb, span) })
	inVirtualTime(t, "ice", func(_ *testing.T, tb *table) { ice = costInARoom(tb, false, span) })
	inVirtualTime(t, "channel", func(_ *testing.T, tb *table) { channel = costInARoom(tb, true, span) })
	inVirtualTime(t, "channel with loss", func(t *testing.T, tb *table) {
		tb.with(func() { tb.loss = 0.05 })
		lossy = costInARoom(tb, true, span)
		assert.Less(t, tb.players[1].session.Stats().Stalls, int64(3))
	})
	t.Logf("udp %.2f, ice %.2f, channel %.2f, with loss %.2f", udp, ice, channel, lossy)

	assert.InDelta(t, 1, udp.packets, 0.01)
	assert.LessOrEqual(t, ice.packets, 1.1*udp.packets)
	assert.LessOrEqual(t, ice.bytes, 1.1*udp.bytes)
	assert.LessOrEqual(t, channel.packets, 1.6)
	assert.LessOrEqual(t, lossy.packets, 2.5)
}

// BenchmarkRatioMeetPath counts packets and bytes at an 80 ms round trip, in real time.
func BenchmarkRatioMeetPath(b *testing.B) {
	const span = 10 * time.Second
	udp, ice, channel := costOfPlainUDP(newTable(b), span), costInARoom(newTable(b), false, span), costInARoom(newTable(b), true, span)
	ratio.Counted(b, "ice/packets", ice.packets/udp.packets, 1.1)
	ratio.Counted(b, "ice/bytes", ice.bytes/udp.bytes, 1.1)
	ratio.Counted(b, "channel/packets", channel.packets, 1.6)
}
