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

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

const (
	period = time.Second / 60
	code   = "correct horse battery"
)

func usual() netsim.Conditions { return netsim.Conditions{Latency: 50 * time.Millisecond} }

// table is peers on one simulated network. The first is the host.
type table struct {
	t       testing.TB
	network *netsim.Network
	peers   []*peer
	// input is what a player holds on a tick.
	input func(player int, tick sim.Tick) sim.Input
}

func newTable(t testing.TB, seed uint64, c netsim.Conditions) *table {
	return &table{t: t, network: netsim.New(seed, c), input: func(player int, tick sim.Tick) sim.Input {
		return sim.Input(rand.NewPCG(seed<<8|uint64(player), uint64(tick/3)).Uint64() % 32)
	}}
}

// confirmedTick is what a peer's confirmed world did on a tick.
type confirmedTick struct {
	inputs [sim.MaxPlayers]sim.Input
	hashes netplay.Hashes
}

func observe(w *sim.World) confirmedTick {
	c := confirmedTick{hashes: netplay.Hashes{State: w.Hash(), Playback: anim.Hash(w)}}
	for player := range w.Players() {
		c.inputs[player] = w.Input(player)
	}
	return c
}

// history is one match as one peer saw it.
type history struct {
	// world is the session's, and start a copy from before its first step.
	world, start *sim.World
	first        sim.Tick
	ticks        []confirmedTick
	hits         []netplay.Event
	// given holds the inputs that Update took, by tick.
	given map[sim.Tick][]sim.Input
}

func (h *history) at(tick sim.Tick) (confirmedTick, bool) {
	if i := int(tick - h.first); i >= 0 && i < len(h.ticks) {
		return h.ticks[i], true
	}
	return confirmedTick{}, false
}

// peer is a session and all that it has said. It is its own transport, so that tests can meddle.
type peer struct {
	*netsim.Endpoint
	*netplay.Session
	table   *table
	name    string
	build   build
	arena   *arena
	inputs  []sim.Input
	predict bool
	eager   bool

	matches   []*history
	events    []netplay.Event
	err       error
	recording bytes.Buffer

	// onSend and onReceive see each datagram, and return false to keep it back.
	onSend    func(to net.Addr, data []byte) bool
	onReceive func(d netplay.Datagram) bool
	// afterUpdate is called last in each update.
	afterUpdate func()
	injected    []netplay.Datagram
	lent        []byte
}

func (p *peer) Send(to net.Addr, data []byte) {
	if len(data) > 1200 {
		p.table.t.Fatalf("%s sent a datagram of %d bytes", p.name, len(data))
	}
	if p.onSend == nil || p.onSend(to, data) {
		p.Endpoint.Send(to, data)
	}
}

// Receive also spoils the last datagram's memory, as a driver that reuses its buffer would.
func (p *peer) Receive() (netplay.Datagram, bool) {
	clear(p.lent)
	p.lent = nil
	for {
		if len(p.injected) > 0 {
			d := p.injected[0]
			p.injected = p.injected[1:]
			return d, true
		}
		d, ok := p.Endpoint.Receive()
		if !ok || p.onReceive == nil || p.onReceive(d) {
			p.lent = d.Data
			return d, ok
		}
	}
}

// inject has a datagram arrive in the next update.
func (p *peer) inject(from net.Addr, data []byte) {
	p.injected = append(p.injected, netplay.Datagram{From: from, Data: slices.Clone(data), At: p.Now()})
}

func (tb *table) host(o netplay.Options) *peer { return tb.add("host", "A", build{}, o) }

func (tb *table) join(name string, o netplay.Options) *peer { return tb.add("join", name, build{}, o) }

func (tb *table) watch(name string) *peer { return tb.add("watch", name, build{}, netplay.Options{}) }

func (tb *table) add(role, name string, b build, o netplay.Options) *peer {
	p := &peer{Endpoint: tb.network.Endpoint(netsim.Addr(name)), table: tb, name: name, build: b, arena: newArena(b), predict: true}
	tb.peers = append(tb.peers, p)
	p.open(role, o)
	// Machines do not tick in unison.
	tb.network.Run(period / 7)
	return p
}

