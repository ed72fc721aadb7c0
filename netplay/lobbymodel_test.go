package netplay_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// lobbyModel runs a host, two guests and a spectator in a lobby, and works out
// from what is done to them alone what each must see.
type lobbyModel struct {
	*table
	random     *rand.Rand
	conditions netsim.Conditions
	seats      [4]lobbySeat
	// picks makes every choice a new one, and said is every message sent.
	picks int
	said  []string
}

type lobbySeat struct {
	*peer
	choice string
	ready  bool
	// refused is set if a refusal may have overtaken its other wishes.
	refused bool
}

func newLobbyModel(t *testing.T, seed uint64) *lobbyModel {
	m := &lobbyModel{random: rand.New(rand.NewPCG(seed, 2))}
	m.conditions = netsim.Conditions{Latency: time.Duration(m.random.IntN(60)) * time.Millisecond}
	if seed%3 == 0 {
		m.conditions.Jitter, m.conditions.Loss, m.conditions.Reorder = 20*time.Millisecond, 0.1, 0.1
	}
	m.table = newTable(t, seed, m.conditions)
	for place := range m.seats {
		m.enter(place)
	}
	return m
}

func (m *lobbyModel) pick() string {
	m.picks++
	return fmt.Sprint("pick", m.picks)
}

func (m *lobbyModel) enter(place int) {
	o := netplay.Options{Lobby: true, Name: fmt.Sprint("seat", place), Match: sim.Match{Players: 3}, Ticks: 10, Admit: refusing("banned")}
	seat := lobbySeat{}
	if place < 3 {
		seat.choice = m.pick()
		o.Players, o.Choices = []int{place}, named(seat.choice)
	}
	seat.peer = m.add([...]string{"host", "join", "join", "watch"}[place], fmt.Sprint("P", len(m.peers)), build{}, o)
	m.seats[place] = seat
}

func (m *lobbyModel) setReady(place int, ready bool) {
	seat := &m.seats[place]
	seat.SetReady(ready)
	// One who comes back has yet to get Started, which makes a peer unready.
	seat.ready = ready && (len(seat.matches) > 0 || len(m.seats[0].matches) == 0)
}

func (m *lobbyModel) choose(place int) {
	seat := &m.seats[place]
	seat.choice = m.pick()
	require.NoError(m.t, seat.SetChoices([]byte(seat.choice)))
}

// act does one thing at random. The host is ready only if it may be.
func (m *lobbyModel) act(hostMayBeReady bool) {
	player, guest := m.random.IntN(3), 1+m.random.IntN(2)
	switch seat := &m.seats[guest]; m.random.IntN(8) {
	case 0, 1, 2:
		m.setReady(player, m.random.IntN(4) > 0 && (player > 0 || hostMayBeReady))
	case 3:
		m.choose(player)
	case 4:
		require.NoError(m.t, seat.SetChoices([]byte("banned")))
		// One that has yet to join is turned away for it.
		if seat.refused = true; len(seat.Lobby().Members) == 0 {
			m.choose(guest)
		}
	case 5:
		// The spectator stays, so all that it says must arrive.
		m.said = append(m.said, fmt.Sprint("seat3 -1: ", len(m.said)))
		require.NoError(m.t, m.seats[3].SendMessage(fmt.Sprint(len(m.said)-1)))
		require.NoError(m.t, seat.SendMessage("noise"))
	case 6:
		if len(seat.Lobby().Members) > 0 {
			require.NoError(m.t, seat.Close())
			m.enter(guest)
		}
	case 7:
		m.seats[0].SetPath(seat.Endpoint, netsim.Conditions{Loss: 1})
		m.network.Run(15 * period)
		m.seats[0].SetPath(seat.Endpoint, m.conditions)
	}
	m.network.Run(time.Duration(m.random.IntN(8)) * period)
}

// settle checks that everyone comes to see one lobby, and returns it by seat.
func (m *lobbyModel) settle() (members [4]netplay.Member) {
	m.network.Run(3 * time.Second)
	host := m.seats[0]
	for _, seat := range m.seats {
		require.NoError(m.t, seat.err)
		require.Zero(m.t, seat.Stats().Invalid)
		require.Equal(m.t, strings.ReplaceAll(host.sees(), "*", ""), strings.ReplaceAll(seat.sees(), "*", ""))
	}
	require.Len(m.t, host.Lobby().Members, 4)
	for _, member := range host.Lobby().Members {
		members[member.Name[4]-'0'] = member
	}
	return members
}

// TestLobbyModel does things at random in a lobby, before the first match and between two.
func TestLobbyModel(t *testing.T) {
	for seed := range uint64(shortened(90, 4)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			m := newLobbyModel(t, seed)
			host, racing := m.seats[0].peer, seed%2 == 0
			for range 2 {
				played := len(host.matches)
				for range 12 {
					m.act(racing)
				}
				members := m.settle()
				// While the host is not ready, no start can cross a wish, so the lobby is known exactly.
				for place, seat := range m.seats[:3] {
					require.NotEqual(t, named("banned"), members[place].Choices)
					if !racing && !seat.refused {
						require.Equal(t, named(seat.choice), members[place].Choices)
						require.Equal(t, seat.ready, members[place].Ready)
					}
				}
				require.True(t, racing || len(host.matches) == played)
				require.False(t, members[0].Ready && members[1].Ready && members[2].Ready, "all are ready, and nothing starts")

				for place := range 3 {
					m.setReady(place, false)
				}
				m.settle()
				played = len(host.matches)
				last := m.random.IntN(3)
				for place := range 3 {
					m.choose(place)
					m.setReady(place, place != last)
				}
				m.settle()
				require.Len(t, host.matches, played, "player %d is not ready", last)
				m.setReady(last, true)
				m.settle()

				require.Len(t, host.matches, played+1)
				for place := range m.seats {
					seat := &m.seats[place]
					require.Equal(t, named(m.seats[0].choice, m.seats[1].choice, m.seats[2].choice), seat.Confirmed().Match().Choices)
					seat.ready, seat.refused = false, false
				}
			}
			heard := slices.DeleteFunc(host.chat(), func(line string) bool { return strings.HasSuffix(line, "noise") })
			require.Equal(t, fmt.Sprint(m.said), fmt.Sprint(heard))
		})
	}
}
