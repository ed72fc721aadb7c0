package wire_test

import (
	"encoding/hex"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

func TestBodyIsAsDocumented(t *testing.T) {
	p := wire.Packet{Flags: wire.HasPlay | wire.Seated, Head: 300, Lead: 3, Pace: -50, UpstreamMillis: 90, Confirmed: 298, Digest: 0x04030201, Acked: 1, Sent: 2}
	p.Acks[0], p.Runs[1] = 299, wire.Run{First: 299, Count: 4, Inputs: [wire.MaxRun]sim.Input{5, 5, 4, 4}}
	want := "30" + "ac02" + "06" + "63" + "5a" + "03" + "01020304" + "01" + "02" + "01" + "01" + "04" + "05" + "05" + "01"

	body := p.Append(nil)

	assert.Equal(t, want, hex.EncodeToString(body))
	var parsed wire.Packet
	require.True(t, parsed.Parse(body))
	assert.Equal(t, p, parsed)
	for size := range body {
		assert.False(t, parsed.Parse(body[:size]))
	}
}

func TestRunsShareAFullPacket(t *testing.T) {
	p := wire.Packet{Flags: wire.HasPlay, Sent: 255}
	random := rand.NewPCG(1, 2)
	for player := range p.Runs {
		p.Runs[player].Count = wire.MaxRun
		for i := range wire.MaxRun {
			p.Runs[player].Inputs[i] = sim.Input(random.Uint64())
		}
	}

	body := p.Append(nil)

	assert.LessOrEqual(t, len(body), wire.MaxBody)
	var parsed wire.Packet
	require.True(t, parsed.Parse(body))
	for player, run := range parsed.Runs {
		assert.GreaterOrEqual(t, run.Count, 13)
		assert.Equal(t, p.Runs[player].Inputs[:run.Count], run.Inputs[:run.Count])
	}
}

func TestSealCoversEveryBit(t *testing.T) {
	secret, err := wire.NewSecret(wire.NewCode())
	require.NoError(t, err)
	toHost, toGuest := secret.Keys(wire.Nonce{1}, wire.Nonce{2})
	datagram, greeting := toHost.Seal(nil, 3, 77, []byte("body")), secret.Greet(wire.Greeting{Kind: wire.Hello})
	opens := func(k *wire.Key) bool { _, _, ok := k.Open(nil, datagram); return ok }
	greets := func() bool { _, ok := secret.OpenGreeting(greeting); return ok }
	require.True(t, opens(toHost) && greets())
	assert.False(t, opens(toGuest), "a packet cannot be reflected")

	for bit := range 8 * len(greeting) {
		flip := func() { datagram[bit/8%len(datagram)] ^= 1 << (bit % 8); greeting[bit/8] ^= 1 << (bit % 8) }
		flip()
		require.False(t, opens(toHost) || greets(), "bit %d", bit)
		flip()
	}
}

func TestSeenAgreesWithASet(t *testing.T) {
	var seen wire.Seen
	set, random := map[uint32]bool{}, rand.New(rand.NewPCG(1, 2))
	for i := range uint32(50_000) {
		n := 1 + i + random.Uint32N(1500) + i/10_000*5000
		require.Equal(t, set[n] || n+1024 <= seen.Newest, seen.Has(n))
		if !seen.Has(n) {
			seen.Add(n)
			set[n] = true
		}
	}
}

func TestMessagesSurviveLossAndReordering(t *testing.T) {
	source := rand.NewChaCha8([32]byte{})
	var sender wire.Sender
	var receiver wire.Receiver
	var want, got [][]byte
	for _, size := range []int{1, 1100, 1101, 2200, 2200, 600_000, 5} {
		message := make([]byte, size)
		_, _ = source.Read(message)
		want = append(want, message)
		sender.Queue(1, message)
	}
	for now := time.Duration(0); !sender.Idle(); now++ {
		require.Less(t, now, time.Duration(500))
		for c := range sender.Due(now, 5) {
			if source.Uint64()%3 > 0 && !receiver.Has(c) {
				require.True(t, receiver.Plausible(c))
				receiver.Add(c)
			}
		}
		for _, message := receiver.Next(); message != nil; _, message = receiver.Next() {
			got = append(got, message)
		}
		sender.Acknowledge(receiver.Receipt())
	}
	assert.Equal(t, want, got)
}

func TestMessageMayBeLargerThanAReplaysHeader(t *testing.T) {
	type blob struct{ Data []byte }
	var got blob
	message, err := wire.Encode(&blob{make([]byte, 20<<20)}, 32<<20)
	require.NoError(t, err)

	require.NoError(t, wire.Decode(message, 32<<20, &got))

	assert.Len(t, got.Data, 20<<20)
}

func TestBombCostsNoMemory(t *testing.T) {
	type blob struct{ Data []byte }
	bomb, err := wire.Encode(&blob{make([]byte, 16<<20)}, 32<<20)
	require.NoError(t, err)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)

	err = wire.Decode(bomb, 8<<20, &blob{})

	runtime.ReadMemStats(&after)
	assert.ErrorContains(t, err, "more than the limit")
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1<<20))
}
