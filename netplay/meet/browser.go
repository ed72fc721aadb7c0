//go:build js

package meet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall/js"
	"time"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

// object is a JavaScript object literal.
type object = map[string]any

// hiddenSteps are TCP, TLS and the upgrade, which a browser does not tell apart.
const hiddenSteps = 3

func thisPlatform() platform {
	p := platform{dial: dialBrowser}
	if js.Global().Get("RTCPeerConnection").Truthy() {
		p.channel = runChannel
	}
	return p
}

func location() (page, fragment string) {
	here := js.Global().Get("location")
	if !here.Truthy() {
		return "", ""
	}
	return here.Get("origin").String() + here.Get("pathname").String(), strings.TrimPrefix(here.Get("hash").String(), "#")
}

// try turns an exception into an error.
func try(call func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = errors.New(thrown.Get("message").String())
		default:
			panic(thrown)
		}
	}()
	call()
	return nil
}

// on handles an event until ctx ends. The handler must not block.
func on(ctx context.Context, target js.Value, event string, handle func(event js.Value)) {
	handler := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	target.Set("on"+event, handler)
	context.AfterFunc(ctx, func() {
		target.Set("on"+event, js.Null())
		handler.Release()
	})
}

// messageBytes returns a binary message's content, or nil for text or one that is too long.
func messageBytes(event js.Value) []byte {
	data := event.Get("data")
	if data.Type() != js.TypeObject || data.Get("byteLength").Int() > frame.Max {
		return nil
	}
	array := js.Global().Get("Uint8Array").New(data)
	message := make([]byte, array.Length())
	js.CopyBytesToGo(message, array)
	return message
}

// unsent is the bytes that wait in a WebSocket or a data channel.
func unsent(in js.Value) int { return in.Get("bufferedAmount").Int() }

func sendBytes(to js.Value, data []byte) {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	_ = try(func() { to.Call("send", array) }) // It has just closed, and its handler will say so.
}

// browserSocket is the browser's own WebSocket, whose send never blocks.
type browserSocket struct {
	ws     js.Value
	frames chan []byte
	closed <-chan struct{}
}

func dialBrowser(life context.Context, address string, timeout time.Duration) (socket, error) {
	var ws js.Value
	if err := try(func() { ws = js.Global().Get("WebSocket").New(address) }); err != nil {
		return nil, fmt.Errorf("the browser refuses: %w", err)
	}
	ctx, end := context.WithCancelCause(life)
	s := &browserSocket{ws: ws, frames: make(chan []byte, 2*inboxSize), closed: ctx.Done()}
	opened := make(chan struct{})
	ws.Set("binaryType", "arraybuffer")
	on(ctx, ws, "open", func(js.Value) { close(opened) })
	on(ctx, ws, "close", func(js.Value) { end(errors.New("the browser could not connect")) })
	on(ctx, ws, "message", func(event js.Value) {
		select {
		case s.frames <- messageBytes(event):
		default:
			// The lost frame may have numbered a guest, so start afresh.
			end(errLost)
		}
	})
	context.AfterFunc(ctx, s.flush)
	defer afterAwake(hiddenSteps*timeout, func() { end(errSilent) })()
	select {
	case <-opened:
		return s, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (s *browserSocket) read() ([]byte, error) {
	select {
	case f := <-s.frames:
		return f, nil
	case <-s.closed:
		if len(s.frames) > 0 {
			return <-s.frames, nil
		}
		return nil, errLost
	}
}

func (s *browserSocket) send(f []byte) {
	const open = 1
	limit := maxQueued
	if f[0] < frame.Relayed {
		limit *= 2
	}
	if s.ws.Get("readyState").Int() == open && unsent(s.ws) < limit {
		sendBytes(s.ws, f)
	}
}

// flush leaves the rest to the browser, which sends what is queued before it closes.
func (s *browserSocket) flush() { s.ws.Call("close") }
