package render_test

import (
	"bytes"
	"errors"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

const (
	hold sim.Input = 1 << iota
	crash
)

// chargeFrames has a colour for each frame: four of idling, and the blast.
const chargeFrames = "abcdX"

// charge is a game in which the last player's tenth tick of holding a button sets off a blast.
type charge struct {
	game   *sim.Game
	sheet  *anim.Sheet
	ticked *sim.Event[sim.Tick]
	blast  *sim.Event[struct{}]
}

func newCharge(players int) charge {
	g := sim.NewGame(sim.Config{Name: "charge", Rate: 60, Players: players})
	c := charge{
		g, strip(5, anim.Tag{Name: "idle", From: 1, To: 4}, anim.Tag{Name: "blast", From: 5, To: 5}),
		sim.NewEvent[sim.Tick](g, "ticked"), sim.NewEvent[struct{}](g, "blast"),
	}
	held := sim.NewTable[int32](g, "held")
	anim.Install(g, c.sheet)
	g.Setup(func(w *sim.World, _ sim.Match) error {
		e := show(w, c.sheet, 1, anim.Placement{})
		anim.Play(w, e, c.sheet.MustClip("idle"))
		held.Set(w, e, 0)
		return nil
	})
	g.System("charge", func(w *sim.World) {
		c.ticked.Emit(w, w.Tick())
		input := w.Input(players - 1)
		if input == crash {
			panic("crashed")
		}
		for e, ticks := range held.All(w) {
			if *ticks++; input != hold {
				*ticks = 0
			} else if *ticks == 10 {
				anim.Play(w, e, c.sheet.MustClip("blast"))
				c.blast.Emit(w, struct{}{})
			}
		}
	})
	return c
}

// viewer is a runner that notes what it is told.
type viewer struct {
	render.Runner
	charge        charge
	events, jumps []sim.Tick
	ticks, blasts int
	errs          []error
}

func (c charge) view(t *testing.T, source render.Source) *viewer {
	r, _ := newRenderer()
	require.NoError(t, r.Bind(c.sheet, picture(chargeFrames)))
	v := &viewer{charge: c}
	v.Runner = render.Runner{
		Source:  source,
		OnDraw:  func(screen *ebiten.Image, w *sim.World) { r.World(screen, w, nil) },
		OnTick:  func(*sim.World) { v.ticks++ },
		OnJump:  func(w *sim.World) { v.jumps = append(v.jumps, w.Tick()) },
		OnError: func(err error) { v.errs = append(v.errs, err) },
	}
	render.On(&v.Runner, c.ticked, func(tick sim.Tick) { v.events = append(v.events, tick) })
	render.On(&v.Runner, c.blast, func(struct{}) { v.blasts++ })
	return v
}

func (v *viewer) run(steps int) {
	for range steps {
		if err := v.Step(); err != nil {
			panic(err)
		}
	}
}

func (v *viewer) screen() string {
	screen := ebiten.NewImage(1, 1)
	defer screen.Deallocate()
	v.Draw(screen)
	return seen(screen)
}

func span(first, last sim.Tick) (ticks []sim.Tick) {
	for tick := first; tick <= last; tick++ {
		ticks = append(ticks, tick)
	}
	return ticks
}

// idleAt is worked out from the sheet: a frame of 100 ms lasts 6 ticks.
func idleAt(tick sim.Tick) string { return chargeFrames[tick/6%4:][:1] }

func TestLocalMatchIsShownAndRecorded(t *testing.T) {
	c := newCharge(1)
	var recording bytes.Buffer
	match := must(render.Recorded(must(c.game.NewWorld(sim.Match{})), &recording))
	v := c.view(t, match)

	for tick := range sim.Tick(30) {
		assert.Equal(t, idleAt(tick), v.screen())
		v.run(1)
	}
	match.StepForward()
	v.run(5)
	assert.Equal(t, span(1, 31), v.events, "a single step leaves it paused")

	match.Paused, v.Input = false, func(*sim.World) []sim.Input { return []sim.Input{hold} }
	v.run(10)
	require.NoError(t, match.Close())
	v.run(3)

	assert.Equal(t, "X", v.screen())
	assert.Equal(t, span(1, 41), v.events)
	assert.Equal(t, []int{41, 1}, []int{v.ticks, v.blasts})
	assert.Equal(t, 41, must(replay.Verify(newCharge(1).game, &recording, replay.Options{})).Ticks)
}

type fullDisk struct{ full bool }

func (d *fullDisk) Write(data []byte) (int, error) {
	if d.full {
		return 0, os.ErrClosed
	}
	return len(data), nil
}

func TestLocalMatchReportsEachFailureOnce(t *testing.T) {
	c, disk := newCharge(1), &fullDisk{}
	match := must(render.Recorded(must(c.game.NewWorld(sim.Match{})), disk))
	v := c.view(t, match)

	disk.full = true
	v.run(200)
	v.Input = func(*sim.World) []sim.Input { return []sim.Input{crash} }
	v.run(5)

	assert.Equal(t, 200, v.ticks, "the match outlasts its recording, but not a panic")
	require.Len(t, v.errs, 2)
	assert.ErrorIs(t, v.errs[0], os.ErrClosed)
	assert.ErrorContains(t, v.errs[1], "crashed")
	assert.Equal(t, v.errs[1], match.Err())

	bare := render.Runner{Source: render.Local(must(c.game.NewWorld(sim.Match{}))), Input: v.Input}
	assert.ErrorContains(t, bare.Step(), "crashed")
}

// playOnline has a guest hold the button for some ticks, over a slow network, and returns what the host saw.
func playOnline(t *testing.T, source func(*netplay.Session) *render.OnlineMatch, holdFor sim.Tick, each func(v *viewer, s *netplay.Session)) *viewer {
	network := netsim.New(1, netsim.Conditions{Latency: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05})
	here, there := network.Endpoint("host"), network.Endpoint("guest")
	c := newCharge(2)
	host := must(netplay.Host(c.game, here, netplay.Options{Delay: new(0), Window: new(12)}))
	guest := must(netplay.Join(newCharge(2).game, there, here.Addr(), netplay.Options{Code: host.Code(), Delay: new(0), Window: new(12)}))
	v := c.view(t, source(host))
	v.Input = func(*sim.World) []sim.Input { return []sim.Input{0} }
	here.Every(time.Second/60, func() {
		v.run(1)
		each(v, host)
	})
	there.Every(time.Second/60, func() {
		var input sim.Input
		if tick, _ := guest.InputTick(); tick >= 40 && tick < 40+holdFor {
			input = hold
		}
		must(guest.Update(input))
	})
	network.Run(3 * time.Second)
	require.Empty(t, v.errs)

	there.Every(time.Second, nil)
	here.Every(time.Second/60, func() { v.run(1) })
	require.NoError(t, host.Close())
	network.Run(time.Second)
	require.Empty(t, v.errs, "closing is no failure")
	return v
}

func TestAMispredictedMoveNeverReachesTheScreen(t *testing.T) {
	// The guest lets go one tick short of the blast, which any guess of "still held" sets off.
	t.Run("by default", func(t *testing.T) {
		guessed := false
		v := playOnline(t, render.Online, 9, func(v *viewer, s *netplay.Session) {
			if s.Confirmed() == nil {
				assert.Equal(t, ".", v.screen())
				return
			}
			assert.Equal(t, idleAt(s.Confirmed().Tick()), v.screen())
			for e := range anim.All(s.Confirmed()) {
				assert.Equal(t, chargeFrames[anim.FrameOf(s.Confirmed(), e)-1:][:1], v.screen())
				guessed = guessed || anim.FrameOf(s.Predicted(), e) == 5
			}
		})
		require.True(t, guessed, "the move must really have been mispredicted")
		assert.Zero(t, v.blasts)
		assert.Greater(t, v.ticks, 100)
		assert.Equal(t, span(1, sim.Tick(v.ticks)), v.events)
		assert.Equal(t, []sim.Tick{0}, v.jumps)
	})
	t.Run("unless the predicted view is asked for", func(t *testing.T) {
		var film strings.Builder
		v := playOnline(t, render.Predicted, 9, func(v *viewer, _ *netplay.Session) { film.WriteString(v.screen()) })
		assert.Regexp(t, `^\.+[a-d]+X+[a-d]+$`, film.String())
		assert.Equal(t, 1, v.blasts)
		assert.Equal(t, span(1, sim.Tick(v.ticks)), v.events, "ticks that are run again give their events once")
	})
	t.Run("while a real one does", func(t *testing.T) {
		v := playOnline(t, render.Online, 10, func(*viewer, *netplay.Session) {})
		assert.Equal(t, "X", v.screen())
		assert.Equal(t, 1, v.blasts)
	})
}

func TestOnlineFailureIsReportedOnce(t *testing.T) {
	network, c := netsim.New(1, netsim.Conditions{}), newCharge(2)
	here := network.Endpoint("guest")
	v := c.view(t, render.Online(must(netplay.Watch(c.game, here, netsim.Addr("nobody"), netplay.Options{Code: strings.Repeat("x", 16)}))))
	here.Every(time.Second/60, func() { v.run(1) })

	network.Run(time.Minute)

	require.Len(t, v.errs, 1)
	assert.ErrorIs(t, v.errs[0], netplay.ErrTimeout)
}

func recordIdle(t *testing.T, ticks int) []byte {
	var recording bytes.Buffer
	c := newCharge(1)
	v := c.view(t, must(render.Recorded(must(c.game.NewWorld(sim.Match{})), &recording)))
	v.run(ticks)
	require.NoError(t, v.Source.Close())
	return recording.Bytes()
}

func TestReplayControls(t *testing.T) {
	c := newCharge(1)
	match := render.Replay(must(replay.NewPlayer(c.game, bytes.NewReader(recordIdle(t, 700)))))
	v := c.view(t, match)
	v.Effects = &render.Effects{}
	story := []struct {
		name   string
		act    func()
		frames int
		tick   sim.Tick
		events []sim.Tick
	}{
		{"plays", func() {}, 7, 7, span(1, 7)},
		{"pauses", func() { match.Paused = true }, 5, 7, nil},
		{"steps forward", match.StepForward, 5, 8, span(8, 8)},
		{"steps back twice", func() { match.StepBack(); match.StepBack() }, 5, 6, nil},
		{"plays slowly", func() { match.Paused, match.Speed = false, 0.1 }, 20, 8, span(7, 8)},
		{"plays fast", func() { match.Speed = 4 }, 3, 20, span(9, 20)},
		{"seeks", func() { match.Seek(3); match.Seek(690) }, 1, 690, nil},
		{"rests at the end", func() {}, 9, 700, span(691, 700)},
		{"steps back from the end", match.StepBack, 2, 699, nil},
		{"seeks no further than the start", func() { match.Seek(-5); match.StepBack() }, 2, 0, nil},
	}
	for _, step := range story {
		v.events = nil
		step.act()
		v.run(step.frames)

		require.Equal(t, step.tick, match.World().Tick(), step.name)
		assert.Equal(t, step.events, v.events, step.name)
		assert.Equal(t, idleAt(step.tick), v.screen(), step.name)
	}
	assert.Equal(t, []sim.Tick{0, 6, 690, 699, 0}, v.jumps)
	assert.Empty(t, v.errs)

	v.Effects.Start(asset.Of("rain", &asset.Particles{Max: 99, Emission: asset.Emission{Rate: 60}, Life: asset.Range{Low: 9, High: 9}}), 0, 0)
	match.StepForward()
	match.StepForward()
	v.run(9)
	assert.Equal(t, 2, v.Effects.Len(), "effects keep the replay's time")
	match.StepBack()
	v.run(1)
	assert.Zero(t, v.Effects.Len(), "and end at a jump")
}

func TestDamagedReplayPlaysUpToTheDamage(t *testing.T) {
	c, recording := newCharge(1), recordIdle(t, 700)
	match := render.Replay(must(replay.NewPlayer(c.game, bytes.NewReader(recording[:len(recording)*2/3]))))
	v := c.view(t, match)

	v.run(800)

	_, last := match.Span()
	assert.Positive(t, last)
	assert.Equal(t, span(1, last), v.events)
	require.Len(t, v.errs, 1)
	assert.ErrorIs(t, v.errs[0], replay.ErrTruncated)
}

func TestDrawingLeavesTheHashUnchanged(t *testing.T) {
	d := must(duel.New())
	drawn, undrawn := must(d.Game.NewWorld(sim.Match{Seed: 7})), must(d.Game.NewWorld(sim.Match{Seed: 7}))
	r, warnings := newRenderer()
	for _, sheet := range anim.Sheets(drawn) {
		size := sheet.Spec().Pages[0].Size
		require.NoError(t, r.Bind(sheet, picture(strings.Repeat(strings.Repeat("a", int(size.W))+" ", int(size.H)))))
	}
	left, right := d.NewOpponent(0, 1), d.NewOpponent(1, 2)
	screen := ebiten.NewImage(duel.Width, duel.Height)

	for range 300 {
		inputs := []sim.Input{left.Input(undrawn), right.Input(undrawn)}
		drawn.Step(inputs...)
		undrawn.Step(inputs...)
		screen.Clear()
		r.Puppets(screen, d.Puppets, drawn, nil)
		r.World(screen, drawn, nil)
		require.Equal(t, []uint64{undrawn.Hash(), anim.Hash(undrawn)}, []uint64{drawn.Hash(), anim.Hash(drawn)})
	}
	assert.Contains(t, seen(screen), "aaaa")
	assert.Empty(t, *warnings)
}

func TestRunPlaysSilentlyWithNoSoundDevice(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only ALSA can be told to have no device, and other systems open windows only from the main thread")
	}
	if !alone(t, "ALSA_CONFIG_PATH="+os.DevNull) {
		return
	}
	var recording bytes.Buffer
	c, speaker := newCharge(1), render.OpenSpeaker()
	beep := asset.Of("beep", &asset.Sound{Rate: 8000, Channels: 1, Samples: make([]int16, 8000)})
	early := speaker.Play(beep, render.Tone{Loop: true})
	<-speaker.Opened()
	v := c.view(t, must(render.Recorded(must(c.game.NewWorld(sim.Match{})), &recording)))
	v.OnEvent = func(sim.Emission) { speaker.Play(beep, render.Tone{}) }
	errEnough := errors.New("enough")
	v.OnFrame = func() error {
		if v.ticks >= 20 {
			return errEnough
		}
		return nil
	}

	require.ErrorIs(t, v.Run(), errEnough)

	assert.ErrorContains(t, speaker.Err(), "playing without sound")
	assert.False(t, early.Playing())
	assert.Equal(t, v.ticks, must(replay.Verify(newCharge(1).game, &recording, replay.Options{})).Ticks, "Run completes the recording")
}

