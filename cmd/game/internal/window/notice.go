package window

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/meet"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/replay"
)

const toastTime = 4 * time.Second

// toast is a line that passes.
type toast struct {
	text string
	ends time.Time
}

// mention shows a passing line, and prints the same.
func (g *game) mention(format string, args ...any) {
	g.toast = toast{fmt.Sprintf(format, args...), time.Now().Add(toastTime)}
	g.print("%s", g.toast.text)
}

func (t toast) draw(p painter, screen image.Point) {
	if time.Now().After(t.ends) {
		return
	}
	lines := menu.Wrap(printable(t.text), float64(screen.X-8), textWidth)
	height := float64(len(lines)*lineHeight + 2)
	top := float64(screen.Y) - height
	p.box(0, top, float64(screen.X), height, wine)
	p.text(strings.Join(lines, "\n"), float64(screen.X/2), top+1, render.AlignCenter, white)
}

// alert shows a page in place of any earlier alert, and prints the same. Without choices, it can only be closed.
func (g *game) alert(title, body string, choices ...menu.Row) *page {
	const mostBytes = 2000
	// Many errors begin with the words of their headline.
	for _, mark := range []string{": ", "; "} {
		body = strings.TrimPrefix(body, strings.ToLower(title)+mark)
	}
	g.warn(title + ": " + body)
	if choices == nil {
		choices = []menu.Row{{Label: "Close", Choose: g.menus.back}}
	}
	text := printable(body[:min(len(body), mostBytes)])
	rows := append([]menu.Row{{Label: strings.ToUpper(text[:1]) + text[1:]}}, choices...)
	g.menus.closeFrom(alertPage)
	return g.menus.open(alertPage, title, wide, func() []menu.Row { return rows })
}

// fail tells of what went wrong with the match. The window stays open.
func (g *game) fail(err error) {
	g.failed = g.failed || g.fromCommand && !errors.Is(err, netplay.ErrHostLeft)
	if g.mode == nil || !g.ended() {
		g.alert(headline(err), err.Error())
		return
	}
	var choices []menu.Row
	again := func(label string, kind launch.Mode, open opener) {
		choices = append(choices, menu.Row{Label: label, Choose: func() { g.start(kind, open) }})
	}
	if o, ok := g.mode.(*online); ok && errors.Is(err, netplay.ErrFull) && g.kind == launch.Join {
		again("Watch it", launch.Watch, o.reopen)
	} else if ok && (errors.Is(err, meet.ErrUnreachable) || errors.Is(err, meet.ErrRoomFull) || errors.Is(err, netplay.ErrTimeout)) {
		again("Try again", g.kind, o.reopen)
	}
	g.menus.pages = nil
	g.alert(headline(err), err.Error(), append(choices, g.exitRows()...)...).Back = g.leave
}

func headline(err error) string {
	for _, known := range []struct {
		err  error
		text string
	}{
		{meet.ErrBadLink, "The link is not right"},
		{meet.ErrNoRoom, "The room is closed"},
		{meet.ErrRoomFull, "The room is full"},
		{meet.ErrUnreachable, "No answer from the server"},
		{meet.ErrRefused, "The server refused"},
		{netplay.ErrHostLeft, "The match is over"},
		{netplay.ErrDesync, "The games went out of sync"},
		{netplay.ErrFull, "The match is full"},
		{netplay.ErrIncompatible, "The host refused"},
		{netplay.ErrRefused, "The host refused"},
		{netplay.ErrTimeout, "No answer from the host"},
		{netplay.ErrDropped, "Dropped by the host"},
		{replay.ErrDamaged, "Part of the replay is lost"},
	} {
		if errors.Is(err, known.err) {
			return known.text
		}
	}
	if _, diverged := errors.AsType[*replay.Divergence](err); diverged {
		return "The replay plays differently"
	}
	return "Something went wrong"
}
