package main

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/tests/natlab"
)

// lab is real routers around a public machine.
type lab struct {
	*natlab.Lab
	t     *testing.T
	sites atomic.Int32
}

func newLab(t *testing.T) *lab {
	t.Parallel()
	return &lab{Lab: natlab.New(t), t: t}
}

func (l *lab) site(kind natlab.Kind) string {
	name := fmt.Sprint("s", l.sites.Add(1))
	l.Site(name, kind)
	return name
}

func (l *lab) serve(port string, args ...string) *process {
	server := launch(l.t, l.Command(natlab.Public, self(l.t), append([]string{"serve", "--listen", natlab.PublicIP + ":" + port}, args...)...))
	server.url()
	return server
}

func (l *lab) bot(site string, args ...string) *process {
	return launch(l.t, l.Command(site, self(l.t), append([]string{"bot", "--timeout", "1m", "--connect-timeout", "5s"}, args...)...))
}

func (l *lab) duel(server *process, hostAt, guestAt string, ticks int) (host, guest *process) {
	host = l.bot(hostAt, "--open", server.url(), "--ticks", fmt.Sprint(ticks))
	return host, l.bot(guestAt, "--enter", host.link())
}

func TestEveryPairOfRouters(t *testing.T) {
	l := newLab(t)
	server := l.serve("7080")
	kinds := []natlab.Kind{natlab.Open, natlab.Cone, natlab.Symmetric, natlab.NoUDP}
	// A row is the host's router, and a column the guest's.
	want := [][]string{
		{"direct", "direct", "direct", "relay"},
		{"direct", "direct", "relay", "relay"},
		{"direct", "relay", "relay", "relay"},
		{"relay", "relay", "relay", "relay"},
	}
	var hostSites, guestSites []string
	for _, kind := range kinds {
		hostSites, guestSites = append(hostSites, l.site(kind)), append(guestSites, l.site(kind))
	}
	var pairs [4][4][2]*process
	for i, hostAt := range hostSites {
		for j, guestAt := range guestSites {
			pairs[i][j][0], pairs[i][j][1] = l.duel(server, hostAt, guestAt, 240)
		}
	}

	for i := range kinds {
		for j := range kinds {
			assertAgree(t, want[i][j], pairs[i][j][:]...)
		}
	}
}

func TestFourPlayersAndALateSpectatorOnThreeServers(t *testing.T) {
	l := newLab(t)
	launch(t, l.Command(natlab.Public, natlab.Need(t, "nats-server"), "--addr", "127.0.0.1")).await("Server is ready")
	for _, port := range []string{"7080", "7081", "7082"} {
		l.serve(port, "--nats", "nats://127.0.0.1:4222")
	}
	sites := []string{l.site(natlab.Cone), l.site(natlab.Open), l.site(natlab.Symmetric), l.site(natlab.NoUDP), l.site(natlab.Cone)}
	host := l.bot(sites[0], "--open", natlab.PublicIP+":7080", "--players", "4", "--ticks", "720")
	enter := func(site, port string, args ...string) *process {
		return l.bot(site, append(args, "--enter", strings.Replace(host.link(), "7080", port, 1))...)
	}
	open, symmetric, noUDP := enter(sites[1], "7081"), enter(sites[2], "7082"), enter(sites[3], "7080")

	open.await("started")
	open.await("path to the host: direct")
	spectator := enter(sites[4], "7082", "--watch")

	assertAgree(t, "relay", host, symmetric, noUDP)
	assertAgree(t, "direct", open, spectator)
	assert.Equal(t, strings.Replace(host.result(), "relay", "direct", 1), spectator.result())
	assert.Regexp(t, `tick [1-9]\d*: spectator joined`, host.String())
}

func TestMatchesSurviveTheNetwork(t *testing.T) {
	l := newLab(t)
	steady, restarted := l.serve("7080"), l.serve("7081")
	type match struct {
		server    *process
		kind      natlab.Kind
		trouble   func(guestSite string)
		path      string
		guestSite string
		bots      [2]*process
	}
	matches := []*match{
		{server: steady, kind: natlab.Cone, trouble: l.Renumber, path: "direct"},
		{server: steady, kind: natlab.Symmetric, trouble: l.Renumber, path: "relay"},
		{server: steady, kind: natlab.Cone, trouble: l.Deafen, path: "relay"},
		{server: restarted, kind: natlab.Cone, path: "direct"},
		{server: restarted, kind: natlab.Symmetric, path: "relay"},
	}
	hostSite := l.site(natlab.Cone)
	for _, m := range matches {
		m.guestSite = l.site(m.kind)
	}
	for _, m := range matches {
		m.bots[0], m.bots[1] = l.duel(m.server, hostSite, m.guestSite, 720)
	}

	for _, m := range matches {
		m.bots[1].await("started")
		if m.kind == natlab.Cone {
			m.bots[1].await("path to the host: direct")
		}
		if m.trouble != nil {
			m.trouble(m.guestSite)
		}
	}
	require.NoError(t, restarted.command.Process.Kill())
	matches[4].bots[0].await("interrupted")
	l.serve("7081")

	for _, m := range matches {
		assertAgree(t, m.path, m.bots[:]...)
	}
	assert.Regexp(t, `(?s)host: direct.*host: relay.*host: direct`, matches[0].bots[1].String(), "the old path died")
	assert.NotRegexp(t, `(?s)host: direct.*host: relay`, matches[3].bots[1].String(), "a direct match needs no server")
}