func TestOneInputFunctionServesEverySource(t *testing.T) {
	c, network := newCharge(2), netsim.New(1, netsim.Conditions{Latency: 30 * time.Millisecond})
	code := netplay.Options{Code: strings.Repeat("x", 16)}
	host, guest, watcher := network.Endpoint("host"), network.Endpoint("guest"), network.Endpoint("watcher")
	tests := []struct {
		name    string
		machine *netsim.Endpoint
		source  render.Source
		players []int
	}{
		{"local", network.Endpoint("local"), render.Local(must(c.game.NewWorld(sim.Match{}))), []int{0, 1}},
		{"host", host, render.Online(must(netplay.Host(c.game, host, code))), []int{0}},
		{"guest", guest, render.Predicted(must(netplay.Join(c.game, guest, host.Addr(), code))), []int{1}},
		{"spectator", watcher, render.Online(must(netplay.Watch(c.game, watcher, host.Addr(), code))), nil},
	}
	var viewers []*viewer
	for _, tt := range tests {
		v := c.view(t, tt.source)
		v.Input = func(w *sim.World) []sim.Input {
			require.NotNil(t, w, tt.name)
			require.NotEmpty(t, v.Source.Players(), tt.name)
			return slices.Repeat([]sim.Input{hold}, len(v.Source.Players()))
		}
		tt.machine.Every(time.Second/60, func() { v.run(1) })
		viewers = append(viewers, v)
	}

	network.Run(2 * time.Second)

	for i, tt := range tests {
		assert.Equal(t, tt.players, tt.source.Players(), tt.name)
		assert.Equal(t, "X", viewers[i].screen(), tt.name)
	}
	guestView := viewers[2]
	guestView.Input = nil
	assert.NotPanics(t, func() { guestView.run(1) }, "with no Input, a player holds nothing")
	guestView.Input = func(*sim.World) []sim.Input { return []sim.Input{0, 0} }
	assert.PanicsWithValue(t, "render: Runner.Input returned 2 inputs for 1 players; return one for each of Source.Players",
		func() { guestView.run(1) })
}
