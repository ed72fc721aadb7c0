//go:build js

package meet

import (
	"context"
	"errors"
	"syscall/js"
)

// maxUnsent is three updates of a snapshot.
const maxUnsent = 56 << 10

// runChannel is a browser's end of a direct path. It calls the browser's own API, which is megabytes smaller than a binding.
func runChannel(ctx context.Context, a *attempt) error {
	servers := []any{}
	if a.stun != "" {
		servers = append(servers, object{"urls": "stun:" + a.stun})
	}
	var connection, channel js.Value
	if err := try(func() { connection = js.Global().Get("RTCPeerConnection").New(object{"iceServers": servers}) }); err != nil {
		return err
	}
	defer connection.Call("close")
	err := try(func() {
		channel = connection.Call("createDataChannel", "", object{"negotiated": true, "id": 0, "ordered": false, "maxRetransmits": 0})
	})
	if err != nil {
		return err
	}
	channel.Set("binaryType", "arraybuffer")
	on(ctx, channel, "open", func(js.Value) {
		a.opened(sendWhileClear(maxUnsent, func() int { return unsent(channel) }, func(datagram []byte) { sendBytes(channel, datagram) }))
	})
	on(ctx, channel, "message", func(event js.Value) { a.receive(messageBytes(event)) })
	on(ctx, channel, "close", func(js.Value) { a.stop() })
	on(ctx, connection, "icecandidate", func(event js.Value) {
		if found := event.Get("candidate"); found.Truthy() && found.Get("candidate").Truthy() {
			a.tell(signal{Candidate: found.Get("candidate").String()})
		}
	})
	on(ctx, connection, "connectionstatechange", func(js.Value) {
		if connection.Get("connectionState").String() == "failed" {
			a.stop()
		}
	})
	end := browserEnd{connection}
	if err := negotiate(ctx, a, end); err != nil {
		return err
	}
	a.trickle(ctx, func(candidate string) {
		_, _ = end.await("addIceCandidate", object{"candidate": candidate, "sdpMLineIndex": 0}) // The others may do.
	})
	return nil
}

// browserEnd is a [negotiator].
type browserEnd struct{ connection js.Value }

func (e browserEnd) create(kind string) (string, error) {
	method := "createAnswer"
	if kind == "offer" {
		method = "createOffer"
	}
	description, err := e.await(method)
	if err != nil {
		return "", err
	}
	return description.Get("sdp").String(), nil
}

func (e browserEnd) setLocal(kind, sdp string) error {
	_, err := e.await("setLocalDescription", object{"type": kind, "sdp": sdp})
	return err
}

func (e browserEnd) setRemote(kind, sdp string) error {
	_, err := e.await("setRemoteDescription", object{"type": kind, "sdp": sdp})
	return err
}

// await calls a method that returns a promise, and waits for that.
func (e browserEnd) await(method string, args ...any) (result js.Value, err error) {
	settled := make(chan struct{})
	resolve := js.FuncOf(func(_ js.Value, values []js.Value) any {
		result = values[0]
		close(settled)
		return nil
	})
	defer resolve.Release()
	reject := js.FuncOf(func(_ js.Value, values []js.Value) any {
		err = errors.New(js.Global().Call("String", values[0]).String())
		close(settled)
		return nil
	})
	defer reject.Release()
	if thrown := try(func() { e.connection.Call(method, args...).Call("then", resolve, reject) }); thrown != nil {
		return result, thrown
	}
	<-settled
	return result, err
}
