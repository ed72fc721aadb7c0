package window

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/replay"
)

const toastTime = 4 * time.Second

// notices is what the game has to say: a card that waits to be dismissed, and a line that passes.
type notices struct {
	title, body string
	toast       string
	toastEnds   time.Time
}

func (n *notices) dismiss() { n.title, n.body = "", "" }

// alert shows a card, and prints the same.
func (g *game) alert(title, body string) {
	g.notices.title, g.notices.body = title, body
	g.warn(title + ": " + body)
}

// mention shows a passing line, and prints the same.
func (g *game) mention(format string, args ...any) {
	g.notices.toast, g.notices.toastEnds = fmt.Sprintf(format, args...), time.Now().Add(toastTime)
	g.print("%s", g.notices.toast)
}

// fail tells of what went wrong with the match. The window stays open.
func (g *game) fail(err error) {
	if errors.Is(err, netplay.ErrHostLeft) {
		g.alert("The match is over", err.Error())
		return
	}
	g.failed = true
	g.alert(headline(err), err.Error())
}

func headline(err error) string {
	_, diverged := errors.AsType[*replay.Divergence](err)
	switch {
	case errors.Is(err, netplay.ErrDesync):
		return "The games went out of sync"
	case errors.Is(err, netplay.ErrIncompatible), errors.Is(err, netplay.ErrFull):
		return "The host refused"
	case errors.Is(err, netplay.ErrTimeout):
		return "No answer from the host"
	case errors.Is(err, netplay.ErrDropped):
		return "Dropped by the host"
	case errors.Is(err, replay.ErrDamaged):
		return "Part of the replay is lost"
	case diverged:
		return "The replay plays differently"
	}
	return "Something went wrong"
}

func (n *notices) draw(p painter) {
	if time.Now().Before(n.toastEnds) {
		const top = duel.Height - 3*lineHeight
		p.veil(0, top, duel.Width, lineHeight, night, 0.7)
		p.text(n.toast, middle, top, render.AlignCenter, white)
	}
	if n.title == "" {
		return
	}
	const mostLines, mostBytes = 13, 2000
	lines := p.wrap(n.body[:min(len(n.body), mostBytes)], duel.Width-56)
	if len(lines) > mostLines {
		lines = append(lines[:mostLines-1], "... The rest is in the terminal.")
	}
	top := p.card(n.title, len(lines)+2)
	p.text(strings.Join(lines, "\n"), 28, top, render.AlignLeft, white)
	p.text("Enter hides this. Esc quits.", middle, top+float64(len(lines)+1)*lineHeight, render.AlignCenter, red)
}
