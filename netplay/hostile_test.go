package netplay_test

import (
	"bytes"
	"math/rand/v2"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// overheard starts a match, and keeps what each peer receives and the keys for it.
type overheard struct {
	*table
	a, b     *peer
	received map[*peer][][]byte
	keys     map[*peer]*wire.Key
}

func overhear(t *testing.T) *overheard {
	tb := newTable(t, 1, usual())
	o := &overheard{tb, tb.host(netplay.Options{Ticks: shortened(300, 210)}), tb.join("B", netplay.Options{}), map[*peer][][]byte{}, map[*peer]*wire.Key{}}
	secret, err := wire.NewSecret(code)
	require.NoError(t, err)
	for _, p := range tb.peers {
		p.onReceive = func(d netplay.Datagram) bool {
			if g, ok := secret.OpenGreeting(d.Data); ok && g.Kind == wire.Welcome {
				o.keys[o.a], o.keys[o.b] = secret.Keys(g.Guest, g.Host)
			}
			o.received[p] = append(o.received[p], slices.Clone(d.Data))
			return true
		}
	}
	o.a.runTo(100)
	o.a.onReceive, o.b.onReceive = nil, nil
	return o
}

func calmMatch(t *testing.T) *overheard {
	o := overhear(t)
	o.finish(o.a, o.b)
	return o
}

// finishUndisturbed checks that the match goes exactly as one that nobody meddled with.
func (o *overheard) finishUndisturbed(t *testing.T, calm *overheard) {
	o.finish(o.a, o.b)
	o.verify()
	for i, p := range o.peers {
		got, want := p.Stats(), calm.peers[i].Stats()
		got.Damaged, got.Stale, got.Invalid, got.PacketsReceived, got.BytesReceived = 0, want.Stale, 0, want.PacketsReceived, want.BytesReceived
		assert.Equal(t, want, got)
		assert.Equal(t, calm.peers[i].match().ticks, p.match().ticks)
	}
}

func TestKeyedNonsenseIsDropped(t *testing.T) {
	t.Parallel()
	const startKind, stateKind = 2, 6
	seeded, calm := newTable(t, 1, usual()).input, calmMatch(t)
	chunk := func(number uint32, kind byte, total uint32) func(*wire.Packet, int) {
		return func(p *wire.Packet, _ int) {
			p.Flags |= wire.HasChunk
			p.Chunk = wire.Chunk{Number: number, Kind: kind, Total: total, Data: make([]byte, 1100)}
		}
	}
	tests := []struct {
		name string
		// spoil changes a real packet from that player.
		spoil    func(p *wire.Packet, sender int)
		hostOnly bool
	}{
		{name: "inputs for someone else's player", spoil: func(p *wire.Packet, sender int) {
			// The victim's own true inputs, and then some that it has yet to give.
			run := wire.Run{First: p.Acks[1-sender] + 1, Count: 40}
			for i := range run.Count {
				run.Inputs[i] = seeded(1-sender, run.First+sim.Tick(i))
			}
			p.Sent, p.Runs[1-sender] = 3, run
		}},
		{name: "inputs for a player who does not exist", spoil: func(p *wire.Packet, sender int) { p.Sent, p.Runs[7] = 128, p.Runs[sender] }},
		{name: "inputs far ahead", spoil: func(p *wire.Packet, sender int) { p.Runs[sender].First += 1_000_000 }},
		{name: "inputs after a gap", spoil: func(p *wire.Packet, sender int) { p.Runs[sender].First += 20 }},
		{name: "an input that changes", spoil: func(p *wire.Packet, sender int) { p.Runs[sender].Inputs[0] ^= punch }},
		{name: "a present far ahead", spoil: func(p *wire.Packet, _ int) { p.Head += 1_000_000 }},
		{name: "a digest from the future", spoil: func(p *wire.Packet, _ int) { p.Confirmed = p.Head + 1 }},
		{name: "an acknowledgement of what was never sent", spoil: func(p *wire.Packet, sender int) { p.Acks[1-sender] += 100 }},
		{name: "a receipt for what was never sent", spoil: func(p *wire.Packet, _ int) { p.Flags, p.Receipt = p.Flags|wire.HasReceipt, wire.Receipt{Next: 99} }},
		{name: "an oversized snapshot", spoil: chunk(9, startKind, 1<<30)},
		{name: "a state that nobody asked for", spoil: chunk(9, stateKind, 1<<20)},
		{name: "a chunk far ahead", spoil: chunk(1<<20, startKind, 1<<20)},
		{name: "a message of no kind", spoil: chunk(9, 99, 1100)},
		{name: "a guest's snapshot", spoil: chunk(9, startKind, 1<<20), hostOnly: true},
		{name: "a pause in another's name", spoil: func(p *wire.Packet, _ int) { p.Flags, p.Status.Paused = p.Flags|wire.HasStatus, 1 }, hostOnly: true},
		{name: "a guest that disconnects itself", hostOnly: true, spoil: func(p *wire.Packet, sender int) {
			p.Runs[sender].Inputs[p.Runs[sender].Count-1] = sim.Disconnected
		}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			o := overhear(t)
			victims := o.peers
			if tt.hostOnly {
				victims = victims[:1]
			}
			for i, victim := range victims {
				// The forgery comes first, with the same sequence number and from another address.
				victim.onReceive = func(d netplay.Datagram) bool {
					var p wire.Packet
					body, sequence, ok := o.keys[victim].Open(nil, d.Data)
					require.True(t, ok && p.Parse(body))
					tt.spoil(&p, 1-i)
					victim.inject(netsim.Addr("elsewhere"), o.keys[victim].Seal(nil, d.Data[0], sequence, p.Append(nil)))
					victim.injected = append(victim.injected, d)
					victim.onReceive = nil
					return false
				}
			}

			o.finishUndisturbed(t, calm)

			for _, victim := range victims {
				assert.Equal(t, int64(1), victim.Stats().Invalid)
			}
		})
	}
}

