// Command window plays knights: against the computer, or online by a link.
package main

import (
	"flag"
	"log"
	"runtime"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/sameframe/sameframe/examples/knights"
	"github.com/sameframe/sameframe/netplay/meet"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

const width, height = 960, 540

func main() {
	var options meet.Options
	flag.StringVar(&options.Server, "host", "", "open a room on the meet server at this `URL`")
	link := flag.String("join", meet.PageLink(), "enter the room of this `link`")
	flag.BoolVar(&options.RelayOnly, "relay-only", false, "keep your address from the other player")
	flag.Parse()
	log.SetFlags(0)
	if err := run(options, *link); err != nil {
		log.Fatal(err)
	}
}

func run(options meet.Options, link string) error {
	rules, err := knights.New()
	if err != nil {
		return err
	}
	controls := render.NewControls(rules.Game.Config().Buttons, render.Bindings{
		render.Key(ebiten.KeyA): knights.Left, render.Key(ebiten.KeyD): knights.Right,
		render.Key(ebiten.KeyW): knights.Up, render.Key(ebiten.KeyS): knights.Down,
		render.Key(ebiten.KeyJ): knights.Light, render.Key(ebiten.KeyK): knights.Heavy,
		render.PadButton(ebiten.StandardGamepadButtonRightLeft): knights.Light,
		render.PadButton(ebiten.StandardGamepadButtonRightTop):  knights.Heavy,
	}.WithPadDirections(knights.Left, knights.Right, knights.Up, knights.Down))
	runner := &render.Runner{Width: width, Height: height}
	l := newLobby(rules, runner)
	defer l.leave()
	v := newView(rules, runner)
	if link != "" || options.Server != "" {
		l.connect(options, link)
	}

	opponent := newComputer(rules)
	runner.Input = func(w *sim.World) []sim.Input {
		return []sim.Input{controls.Input(render.AnySeat), opponent.input(w)}[:len(runner.Source.Players())]
	}
	runner.OnFrame = func() error {
		controls.Update()
		if control, pressed := controls.Pressed(); pressed && l.open() {
			l.press(controls.Bindings(0)[control])
		}
		switch {
		case inpututil.IsKeyJustPressed(ebiten.KeyEscape):
			l.leave()
		case inpututil.IsKeyJustPressed(ebiten.KeyB):
			v.showCapsules = !v.showCapsules
		case inpututil.IsKeyJustPressed(ebiten.KeyC) && l.room != nil:
			l.copyLink()
		case inpututil.IsKeyJustPressed(ebiten.KeyH) && l.room == nil && (runtime.GOOS == "js" || options.Server != ""):
			l.connect(options, "")
		}
		return nil
	}
	runner.OnDraw = func(screen *ebiten.Image, w *sim.World) {
		if l.open() {
			v.drawLobby(screen, l)
		} else {
			v.drawMatch(screen, w)
		}
	}
	ebiten.SetWindowTitle("knights")
	ebiten.SetWindowSize(width, height)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	return runner.Run()
}
