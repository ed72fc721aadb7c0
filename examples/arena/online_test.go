package arena_test

import (
	"bytes"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

func TestFourPeersAgreeOnABadNetwork(t *testing.T) {
	const ticks = 900
	type peer struct {
		session   *netplay.Session
		recording bytes.Buffer
		blasts    []sim.Tick
		finished  bool
	}
	var peers [4]peer
	network := netsim.New(1, netsim.Conditions{Latency: 50 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.1})
	for i := range peers {
		// Each has its own rules, as it would in its own process.
		p, rules, machine := &peers[i], newRules(t), network.Endpoint(netsim.Addr(fmt.Sprint("peer", i)))
		var err error
		if i == 0 {
			p.session, err = netplay.Host(rules.Game, machine, netplay.Options{Ticks: ticks, Record: &p.recording})
		} else {
			p.session, err = netplay.Join(rules.Game, machine, netsim.Addr("peer0"), netplay.Options{Code: peers[0].session.Code(), Record: &p.recording})
		}
		require.NoError(t, err)

		machine.Every(time.Second/60, func() {
			var held []sim.Input
			if w := p.session.Predicted(); w != nil {
				held = append(held, rules.Bot(w, p.session.Players()[0]))
			}
			events, err := p.session.Update(held...)
			require.NoError(t, err)
			for _, e := range events {
				if _, ok := rules.Blasts.From(e.Emission); ok && e.Kind == netplay.Confirmed {
					p.blasts = append(p.blasts, e.Tick)
				}
				p.finished = p.finished || e.Kind == netplay.Finished
			}
		})
	}

	network.Run(30 * time.Second)

	host := &peers[0]
	require.NotEmpty(t, host.blasts)
	for i := range peers {
		p := &peers[i]
		require.True(t, p.finished, "peer %d", i)
		assert.Equal(t, host.session.Confirmed().Hash(), p.session.Confirmed().Hash())
		assert.Equal(t, host.blasts, p.blasts)
		assert.Positive(t, p.session.Stats().Rollbacks)

		summary, err := replay.Verify(newRules(t).Game, &p.recording, replay.Options{})
		require.NoError(t, err)
		assert.Equal(t, ticks, summary.Ticks)
	}
}
