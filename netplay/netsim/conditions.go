package netsim

import (
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"time"

	"github.com/sameframe/sameframe/netplay"
)

// Conditions describe one direction of a path. The zero value is a perfect one.
// Shares are from 0 to 1.
type Conditions struct {
	// Latency is the mean time on the way: half the round trip.
	Latency time.Duration
	// Jitter is the most that a datagram is early or late. It reorders those sent close together.
	Jitter time.Duration
	// Loss is the share that never arrives. 1 is an outage.
	Loss float64
	// Burst is the mean number lost in a row. At 0 or 1, each is lost by itself.
	Burst int
	// Duplicate is the share that arrives twice.
	Duplicate float64
	// Reorder is the share that is held up for 20 to 100 ms more.
	Reorder float64
	// Damage is the share that is cut short or has a bit flipped.
	Damage float64
}

// Check says what is out of range, if anything.
func (c Conditions) Check() error {
	if c.Latency < 0 || c.Jitter < 0 || c.Latency > time.Hour || c.Jitter > time.Hour || c.Burst < 0 {
		return fmt.Errorf("the latency is %v, the jitter %v and the burst %d; none may be negative, nor a time over an hour", c.Latency, c.Jitter, c.Burst)
	}
	names := [...]string{"loss", "duplication", "reordering", "damage"}
	for i, share := range [...]float64{c.Loss, c.Duplicate, c.Reorder, c.Damage} {
		if !(share >= 0 && share <= 1) {
			return fmt.Errorf("the %s is %v; use a share from 0 to 1, such as 0.1 for 10%%", names[i], share)
		}
	}
	return nil
}

func (c Conditions) mustBeValid() {
	if err := c.Check(); err != nil {
		panic("netsim: " + err.Error())
	}
}

// dice draws the same numbers on every machine.
type dice struct{ source *rand.PCG }

func newDice(seed uint64) dice { return dice{rand.NewPCG(seed, 0x6e657473696d)} }

func (d dice) chance(share float64) bool {
	return share > 0 && float64(d.source.Uint64()>>11) < share*(1<<53)
}

func (d dice) below(n int64) int64 { return int64(d.source.Uint64() % uint64(n)) }

func (d dice) between(low, high time.Duration) time.Duration {
	return low + time.Duration(d.below(int64(high-low)+1))
}

type path struct {
	Conditions
	losing bool
}

// loses moves between a good and a losing state so that the mean loss and burst are as set.
func (p *path) loses(d dice) bool {
	switch burst := float64(p.Burst); {
	case p.Burst <= 1 || p.Loss == 0 || p.Loss*(burst+1) >= burst:
		p.losing = d.chance(p.Loss)
	case p.losing:
		p.losing = !d.chance(1 / burst)
	default:
		p.losing = d.chance(p.Loss / (burst * (1 - p.Loss)))
	}
	return p.losing
}

// carry puts a datagram that leaves at sent.At into a queue, as many times as it arrives.
func (p *path) carry(d dice, to *queue, sent netplay.Datagram) {
	if p.loses(d) {
		return
	}
	copies := 1
	if d.chance(p.Duplicate) {
		copies++
	}
	for range copies {
		arrival := sent
		arrival.At += max(p.Latency+d.between(-p.Jitter, p.Jitter), 0)
		if d.chance(p.Reorder) {
			arrival.At += d.between(20*time.Millisecond, 100*time.Millisecond)
		}
		arrival.Data = append(to.buffer(), sent.Data...)
		if size := int64(len(sent.Data)); size > 0 && d.chance(p.Damage) {
			if d.chance(0.5) {
				arrival.Data = arrival.Data[:d.below(size)]
			} else {
				arrival.Data[d.below(size)] ^= 1 << d.below(8)
			}
		}
		to.push(arrival)
	}
}

// mostQueued stands for a socket's buffer: past it, datagrams are lost.
const mostQueued = 4096

// queue holds datagrams in order of arrival, and reuses their memory.
type queue struct {
	waiting []netplay.Datagram
	free    [][]byte
	lent    []byte
}

func (q *queue) buffer() []byte {
	if len(q.free) == 0 {
		return make([]byte, 0, 128)
	}
	b := q.free[len(q.free)-1]
	q.free = q.free[:len(q.free)-1]
	return b[:0]
}

func (q *queue) push(d netplay.Datagram) {
	at := len(q.waiting)
	if at == mostQueued {
		return
	}
	for at > 0 && q.waiting[at-1].At > d.At {
		at--
	}
	q.waiting = slices.Insert(q.waiting, at, d)
}

// pop returns the fields apart, as they then stay in registers.
func (q *queue) pop(now time.Duration) (from net.Addr, data []byte, at time.Duration, ok bool) {
	if len(q.waiting) == 0 || q.waiting[0].At > now {
		return nil, nil, 0, false
	}
	from, data, at = q.waiting[0].From, q.waiting[0].Data, q.waiting[0].At
	q.waiting = slices.Delete(q.waiting, 0, 1)
	if q.lent != nil {
		q.free = append(q.free, q.lent)
	}
	q.lent = data
	return from, data, at, true
}
