package bot

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/netplay"
)

func TestAHostsPathIsTheWorstOfTheMatchWhoeverLeavesFirst(t *testing.T) {
	direct := netplay.PeerStats{Players: []int{1}, Ping: time.Millisecond}
	relayed := netplay.PeerStats{Players: []int{2}, Ping: time.Second, Path: netplay.Path{Relayed: true}}
	m := match{Command: &Command{Open: "127.0.0.1:1", Ticks: 600}}

	m.notePaths(netplay.Stats{Confirmed: 599, Peers: []netplay.PeerStats{direct, relayed}})
	m.notePaths(netplay.Stats{Confirmed: 600, Peers: []netplay.PeerStats{direct}})

	assert.Equal(t, "relay", m.path)
	assert.Equal(t, time.Second, m.ping)
}
