package hub

import (
	"bytes"
	"errors"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

// peer is a client, with the frames that it was sent.
type peer struct {
	*Client
	frames [][]byte
	closed bool
}

func (p *peer) Send(f []byte) { p.frames = append(p.frames, bytes.Clone(f)) }
func (p *peer) Close()        { p.closed = true }

func (p *peer) say(f ...byte) error { return p.Receive(time.Now(), f) }

func (p *peer) take() (frames [][]byte) {
	frames, p.frames = p.frames, nil
	return frames
}

func hello(kind, room, token byte) frame.Hello {
	return frame.Hello{Kind: kind, Room: frame.ID{room}, Token: frame.Token{token}}
}

func try(h *Hub, from string, hello frame.Hello) (p *peer, err error) {
	p = &peer{}
	if p.Client, err = h.Connect(netip.MustParseAddr(from), p); err != nil {
		return nil, err
	}
	if err = p.say(hello.Bytes()...); err != nil {
		p.Gone()
	}
	return p, err
}

func refusal(h *Hub, from string, hello frame.Hello) error {
	_, err := try(h, from, hello)
	return err
}

// admit returns a client whose welcome has been taken.
func admit(t *testing.T, h *Hub, hello frame.Hello) *peer {
	t.Helper()
	p, err := try(h, "192.0.2.1", hello)
	require.NoError(t, err)
	require.Equal(t, byte(frame.Welcome), p.frames[0][0])
	p.frames = p.frames[1:]
	return p
}

func arrived(slot, token byte) []byte {
	id := frame.Token{token}.ID()
	return append([]byte{frame.Arrived, slot}, id[:]...)
}

func TestFramesGoOnlyBetweenAHostAndItsOwnGuests(t *testing.T) {
	h := &Hub{Limits: DefaultLimits()}
	host, first, second := admit(t, h, hello(frame.Open, 1, 1)), admit(t, h, hello(frame.Enter, 1, 2)), admit(t, h, hello(frame.Enter, 1, 3))
	otherHost, otherGuest := admit(t, h, hello(frame.Open, 2, 4)), admit(t, h, hello(frame.Enter, 2, 5))
	assert.Equal(t, [][]byte{arrived(0, 2), arrived(1, 3)}, host.take())
	otherHost.take()

	require.NoError(t, errors.Join(host.say(0x80, 1, 'a'), host.say(0x80, 9, 'b'), second.say(0x81, 0, 'c'), first.say(frame.Ping), first.say(frame.Bye)))
	first.Gone()

	assert.Equal(t, [][]byte{{0x81, 1, 'c'}, {frame.Left, 0}}, host.take(), "a guest cannot name another's slot")
	assert.Equal(t, [][]byte{{frame.Ping}}, first.take())
	assert.Equal(t, [][]byte{{0x80, 1, 'a'}}, second.take())
	assert.Empty(t, append(otherHost.take(), otherGuest.take()...))
	assert.False(t, host.closed || second.closed, "a guest's goodbye closes no room")
}

func TestARoomIsYieldedOnlyToItsOwnHost(t *testing.T) {
	h := &Hub{Limits: DefaultLimits()}
	host := admit(t, h, hello(frame.Open, 1, 1))

	require.ErrorIs(t, h.Yield(frame.ID{1}, frame.Token{2}.ID()), frame.RoomTaken)
	assert.False(t, host.closed)
	admit(t, h, hello(frame.Enter, 1, 3))

	require.NoError(t, h.Yield(frame.ID{1}, frame.Token{1}.ID()))
	assert.ErrorIs(t, refusal(h, "192.0.2.2", hello(frame.Enter, 1, 4)), frame.NoRoom)
}

func TestOnlyItsTokenRetakesAPlace(t *testing.T) {
	h := &Hub{Limits: DefaultLimits()}
	host, guest := admit(t, h, hello(frame.Open, 1, 1)), admit(t, h, hello(frame.Enter, 1, 2))
	require.ErrorIs(t, refusal(h, "192.0.2.2", hello(frame.Open, 1, 2)), frame.RoomTaken)
	// A guest is told the host's ID, which must not do for its token.
	require.ErrorIs(t, refusal(h, "192.0.2.2", frame.Hello{Kind: frame.Open, Room: frame.ID{1}, Token: frame.Token(frame.Token{1}.ID())}), frame.RoomTaken)

	hostAgain, guestAgain := admit(t, h, hello(frame.Open, 1, 1)), admit(t, h, hello(frame.Enter, 1, 2))
	assert.True(t, host.closed && guest.closed)
	require.NoError(t, errors.Join(host.say(frame.Bye), guest.say(0x80, 0, 'x')))
	host.Gone()
	guest.Gone()
	require.NoError(t, guestAgain.say(0x80, 0, 'y'))

	assert.Equal(t, [][]byte{arrived(0, 2), arrived(0, 2), {0x80, 0, 'y'}}, hostAgain.take())
}

func TestARoomWaitsForItsHostAndThenEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &Hub{Limits: DefaultLimits()}
		admit(t, h, hello(frame.Open, 1, 1)).Gone()
		time.Sleep(KeepFor - time.Second)

		require.ErrorIs(t, refusal(h, "192.0.2.2", hello(frame.Open, 1, 9)), frame.RoomTaken)
		require.ErrorIs(t, refusal(h, "192.0.2.2", hello(frame.Enter, 1, 9)), frame.NoRoom)
		returning := hello(frame.Enter, 1, 2)
		returning.Host = frame.Token{1}.ID()
		guest := admit(t, h, returning)
		host := admit(t, h, hello(frame.Open, 1, 1))
		time.Sleep(2 * KeepFor)
		assert.Len(t, h.rooms, 1)

		host.Gone()
		time.Sleep(KeepFor + time.Second)
		synctest.Wait()
		assert.True(t, guest.closed)
		guest.Gone()
		assert.Empty(t, h.rooms)
		assert.Empty(t, h.addresses)
	})
}

