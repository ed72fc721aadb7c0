//go:build !js

package meet

import (
	"bytes"
	"context"
	"encoding/binary"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/netplay"
)

// FuzzServerFrames gives a room whatever a server can send, and whatever signals a peer with the code can seal.
func FuzzServerFrames(f *testing.F) {
	arrived := "\x05\x00" + "sixteen byte id."
	for _, isHost := range []bool{false, true} {
		f.Add(isHost, []byte(arrived+"\n\x82\x00datagram\n\x07\n\x06\x00\n\x08\n\x04\x09"))
		f.Add(isHost, []byte(arrived+"\n\x83\x00"+`{"abilities":{"ice":true}}`+"\n\x83\x00"+`{"description":"a b"}`+"\n\x83\x00"+`{"candidate":"c"}`))
	}
	f.Fuzz(func(t *testing.T, isHost bool, frames []byte) {
		r, sent := offline(isHost)
		defer r.stop()
		r.platform.ice = func(ctx context.Context, a *attempt) error {
			a.description(ctx)
			a.trickle(ctx, func(string) {})
			return nil
		}
		r.platform.channel = r.platform.ice
		r.mutex.Lock()
		defer r.mutex.Unlock()

		for i, f := range bytes.Split(frames, []byte("\n")) {
			_, _ = frame.ParseWelcome(f)
			_ = r.handle(r.uplink, time.Duration(i)*time.Second, f)
			if len(f) > frame.Header && f[0] == relaySignal {
				for _, p := range r.peers {
					number := binary.LittleEndian.AppendUint32(nil, 1+uint32(f[1]))
					p.hearSignal(time.Duration(i)*time.Second, r.signalKey.Seal(number, nil, f[frame.Header:], signalContext(!isHost, p.guestID(), number)))
				}
			}
		}

		require.LessOrEqual(t, len(r.peers), maxPeers)
		for d, ok := r.Receive(); ok; d, ok = r.Receive() {
			require.LessOrEqual(t, len(d.Data), netplay.MaxDatagram)
			require.Equal(t, isHost, d.From != r.Host(), "only the host can be heard as the host")
		}
		for _, f := range sent.frames {
			require.Equal(t, byte(relaySignal), f[0])
		}
	})
}

func FuzzLink(f *testing.F) {
	f.Add("https://play.example/a/b.html?c#" + sampleCode)
	f.Add("<[::1]:7080#" + sampleCode + "&server=play.example>")
	f.Fuzz(func(t *testing.T, link string) {
		in, err := parseLink(link, &Options{})
		if err != nil {
			require.ErrorIs(t, err, ErrBadLink)
			return
		}
		again, err := parseLink(in.link(), &Options{})
		require.NoError(t, err)
		require.Equal(t, in.code, again.code)
		require.Equal(t, in.server.Host, again.server.Host)
	})
}
