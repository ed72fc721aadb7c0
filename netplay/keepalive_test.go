package netplay_test

import (
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// goAway has only KeepAlive called, and fails if that runs the game or writes its replay.
func (p *peer) goAway() (comeBack func()) {
	steps, written := p.arena.steps, p.recording.Len()
	p.Every(period, func() { p.KeepAlive() })
	return func() {
		require.Equal(p.table.t, [2]int{steps, written}, [2]int{p.arena.steps, p.recording.Len()}, "steps and bytes recorded")
		p.Every(period, p.update)
	}
}

func TestOthersPlayOnWhileAPeerIsKeptAlive(t *testing.T) {
	t.Parallel()
	for away := range 4 {
		for _, seconds := range []int{8, 45}[:shortened(2, 1)] {
			tb := gather(t, roundTrip(100), 3, netplay.Options{})
			s := tb.watch("S")
			p, other := tb.peers[away], tb.peers[(away+1)%3]
			p.predict = true
			s.runTo(60)
			before := other.Stats().Confirmed

			comeBack := p.goAway()
			require.NoError(t, other.SendMessage("are you there?"))
			tb.network.Run(time.Duration(seconds) * time.Second)
			if away < 3 {
				assert.InDelta(t, min(60*seconds, 1800), int(other.Stats().Confirmed-before), 30, "%s is away", p.name)
				assert.Zero(t, other.Confirmed().Input(p.Players()[0]))
			}
			comeBack()
			late := tb.watch("late")
			tb.network.Run(8 * time.Second)

			for _, each := range tb.peers {
				require.NoError(t, each.err, "%s, after %s was away for %d s", each.name, p.name, seconds)
				assert.InDelta(t, int(other.Stats().Tick), int(each.Stats().Agreed), 40, each.name)
				assert.Empty(t, append(each.all(netplay.Left), each.all(netplay.Interrupted)...))
				assert.Zero(t, each.Stats().Invalid)
				assert.True(t, each == late || len(each.chat()) == 1)
			}
			tb.verify()
		}
	}
}

func TestLobbyWaitsForAPeerThatIsKeptAlive(t *testing.T) {
	for away := range 2 {
		tb := newTable(t, 1, usual())
		asked := 0
		tb.host(netplay.Options{Ticks: 30, Admit: func(netplay.Member) error { asked++; return nil }})
		tb.join("B", netplay.Options{})
		p := tb.peers[away]

		comeBack := p.goAway()
		tb.network.Run(20 * time.Second)
		assert.Nil(t, p.Confirmed())
		assert.Equal(t, away, asked)
		comeBack()

		tb.finish(tb.peers...)
		tb.verify()
	}
}

func TestKeepAliveAddsNoTicksToUpdates(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{Match: sim.Match{Players: 1}})
	a.afterUpdate = func() { require.True(t, a.KeepAlive()) }

	tb.network.Run(time.Second)

	assert.InDelta(t, 60, int(a.Stats().Tick), 1)
	require.NoError(t, a.Close())
	assert.False(t, a.KeepAlive())
}

// windowsConn reports a datagram that does not fit the buffer as Windows does.
type windowsConn struct{ net.PacketConn }

func (c windowsConn) ReadFrom(b []byte) (int, net.Addr, error) {
	size, from, err := c.PacketConn.ReadFrom(b)
	if size == len(b) {
		return size, nil, &net.OpError{Op: "read", Net: "udp", Err: os.NewSyscallError("wsarecvfrom", syscall.Errno(10040))}
	}
	return size, from, err
}

func TestOverlongDatagramIsDamagedOnWindowsToo(t *testing.T) {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	socket := netplay.NewSocket(windowsConn{conn})
	defer func() { assert.NoError(t, socket.Close()) }()
	s, err := netplay.Host(newArena(build{}).game, netsim.Degrade(socket, 1, netsim.Conditions{}), netplay.Options{})
	require.NoError(t, err)

	socket.Send(socket.Addr(), make([]byte, 2000))

	require.Eventually(t, func() bool {
		_, err := s.Update()
		return err == nil && s.Stats().Damaged == 1
	}, 10*time.Second, time.Millisecond)
	assert.NoError(t, socket.Err())
}
