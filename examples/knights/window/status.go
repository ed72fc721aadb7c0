package main

import (
	"fmt"
	"image/color"
	"runtime"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/examples/knights"
	"github.com/sameframe/sameframe/render"
)

var (
	white  = color.RGBA{255, 255, 255, 255}
	gold   = color.RGBA{255, 205, 70, 255}
	red    = color.RGBA{215, 50, 50, 255}
	blue   = color.RGBA{80, 170, 255, 255}
	shaded = color.RGBA{14, 10, 26, 200}
)

// commandLists are what the lobby says of each character, for one who faces right.
var commandLists = map[string]string{
	"paladin": "lunge 236 J   rising blade 623 J\nsuper 236236 K   throw J+K",
	"raider":  "ram [4]6 J   upheaval 22 K\nsuper 63214 K   throw J+K",
}

func (v *view) write(screen *ebiten.Image, text string, x, y, scale float64, align render.Align, c color.Color) {
	style := render.Style{ScaleX: scale, ScaleY: scale}
	style.Color.ScaleWithColor(c)
	v.renderer.Text(screen, render.BuiltinFont(), text, x, y, align, style)
}

// fill draws an area of the left half, or its mirror for side 1.
func (v *view) fill(screen *ebiten.Image, side int, area render.Rect, c color.Color) {
	if side == 1 {
		area.X = width - area.X - area.W
	}
	v.renderer.Fill(screen, area, c, render.Style{})
}

func name(character int) string { return strings.ToUpper(knights.Characters()[character]) }

func (v *view) drawStatus(screen *ebiten.Image, bout *knights.Bout, pair [2]knights.Fighter) {
	for side, f := range pair {
		bar := func(share float64) render.Rect { return render.Rect{X: 430 - 400*share, Y: 24, W: 400 * share, H: 18} }
		v.fill(screen, side, render.Rect{X: 26, Y: 20, W: 408, H: 26}, shaded)
		v.fill(screen, side, bar(v.lost[side]/knights.MaxHealth), red)
		v.fill(screen, side, bar(float64(f.Health)/knights.MaxHealth), gold)
		for round := range int8(knights.WinsNeeded) {
			v.fill(screen, side, render.Rect{X: 416 - 22*float64(round), Y: 52, W: 18, H: 18}, shaded)
			if round < bout.Wins[side] {
				v.fill(screen, side, render.Rect{X: 420 - 22*float64(round), Y: 56, W: 10, H: 10}, gold)
			}
		}
		x, align := 28+float64(side)*(width-56), [...]render.Align{render.AlignLeft, render.AlignRight}[side]
		v.write(screen, name(int(f.Character)), x, 52, 2, align, white)
		if combo := pair[1-side].Combo; combo > 1 {
			v.write(screen, fmt.Sprint(combo, " HITS"), x, 110, 4, align, gold)
		}

		v.fill(screen, side, render.Rect{X: 26, Y: height - 38, W: 208, H: 18}, shaded)
		v.fill(screen, side, render.Rect{X: 30, Y: height - 34, W: 200 * float64(f.Meter) / knights.MaxMeter, H: 10}, blue)
		if f.Meter == knights.MaxMeter {
			v.write(screen, "SUPER", x, height-60, 2, align, blue)
		}
	}

	var call string
	switch {
	case bout.Phase == knights.Fighting:
		v.write(screen, fmt.Sprint((bout.Ticks+59)/60), width/2, 14, 4, render.AlignCenter, white)
	case bout.Phase == knights.Ready && bout.Ticks > 20:
		call = fmt.Sprint("ROUND ", bout.Round)
	case bout.Phase == knights.Ready:
		call = "FIGHT"
	case bout.Winner < 0:
		call = "DRAW"
	default:
		call = name(int(pair[bout.Winner].Character)) + " WINS"
	}
	v.write(screen, call, width/2, 100, 7, render.AlignCenter, gold)
}

func (v *view) drawSeats(screen *ebiten.Image, l *lobby, seats [2]seat) {
	v.write(screen, "KNIGHTS", width/2, 16, 7, render.AlignCenter, gold)
	v.renderer.Fill(screen, render.Rect{Y: height - 92, W: width, H: 92}, shaded, render.Style{})
	for side, s := range seats {
		x, title, c := width*(0.24+0.52*float64(side)), "?", white
		if s.character >= 0 {
			title = name(s.character)
			v.write(screen, commandLists[knights.Characters()[s.character]], x, height-84, 2, render.AlignCenter, white)
		}
		if s.ready {
			title, c = title+" READY", gold
		} else if s.local {
			title = "< " + title + " >"
		}
		v.write(screen, title, x, 34, 3, render.AlignCenter, c)
		v.write(screen, s.status, x, 66, 2, render.AlignCenter, white)
	}

	help := "A D choose   J fight   In a match: WASD move, J K attack, B hitboxes, Esc leaves"
	if l.room != nil {
		help = "A D choose   J ready   K not ready   C copy the link   Esc leave"
		v.write(screen, l.room.Link(), width/2, height-118, 2, render.AlignCenter, gold)
	} else if runtime.GOOS == "js" {
		help = "A D choose   J fight   H play online   In a match: WASD, J, K and Esc"
	}
	v.write(screen, help, width/2, height-30, 2, render.AlignCenter, blue)
	v.write(screen, wrap(l.notice, 70), width/2, 104, 2, render.AlignCenter, white)
}

func wrap(text string, columns int) string {
	var lines strings.Builder
	column := 0
	for word := range strings.FieldsSeq(text) {
		if column += len(word) + 1; column > columns {
			lines.WriteString("\n")
			column = len(word) + 1
		}
		lines.WriteString(word + " ")
	}
	return lines.String()
}
