package window

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/cmd/game/internal/settings"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/netplay"
)

func (g *game) showOnline() {
	players := g.command.Host.Players
	g.menus.open(plainPage, "Online", medium, func() []menu.Row {
		server := strings.TrimSpace(g.settings.Server)
		host := menu.Row{Label: "Host a match", Help: "You get a link to send to the others.", Choose: func() {
			g.start(launch.Host, func() (mode, error) { return g.openHost(server, players) })
		}}
		if server == "" && !inBrowser {
			host.Help = "With no server, only for this network, or through a forwarded port."
		}
		rows := []menu.Row{
			host,
			{Label: "Join or watch", Help: "With the link that a host sent you.", Choose: g.showJoin},
			{Label: "Players", Value: strconv.Itoa(players), Help: "In a match that you host. With more than two, the winner stays on.", Adjust: func(step int) {
				players = menu.Cycle(players, step, 2, launch.MaxPlayers)
			}},
		}
		if !inBrowser {
			rows = append(rows, menu.Row{
				Label: "Server", Value: g.settings.Server, Placeholder: "none; choose to type one",
				Help: "The address of a meet server to host on. A link works behind any router.",
				Edit: func(text string) { g.change(func(s *settings.Settings) { s.Server = text }) },
			})
		}
		return append(rows, g.menus.backRow())
	})
}

func (g *game) showJoin() {
	link := ""
	edit := func(text string) { link = text }
	as := func(kind launch.Mode) func() {
		return func() {
			if strings.TrimSpace(link) == "" {
				g.mention("Paste or type the link first")
			} else {
				g.enter(kind, launch.ParseGuest(link))
			}
		}
	}
	help := "Ctrl+V pastes, and Delete clears."
	if !inBrowser {
		help += "\nA host's address and code will do too."
	} else if g.touch.shown {
		help = "Touch the field to type in it."
	}
	g.menus.open(plainPage, "Join a match", 300, func() []menu.Row {
		return []menu.Row{
			{Label: "Link", Value: link, Placeholder: "the host's link", Help: help, Edit: edit, Choose: as(launch.Join)},
			{Label: "Paste", Choose: func() { g.paste(edit) }},
			{Label: "Join", Choose: as(launch.Join)},
			{Label: "Watch", Choose: as(launch.Watch), Help: "You can watch from any point of a match."},
			g.menus.backRow(),
		}
	}).Editing = !g.touch.shown
}

// enter joins or watches a match.
func (g *game) enter(kind launch.Mode, guest launch.Guest) {
	g.start(kind, func() (mode, error) { return g.openGuest(guest) })
}

// showLobby opens the page that is up until the match starts.
func (o *online) showLobby() {
	g := o.game
	g.menus.open(lobbyPage, "Lobby", 320, func() []menu.Row {
		leave := menu.Row{Label: "Leave", Choose: g.leave}
		lobby := o.match.Session().Lobby()
		if !o.connected() || len(lobby.Members) == 0 {
			return []menu.Row{{Label: "Connecting to " + o.target, Tone: menu.Faint}, leave}
		}
		var rows []menu.Row
		if o.invitation != "" {
			rows = []menu.Row{{Label: o.invitation, Tone: menu.Bright}, {}}
		}
		rows = append(rows, memberRows(lobby)...)
		if o.room == nil && o.match.Session().Stats().Damaged > 0 {
			rows = append(rows, menu.Row{Label: "Someone tried with a wrong join code.", Tone: menu.Warning})
		}
		rows = append(rows, o.copyRows()...)
		if o.startsByHand {
			rows = append(rows, o.startRow(lobby))
		} else if seated(lobby) == lobby.Players {
			leave.Help = "Waiting for the host to start."
		} else {
			leave.Help = "Waiting for " + say.Count(lobby.Players-seated(lobby), "more player") + "."
		}
		return append(rows, leave)
	}).Back = g.leave
}

func (o *online) connected() bool {
	if o.room == nil {
		return true
	}
	connected, _ := o.room.Connected() // The session reports the error.
	return connected
}

func (o *online) copyRows() []menu.Row {
	switch {
	case o.invitation == "":
		return nil
	case o.room == nil:
		return []menu.Row{withHelp(o.game.copyRow("Copy the command", o.invitation), "The others run it, or paste it under Join.")}
	}
	return []menu.Row{withHelp(o.game.copyRow("Copy the link", o.invitation), "Whoever opens it joins this match.")}
}

// startRow keeps a match from starting while its host is away, sending the link.
func (o *online) startRow(lobby netplay.Lobby) menu.Row {
	session, ready := o.match.Session(), lobby.Members[0].Ready
	if seated(lobby) == lobby.Players {
		return menu.Row{Label: "Start the match", Tone: menu.Bright, Help: "Everyone is here.", Choose: func() { session.SetReady(true) }}
	}
	return withHelp(toggle("Start when full", ready, func() { session.SetReady(!ready) }), "Otherwise it waits for you to start it.")
}

func seated(lobby netplay.Lobby) (players int) {
	for _, m := range lobby.Members {
		players += len(m.Players)
	}
	return players
}

// memberRows has a row for each player's place, and one for all spectators.
func memberRows(lobby netplay.Lobby) []menu.Row {
	rows := make([]menu.Row, lobby.Players)
	for player := range rows {
		rows[player] = menu.Row{Label: playerName(int8(player)), Value: "free", Tone: menu.Faint}
	}
	var watchers []string
	reason := ""
	for _, m := range lobby.Members {
		name := settings.Name(m.Name)
		if m.Local {
			name = strings.TrimSpace(name + " (you)")
		}
		for _, player := range m.Players {
			rows[player] = menu.Row{Label: playerName(int8(player)) + "  " + name, Value: connection(m)}
		}
		if len(m.Players) == 0 && !m.Host {
			watchers = append(watchers, cmp.Or(name, "someone"))
		}
		if m.Path.Relayed && (m.Local || reason == "") {
			reason = m.Path.Reason
		}
	}
	if watchers != nil {
		rows = append(rows, menu.Row{Label: strings.Join(watchers, ", "), Value: "watching", Tone: menu.Faint})
	}
	if reason != "" {
		rows = append(rows, menu.Row{Label: "Relay: " + printable(reason), Tone: menu.Faint})
	}
	return rows
}

func connection(m netplay.Member) string {
	switch {
	case m.Host:
		return "host"
	case m.Interrupted:
		return "silent"
	}
	return fmt.Sprintf("%d ms, %v", m.Ping.Milliseconds(), m.Path)
}
