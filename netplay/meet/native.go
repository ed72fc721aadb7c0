//go:build !js

package meet

import (
	"context"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

const (
	flushTimeout = time.Second
	// lookupTimeout is longer than the other steps, as a slow resolver says nothing about the server.
	lookupTimeout = 10 * time.Second
)

func thisPlatform() platform {
	return platform{dial: dialNative, ice: pion{}.runICE, channel: pion{}.runChannel}
}

func location() (page, fragment string) { return "", "" }

// nativeSocket writes on a goroutine, so that no send blocks.
type nativeSocket struct {
	ws      *websocket.Conn
	buffer  [frame.Max + 1]byte
	wake    chan struct{}
	written chan struct{}

	mutex sync.Mutex
	// queue holds frames, each after its length. An empty one asks to close.
	queue []byte
}

func dialNative(life context.Context, address string, timeout time.Duration) (socket, error) {
	ctx, cancel := context.WithCancel(life)
	defer cancel()
	watchdog := time.AfterFunc(timeout, cancel)
	defer watchdog.Stop()
	ws, response, err := websocket.Dial(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		DNSStart:          func(httptrace.DNSStartInfo) { watchdog.Reset(max(timeout, lookupTimeout)) },
		DNSDone:           func(httptrace.DNSDoneInfo) { watchdog.Reset(timeout) },
		TLSHandshakeStart: func() { watchdog.Reset(timeout) },
		TLSHandshakeDone:  func(tls.ConnectionState, error) { watchdog.Reset(timeout) },
		GotConn:           func(httptrace.GotConnInfo) { watchdog.Reset(timeout) },
	}), address, nil)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return nil, errSilent
	case response != nil:
		return nil, fmt.Errorf("it answers %d %s, and not as a meet server", response.StatusCode, http.StatusText(response.StatusCode))
	default:
		return nil, rootCause(err)
	}
	s := &nativeSocket{ws: ws, wake: make(chan struct{}, 1), written: make(chan struct{})}
	context.AfterFunc(life, func() { _ = ws.CloseNow() })
	go s.write(life)
	return s, nil
}

// rootCause leaves out the layers that only repeat the address.
func rootCause(err error) error {
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return failed.Err
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

func (s *nativeSocket) read() ([]byte, error) {
	_, message, err := s.ws.Reader(context.Background())
	size := 0
	for err == nil && size < len(s.buffer) {
		var n int
		n, err = message.Read(s.buffer[size:])
		size += n
	}
	if message == nil || err != io.EOF || size > frame.Max { //nolint:errorlint // A connection that ends inside a message wraps it.
		return nil, errLost
	}
	return s.buffer[:size], nil
}

func (s *nativeSocket) send(f []byte) {
	s.mutex.Lock()
	if len(s.queue) < maxQueued || len(f) <= 1 && len(s.queue) < 2*maxQueued {
		s.queue = append(binary.LittleEndian.AppendUint16(s.queue, uint16(len(f))), f...)
	}
	s.mutex.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *nativeSocket) write(life context.Context) {
	defer close(s.written)
	var batch []byte
	for {
		select {
		case <-s.wake:
		case <-life.Done():
			return
		}
		s.mutex.Lock()
		batch, s.queue = s.queue, batch[:0]
		s.mutex.Unlock()
		for rest := batch; len(rest) > 0; {
			end := 2 + int(binary.LittleEndian.Uint16(rest))
			if end == 2 {
				// This waits for the server's answer, which shows that it has read everything.
				_ = s.ws.Close(websocket.StatusNormalClosure, "")
				return
			}
			if s.ws.Write(context.Background(), websocket.MessageBinary, rest[2:end]) != nil {
				_ = s.ws.CloseNow()
				return
			}
			rest = rest[end:]
		}
	}
}

func (s *nativeSocket) flush() {
	s.send(nil)
	select {
	case <-s.written:
	case <-time.After(flushTimeout):
	}
}