func TestEachLimitHasItsRefusal(t *testing.T) {
	h := &Hub{Limits: Limits{Rooms: 2, Connections: 5, Guests: 1, AddressRooms: 1, AddressConnections: 2, Rate: 1 << 20}}
	for i, step := range []struct {
		from  string
		hello frame.Hello
		want  error
	}{
		{"2001:db8::1", hello(frame.Open, 1, 1), nil},
		{"2001:db8::2", hello(frame.Open, 2, 2), frame.TooManyRooms},
		{"192.0.2.1", hello(frame.Open, 2, 2), nil},
		{"192.0.2.2", hello(frame.Open, 3, 3), frame.ServerFull},
		{"::ffff:192.0.2.1", hello(frame.Enter, 1, 4), nil},
		{"192.0.2.1", hello(frame.Enter, 2, 5), frame.TooManyConnections},
		{"192.0.2.2", hello(frame.Enter, 1, 5), frame.RoomFull},
		{"192.0.2.2", hello(frame.Enter, 3, 5), frame.NoRoom},
		{"192.0.2.2", hello(frame.Enter, 2, 5), nil},
	} {
		assert.Equal(t, step.want, refusal(h, step.from, step.hello), "step %d", i)
	}
	_, err := h.Connect(netip.MustParseAddr("192.0.2.3"), &peer{})
	require.NoError(t, err)
	assert.Equal(t, frame.ServerFull, refusal(h, "192.0.2.4", hello(frame.Enter, 1, 6)))
}

func TestTheRateAllowsASnapshotAndNoFlood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &Hub{Limits: DefaultLimits()}
		host := admit(t, h, hello(frame.Open, 1, 1))
		large := append([]byte{0x80, 0}, make([]byte, 1200)...)
		for range 600 {
			for range 20 {
				require.NoError(t, host.say(large...))
			}
			time.Sleep(time.Second / 60)
		}

		sent := 0
		for ; host.say(frame.Ping) == nil; sent++ {
		}
		assert.InDelta(t, (2<<20)/256, sent, 1)
		assert.Equal(t, frame.TooFast, host.say(frame.Ping))
	})
}

func TestAnAddressThatSendsTooMuchLosesOnlyPackets(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &Hub{Limits: DefaultLimits()}
		h.Limits.Rate = 11 * 256
		host := admit(t, h, hello(frame.Open, 1, 1))
		for token := range byte(8) {
			guest := admit(t, h, hello(frame.Enter, 1, 2+token))
			for range 10 {
				require.NoError(t, guest.say(0x80, 0, 'x'))
			}
		}
		assert.Len(t, host.take(), 8+4*11)
	})
}

// FuzzClientFrames lets four clients send anything beside a room whose ID they do not know.
func FuzzClientFrames(f *testing.F) {
	script := func(frames ...[]byte) []byte { return bytes.Join(frames, []byte("\n")) }
	from := func(client byte, f ...byte) []byte { return append([]byte{client}, f...) }
	f.Add(script(from(0, hello(frame.Open, 1, 1).Bytes()...), from(1, hello(frame.Enter, 1, 2).Bytes()...), from(1, 0x80, 0, 1), from(0, 0x80, 0, 1),
		from(2, hello(frame.Open, 1, 1).Bytes()...), from(1, frame.Ping), from(1), from(2, frame.Bye), from(3, frame.Open, 9)))
	f.Fuzz(func(t *testing.T, data []byte) {
		h := &Hub{Limits: DefaultLimits()}
		private := frame.Hello{Kind: frame.Open, Room: frame.Token{'r'}.ID(), Token: frame.Token{'h'}}
		bystander := admit(t, h, private)
		var clients [4]*peer
		for line := range bytes.SplitSeq(data, []byte("\n")) {
			if len(line) == 0 || bytes.Contains(line, private.Room[:]) {
				continue
			}
			p := &clients[line[0]%4]
			if *p == nil {
				*p = &peer{}
				(*p).Client, _ = h.Connect(netip.MustParseAddr("192.0.2.2"), *p)
			}
			if err := (*p).say(bytes.Clone(line[1:])...); err != nil {
				require.IsType(t, frame.Malformed, err)
				(*p).Gone()
				*p = nil
			}
		}
		for _, p := range clients {
			if p != nil {
				p.Gone()
			}
		}
		assert.Empty(t, bystander.take())
		assert.False(t, bystander.closed)
		bystander.Gone()
		for id, r := range h.rooms {
			require.NoError(t, h.Yield(id, r.hostID))
		}
		assert.Empty(t, h.addresses)
		assert.Zero(t, h.connections)
	})
}
