package netsim_test

import (
	"encoding/binary"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
)

const (
	sent = 20_000
	gap  = 10 * time.Millisecond
)

func Example() {
	network := netsim.New(1, netsim.Conditions{Latency: 50 * time.Millisecond})
	a, b := network.Endpoint("a"), network.Endpoint("b")
	a.Send(b.Addr(), []byte("hello"))
	network.Run(time.Second)
	d, _ := b.Receive()
	fmt.Printf("%s from %v at %v\n", d.Data, d.From, d.At)
	// Output: hello from a at 50ms
}

// arrivals sends numbered datagrams, and returns the numbers and delays of the whole ones that come.
func arrivals(seed uint64, c netsim.Conditions, degrade bool) (numbers []int, delays []time.Duration, damaged int) {
	network := netsim.New(seed, netsim.Conditions{})
	a, b := network.Endpoint("a"), network.Endpoint("b")
	var receiver netplay.Transport = b
	if degrade {
		receiver = netsim.Degrade(b, seed, c)
	} else {
		a.SetPath(b, c)
	}
	for i := range uint32(sent + 100) {
		if i < sent {
			a.Send(b.Addr(), binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, i), i))
		}
		network.Run(gap)
		for d, ok := receiver.Receive(); ok; d, ok = receiver.Receive() {
			if len(d.Data) != 8 || !slices.Equal(d.Data[:4], d.Data[4:]) {
				damaged++
				continue
			}
			number := int(binary.LittleEndian.Uint32(d.Data))
			numbers, delays = append(numbers, number), append(delays, d.At-time.Duration(number)*gap)
		}
	}
	return numbers, delays, damaged
}

func TestConditions(t *testing.T) {
	for _, degrade := range []bool{false, true} {
		t.Run(fmt.Sprint("degrade ", degrade), func(t *testing.T) {
			numbers, delays, _ := arrivals(1, netsim.Conditions{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond}, degrade)
			assert.Len(t, numbers, sent)
			assert.InDelta(t, 30*time.Millisecond, slices.Min(delays), float64(time.Millisecond))
			assert.InDelta(t, 70*time.Millisecond, slices.Max(delays), float64(time.Millisecond))

			numbers, _, _ = arrivals(1, netsim.Conditions{Loss: 0.1}, degrade)
			assert.InEpsilon(t, 0.9*sent, len(numbers), 0.01)
			assert.True(t, slices.IsSorted(numbers))

			numbers, _, _ = arrivals(1, netsim.Conditions{Duplicate: 0.3}, degrade)
			assert.InEpsilon(t, 1.3*sent, len(numbers), 0.01)

			numbers, _, _ = arrivals(1, netsim.Conditions{Reorder: 0.1}, degrade)
			assert.Len(t, numbers, sent)
			assert.False(t, slices.IsSorted(numbers))

			_, _, damaged := arrivals(1, netsim.Conditions{Damage: 0.2}, degrade)
			assert.InEpsilon(t, 0.2*sent, damaged, 0.05)
		})
	}
}

func TestBurstsKeepTheMeanLoss(t *testing.T) {
	numbers, _, _ := arrivals(1, netsim.Conditions{Loss: 0.2, Burst: 5}, false)
	bursts := 0
	for i := 1; i < len(numbers); i++ {
		if numbers[i] > numbers[i-1]+1 {
			bursts++
		}
	}
	assert.InEpsilon(t, 0.2*sent, sent-len(numbers), 0.1)
	assert.InEpsilon(t, 5, float64(sent-len(numbers))/float64(bursts), 0.1)
}

func TestSeedDecidesTheRun(t *testing.T) {
	c := netsim.Conditions{Latency: 50 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1, Damage: 0.1}
	first, _, _ := arrivals(1, c, false)
	again, _, _ := arrivals(1, c, false)
	other, _, _ := arrivals(2, c, false)
	assert.Equal(t, first, again)
	assert.NotEqual(t, first, other)
}

func TestOutageIsOneWay(t *testing.T) {
	network := netsim.New(1, netsim.Conditions{})
	a, b := network.Endpoint("a"), network.Endpoint("b")
	a.SetPath(b, netsim.Conditions{Loss: 1, Burst: 4})
	a.Send(b.Addr(), []byte{1})
	b.Send(a.Addr(), []byte{1})
	_, atA := a.Receive()
	_, atB := b.Receive()
	assert.True(t, atA)
	assert.False(t, atB)
}

func TestDriftSlowsTheClockAndItsUpdates(t *testing.T) {
	network := netsim.New(1, netsim.Conditions{})
	e, updates := network.Endpoint("a"), 0
	e.SetDrift(-0.005)
	e.Every(gap, func() { updates++ })

	network.Run(100 * time.Second)
	e.Jump(-time.Hour)

	assert.InDelta(t, 9950, updates, 1)
	assert.Equal(t, 99500*time.Millisecond-time.Hour, e.Now())
}

func TestMistakes(t *testing.T) {
	require.ErrorContains(t, netsim.Conditions{Loss: 10}.Check(), "such as 0.1 for 10%")
	assert.Panics(t, func() { netsim.New(1, netsim.Conditions{Latency: -1}) })
	network := netsim.New(1, netsim.Conditions{})
	network.Endpoint("a")
	assert.PanicsWithValue(t, `netsim: the address "a" is taken; give each endpoint its own`, func() { network.Endpoint("a") })
}