func TestRepeatedPacketsAreDropped(t *testing.T) {
	o := overhear(t)
	before := map[*peer]int64{}
	for _, p := range o.peers {
		before[p] = p.Stats().Stale
		for _, data := range o.received[p] {
			p.inject(netsim.Addr("elsewhere"), data)
		}
	}

	o.finishUndisturbed(t, calmMatch(t))

	for _, p := range o.peers {
		assert.Equal(t, int64(len(o.received[p])), p.Stats().Stale-before[p])
	}
}

func TestJunkIsDroppedAndHoldsNoMemory(t *testing.T) {
	rounds, perRound := 100, shortened(200, 20)
	o := overhear(t)
	wrong, err := wire.NewSecret("another sixteen characters")
	require.NoError(t, err)
	random := rand.NewChaCha8([32]byte{})
	for _, p := range o.peers {
		left := rounds
		p.afterUpdate = func() {
			for i := 0; i < perRound && left > 0; i += 2 {
				junk := make([]byte, random.Uint64()%1300)
				_, _ = random.Read(junk)
				p.inject(netsim.Addr("elsewhere"), junk)
				p.inject(netsim.Addr("elsewhere"), wrong.Greet(wire.Greeting{Kind: wire.Hello + byte(i%3), Version: 1, Guest: wire.NewNonce()}))
			}
			left--
		}
	}
	before := liveHeap()

	o.finish(o.a, o.b)

	assert.Less(t, liveHeap()-before, int64(512<<10), "16 MB of junk came; the test's own log takes the rest")
	o.finishUndisturbed(t, calmMatch(t))
	for _, p := range o.peers {
		assert.Equal(t, int64(rounds*perRound), p.Stats().Damaged)
	}
}

// A hello that was recorded in another session has a good seal, so it is answered.
// It is counted once no connect has followed it.
func TestHelloGetsNoLargerReplyAndLeavesNoTrace(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{})
	secret, err := wire.NewSecret(code)
	require.NoError(t, err)
	in, out := 0, 0
	a.onSend = func(_ net.Addr, data []byte) bool { out += len(data); return false }
	before := liveHeap()

	rounds := shortened(50, 3)
	for range rounds {
		for range 200 {
			hello := secret.Greet(wire.Greeting{Kind: wire.Hello, Version: wire.Version, Guest: wire.NewNonce()})
			in += len(hello)
			a.inject(netsim.Addr("elsewhere"), hello)
			a.inject(netsim.Addr("elsewhere"), secret.Greet(wire.Greeting{Kind: wire.Connect, Version: wire.Version, Guest: wire.NewNonce()}))
		}
		tb.network.Run(period)
	}
	tb.network.Run(6 * time.Second)

	assert.Equal(t, in, out)
	assert.Equal(t, int64(rounds*400), a.Stats().Stale)
	assert.Less(t, liveHeap()-before, int64(128<<10))
	assert.Empty(t, a.events)
}

