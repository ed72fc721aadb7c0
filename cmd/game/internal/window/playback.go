package window

import (
	"errors"
	"fmt"
	"os"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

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
	match    *render.ReplayMatch
	dragging bool
}

func (g *game) openReplay() (mode, error) {
	path := g.command.Replay.File
	file, err := os.Open(path)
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
		match.Paused = true
		g.fail(errors.Join(fmt.Errorf("%q: %w", path, damage), fmt.Errorf("it plays as far as %s", say.Clock(player.End(), duel.Rate))))
	}
	return &playback{match: match}, nil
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

func (b *playback) frame() {
	m := b.match
	first, last := m.Span()
	switch {
	case repeating(ebiten.KeyPeriod) || padPressed(ebiten.StandardGamepadButtonFrontTopRight):
		m.StepForward()
	case repeating(ebiten.KeyComma) || padPressed(ebiten.StandardGamepadButtonFrontTopLeft):
		m.StepBack()
	case pressed(ebiten.KeyArrowRight) || padPressed(ebiten.StandardGamepadButtonLeftRight):
		m.Seek(m.World().Tick() + skipTicks)
	case pressed(ebiten.KeyArrowLeft) || padPressed(ebiten.StandardGamepadButtonLeftLeft):
		m.Seek(m.World().Tick() - min(skipTicks, m.World().Tick()))
	case pressed(ebiten.KeyArrowUp) || padPressed(ebiten.StandardGamepadButtonLeftTop):
		m.Speed = min(fastest, m.Speed*2)
	case pressed(ebiten.KeyArrowDown) || padPressed(ebiten.StandardGamepadButtonLeftBottom):
		m.Speed = max(slowest, m.Speed/2)
	case pressed(ebiten.KeyHome):
		m.Seek(first)
	case pressed(ebiten.KeyEnd):
		m.Seek(last)
	}
	x, y := ebiten.CursorPosition()
	grabbed := inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft) && y >= seekTop-4 && y < seekTop+lineHeight+4
	if b.dragging = grabbed || b.dragging && ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft); b.dragging {
		m.Seek(first + sim.Tick(float64(last-first)*min(max(float64(x-seekLeft)/seekWidth, 0), 1)))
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
	p.hint(0, "Space", "pause", ", .", "step", "Left Right", "skip", "Up Down", "speed", "F1", "hitboxes", "Esc", "quit")
}
