package netsim

import (
	"net"
	"time"

	"github.com/sameframe/sameframe/netplay"
)

// Degrade returns a transport that puts the conditions on what t receives, in
// t's own time. Degrade both peers to feel a bad network over loopback: the
// round trip is then twice the latency. It panics if c fails [Conditions.Check].
func Degrade(t netplay.Transport, seed uint64, c Conditions) netplay.Transport {
	c.mustBeValid()
	d := &degraded{inner: t, dice: newDice(seed), path: path{Conditions: c}}
	if relay, ok := t.(netplay.Relay); ok {
		return degradedRelay{d, relay}
	}
	return d
}

type degradedRelay struct {
	*degraded
	relay netplay.Relay
}

func (t degradedRelay) Connected() (bool, error)      { return t.relay.Connected() }
func (t degradedRelay) Path(to net.Addr) netplay.Path { return t.relay.Path(to) }

// degraded delays only arrivals, so a goodbye still leaves before its sender exits.
type degraded struct {
	inner netplay.Transport
	dice  dice
	path  path
	inbox queue
}

func (t *degraded) Now() time.Duration { return t.inner.Now() }

func (t *degraded) Err() error {
	if inner, ok := t.inner.(interface{ Err() error }); ok {
		return inner.Err()
	}
	return nil
}

func (t *degraded) Send(to net.Addr, data []byte) { t.inner.Send(to, data) }

func (t *degraded) Receive() (netplay.Datagram, bool) {
	for range mostQueued {
		d, ok := t.inner.Receive()
		if !ok {
			break
		}
		t.path.carry(t.dice, &t.inbox, d)
	}
	from, data, at, ok := t.inbox.pop(t.Now())
	return netplay.Datagram{From: from, Data: data, At: at}, ok
}
