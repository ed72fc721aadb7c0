package window

import (
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/sameframe/sameframe/cmd/game/internal/library"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

const (
	seekLeft, seekWidth, seekTop = 62, 236, duel.Height - 2*lineHeight
	slowest, fastest             = 1.0 / 8, 8
	skipTicks                    = 5 * duel.Rate
)

// playback is a recording, with its controls.
type playback struct {
	game     *game
	match    *render.ReplayMatch
	dragging bool
	// covered is set while a menu has paused it.
	covered bool
}

func (g *game) openReplay(from library.Library, path string) (mode, error) {
	file, err := from.Open(path)
	if err != nil {
		return nil, err
	}
	g.closers = append(g.closers, file.Close)
	player, err := replay.NewPlayer(g.duel.Game, file)
	if err != nil {
		return nil, fmt.Errorf("cannot play %q: %w", path, err)
	}
	match := render.Replay(player)
	if damage := player.Damage(); damage != nil {
		g.fail(errors.Join(fmt.Errorf("%q: %w", path, damage), fmt.Errorf("it plays as far as %s", say.Clock(player.End(), duel.Rate))))
	}
	return &playback{game: g, match: match}, nil
}

func (b *playback) source() render.Source         { return b.match }
func (b *playback) inputs(*sim.World) []sim.Input { return nil }
func (b *playback) label(player int8) string      { return playerName(player) }

func (b *playback) togglePause() {
	if first, last := b.match.Span(); b.match.World().Tick() == last {
		b.match.Seek(first)
		b.match.Paused = false
		return
	}
	b.match.Paused = !b.match.Paused
}

// repeating is true when a key goes down, and again and again once it has been held.
func repeating(key ebiten.Key) bool {
	frames := inpututil.KeyPressDuration(key)
	return frames == 1 || frames > 20 && frames%2 == 0
}

func (b *playback) rows() []menu.Row {
	return []menu.Row{{Label: "Speed", Value: fmt.Sprintf("%gx", b.match.Speed), Adjust: b.changeSpeed}}
}

func (b *playback) changeSpeed(step int) {
	b.match.Speed = min(max(math.Ldexp(b.match.Speed, step), slowest), fastest)
}

func (b *playback) frame() {
	g, m := b.game, b.match
	if g.menus.top() != nil || g.menus.covering {
		b.covered, m.Paused = b.covered || !m.Paused, true
		return
	}
	if b.covered {
		b.covered, m.Paused = false, false
	}
	first, last := m.Span()
	switch {
	case g.pausePressed():
		b.togglePause()
	case repeating(ebiten.KeyPeriod) || g.padHotkey(ebiten.StandardGamepadButtonFrontTopRight):
		m.StepForward()
	case repeating(ebiten.KeyComma) || g.padHotkey(ebiten.StandardGamepadButtonFrontTopLeft):
		m.StepBack()
	case g.hotkey(ebiten.KeyArrowRight) || g.padHotkey(ebiten.StandardGamepadButtonLeftRight):
		m.Seek(m.World().Tick() + skipTicks)
	case g.hotkey(ebiten.KeyArrowLeft) || g.padHotkey(ebiten.StandardGamepadButtonLeftLeft):
		m.Seek(m.World().Tick() - min(skipTicks, m.World().Tick()))
	case g.hotkey(ebiten.KeyArrowUp) || g.padHotkey(ebiten.StandardGamepadButtonLeftTop):
		b.changeSpeed(1)
	case g.hotkey(ebiten.KeyArrowDown) || g.padHotkey(ebiten.StandardGamepadButtonLeftBottom):
		b.changeSpeed(-1)
	case g.hotkey(ebiten.KeyHome):
		m.Seek(first)
	case g.hotkey(ebiten.KeyEnd):
		m.Seek(last)
	}
	b.followPointer()
}

// followPointer seeks while the bar is dragged, and pauses at a click on the stage.
func (b *playback) followPointer() {
	at, down, pressed := image.Pt(ebiten.CursorPosition()), ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft), inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	for _, id := range ebiten.AppendTouchIDs(nil) {
		at, down, pressed = image.Pt(ebiten.TouchPosition(id)), true, inpututil.TouchPressDuration(id) == 1
	}
	onBar := at.Y >= seekTop-8 && at.Y < duel.Height
	b.dragging = pressed && onBar || b.dragging && down
	if first, last := b.match.Span(); b.dragging {
		b.match.Seek(first + sim.Tick(float64(last-first)*min(max(float64(at.X-seekLeft)/seekWidth, 0), 1)))
	} else if pressed && at.In(stageArea()) && !at.In(b.game.menuButton().Inset(-menuButtonReach)) {
		b.togglePause()
	}
}

func (b *playback) draw(p painter, w *sim.World) {
	first, last := b.match.Span()
	played := seekWidth * float64(w.Tick()-first) / float64(max(1, last-first))
	p.veil(0, seekTop, duel.Width, lineHeight, night, 0.55)
	p.box(seekLeft, seekTop+4, seekWidth, 3, slate)
	p.box(seekLeft, seekTop+4, played, 3, gold)
	p.box(seekLeft+played-1, seekTop+1, 3, 9, white)
	p.text(say.Clock(w.Tick(), duel.Rate), 8, seekTop+1, render.AlignLeft, white)
	state := fmt.Sprintf("speed %gx", b.match.Speed)
	if w.Tick() == last {
		state = "the end"
	} else if b.match.Paused {
		state = fmt.Sprintf("paused, %gx", b.match.Speed)
	}
	p.text(state, duel.Width-8, seekTop+1, render.AlignRight, white)
	if b.game.touch.shown {
		p.hint(0, "Touch", "pause", "Drag the bar", "seek")
	} else {
		p.hint(0, "Space", "pause", ", .", "step", "Left Right", "skip", "Up Down", "speed", "F1", "hitboxes", "Esc", "leave")
	}
}
