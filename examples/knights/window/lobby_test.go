package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/knights"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/meet"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

func testLobby(t *testing.T) *lobby {
	rules, err := knights.New()
	require.NoError(t, err)
	l := newLobby(rules, &render.Runner{})
	t.Cleanup(l.leave)
	return l
}

func characters(l *lobby) [2]int8 {
	pair := fighters(l.rules, l.runner.Source.World())
	return [2]int8{pair[0].Character, pair[1].Character}
}

func TestTheComputerBeatsAPlayerWhoStandsStill(t *testing.T) {
	l := testLobby(t)
	opponent := newComputer(l.rules)
	l.runner.Input = func(w *sim.World) []sim.Input { return []sim.Input{0, opponent.input(w)} }
	for _, want := range [][2]int8{{1, 0}, {0, 1}} {
		l.press(knights.Right)
		l.press(knights.Light)
		assert.Equal(t, want, characters(l))
		for !l.open() {
			require.NoError(t, l.runner.Step())
		}
		assert.Equal(t, [2]int8{0, 2}, l.rules.Bout.Get(l.runner.Source.World()).Wins)
	}
}

func TestPlayersChooseInTheLobbyAndComeBackToIt(t *testing.T) {
	network := netsim.New(1, netsim.Conditions{Latency: 30 * time.Millisecond})
	host, guest, address := testLobby(t), testLobby(t), network.Endpoint("host")
	options := netplay.Options{Code: "a-long-shared-secret", Lobby: true}
	var err error
	host.session, err = netplay.Host(host.rules.Game, address, options)
	require.NoError(t, err)
	guest.session, err = netplay.Join(guest.rules.Game, network.Endpoint("guest"), address.Addr(), options)
	require.NoError(t, err)
	host.goOnline()
	guest.goOnline()
	opponent := newComputer(guest.rules)
	guest.runner.Input = func(w *sim.World) []sim.Input { return []sim.Input{opponent.input(w)} }
	wait := func(ticks int) {
		for range ticks {
			network.Run(time.Second / 60)
			require.NoError(t, host.runner.Step())
			require.NoError(t, guest.runner.Step())
		}
	}

	host.press(knights.Light)
	assert.False(t, host.seats()[0].ready, "nobody is there yet")
	wait(90)
	host.press(knights.Right)
	guest.press(knights.Right)
	host.press(knights.Light)
	wait(30)
	assert.Equal(t, seat{character: 1, status: "host", ready: true}, guest.seats()[0])
	assert.True(t, guest.open())

	guest.press(knights.Light)
	wait(30)
	require.False(t, host.open() || guest.open())
	assert.Equal(t, [2]int8{1, 1}, characters(host))

	for !host.open() || !guest.open() {
		wait(1)
	}
	assert.Empty(t, host.notice)
	guest.press(knights.Left)
	guest.press(knights.Light)
	host.press(knights.Light)
	wait(30)
	assert.Equal(t, [2]int8{1, 0}, characters(guest))

	guest.leave()
	wait(30)
	assert.True(t, host.open())
	assert.Equal(t, "The other player has left.", host.notice)
}

func TestABadLinkIsExplainedInTheLobby(t *testing.T) {
	l := testLobby(t)
	l.connect(meet.Options{RelayOnly: true}, "http://127.0.0.1:1/#nonsense")
	assert.True(t, l.open())
	assert.Contains(t, l.notice, "the link is not right")
}
