package netplay_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

const modelTimeout = 1500 * time.Millisecond

// model runs a host, two guests and a spectator, and works out from what is done
// to them alone how each session may end.
type model struct {
	*table
	conditions netsim.Conditions
	// current holds the latest session of each player, and then the spectator.
	current [4]*peer
	// ends lists the errors that each session may end with. nil among them means that it may play on.
	ends   map[*peer][]error
	barred [4]bool
	// later holds what undoes a pause or an outage, by the update on which it is due.
	later   map[int][]func()
	updates int
	// A match is finite if it has ticks, or if the rules have a knockout.
	ticks int
	rules build
	// answered holds the addresses for which the host has sealed a packet.
	answered map[net.Addr]bool
	// spoilt holds the matches whose world was changed at one peer, with the tick that it was on.
	spoilt map[*history]sim.Tick
}

func newModel(t *testing.T, seed uint64, random *rand.Rand) *model {
	m := &model{ends: map[*peer][]error{}, later: map[int][]func(){}, answered: map[net.Addr]bool{}, spoilt: map[*history]sim.Tick{}}
	m.conditions = netsim.Conditions{Latency: time.Duration(random.IntN(50)) * time.Millisecond}
	if random.IntN(2) == 0 {
		m.conditions.Jitter, m.conditions.Loss, m.conditions.Reorder = 10*time.Millisecond, 0.03, 0.05
	}
	switch random.IntN(6) {
	case 0:
		m.ticks = 8 + random.IntN(20)
	case 1:
		m.rules.knockout = 4 + random.Int32N(10)
	}
	m.table = newTable(t, seed, m.conditions)
	m.input = func(player int, tick sim.Tick) sim.Input { return punch * sim.Input((int(tick)+player)%2) }
	for place := range m.current {
		m.enter(place)
	}
	m.current[0].onSend = func(to net.Addr, data []byte) bool {
		m.answered[to] = m.answered[to] || data[0] < wire.Hello
		return true
	}
	for _, p := range m.current {
		p.runTo(5)
	}
	return m
}

func (m *model) enter(place int) {
	o := netplay.Options{Match: sim.Match{Players: 3}, Ticks: m.ticks, Timeout: modelTimeout, Players: []int{place}, Choices: named(fmt.Sprint("choice ", place))}
	role := [...]string{"host", "join", "join", "watch"}[place]
	if role == "watch" || m.current[place] != nil {
		o.Choices = nil
	}
	if role == "watch" {
		o.Players = nil
	}
	p := m.add(role, fmt.Sprint("P", len(m.peers)), m.rules, o)
	p.afterUpdate = p.checkEventsMatchTheWorld()
	m.current[place], m.ends[p] = p, []error{nil}
	if m.hostClosed() {
		m.doom(p, netplay.ErrTimeout)
	}
	if len(m.spoilt) > 0 {
		m.allow(p, netplay.ErrDesync, netplay.ErrTimeout)
	}
	if m.barred[place] {
		m.doom(p, netplay.ErrFull)
	}
}

// checkEventsMatchTheWorld fails if an update that starts a match also tells of the old one's game.
func (p *peer) checkEventsMatchTheWorld() func() {
	seen := 0
	return func() {
		fresh := p.events[seen:]
		seen = len(p.events)
		started := slices.IndexFunc(fresh, func(e netplay.Event) bool { return e.Kind == netplay.Started })
		for _, e := range fresh[:max(started, 0)] {
			require.False(p.table.t, e.ID != 0 || e.Kind == netplay.Finished, "%s got %v with the next match's world", p.name, e)
		}
	}
}

func (m *model) hostClosed() bool { return !slices.Contains(m.ends[m.current[0]], nil) }

// doom says that a session cannot play on, and adds to the errors that it may end with.
func (m *model) doom(p *peer, errs ...error) {
	m.ends[p] = append(slices.DeleteFunc(m.ends[p], func(err error) bool { return err == nil }), errs...)
}

// allow adds to the errors that a session may end with, without saying that it must.
func (m *model) allow(p *peer, errs ...error) { m.ends[p] = append(m.ends[p], errs...) }

