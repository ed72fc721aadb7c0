package netplay_test

import (
	"errors"
	"fmt"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/testdata/brawl"
)

const (
	netplayCode   = "sixteen characters"
	netplayPeriod = time.Second / 60
)

// netplayPeer is a bot at a session, and its transport.
type netplayPeer struct {
	*netsim.Endpoint
	session  *netplay.Session
	hashes   map[sim.Tick]uint64
	inputs   [][]sim.Input
	finished bool
	err      error
	// tamper replaces a datagram on its way out.
	tamper func(datagram []byte) []byte
}

func (p *netplayPeer) Send(to net.Addr, datagram []byte) {
	if len(datagram) > netplay.MaxDatagram {
		panic("a datagram is too long")
	}
	if p.tamper != nil {
		datagram = p.tamper(datagram)
	}
	p.Endpoint.Send(to, datagram)
}

// netplayOpen adds peer 0 as the host, and any other as a guest or a spectator.
func netplayOpen(t *testing.T, g *sim.Game, network *netsim.Network, number int, watch bool, o netplay.Options) *netplayPeer {
	p := &netplayPeer{Endpoint: network.Endpoint(netsim.Addr(fmt.Sprint(number))), hashes: map[sim.Tick]uint64{}}
	o.Code, o.OnTick = netplayCode, func(w *sim.World) {
		row := make([]sim.Input, w.Players())
		for player := range row {
			row[player] = w.Input(player)
		}
		p.hashes[w.Tick()], p.inputs = w.Hash(), append(p.inputs, row)
	}
	inputs, hands := make([]sim.Input, 1), bot.New(1, number, 2)
	var err error
	switch {
	case number == 0:
		p.session, err = netplay.Host(g, p, o)
	case watch:
		inputs = nil
		p.session, err = netplay.Watch(g, p, netsim.Addr("0"), o)
	default:
		p.session, err = netplay.Join(g, p, netsim.Addr("0"), o)
	}
	require.NoError(t, err)
	p.session.Predicted()
	p.Every(netplayPeriod, func() {
		for i := range inputs {
			inputs[i] = hands.Next()
		}
		var events []netplay.Event
		events, p.err = p.session.Update(inputs...)
		for _, e := range events {
			p.finished = p.finished || e.Kind == netplay.Finished
		}
	})
	return p
}

// netplayOffline returns the hashes that the host's confirmed inputs give with no session.
func netplayOffline(t *testing.T, g *sim.Game, host *netplayPeer) map[sim.Tick]uint64 {
	hashes := map[sim.Tick]uint64{}
	if host.session.Confirmed() != nil {
		w, err := g.NewWorld(host.session.Confirmed().Match())
		require.NoError(t, err)
		for _, row := range host.inputs {
			w.Step(row...)
			hashes[w.Tick()] = w.Hash()
		}
	}
	return hashes
}

func FuzzNetplayBody(f *testing.F) {
	f.Add([]byte("\x30\xac\x02\x06\x03\x01\x02\x03\x04\x01\x02\x01\x01\x04\x05\x05\x01"))
	f.Add([]byte("\x0f\x01\x00\x05\x02\x01\x04\x00\x01\x02\x02hi\x01\x02\x03\x04\x05"))
	f.Fuzz(func(t *testing.T, body []byte) {
		var first, second wire.Packet
		// Near the limit, encoding may cut runs short.
		if !first.Parse(body) || len(body) > wire.MaxBody/sim.MaxPlayers/2 {
			return
		}
		require.True(t, second.Parse(first.Append(nil)))
		require.Equal(t, first, second)
	})
}

// FuzzNetplayPackets changes the bodies of some of one peer's packets, and repairs their seals.
func FuzzNetplayPackets(f *testing.F) {
	f.Add(false, uint8(0), uint8(1), uint16(20), []byte{1})
	f.Add(true, uint8(3), uint8(4), uint16(30), []byte{0xff, 0x01})
	f.Add(false, uint8(40), uint8(9), uint16(5), []byte{0x10})
	f.Add(true, uint8(50), uint8(1), uint16(0), []byte{0x80})
	f.Add(true, uint8(30), uint8(200), uint16(7), []byte{0, 0, 1})
	g, err := brawl.Game()
	require.NoError(f, err)
	secret, err := wire.NewSecret(netplayCode)
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, byHost bool, first, count uint8, at uint16, flips []byte) {
		network := netsim.New(1, netsim.Conditions{Latency: 20 * time.Millisecond})
		host := netplayOpen(t, g, network, 0, false, netplay.Options{Ticks: 100})
		guest := netplayOpen(t, g, network, 1, false, netplay.Options{})
		var key *wire.Key
		tamper := func(mine bool) func([]byte) []byte {
			return func(datagram []byte) []byte {
				if greeting, ok := secret.OpenGreeting(datagram); ok {
					toHost, toGuest := secret.Keys(greeting.Guest, greeting.Host)
					if greeting.Kind == wire.Welcome {
						key = map[bool]*wire.Key{false: toHost, true: toGuest}[byHost]
					}
					return datagram
				}
				body, sequence, ok := key.Open(nil, datagram)
				if !mine || !ok || sequence <= uint32(first) || sequence > uint32(first)+uint32(count) {
					return datagram
				}
				from := int(at) % (len(body) + 1)
				body = append(body, make([]byte, max(from+len(flips)-len(body), 0))...)
				for i, flip := range flips {
					body[from+i] ^= flip
				}
				return key.Seal(nil, datagram[0], sequence, body)
			}
		}
		host.tamper, guest.tamper = tamper(byHost), tamper(!byHost)

		network.Run(4 * time.Second)

		require.Equal(t, netplayOffline(t, g, host), host.hashes)
		if host.finished && guest.finished && host.inputs[99][1] != sim.Disconnected && len(guest.inputs) == 100 {
			// A lie may end the match, but the two must never finish it in different worlds.
			require.Equal(t, host.hashes[100], guest.hashes[100])
		}
		require.NoError(t, errors.Join(host.session.Close(), guest.session.Close()))
	})
}

