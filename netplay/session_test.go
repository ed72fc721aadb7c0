package netplay_test

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]netplay.Options{
		"Name has 65 bytes; the limit is 64": {Name: strings.Repeat("n", 65)},
		"use one line of UTF-8 text":         {Name: "two\nlines"},
		"needs at least 16":                  {Code: "short"},
		"Delay is 61; use 0 to 60":           {Delay: new(61)},
		"Window is -1; use 0 to 60":          {Window: new(-1)},
		"Timeout is 5µs; give it a unit":     {Timeout: 5000},
		"Ticks is -1":                        {Ticks: -1},
		"the match has 9 players":            {Match: sim.Match{Players: 9}},
		"Match.Choices is set":               {Match: sim.Match{Choices: [][]byte{{1}}}},
		"the limit is 256":                   {Choices: [][]byte{make([]byte, 257)}},
		"do not fit a match of 2":            {Choices: make([][]byte, 3)},
		"in rising order":                    {Players: []int{1, 0}},
		"2 Choices for 1 Players":            {Players: []int{1}, Choices: make([][]byte, 2)},
		"cannot resume: the snapshot":        {Snapshot: []byte("nonsense")},
	} {
		_, err := netplay.Host(newArena(build{}).game, netsim.New(1, usual()).Endpoint("A"), o)
		assert.ErrorContains(t, err, want)
	}
}

func TestMisusePanicsInPlainWords(t *testing.T) {
	tests := map[string]func(p *peer){
		"got 2 inputs for 1 players": func(p *peer) { _, _ = p.Update(0, 0) },
		"to leave, call Close":       func(p *peer) { _, _ = p.Update(sim.Disconnected) },
		"being played online":        func(p *peer) { p.Confirmed().Spawn() },
		"would be a desync":          func(p *peer) { p.Predicted().Rand() },
		"only Update may step it":    func(p *peer) { p.Confirmed().Step(0, 0); p.table.network.Run(time.Second) },
	}
	for want, misuse := range tests {
		t.Run(want, func(t *testing.T) {
			_, a, _ := duo(t, usual())
			a.runTo(20)
			defer func() { assert.Contains(t, fmt.Sprint(recover()), want) }()
			misuse(a)
		})
	}
}

func TestRefusedCalls(t *testing.T) {
	_, a, b := duo(t, usual())
	assert.ErrorContains(t, a.Rematch(netplay.RematchOptions{}), "before the first match")
	a.runTo(20)
	assert.ErrorContains(t, b.Drop(0), "only the host")
	assert.ErrorContains(t, a.Drop(0), "call Close")
	assert.ErrorContains(t, a.Drop(99), "there is no player 99")
	assert.ErrorContains(t, a.SetDelay(-1), "use 0 to 60")
	assert.ErrorContains(t, a.Rematch(netplay.RematchOptions{Match: sim.Match{Players: 3}}), "keeps its 2 players")

	require.NoError(t, a.Close())
	require.NoError(t, a.Close())
	_, err := a.Update(0)
	assert.ErrorIs(t, err, netplay.ErrClosed)
	assert.NotPanics(t, func() { a.Confirmed().Spawn() }, "the world is the game's again")
}

func TestGeneratedCodeMayBeTypedLoosely(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{})
	var err error
	a.Session, err = netplay.Host(a.arena.game, a, netplay.Options{})
	require.NoError(t, err)
	require.Regexp(t, `^\w{4}(-\w{4}){3}$`, a.Code())
	typed := strings.NewReplacer("-", " ", "0", "o", "1", "l").Replace(strings.ToLower(a.Code())) + "\r\n"

	tb.join("B", netplay.Options{Code: typed}).runTo(10)
}

func TestPlaceInTheLobbyIsFreedByLeaving(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Match: sim.Match{Players: 3}, Ticks: 50}), tb.join("B", netplay.Options{})
	tb.network.Run(time.Second)
	require.NoError(t, b.Close())

	c, d := tb.join("C", netplay.Options{}), tb.join("D", netplay.Options{})
	tb.finish(a, c, d)

	assert.ElementsMatch(t, []int{1, 2}, append(c.Players(), d.Players()...))
	assert.Len(t, a.all(netplay.Left), 1)
	tb.verify()
}