// unheard is what a peer gets instead of the host's last words, if those can be lost.
// A host that has answered its connect must say them, even though the handshake is not over.
func (m *model) unheard(p *peer) []error {
	if m.conditions.Loss > 0 || !m.answered[p.Addr()] {
		return []error{netplay.ErrTimeout}
	}
	return nil
}

func (m *model) run(updates int) {
	for range updates {
		m.network.Run(period)
		m.updates++
		for _, undo := range m.later[m.updates] {
			undo()
		}
	}
}

func (m *model) after(updates int, undo func()) {
	m.later[m.updates+updates] = append(m.later[m.updates+updates], undo)
}

func (m *model) close(place int) {
	p := m.current[place]
	require.NoError(m.t, p.Close())
	m.doom(p, netplay.ErrClosed)
	if place == 0 {
		for _, other := range m.current[1:] {
			m.doom(other, append(m.unheard(other), netplay.ErrHostLeft)...)
		}
	}
}

func (m *model) rematch(places ...int) {
	for _, place := range places {
		// It is refused if it was asked for already, or the peer has no match.
		_ = m.current[place].Rematch(netplay.RematchOptions{Match: sim.Match{Seed: uint64(len(m.current[0].matches))}, Ticks: m.ticks})
	}
}

// spoil changes one peer's confirmed world. A spectator's desync is its own, and a player's ends everyone's session.
func (m *model) spoil(place int) {
	p := m.current[place]
	if _, again := m.spoilt[p.match()]; again || p.err != nil || m.hostClosed() {
		return
	}
	for _, f := range p.arena.fighters.All(p.Confirmed()) {
		f.Mix++
	}
	m.spoilt[p.match()] = p.Confirmed().Tick()
	for _, other := range m.current {
		if other == p || place < 3 {
			m.allow(other, append(m.unheard(other), netplay.ErrDesync)...)
		}
	}
}

func (m *model) pause(place int) {
	p := m.current[place]
	p.SetPaused(true)
	m.after(20, func() { p.SetPaused(false) })
}

func (m *model) drop(place int) {
	if m.current[0].Drop(place) == nil {
		m.barred[place] = true
		// One that was still on its way in finds the place closed.
		m.doom(m.current[place], append(m.unheard(m.current[place]), netplay.ErrDropped, netplay.ErrFull)...)
	}
}

// outage cuts what a follower hears, or says, or both.
func (m *model) outage(place, updates int, in, out bool) {
	host, p := m.current[0], m.current[place]
	set := func(c netsim.Conditions) {
		if in {
			host.SetPath(p.Endpoint, c)
		}
		if out {
			p.SetPath(host.Endpoint, c)
		}
	}
	set(netsim.Conditions{Loss: 1})
	if updates == 0 {
		// A later, shorter outage must not mend this one.
		p.onSend = func(net.Addr, []byte) bool { return false }
		p.onReceive = func(netplay.Datagram) bool { return false }
		m.doom(p, netplay.ErrTimeout)
		return
	}
	m.after(updates, func() {
		set(m.conditions)
		if !slices.Contains(m.ends[p], nil) {
			m.doom(p, netplay.ErrTimeout)
		}
	})
}

var modelActions = []struct {
	name string
	do   func(*model)
}{
	{"the host closes", func(m *model) { m.close(0) }},
	{"a guest closes", func(m *model) { m.close(2) }},
	{"all ask for a rematch", func(m *model) { m.rematch(0, 1, 2) }},
	{"all but one ask for a rematch", func(m *model) { m.rematch(0, 1) }},
	{"the host pauses", func(m *model) { m.pause(0) }},
	{"a guest pauses", func(m *model) { m.pause(2) }},
	{"a guest is dropped", func(m *model) { m.drop(2) }},
	{"a guest leaves and rejoins", func(m *model) { m.close(2); m.enter(2) }},
	{"a guest dies and rejoins", func(m *model) { m.outage(2, 0, true, true); m.enter(2) }},
	{"a guest hears nothing for a while", func(m *model) { m.outage(2, 15, true, false) }},
	{"a guest is unheard for a while", func(m *model) { m.outage(2, 15, false, true) }},
	{"the spectator is cut off for a while", func(m *model) { m.outage(3, 15, true, true) }},
	{"a guest's world goes wrong", func(m *model) { m.spoil(1) }},
	{"the spectator's world goes wrong", func(m *model) { m.spoil(3) }},
	{"a guest is cut off for good", func(m *model) { m.outage(2, 0, true, true) }},
}

