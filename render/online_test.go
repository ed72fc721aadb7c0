package render_test

import (
	"bytes"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// tapper is a host in a runner, whose confirmed presses are counted, and an idle guest.
type tapper struct {
	render.Runner
	network     *netsim.Network
	here, there *netsim.Endpoint
	host, guest *netplay.Session
	presses     int
	held        sim.Input
}

func newTapper(t *testing.T, c netsim.Conditions) *tapper {
	p := &tapper{network: netsim.New(1, c)}
	p.here, p.there = p.network.Endpoint("host"), p.network.Endpoint("guest")
	p.host = must(netplay.Host(newCharge(2).game, p.here, netplay.Options{OnTick: func(w *sim.World) {
		if w.Input(0)&^p.held != 0 {
			p.presses++
		}
		p.held = w.Input(0)
	}}))
	p.guest = must(netplay.Join(newCharge(2).game, p.there, p.here.Addr(), netplay.Options{Code: p.host.Code()}))
	p.Source = render.Online(p.host)
	p.here.Every(time.Second/60, func() { require.NoError(t, p.Step()) })
	p.there.Every(time.Second/57, func() { must(p.guest.Update(0)) })
	p.network.Run(2 * time.Second)
	return p
}

// play has input answer for a while, and then lets the last of it arrive.
func (p *tapper) play(d time.Duration, input func() sim.Input) {
	p.Input = func(*sim.World) []sim.Input { return []sim.Input{input()} }
	p.network.Run(d)
	p.Input = nil
	p.network.Run(3 * time.Second)
}

func badLink() netsim.Conditions {
	return netsim.Conditions{Latency: 110 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.15, Burst: 8}
}

func TestNoTapIsLostWhileTheSessionWaits(t *testing.T) {
	p, random := newTapper(t, badLink()), rand.New(rand.NewPCG(1, 2))
	taps, ignored, gap := 0, 0, 0

	p.play(3*time.Minute, func() sim.Input {
		if gap--; gap > 0 {
			return 0
		}
		taps, gap = taps+1, 2+random.IntN(6)
		if _, taken := p.host.InputTick(); !taken {
			ignored++
		}
		return hold
	})

	require.Greater(t, ignored, 100, "the session must really have waited")
	assert.Equal(t, taps, p.presses)
}

func TestAGameThatSavesItsOwnTapsHoldsOnThroughAWait(t *testing.T) {
	p := newTapper(t, badLink())

	p.play(20*time.Second, func() sim.Input {
		if _, taken := p.host.InputTick(); !taken {
			return 0
		}
		return hold
	})

	assert.Equal(t, 1, p.presses)
}

func TestTapsInAPauseAreNotPlayedAfterIt(t *testing.T) {
	p := newTapper(t, netsim.Conditions{})
	p.host.SetPaused(true)
	var input sim.Input

	p.play(time.Second, func() sim.Input { input ^= hold; return input })
	p.host.SetPaused(false)
	p.network.Run(time.Second)

	assert.Zero(t, p.presses)
}

func TestAnInputThatNeverRestsDoesNotStayLate(t *testing.T) {
	p := newTapper(t, netsim.Conditions{})
	p.there.Every(time.Second/60, func() { must(p.guest.Update(0)) })
	var input sim.Input
	p.Input = func(*sim.World) []sim.Input { input += 4; return []sim.Input{input} }
	p.there.SetPath(p.here, netsim.Conditions{Loss: 1})
	p.network.Run(time.Second)
	p.there.SetPath(p.here, netsim.Conditions{})

	p.network.Run(10 * time.Second)

	assert.LessOrEqual(t, (input-p.held)/4, sim.Input(6), "ticks from reading it to confirming it")
}

func goroutine() string {
	stack := make([]byte, 32)
	return strings.Fields(string(stack[:runtime.Stack(stack, false)]))[1]
}

func TestAWindowThatStopsDoesNotForfeit(t *testing.T) {
	const timeout = time.Second
	for stopped, name := range []string{"the host's", "the guest's"} {
		t.Run(name, func(t *testing.T) {
			own := goroutine()
			var elsewhere atomic.Bool
			called := func() { elsewhere.CompareAndSwap(false, goroutine() != own) }
			var idle [2]int
			var sessions [2]*netplay.Session
			var runners [2]render.Runner
			socket := must(netplay.Listen("127.0.0.1:0"))
			for i := range runners {
				g := newCharge(2).game
				g.System("look", func(*sim.World) { called() })
				o := netplay.Options{Code: strings.Repeat("x", 16), Timeout: timeout, OnTick: func(w *sim.World) {
					if called(); w.Input(stopped) == 0 {
						idle[i]++
					}
				}}
				if i == 0 {
					sessions[i] = must(netplay.Host(g, socket, o))
				} else {
					guestSocket, host, err := netplay.Dial(socket.Addr().String())
					require.NoError(t, err)
					defer func() { assert.NoError(t, guestSocket.Close()) }()
					sessions[i] = must(netplay.Join(g, guestSocket, host, o))
				}
				match := render.Predicted(sessions[i])
				match.OnEvent = func(e netplay.Event) {
					called()
					assert.NotEqual(t, netplay.Left, e.Kind)
				}
				runners[i] = render.Runner{Source: match, OnTick: func(*sim.World) { called() }, Input: func(*sim.World) []sim.Input {
					called()
					return []sim.Input{hold}
				}}
			}
			frames := func(done func() bool, running ...int) {
				for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
					require.True(t, time.Now().Before(deadline), "%+v", sessions[0].Stats())
					for _, i := range running {
						require.NoError(t, runners[i].Update())
					}
				}
			}
			frames(func() bool { return sessions[stopped].Stats().Agreed > 10 }, 0, 1)

			// The other plays on for twice the timeout, while the game reads its stopped session.
			frames(func() bool { return idle[1-stopped] > 120 && sessions[stopped].Stats().Confirmed > 0 }, 1-stopped)
			reached := sessions[1-stopped].Stats().Confirmed
			frames(func() bool {
				return sessions[stopped].Stats().Agreed > reached && sessions[1-stopped].Confirmed().Input(stopped) == hold
			}, 0, 1)

			assert.False(t, elsewhere.Load(), "the game's code ran on another goroutine")
			assert.Greater(t, idle[stopped], 120)
			for _, s := range sessions {
				assert.NoError(t, s.Close())
			}
			assert.NoError(t, socket.Close())
		})
	}
}

func TestALocalRecordingHasTheGamesNotes(t *testing.T) {
	var file bytes.Buffer
	c := newCharge(1)
	match := must(render.RecordedWithNotes(must(c.game.NewWorld(sim.Match{})), &file, map[string]string{"name": "left"}))
	c.view(t, match).run(5)

	require.NoError(t, match.SetNote("result", "a draw"))
	require.NoError(t, match.Close())

	assert.Equal(t, map[string]string{"name": "left", "result": "a draw"}, notesOf(t, &file))
	assert.ErrorContains(t, match.SetNote("late", ""), "not being recorded")
}

func notesOf(t *testing.T, file *bytes.Buffer) map[string]string {
	r, err := replay.Open(file)
	require.NoError(t, err)
	for err == nil {
		_, _, err = r.Next()
	}
	return r.Header().Notes
}
