package server

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/rooms/hub"
)

// patience is only for tests that fail.
const patience = 30 * time.Second

type running struct {
	*Server
	stop func()
}

func config() Config {
	return Config{Listen: "127.0.0.1:0", Limits: hub.DefaultLimits(), Log: slog.New(slog.DiscardHandler)}
}

func start(t testing.TB, c Config) running {
	t.Helper()
	s, err := Listen(c)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- s.Serve(ctx) }()
	stop := sync.OnceFunc(func() {
		cancel()
		assert.NoError(t, <-done)
	})
	t.Cleanup(stop)
	return running{s, stop}
}

func (s running) awaitCounts(t testing.TB, rooms, connections int) {
	t.Helper()
	require.Eventually(t, func() bool {
		r, c := s.hub.Counts()
		return r == rooms && c == connections
	}, patience, 5*time.Millisecond)
}

// client speaks the protocol frame by frame.
type client struct {
	t  testing.TB
	ws *websocket.Conn
}

func (s running) dial(t testing.TB, header http.Header) client {
	t.Helper()
	ws, _, err := websocket.Dial(t.Context(), s.URL()+"/meet", &websocket.DialOptions{HTTPHeader: header})
	require.NoError(t, err)
	t.Cleanup(func() { _ = ws.CloseNow() })
	return client{t, ws}
}

func (c client) send(f ...byte) error {
	return c.ws.Write(context.Background(), websocket.MessageBinary, f)
}

// next is nil once the connection has ended.
func (c client) next() []byte {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, f, _ := c.ws.Read(ctx)
	require.NoError(c.t, ctx.Err())
	return f
}

func (c client) greet(hello frame.Hello) error {
	require.NoError(c.t, c.send(hello.Bytes()...))
	_, err := frame.ParseWelcome(c.next())
	return err
}

func newHello(kind byte, room frame.ID) frame.Hello {
	hello := frame.Hello{Kind: kind, Room: room}
	_, _ = rand.Read(hello.Token[:])
	return hello
}

// pair opens a room, and seats a guest in slot 0.
func pair(t testing.TB, hostAt, guestAt running, room frame.ID) (host, guest client) {
	t.Helper()
	host, guest = hostAt.dial(t, nil), guestAt.dial(t, nil)
	require.NoError(t, host.greet(newHello(frame.Open, room)))
	require.NoError(t, guest.greet(newHello(frame.Enter, room)))
	require.Equal(t, []byte{frame.Arrived, 0}, host.next()[:2])
	return host, guest
}

func assertRelays(t testing.TB, host, guest client) {
	t.Helper()
	require.NoError(t, guest.send(frame.Relayed, 0, 'u', 'p'))
	assert.Equal(t, []byte{frame.Relayed, 0, 'u', 'p'}, host.next())
	require.NoError(t, host.send(frame.Relayed, 0, 'd'))
	assert.Equal(t, []byte{frame.Relayed, 0, 'd'}, guest.next())
}

// liveBytes is the heap and the goroutines' stacks.
func liveBytes() int {
	runtime.GC()
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc + m.StackInuse)
}