// check lets things settle, then holds every session to the model.
func (m *model) check() {
	t, host := m.t, m.current[0]
	m.run(int(5 * modelTimeout / 2 / period))
	before := host.Stats().Confirmed
	m.run(20)
	for _, p := range m.peers {
		allowed := m.ends[p]
		require.True(t, slices.ContainsFunc(allowed, func(err error) bool { return errors.Is(p.err, err) }),
			"%s has the error %v, at tick %d; want one of %v", p.name, p.err, p.Stats().Tick, allowed)
		require.Zero(t, p.Stats().Invalid, p.name)
		p.verifyAnnouncements()
		for _, h := range p.matches {
			if tick, spoilt := m.spoilt[h]; spoilt {
				h.ticks = h.ticks[:tick+1-h.first]
			}
			verifyAgainst(t, host.matches, h)
			require.Equal(t, named("choice 0", "choice 1", "choice 2"), h.start.Match().Choices, p.name)
		}
		if p.err != nil {
			continue
		}
		require.Equal(t, host.Confirmed().Match().Seed, p.Confirmed().Match().Seed, "%s is in another match", p.name)
		if tick, spoilt := m.spoilt[p.match()]; spoilt {
			require.Equal(t, tick, p.Confirmed().Tick(), "%s plays on in a wrong world", p.name)
		}
		if m.ticks > 0 || m.rules.knockout > 0 {
			m.checkFinished(p)
			continue
		}
		require.Greater(t, p.Stats().Confirmed, before, "%s does not play on", p.name)
		for _, player := range p.Players() {
			require.NotEqual(t, sim.Disconnected, host.Confirmed().Input(player), "%s is not seated", p.name)
		}
	}
}

func (m *model) checkFinished(p *peer) {
	turns := slices.DeleteFunc(slices.Clone(p.events), func(e netplay.Event) bool { return e.Kind != netplay.Started && e.Kind != netplay.Finished })
	want := netplay.Event{Kind: netplay.Finished, Tick: m.current[0].Confirmed().Tick(), Player: -1}
	require.Equal(m.t, want, turns[len(turns)-1], p.name)
	require.Equal(m.t, want.Tick, p.Confirmed().Tick(), p.name)
}

// TestEveryPairOfActionsAtEveryOffset does two things to a match, each number of
// updates apart that a round trip spans, and then two more at random.
func TestEveryPairOfActionsAtEveryOffset(t *testing.T) {
	const offsets = 10
	for i, first := range modelActions {
		for j, second := range modelActions {
			t.Run(first.name+", then "+second.name, func(t *testing.T) {
				t.Parallel()
				for offset := range offsets {
					seed := uint64((i*len(modelActions)+j)*offsets + offset)
					if testing.Short() && seed%97 != 0 {
						continue
					}
					t.Run(fmt.Sprint(offset), func(t *testing.T) {
						random := rand.New(rand.NewPCG(seed, 1))
						m := newModel(t, seed, random)
						first.do(m)
						m.run(offset)
						second.do(m)
						for range random.IntN(3) {
							m.run(random.IntN(2 * offsets))
							action := modelActions[random.IntN(len(modelActions))]
							t.Log("then", action.name)
							action.do(m)
						}
						m.check()
					})
				}
			})
		}
	}
}

// TestCloseAtEveryStepOfAHandshake closes either side, from the update in which the host first answers.
func TestCloseAtEveryStepOfAHandshake(t *testing.T) {
	for seed := range uint64(shortened(60, 2)) {
		m := newModel(t, seed, rand.New(rand.NewPCG(seed, 1)))
		m.close(2)
		m.enter(2)
		m.until("the host answers", func() bool { return m.answered[m.current[2].Addr()] })
		m.run(int(seed / 2 % 10))
		m.close(2 * int(seed%2))
		m.check()
	}
}