// open gives the peer a new session.
func (p *peer) open(role string, o netplay.Options) {
	if o.Code == "" {
		o.Code = code
	}
	if o.Record == nil {
		p.recording.Reset()
		o.Record = &p.recording
	}
	o.OnTick = func(w *sim.World) {
		h := p.historyOf(w)
		if len(h.ticks) == 0 {
			h.first = w.Tick()
		}
		if h.first+sim.Tick(len(h.ticks)) != w.Tick() {
			p.table.t.Fatalf("%s confirmed tick %d out of order", p.name, w.Tick())
		}
		h.ticks = append(h.ticks, observe(w))
	}
	var err error
	p.eager = o.Eager
	p.inputs, p.err = make([]sim.Input, max(len(o.Choices), len(o.Players), 1)), nil
	switch hostAddr := p.table.peers[0].Addr(); role {
	case "host":
		p.Session, err = netplay.Host(p.arena.game, p, o)
	case "serve":
		p.inputs = nil
		p.Session, err = netplay.Serve(p.arena.game, p, o)
	case "join":
		p.Session, err = netplay.Join(p.arena.game, p, hostAddr, o)
	default:
		p.inputs = nil
		p.Session, err = netplay.Watch(p.arena.game, p, hostAddr, o)
	}
	require.NoError(p.table.t, err)
	p.Every(period, p.update)
}

func (p *peer) match() *history { return p.matches[len(p.matches)-1] }

func (p *peer) historyOf(w *sim.World) *history {
	if len(p.matches) == 0 || p.match().world != w {
		p.matches = append(p.matches, &history{world: w, start: w.Clone(), first: w.Tick() + 1, given: map[sim.Tick][]sim.Input{}})
	}
	return p.match()
}

func (p *peer) update() {
	var current *history
	if len(p.matches) > 0 {
		current = p.match()
	}
	if p.predict {
		p.Predicted()
	}
	if tick, ok := p.InputTick(); ok {
		for i, player := range p.Players() {
			p.inputs[i] = p.table.input(player, tick)
		}
		require.Nil(p.table.t, p.match().given[tick], "a tick takes one input")
		p.match().given[tick] = slices.Clone(p.inputs)
	}
	var events []netplay.Event
	events, p.err = p.Update(p.inputs...)
	for i := range p.inputs {
		p.inputs[i] = 0x5555
	}
	for _, e := range events {
		switch p.events = append(p.events, e); e.Kind {
		case netplay.Started:
			current = p.historyOf(p.Confirmed())
			require.Equal(p.table.t, e.Tick+1, current.first)
		case netplay.Confirmed:
			current.hits = append(current.hits, e)
		}
	}
	if p.afterUpdate != nil {
		p.afterUpdate()
	}
}

// stop ends the peer's updates, as if its process had died.
func (p *peer) stop() { p.Every(0, nil) }

func (p *peer) all(kind netplay.Kind) []netplay.Event {
	return slices.DeleteFunc(slices.Clone(p.events), func(e netplay.Event) bool { return e.Kind != kind })
}

// goneFrom is the first tick on which the peer saw a player as disconnected, or -1.
func (p *peer) goneFrom(player int) sim.Tick {
	i := slices.IndexFunc(p.match().ticks, func(c confirmedTick) bool { return c.inputs[player] == sim.Disconnected })
	if i < 0 {
		return -1
	}
	return p.match().first + sim.Tick(i)
}

func (tb *table) until(what string, done func() bool) {
	tb.t.Helper()
	for deadline := tb.network.Now() + 3*time.Minute; !done(); tb.network.Run(period / 2) {
		if tb.network.Now() > deadline {
			for _, p := range tb.peers {
				tb.t.Logf("%s: error %v, %+v", p.name, p.err, p.Stats())
			}
			require.FailNow(tb.t, "never happened: "+what)
		}
	}
}

// runTo runs until the peer's present is at a tick.
func (p *peer) runTo(tick sim.Tick) {
	p.table.t.Helper()
	p.table.until(p.name+" reaches the tick", func() bool { return p.Confirmed() != nil && p.Stats().Tick >= tick })
}

// finish runs until each of the peers has finished its latest match.
func (tb *table) finish(peers ...*peer) {
	tb.t.Helper()
	for _, p := range peers {
		seen := 0
		finished := false
		tb.until(p.name+" finishes", func() bool {
			for _, e := range p.events[seen:] {
				finished = e.Kind == netplay.Finished || finished && e.Kind != netplay.Started
			}
			seen = len(p.events)
			return finished
		})
	}
}