func TestSpectatorsUpToTheLimit(t *testing.T) {
	long(t)
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Ticks: 150}), tb.join("B", netplay.Options{})
	for i := range netplay.MaxSpectators + 1 {
		tb.watch(fmt.Sprint("S", i))
	}

	tb.finish(a, b)

	assert.Len(t, a.all(netplay.SpectatorJoined), netplay.MaxSpectators)
	require.Len(t, a.all(netplay.Refused), 1)
	assert.ErrorIs(t, a.all(netplay.Refused)[0].Err, netplay.ErrFull)
	tb.verify()
}

// fullDisk takes that many bytes.
type fullDisk int

func (d *fullDisk) Write(data []byte) (int, error) {
	if *d -= fullDisk(len(data)); *d < 0 {
		return 0, syscall.ENOSPC
	}
	return len(data), nil
}

func TestFullDiskDoesNotStopTheMatch(t *testing.T) {
	t.Parallel()
	for _, room := range []fullDisk{0, 4000} {
		tb := newTable(t, 1, usual())
		a, b := tb.host(netplay.Options{Ticks: 900, Record: &room}), tb.join("B", netplay.Options{})

		tb.finish(a, b)

		require.Len(t, a.all(netplay.RecordingFailed), 1)
		assert.ErrorIs(t, a.all(netplay.RecordingFailed)[0].Err, syscall.ENOSPC)
		assert.ErrorIs(t, a.Close(), syscall.ENOSPC)
		tb.verify()
	}
}

func TestPanicEndsOnlyThatPeer(t *testing.T) {
	for _, predict := range []bool{false, true} {
		tb := newTable(t, 1, usual())
		a, b := tb.host(netplay.Options{Ticks: 200}), tb.add("join", "B", build{panicAt: 50}, netplay.Options{})
		b.predict = predict

		tb.finish(a)

		failure, ok := errors.AsType[*sim.PanicError](b.err)
		require.True(t, ok)
		assert.Equal(t, sim.Tick(50), failure.Tick)
		assert.Len(t, a.all(netplay.Left), 1)
	}
}

// wrapped hides that a connection is UDP, as a relay's would not be.
type wrapped struct{ net.PacketConn }

func TestRealSockets(t *testing.T) {
	for name, address := range map[string]string{"IPv4": "127.0.0.1:0", "IPv6": "[::1]:0", "any PacketConn": "127.0.0.1:0"} {
		t.Run(name, func(t *testing.T) {
			conn, err := net.ListenPacket("udp", address)
			if err != nil {
				t.Skipf("this machine has no %s loopback: %v", name, err)
			}
			if name == "any PacketConn" {
				conn = wrapped{conn}
			}
			hostSocket := netplay.NewSocket(conn)
			guestSocket, addr, err := netplay.Dial(hostSocket.Addr().String())
			require.NoError(t, err)
			lagged := netsim.Degrade(guestSocket, 1, netsim.Conditions{Latency: 2 * time.Millisecond, Loss: 0.1})
			a, err := netplay.Host(newArena(build{}).game, hostSocket, netplay.Options{Ticks: 100})
			require.NoError(t, err)
			b, err := netplay.Join(newArena(build{}).game, lagged, addr, netplay.Options{Code: a.Code()})
			require.NoError(t, err)

			for i := sim.Input(0); a.Stats().Agreed < 100 || b.Stats().Agreed < 100; i++ {
				_, errA := a.Update(i % 32)
				_, errB := b.Update(i / 3 % 32)
				require.NoError(t, errors.Join(errA, errB))
				time.Sleep(time.Millisecond)
			}

			assert.Equal(t, a.Confirmed().Hash(), b.Confirmed().Hash())
			assert.NoError(t, errors.Join(a.Close(), b.Close(), hostSocket.Close(), guestSocket.Close()))
		})
	}
}

