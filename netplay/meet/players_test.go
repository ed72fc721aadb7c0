//go:build !js

package meet

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/play/bot"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/sim"
)

const tick = time.Second / duel.Rate

// table is bots that play the duel together, each updated once a tick.
type table struct {
	*internet
	game    *sim.Game
	players []*player
}

type player struct {
	room    *Room
	session *netplay.Session
	buttons *bot.Bot
	// asleep skips its updates.
	asleep, finished bool
	err              error
	// frozen counts the updates since the confirmed world last moved, and longestFreeze is its peak.
	confirmed             sim.Tick
	frozen, longestFreeze int
}

// inVirtualTime runs a subtest on an internet of its own.
func inVirtualTime(t *testing.T, name string, test func(*testing.T, *table)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, newTable(t)) })
	})
}

func newTable(t testing.TB) *table {
	game, err := duel.Game()
	require.NoError(t, err)
	return &table{internet: newInternet(t), game: game}
}

func (tb *table) seat(room *Room, session *netplay.Session, err error) *player {
	require.NoError(tb.t, err)
	p := &player{room: room, session: session, buttons: bot.New(1, len(tb.players), len(tb.game.Config().Buttons))}
	tb.players = append(tb.players, p)
	tb.t.Cleanup(p.leave)
	return p
}

func (tb *table) host(at *site, o Options, match netplay.Options) *player {
	o.Server = serverURL
	room, err := open(o, at.platform())
	require.NoError(tb.t, err)
	match.Code = room.Code()
	session, err := netplay.Host(tb.game, room, match)
	return tb.seat(room, session, err)
}

func (tb *table) join(at *site, o Options, match netplay.Options) *player {
	room, err := enter(tb.players[0].room.Link(), o, at.platform())
	require.NoError(tb.t, err)
	match.Code = room.Code()
	session, err := netplay.Join(tb.game, room, room.Host(), match)
	return tb.seat(room, session, err)
}

func (tb *table) duel(hostAt, guestAt *site, ticks int) (host, guest *player) {
	return tb.host(hostAt, Options{}, netplay.Options{Ticks: ticks}), tb.join(guestAt, Options{}, netplay.Options{})
}

func (p *player) leave() {
	_ = p.session.Close()
	if p.room != nil {
		_ = p.room.Close()
	}
}

func (p *player) update() {
	inputs := make([]sim.Input, len(p.session.Players()))
	if _, ok := p.session.InputTick(); ok && len(inputs) > 0 {
		inputs[0] = p.buttons.Next()
	}
	var events []netplay.Event
	events, p.err = p.session.Update(inputs...)
	p.finished = p.finished || slices.ContainsFunc(events, func(e netplay.Event) bool { return e.Kind == netplay.Finished })
	if w := p.session.Confirmed(); w != nil && w.Tick() > p.confirmed {
		p.confirmed, p.frozen = w.Tick(), 0
	} else if w != nil && !p.finished {
		p.frozen++
		p.longestFreeze = max(p.longestFreeze, p.frozen)
	}
}

// path is that to the first of its peers.
func (p *player) path() netplay.Path {
	if peers := p.session.Stats().Peers; len(peers) > 0 {
		return peers[0].Path
	}
	return netplay.Path{Relayed: true, Reason: "no peer"}
}

func (tb *table) run(d time.Duration) { tb.runUntil(d, func() bool { return false }) }

func (tb *table) runUntil(limit time.Duration, done func() bool) bool {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for range limit / tick {
		if done() {
			return true
		}
		<-ticker.C
		for _, p := range tb.players {
			if !p.asleep {
				p.update()
			}
		}
	}
	return done()
}

// finish plays to the end, which everyone must reach on one hash, with nobody dropped.
func (tb *table) finish() {
	tb.t.Helper()
	tb.runUntil(5*time.Minute, func() bool {
		return !slices.ContainsFunc(tb.players, func(p *player) bool { return !p.finished && p.err == nil })
	})
	for _, p := range tb.players {
		require.NoError(tb.t, p.err)
		require.True(tb.t, p.finished)
		assert.Equal(tb.t, tb.players[0].session.Confirmed().Hash(), p.session.Confirmed().Hash())
	}
	assert.Len(tb.t, tb.players[0].session.Stats().Peers, len(tb.players)-1)
}

func (tb *table) assertPaths(want netplay.Path) {
	tb.t.Helper()
	for i, p := range tb.players {
		assert.Equal(tb.t, want, p.path(), "at peer %d", i)
	}
}

func relayed(reason string) netplay.Path { return netplay.Path{Relayed: true, Reason: reason} }