// FuzzNetplayMatch plays whole matches while a script changes the network and the peers' minds.
func FuzzNetplayMatch(f *testing.F) {
	f.Add(uint64(1), uint8(0), uint8(2), uint8(8), []byte{})
	f.Add(uint64(2), uint8(1), uint8(0), uint8(0), []byte{0, 1, 200, 1, 0, 90, 2, 2, 7, 3, 1, 0})
	f.Add(uint64(3), uint8(2), uint8(5), uint8(30), []byte{6, 0, 0, 4, 1, 3, 7, 1, 0, 8, 1, 255, 5, 2, 9})
	f.Add(uint64(4), uint8(0), uint8(60), uint8(60), []byte{8, 0, 255, 7, 1, 0, 2, 0, 0, 6, 0, 0})
	g, err := brawl.Game()
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, seed uint64, extra, delay, window uint8, script []byte) {
		const ticks = 200
		calm := netsim.Conditions{Latency: 10 * time.Millisecond}
		network, players := netsim.New(seed, calm), 2+int(extra%3)
		var peers, everyone []*netplayPeer
		open := func(watch bool, wanted ...int) *netplayPeer {
			n := len(everyone)
			everyone = append(everyone, netplayOpen(t, g, network, n, watch, netplay.Options{
				Match: sim.Match{Seed: seed, Players: players}, Ticks: ticks, Timeout: time.Hour, Players: wanted,
				Delay: new(int(delay) * (n + 1) % 61), Window: new(int(window) * (n + 1) % 61),
			}))
			return everyone[n]
		}
		for player := range players {
			peers = append(peers, open(false, player))
		}
		host := peers[0]
		network.Run(200 * time.Millisecond)
		for script = script[:min(len(script), 90)]; len(script) >= 3; script = script[3:] {
			player, amount := int(script[1])%players, script[2]
			p, share := peers[player], float64(amount)/255
			rough := netsim.Conditions{
				Latency: time.Duration(amount) * time.Millisecond, Jitter: time.Duration(amount%64) * time.Millisecond,
				Loss: share, Burst: int(amount % 5), Duplicate: share / 2, Reorder: share / 2, Damage: share / 4,
			}
			switch script[0] % 9 {
			case 0:
				p.SetPath(host.Endpoint, rough)
			case 1:
				host.SetPath(p.Endpoint, rough)
			case 2:
				require.NoError(t, p.session.SetDelay(int(amount%61)))
			case 3:
				p.session.SetPaused(amount%2 == 0)
			case 4:
				p.Jump(time.Duration(int8(amount)) * time.Minute)
			case 5:
				p.SetDrift(float64(int8(amount)) / 1000)
			case 6:
				open(true)
			case 7:
				if p != host && p.session.Confirmed() != nil {
					p.Every(0, nil)
					peers[player] = open(false, player)
				}
			case 8:
				network.Run(time.Duration(amount) * 10 * time.Millisecond)
			}
			network.Run(100 * time.Millisecond)
		}
		for _, p := range peers {
			p.session.SetPaused(false)
		}
		for _, p := range everyone {
			p.SetPath(host.Endpoint, calm)
			host.SetPath(p.Endpoint, calm)
		}

		for _, p := range peers {
			for deadline := network.Now() + time.Minute; !p.finished && p.err == nil; network.Run(100 * time.Millisecond) {
				require.Less(t, network.Now(), deadline, "stuck: %+v", p.session.Stats())
			}
		}

		want := netplayOffline(t, g, host)
		require.Len(t, want, ticks)
		for _, p := range everyone {
			require.NoError(t, p.err)
			require.Zero(t, p.session.Stats().Invalid, "an honest packet was taken for nonsense")
			for tick, hash := range p.hashes {
				require.Equal(t, want[tick], hash, "tick %d", tick)
			}
		}
	})
}