func TestTimeoutNamesTheSocketsError(t *testing.T) {
	silent, err := netplay.Listen("127.0.0.1:0")
	require.NoError(t, err)
	socket, addr, err := netplay.Dial(silent.Addr().String())
	require.NoError(t, err)
	require.NoError(t, errors.Join(socket.Close(), silent.Close()))
	s, err := netplay.Join(newArena(build{}).game, netsim.Degrade(socket, 1, usual()), addr, netplay.Options{Code: code, Timeout: 20 * time.Millisecond})

	for ; err == nil; time.Sleep(time.Millisecond) {
		_, err = s.Update(0)
	}

	assert.ErrorIs(t, err, netplay.ErrTimeout)
	assert.ErrorIs(t, err, net.ErrClosed)
}

func TestBadAddresses(t *testing.T) {
	_, _, err := netplay.Dial("127.0.0.1")
	assert.ErrorContains(t, err, "missing port")
	_, _, err = netplay.Dial("127.0.0.1:0")
	assert.ErrorContains(t, err, "needs the host's port")
	_, err = netplay.Listen("127.0.0.1:99999")
	assert.ErrorContains(t, err, `cannot listen on "127.0.0.1:99999"`)
}

func TestSnapshotTooLargeToSend(t *testing.T) {
	long(t)
	g := sim.NewGame(sim.Config{Name: "huge", Rate: 60, Players: 1})
	rows := sim.NewTable[[1024]uint64](g, "row")
	g.Setup(func(w *sim.World, _ sim.Match) error {
		for range 3700 {
			row := rows.Set(w, w.Spawn(), [1024]uint64{})
			for i := range row {
				row[i] = 1 << 60
			}
		}
		return nil
	})
	network := netsim.New(1, usual())
	host, err := netplay.Host(g, network.Endpoint("A"), netplay.Options{})
	require.NoError(t, err)
	host.SetPaused(true)
	watcher, err := netplay.Watch(g, network.Endpoint("S"), netsim.Addr("A"), netplay.Options{Code: host.Code()})

	var refusal error
	for ; err == nil; network.Run(period) {
		var events []netplay.Event
		events, err = host.Update(0)
		require.NoError(t, err)
		for _, e := range events {
			if e.Kind == netplay.Refused {
				refusal = e.Err
			}
		}
		_, err = watcher.Update()
	}

	assert.ErrorIs(t, err, netplay.ErrDropped)
	assert.ErrorContains(t, err, "33554432")
	assert.ErrorContains(t, refusal, "33554432", "the host hears of it too")
}

func TestSpectatorThatHearsNothingIsDropped(t *testing.T) {
	long(t)
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Ticks: 3300}), tb.join("B", netplay.Options{})
	s := tb.add("watch", "S", build{}, netplay.Options{Timeout: -1})
	a.runTo(50)
	a.SetPath(s.Endpoint, netsim.Conditions{Loss: 1})

	tb.finish(a, b)

	require.Len(t, a.all(netplay.SpectatorLeft), 1)
	assert.ErrorContains(t, a.all(netplay.SpectatorLeft)[0].Err, "more than 3072 ticks behind")
	assert.Zero(t, a.Stats().Stalls)
}

type panickingWriter struct{}

func (panickingWriter) Write([]byte) (int, error) { panic("writer") }

func TestWriterThatPanickedIsNotCalledAgain(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Record: panickingWriter{}}), tb.join("B", netplay.Options{})
	require.PanicsWithValue(t, "writer", func() { tb.network.Run(3 * time.Second) })

	for range 2 {
		assert.ErrorContains(t, a.Close(), "its writer panicked")
	}

	tb.network.Run(time.Second)
	assert.ErrorIs(t, b.err, netplay.ErrHostLeft)
}

func TestHostClosesDuringAHandshake(t *testing.T) {
	for wait := range 10 {
		tb := newTable(t, 1, usual())
		a, b := tb.host(netplay.Options{}), tb.join("B", netplay.Options{Timeout: -1})
		sealed := 0
		a.onSend = func(_ net.Addr, data []byte) bool {
			if data[0] < wire.Hello {
				sealed += len(data)
			}
			return true
		}
		tb.until("the connect has come", func() bool { return sealed > 0 })
		tb.network.Run(time.Duration(wait) * period)

		require.NoError(t, a.Close())
		tb.network.Run(time.Second)

		assert.ErrorIs(t, b.err, netplay.ErrHostLeft, "after %d updates", wait)
		if wait == 0 {
			assert.LessOrEqual(t, sealed, 50, "the size of a connect")
		}
	}
}
