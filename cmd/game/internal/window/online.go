package window

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/cmd/game/internal/settings"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/meet"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

const tickTime = time.Second / duel.Rate

// online is a match in a netplay session.
type online struct {
	game  *game
	match *render.OnlineMatch
	// room is nil in a match by address and code.
	room *meet.Room
	// invitation is the link or command that joins it, and target what is being connected to.
	invitation, target string
	// reopen connects in the same way again.
	reopen opener
	// startsByHand is set for a host who starts the match from the lobby.
	startsByHand bool
	// announced is set once the link works, and has been printed.
	announced bool
	// printedPaths is what announcePaths last printed.
	printedPaths string

	// view, delay and paused are what the session was last told.
	view        string
	delay       int
	paused      bool
	interrupted map[int]bool
}

func (g *game) newOnline(session *netplay.Session, room *meet.Room) *online {
	o := &online{game: g, room: room, delay: g.settings.Delay, interrupted: map[int]bool{}}
	o.show(session, g.settings.View)
	o.showLobby()
	return o
}

func (o *online) show(session *netplay.Session, view string) {
	source := render.Online
	if view == settings.Predicted {
		source = render.Predicted
	}
	o.view, o.match = view, source(session)
	o.match.OnEvent = o.event
}

func (o *online) event(e netplay.Event) {
	g, who := o.game, playerName(int8(e.Player))
	switch e.Kind {
	case netplay.Started:
		g.menus.closeFrom(lobbyPage)
	case netplay.Interrupted:
		o.interrupted[e.Player] = true
	case netplay.Resumed:
		delete(o.interrupted, e.Player)
	case netplay.Joined:
		g.menus.closeFrom(alertPage)
		g.mention("%s joined", who)
	case netplay.Left:
		delete(o.interrupted, e.Player)
		switch {
		case e.Err == nil:
			g.mention("%s left", who)
		case !errors.Is(e.Err, netplay.ErrDesync):
			g.alert("Lost "+who, e.Err.Error()+"\nThey can come back by joining in the same way.")
		default:
			g.fail(e.Err)
		}
	case netplay.SpectatorJoined:
		g.mention("A spectator joined")
	case netplay.SpectatorLeft:
		g.mention("A spectator left")
	case netplay.Refused:
		g.mention("Someone was turned away: %s", turnedAway(e.Err))
		g.warn(e.Err.Error())
	case netplay.RecordingFailed:
		g.alert("The recording stopped", e.Err.Error())
	}
}

func (o *online) source() render.Source { return o.match }

func turnedAway(err error) string {
	if errors.Is(err, netplay.ErrFull) {
		return "the match is full"
	}
	return "their game differs"
}

// frame passes on what was changed by a key or in a menu.
func (o *online) frame() {
	g, session := o.game, o.match.Session()
	if o.match.Err() != nil {
		return
	}
	if !o.announced && o.room != nil && g.kind == launch.Host && o.connected() {
		o.announced = true
		g.print("Hosting. The others open this link, or run game join with it:\n  %s", o.invitation)
	}
	if g.hotkey(ebiten.KeyF3) {
		g.toggleView()
		g.mention("Showing the %s world", g.settings.View)
	}
	if o.view != g.settings.View {
		o.show(session, g.settings.View)
	}
	if len(g.seats) == 0 {
		return
	}
	if o.delay != g.settings.Delay {
		o.delay = g.settings.Delay
		if err := session.SetDelay(o.delay); err != nil {
			g.alert("The delay is not changed", err.Error())
		}
	}
	if paused := g.menus.has(pausePage); paused != o.paused {
		o.paused = paused
		session.SetPaused(paused)
	}
}

// paths says how packets travel to the other players: "direct", "relay", or both.
func (o *online) paths() string {
	var paths []string
	for _, peer := range o.match.Session().Stats().Peers {
		if len(peer.Players) > 0 {
			paths = append(paths, peer.Path.String())
		}
	}
	slices.Sort(paths)
	return strings.Join(slices.Compact(paths), " and ")
}

// announcePaths prints the paths of a match by a link when they change.
func (o *online) announcePaths() {
	if o.room == nil {
		return
	}
	if paths := o.paths(); paths != "" && paths != o.printedPaths {
		o.printedPaths = paths
		o.game.print("Path: %s", paths)
	}
}

func (o *online) inputs(w *sim.World) []sim.Input {
	return []sim.Input{o.game.seats[0].take(w, o.match.Players()[0])}
}

func (o *online) rows() []menu.Row {
	g := o.game
	rows := o.copyRows()
	for i := range rows {
		rows[i].Help = ""
	}
	return append(rows, toggle("Network figures", g.showNetwork, func() { g.showNetwork = !g.showNetwork }))
}

func (o *online) label(player int8) string {
	if slices.Contains(o.match.Session().Players(), int(player)) {
		return playerName(player) + " (you)"
	}
	return playerName(player)
}

func (o *online) draw(p painter, w *sim.World) {
	g := o.game
	if w == nil || o.match.Err() != nil {
		return
	}
	g.drawControlHint(p)
	if g.showNetwork {
		o.drawNetwork(p)
	}
	switch {
	case g.menus.top() != nil:
	case len(o.interrupted) > 0:
		p.card("Waiting", "Nothing is coming from the other side.")
	case o.match.Session().Paused():
		p.card("Paused", "Another player has paused the match.")
	}
}
