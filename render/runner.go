package render

import (
	"errors"
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/render/internal/pace"
	"github.com/sameframe/sameframe/sim"
)

// Source is a match that a [Runner] shows: a [*LocalMatch], an [*OnlineMatch] or a [*ReplayMatch].
type Source interface {
	// World returns the world to draw. It is nil until an online match starts. Only read it.
	World() *sim.World
	// Players lists the players at this machine, in the order of [Runner.Input]'s
	// result. A replay and a spectator have none, and nor has a match with no world yet.
	Players() []int
	// Err returns the latest thing that went wrong, or nil.
	Err() error
	// Close ends the match and completes its recording. It closes no file or socket.
	Close() error

	rate() int
	// advance lets the time of one tick pass.
	advance(r *Runner) error
}

// Runner is an [ebiten.Game] that advances a match at its game's tick rate,
// whatever the display's. Every field may be left out, and changed between frames.
type Runner struct {
	// Source is the match. While it is nil, as on a loading screen, only OnFrame and OnDraw are called.
	Source Source
	// Width and Height are the screen's size in the game's pixels. Zero follows the window.
	Width, Height int
	// Effects is advanced with each tick shown, and cleared on a jump.
	Effects *Effects
	// Scenery is advanced with each tick shown. A jump leaves it as it is.
	Scenery *Scenery

	// Input returns what each of the source's Players holds for the next tick. w is
	// the world shown. It is not called while the source has no players, so w is
	// never nil. Without it they hold nothing. What it answers while an online match
	// waits is kept for the next ticks, so that no tap is lost.
	Input func(w *sim.World) []sim.Input
	// OnFrame is called once a frame, before its ticks: the place for menus and
	// package inpututil. Its error ends the run; [ebiten.Termination] does so quietly.
	OnFrame func() error
	// OnEvent gets each event of each tick shown, exactly once. A tick's events come type
	// by type, as the game declared them, and then as emitted. [On] is the typed form.
	OnEvent func(sim.Emission)
	// OnCancel gets the ID, from [OnWithID], of each event that was shown and is taken
	// back: a guess of [Predicted] that proved wrong or was left open, or an event that
	// a [Replay] has gone back past. The other sources take nothing back.
	OnCancel func(EventID)
	// OnTick is called once for each tick by which the world shown has advanced,
	// after its events. Where an online match makes several at once, w is at the last.
	OnTick func(w *sim.World)
	// OnJump is called when the world shown does not follow from the last one: at
	// a new source, a rematch, a seek or a step back. Skipped ticks give no events.
	OnJump func(w *sim.World)
	// OnError is told once of each thing that goes wrong with the source, and the
	// window stays open to say so. If it is nil, the error ends the run.
	OnError func(error)
	// OnDraw draws a frame. w is nil while there is no world.
	OnDraw func(screen *ebiten.Image, w *sim.World)

	events eventLog
	clock  pace.Clock
	keeper *keeper
	tab    tab
	// unattended is set during the ticks of a hidden tab, and hiddenErr is one of theirs that ends the run.
	unattended bool
	hiddenErr  error
	// shown and tick are the source and tick that the game last heard of.
	shown Source
	tick  sim.Tick
}

// Run opens the window, and returns when it closes. It then closes the source.
// Like [ebiten.RunGame], it can be called once, from the main goroutine.
func (r *Runner) Run() (err error) {
	ebiten.SetTPS(ebiten.SyncWithFPS)
	defer func() {
		r.watch(nil)
		if r.Source != nil {
			if closeErr := r.Source.Close(); !errors.Is(err, closeErr) {
				err = errors.Join(err, closeErr)
			}
		}
	}()
	return ebiten.RunGame(r)
}

// Update implements [ebiten.Game]. It makes as many ticks as the clock says are
// due, and catches up on at most a quarter of a second.
func (r *Runner) Update() error {
	r.tab.enter()
	defer r.tab.leave()
	r.watch(r.Source)
	if err := r.frame(); err != nil {
		r.watch(nil)
		return err
	}
	// The game may have changed the source meanwhile.
	r.watch(r.Source)
	return nil
}

func (r *Runner) frame() error {
	if r.hiddenErr != nil {
		return r.hiddenErr
	}
	if r.OnFrame != nil {
		if err := r.OnFrame(); err != nil {
			return err
		}
	}
	if r.Source == nil {
		r.clock = pace.Clock{}
		return nil
	}
	return r.catchUp()
}

// catchUp makes the ticks that are due.
func (r *Runner) catchUp() error {
	for range r.clock.Due(time.Now(), r.Source.rate()) {
		if err := r.Step(); err != nil {
			return err
		}
	}
	return nil
}

// Step lets the time of one tick pass, whatever the clock says: for tests, and
// for a loop that keeps time itself.
func (r *Runner) Step() error {
	source := r.Source
	if source == nil {
		return nil
	}
	if source != r.shown {
		r.shown = source
		r.leaveSource()
		r.jump(source.World())
	}
	err := source.advance(r)
	if err != nil && r.OnError != nil {
		r.OnError(err)
		return nil
	}
	return err
}

// Draw implements [ebiten.Game].
func (r *Runner) Draw(screen *ebiten.Image) {
	r.tab.enter()
	defer r.tab.leave()
	var w *sim.World
	if r.Source != nil {
		w = r.Source.World()
	}
	if r.OnDraw != nil {
		r.OnDraw(screen, w)
	}
}

// Layout implements [ebiten.Game].
func (r *Runner) Layout(windowWidth, windowHeight int) (width, height int) {
	if r.Width > 0 && r.Height > 0 {
		return r.Width, r.Height
	}
	return windowWidth, windowHeight
}

// inputs asks the game what the players at this machine hold. idle is the answer if it does not say.
func (r *Runner) inputs(w *sim.World, idle []sim.Input) []sim.Input {
	if r.Input == nil || r.unattended || len(idle) == 0 {
		return idle
	}
	inputs := r.Input(w)
	if len(inputs) != len(idle) {
		panic(fmt.Sprintf("render: Runner.Input returned %d inputs for %d players; return one for each of Source.Players", len(inputs), len(idle)))
	}
	return inputs
}

func (r *Runner) jump(w *sim.World) {
	if r.Effects != nil {
		r.Effects.Clear()
	}
	if w == nil {
		return
	}
	r.tick = w.Tick()
	if r.OnJump != nil {
		r.OnJump(w)
	}
}

// stepped tells the game of the tick that w has just made.
func (r *Runner) stepped(w *sim.World) {
	_, rewinds := r.shown.(*ReplayMatch)
	(*core.World)(w).EachEvent(func(kind int, data []byte) {
		id := r.emit(sim.Emission(core.NewEmission((*core.Game)(w.Game()), kind, data)))
		if rewinds && r.OnCancel != nil {
			r.events.replayed = append(r.events.replayed, replayedEvent{id, w.Tick()})
		}
	})
	r.tick = w.Tick() - 1
	r.reach(w)
}

// reach tells the game of each tick up to w's.
func (r *Runner) reach(w *sim.World) {
	for r.tick < w.Tick() {
		r.tick++
		if r.Effects != nil {
			r.Effects.Update(1 / float64(r.shown.rate()))
		}
		if r.Scenery != nil {
			r.Scenery.Update(1 / float64(r.shown.rate()))
		}
		if r.OnTick != nil {
			r.OnTick(w)
		}
	}
}