func TestWrongCodeGetsNoAnswer(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{}), tb.join("B", netplay.Options{Code: "incorrect horse battery"})

	tb.untilOver(b)

	require.ErrorIs(t, b.err, netplay.ErrTimeout)
	assert.ErrorContains(t, b.err, "check the address and the join code")
	assert.Zero(t, a.Stats().PacketsSent)
	assert.Positive(t, a.Stats().Damaged)
}

func TestAnotherProtocolVersionIsNamed(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{}), tb.join("B", netplay.Options{})
	secret, err := wire.NewSecret(code)
	require.NoError(t, err)
	a.onSend = func(_ net.Addr, data []byte) bool {
		g, _ := secret.OpenGreeting(data)
		g.Version = 7
		b.inject(a.Addr(), secret.Greet(g))
		return false
	}

	tb.untilOver(b)

	assert.ErrorContains(t, b.err, "version 7 at the host and 2 at the guest")
}

func TestHostNamesAGuestsProtocolVersion(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, later := tb.host(netplay.Options{}), tb.network.Endpoint("later")
	secret, err := wire.NewSecret(code)
	require.NoError(t, err)
	later.Send(a.Addr(), secret.Greet(wire.Greeting{Kind: wire.Hello, Version: 7, Guest: wire.NewNonce()}))
	tb.network.Run(time.Second)
	d, _ := later.Receive()
	g, _ := secret.OpenGreeting(d.Data)
	require.Equal(t, byte(2), g.Version, "the guest learns the host's version")

	g.Kind, g.Version = wire.Connect, 7
	for range 3 {
		later.Send(a.Addr(), secret.Greet(g))
	}
	tb.network.Run(time.Second)

	require.Len(t, a.events, 1)
	assert.ErrorIs(t, a.events[0].Err, netplay.ErrIncompatible)
	assert.ErrorContains(t, a.events[0].Err, "version 2 at the host and 7 at the guest")
}

func TestStolenConnectGainsNothing(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Ticks: 20}), tb.join("B", netplay.Options{})
	stolen, reflected := 0, 0
	b.onSend = func(_ net.Addr, data []byte) bool {
		if data[0] == wire.Connect && stolen == 0 {
			stolen = len(data)
			a.inject(netsim.Addr("elsewhere"), data)
		}
		return true
	}
	a.onSend = func(to net.Addr, data []byte) bool {
		if to != b.Addr() {
			reflected += len(data)
		}
		return true
	}

	tb.finish(a, b)

	assert.LessOrEqual(t, reflected, stolen)
}

func TestUnreadableFirstMessageIsNamed(t *testing.T) {
	secret, err := wire.NewSecret(code)
	require.NoError(t, err)
	for sender, want := range []string{"the guest cannot read the host's match", "the host cannot read the guest's request"} {
		tb := newTable(t, 1, usual())
		_, b := tb.host(netplay.Options{}), tb.join("B", netplay.Options{})
		from := tb.peers[sender]
		var keys [2]*wire.Key
		from.onSend = func(to net.Addr, data []byte) bool {
			if g, ok := secret.OpenGreeting(data); ok {
				if g.Kind != wire.Hello {
					keys[1], keys[0] = secret.Keys(g.Guest, g.Host)
				}
				return true
			}
			var p wire.Packet
			body, sequence, ok := keys[sender].Open(nil, data)
			require.True(t, ok && p.Parse(body))
			clear(p.Chunk.Data)
			from.Endpoint.Send(to, keys[sender].Seal(nil, data[0], sequence, p.Append(nil)))
			return false
		}

		tb.network.Run(time.Second)

		assert.ErrorIs(t, b.err, netplay.ErrIncompatible)
		assert.ErrorContains(t, b.err, want)
	}
}

func TestNothingIsSentInTheClear(t *testing.T) {
	o := overhear(t)
	for _, data := range slices.Concat(o.received[o.a], o.received[o.b]) {
		assert.False(t, bytes.Contains(data, []byte("fighter")) || bytes.Contains(data, []byte("horse")))
	}
}
