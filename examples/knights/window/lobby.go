package main

import (
	"fmt"
	"log"
	"slices"

	"github.com/sameframe/sameframe/examples/knights"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/meet"
	"github.com/sameframe/sameframe/platform"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
)

// lobby is character select, before and between matches. It gives the runner its source.
type lobby struct {
	rules  *knights.Rules
	runner *render.Runner
	// room and session are nil against the computer.
	room    *meet.Room
	session *netplay.Session
	// character is this player's, as an index into knights.Characters.
	character int
	playing   bool
	notice    string
}

// seat is one side of the lobby. Its character is -1 while it is empty.
type seat struct {
	character    int
	status       string
	local, ready bool
}

func newLobby(rules *knights.Rules, runner *render.Runner) *lobby {
	l := &lobby{rules: rules, runner: runner}
	runner.OnError = func(err error) {
		l.leave()
		l.notice = err.Error()
		log.Print(err)
	}
	return l
}

// open reports whether the lobby is showing. An online match is over only once both peers agree on that.
func (l *lobby) open() bool {
	return !l.playing || l.session == nil && l.rules.Bout.Get(l.runner.Source.World()).Phase == knights.MatchOver
}

func choice(character int) []byte { return []byte(knights.Characters()[character]) }

func (l *lobby) rival() int { return (l.character + 1) % len(knights.Characters()) }

// connect enters the link's room, or with no link opens one.
func (l *lobby) connect(options meet.Options, link string) {
	l.leave()
	var err error
	if link != "" {
		l.character = 1
		l.room, err = meet.Enter(link, options)
	} else if l.room, err = meet.Open(options); err == nil {
		fmt.Println(l.room.Link())
	}
	if err == nil {
		o := netplay.Options{Code: l.room.Code(), Lobby: true, Choices: [][]byte{choice(l.character)}}
		if link != "" {
			l.session, err = netplay.Join(l.rules.Game, l.room, l.room.Host(), o)
		} else {
			l.session, err = netplay.Host(l.rules.Game, l.room, o)
		}
	}
	if l.check(err) {
		l.goOnline()
	}
}

func (l *lobby) goOnline() {
	match := render.Predicted(l.session)
	match.OnEvent = func(e netplay.Event) {
		switch e.Kind {
		case netplay.Started, netplay.Finished:
			l.playing, l.notice = e.Kind == netplay.Started, ""
		case netplay.Left:
			l.playing, l.notice = false, "The other player has left."
		}
	}
	l.runner.Source = match
}

func (l *lobby) check(err error) bool {
	if err != nil {
		l.runner.OnError(err)
	}
	return err == nil
}

// leave ends any match and room.
func (l *lobby) leave() {
	// Nothing is recorded, so closing has nothing to lose.
	if l.runner.Source != nil {
		_ = l.runner.Source.Close()
	}
	if l.room != nil {
		_ = l.room.Close()
	}
	l.runner.Source, l.room, l.session, l.playing, l.notice = nil, nil, nil, false, ""
}

func (l *lobby) copyLink() {
	l.notice = "Link copied."
	if err := platform.Copy(l.room.Link()); err != nil {
		l.notice = err.Error()
	}
}

// press takes a button: left and right choose, light is ready, and heavy takes that back.
func (l *lobby) press(button sim.Input) {
	switch {
	case button == knights.Left || button == knights.Right:
		l.character = l.rival()
		if l.session != nil {
			l.session.SetReady(false)
			l.check(l.session.SetChoices(choice(l.character)))
		}
	case l.session != nil && (button == knights.Light || button == knights.Heavy):
		// A rematch would not wait for an empty seat.
		seats := l.seats()
		l.session.SetReady(button == knights.Light && seats[0].character >= 0 && seats[1].character >= 0)
	case button == knights.Light:
		if w, err := l.rules.Game.NewWorld(sim.Match{Choices: [][]byte{choice(l.character), choice(l.rival())}}); l.check(err) {
			l.runner.Source, l.playing, l.notice = render.Local(w), true, ""
		}
	}
}

func (l *lobby) seats() [2]seat {
	if l.session == nil {
		return [2]seat{{character: l.character, status: "you", local: true}, {character: l.rival(), status: "computer"}}
	}
	seats := [2]seat{{character: -1, status: "waiting"}, {character: -1, status: "waiting"}}
	for _, m := range l.session.Lobby().Members {
		for i, player := range m.Players {
			s := seat{max(0, slices.Index(knights.Characters(), string(m.Choices[i]))), "guest", m.Local, m.Ready}
			if m.Local {
				s.status = "you"
			} else if m.Host {
				s.status = "host"
			}
			if !m.Host {
				s.status += fmt.Sprintf(", %d ms, %v", m.Ping.Milliseconds(), m.Path)
			}
			seats[player] = s
		}
	}
	return seats
}
