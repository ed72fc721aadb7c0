// Command window is the least that plays by a link, in a browser: the duel, drawn as its boxes.
// Build its page with scripts/web.sh DIR ./examples/browser/window.
package main

import (
	"bytes"
	"image/color"
	"log"
	"math/rand/v2"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/meet"
	"github.com/sameframe/sameframe/platform"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

// connect joins the match of the link that opened the page, or else hosts one on the page's server.
func connect(game *sim.Game, options netplay.Options) (*meet.Room, *netplay.Session, error) {
	if link := meet.PageLink(); link != "" {
		room, err := meet.Enter(link, meet.Options{})
		if err != nil {
			return nil, nil, err
		}
		options.Code = room.Code()
		session, err := netplay.Join(game, room, room.Host(), options)
		return room, session, err
	}
	room, err := meet.Open(meet.Options{})
	if err != nil {
		return nil, nil, err
	}
	options.Code, options.Match.Seed = room.Code(), rand.Uint64()
	session, err := netplay.Host(game, room, options)
	return room, session, err
}

func run() error {
	d, err := duel.New()
	if err != nil {
		return err
	}
	var recording bytes.Buffer
	room, session, err := connect(d.Game, netplay.Options{Record: &recording})
	if err != nil {
		return err
	}
	defer func() { _ = room.Close() }()

	keys := render.Keys{ebiten.KeyA: duel.Left, ebiten.KeyD: duel.Right, ebiten.KeyW: duel.Up, ebiten.KeyJ: duel.Light}
	r := render.New(render.Options{})
	runner := render.Runner{
		Source: render.Online(session), Width: duel.Width, Height: duel.Height,
		Input: func(*sim.World) []sim.Input { return []sim.Input{keys.Held()} },
		OnDraw: func(screen *ebiten.Image, w *sim.World) {
			r.Boxes(screen, w, "hurt", color.White)
			r.Boxes(screen, w, "hit", color.RGBA{R: 255, A: 255})
			r.Text(screen, render.BuiltinFont(), room.Link()+"\nC copies this link. A D W J play. Esc leaves.", 4, 4, render.AlignLeft, render.Style{})
		},
	}
	runner.OnFrame = func() error {
		if inpututil.IsKeyJustPressed(ebiten.KeyC) {
			if err := platform.Copy(room.Link()); err != nil {
				log.Print(err)
			}
		}
		if inpututil.IsKeyJustPressed(ebiten.KeyEscape) {
			return ebiten.Termination
		}
		return nil
	}
	// Run closes the session, which completes the recording.
	err = runner.Run()
	if recording.Len() > 0 {
		if err := platform.Download("match.replay", recording.Bytes()); err != nil {
			log.Print(err)
		}
	}
	return err
}