// verify checks what every scenario requires, of every peer's latest match.
func (tb *table) verify() {
	tb.t.Helper()
	host := tb.peers[0]
	if len(host.matches) == 0 {
		return
	}
	reference, hits := host.offline()
	for _, p := range tb.peers {
		if len(p.matches) == 0 {
			continue
		}
		p.verifyAnnouncements()
		h := p.match()
		last := min(h.first+sim.Tick(len(h.ticks)), reference.first+sim.Tick(len(reference.ticks))) - 1
		if gone := host.goneFrom(1); p.eager && gone > 0 {
			last = min(last, gone-1)
		}
		for tick := h.first; tick <= last; tick++ {
			got, _ := h.at(tick)
			if want, _ := reference.at(tick); got != want {
				require.Equal(tb.t, want, got, "%s, tick %d", p.name, tick)
			}
			for i, player := range p.Players() {
				if given := h.given[tick]; given != nil && got.inputs[player] != given[i] {
					require.Equal(tb.t, sim.Disconnected, got.inputs[player], "%s gave %v for tick %d", p.name, given, tick)
				}
			}
		}
		var want, got []timedHit
		for _, e := range h.hits {
			if value, _ := p.arena.hits.From(e.Emission); e.Tick <= last {
				got = append(got, timedHit{e.Tick, value})
			}
		}
		for _, hit := range hits {
			if hit.tick >= h.first && hit.tick <= last {
				want = append(want, hit)
			}
		}
		require.Equal(tb.t, want, got, "%s hears of each confirmed hit once", p.name)
	}
}

type timedHit struct {
	tick sim.Tick
	hit
}

// offline runs the host's confirmed inputs with no session.
func (p *peer) offline() (reference *history, hits []timedHit) {
	h := p.match()
	reference = &history{first: h.first}
	w := h.start.Clone()
	for _, c := range h.ticks {
		w.Step(c.inputs[:w.Players()]...)
		reference.ticks = append(reference.ticks, observe(w))
		for value := range p.arena.hits.All(w) {
			hits = append(hits, timedHit{w.Tick(), value})
		}
	}
	return reference, hits
}

// verifyAnnouncements checks that each event is announced once, then has one verdict.
func (p *peer) verifyAnnouncements() {
	open := map[uint64]netplay.Event{}
	for _, e := range p.events {
		announced, known := open[e.ID]
		switch {
		case !p.predict:
			require.NotContains(p.table.t, []netplay.Kind{netplay.Announced, netplay.Cancelled}, e.Kind)
		case e.Kind == netplay.Announced:
			require.False(p.table.t, known, "%s: announced twice: %v", p.name, e)
			open[e.ID] = e
		case e.Kind == netplay.Confirmed || e.Kind == netplay.Cancelled:
			announced.Kind = e.Kind
			require.True(p.table.t, known && announced == e, "%s: a verdict on what was not announced: %v", p.name, e)
			delete(open, e.ID)
		}
	}
	for _, e := range open {
		require.Greater(p.table.t, e.Tick, p.Confirmed().Tick(), "%s: no verdict on %v", p.name, e)
	}
}

// verifyRecording checks that the peer's file holds its confirmed ticks, and replays to their hashes.
func (p *peer) verifyRecording() {
	t := p.table.t
	summary, err := replay.Verify(newArena(p.build).game, bytes.NewReader(p.recording.Bytes()), replay.Options{})
	require.NoError(t, err)
	assert.Len(t, p.match().ticks, summary.Ticks)
	r, err := replay.Open(bytes.NewReader(p.recording.Bytes()))
	require.NoError(t, err)
	for range summary.Ticks {
		tick, inputs, err := r.Next()
		require.NoError(t, err)
		live, _ := p.match().at(tick)
		require.Equal(t, live.inputs[:len(inputs)], inputs)
	}
}

// length is the ticks in a usual match.
func length() int { return shortened(3000, 700) }

// shortened picks a test's size, since the race detector makes a tick ten times as slow.
func shortened(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

// long skips, under -short, a test that takes many seconds with the race detector.
func long(t testing.TB) {
	if testing.Short() {
		t.Skip("too long for -short")
	}
}
