package netplay_test

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/format/bounded"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// sees gives a peer's lobby in a line: * marks the peer itself, and ! who is ready.
func (p *peer) sees() string {
	var members []string
	for _, m := range p.Lobby().Members {
		text := fmt.Sprintf("%s%v%s", m.Name, m.Players, bytes.Join(m.Choices, []byte("+")))
		for i, marked := range []bool{m.Ready, m.Local, m.Interrupted} {
			if marked {
				text += "!*?"[i:][:1]
			}
		}
		members = append(members, text)
	}
	return strings.Join(members, " ")
}

func inLobby(name string, choices ...string) netplay.Options {
	return netplay.Options{Lobby: true, Name: name, Choices: named(choices...)}
}

// refusing is an admission check against one name or choice.
func refusing(word string) func(netplay.Member) error {
	return func(m netplay.Member) error {
		if m.Name == word || bytes.Contains(bytes.Join(m.Choices, nil), []byte(word)) {
			return fmt.Errorf("%s may not play", word)
		}
		return nil
	}
}

func TestLobbyBeforeAndBetweenMatches(t *testing.T) {
	tb := newTable(t, 1, netsim.Conditions{Latency: 50 * time.Millisecond, Loss: 0.1})
	o := inLobby("red", "ryu")
	o.Ticks = 30
	a := tb.host(o)
	b := tb.join("B", inLobby("blue", "ken"))
	assert.Empty(t, b.Lobby().Members)
	settle := func() { tb.network.Run(2 * time.Second) }
	settle()
	s := tb.add("watch", "S", build{}, netplay.Options{Name: "grey"})
	settle()
	assert.Equal(t, "red[0]ryu* blue[1]ken grey[]", a.sees())
	assert.Equal(t, "red[0]ryu blue[1]ken* grey[]", b.sees())
	assert.Equal(t, "red[0]ryu blue[1]ken grey[]*", s.sees())
	assert.Equal(t, 2, s.Lobby().Players)
	assert.True(t, s.Lobby().Members[0].Host)

	require.NoError(t, b.SetChoices([]byte("guile")))
	b.SetReady(true)
	assert.Equal(t, "red[0]ryu blue[1]guile!* grey[]", b.sees(), "its own changes show at once")
	settle()
	assert.Equal(t, "red[0]ryu blue[1]guile! grey[]*", s.sees())
	b.SetReady(false)
	settle()
	a.SetReady(true)
	settle()
	assert.Equal(t, "red[0]ryu! blue[1]guile* grey[]", b.sees())
	require.Empty(t, a.matches)
	assert.Empty(t, a.all(netplay.RematchAsked))

	b.SetReady(true)
	tb.finish(a, b, s)
	assert.Equal(t, named("ryu", "guile"), s.Confirmed().Match().Choices)
	assert.Equal(t, "red[0]ryu blue[1]guile grey[]*", s.sees())

	require.NoError(t, a.Rematch(netplay.RematchOptions{Match: sim.Match{Seed: 5}, Choices: named("chun")}))
	a.SetReady(false)
	b.SetReady(true)
	settle()
	assert.Equal(t, "red[0]chun blue[1]guile! grey[]*", s.sees())
	require.Len(t, a.matches, 1)
	a.SetReady(true)
	settle()
	assert.Equal(t, sim.Match{Seed: 5, Players: 2, Choices: named("chun", "guile")}, s.Confirmed().Match())

	b.stop()
	settle()
	assert.Equal(t, "red[0]chun blue[1]guile? grey[]*", s.sees())
	require.NoError(t, b.Close())
	settle()
	assert.Equal(t, "red[0]chun grey[]*", s.sees())
	tb.verify()
}

func TestEveryoneSeesEachPing(t *testing.T) {
	tb := newTable(t, 1, usual())
	o := netplay.Options{Lobby: true, Match: sim.Match{Players: 3}}
	a, _, c := tb.host(o), tb.join("B", o), tb.join("C", o)
	tb.network.Run(time.Second)
	c.SetPath(a.Endpoint, netsim.Conditions{Latency: 150 * time.Millisecond})

	tb.network.Run(3 * time.Second)

	for _, p := range tb.peers {
		for i, want := range []int{0, 100, 200} {
			assert.InDelta(t, want, p.Lobby().Members[i].Ping.Milliseconds(), 2, "%s of member %d", p.name, i)
		}
	}
}

func TestWishesMadeDuringTheHandshakeCount(t *testing.T) {
	for wait := range 24 {
		tb := newTable(t, 1, usual())
		a, b := tb.host(netplay.Options{}), tb.join("B", inLobby("blue", "ken"))
		tb.network.Run(time.Duration(wait) * period)

		require.NoError(t, errors.Join(b.SetChoices([]byte("guile")), b.SendMessage("hello")))
		b.SetReady(true)
		b.runTo(20)

		assert.Equal(t, "guile", string(a.Confirmed().Match().Choices[1]), "after %d updates", wait)
		assert.Len(t, a.all(netplay.Message), 1)
	}
}

func TestOneGuestsChoiceDoesNotEndTheLobby(t *testing.T) {
	tb := newTable(t, 1, usual())
	a := tb.host(netplay.Options{Admit: refusing("nobody")})
	a.arena.game.Setup(func(_ *sim.World, m sim.Match) error {
		if string(m.Choices[1]) == "nobody" {
			return assert.AnError
		}
		return nil
	})
	b := tb.join("B", netplay.Options{Choices: named("nobody")})
	s := tb.add("watch", "S", build{}, netplay.Options{Name: "nobody"})

	tb.network.Run(3 * time.Second)

	require.NoError(t, a.err)
	require.Len(t, a.all(netplay.Refused), 2)
	for _, err := range []error{b.err, s.err, a.all(netplay.Refused)[0].Err} {
		require.ErrorIs(t, err, netplay.ErrRefused)
		assert.EqualError(t, err, "refused by the host: nobody may not play")
	}
	tb.join("C", netplay.Options{}).runTo(10)
}

func TestRefusedChangeKeepsThePeerButNotItsReadiness(t *testing.T) {
	tb := newTable(t, 1, usual())
	var a *peer
	a = tb.host(netplay.Options{Choices: named("ryu"), Admit: func(m netplay.Member) error {
		if bytes.Equal(m.Choices[0], a.Lobby().Members[0].Choices[0]) {
			return errors.New("it is taken")
		}
		return nil
	}})
	b := tb.join("B", inLobby("blue", "ken"))
	tb.network.Run(time.Second)

	for round := range 2 {
		require.NoError(t, b.SetChoices([]byte("ryu")))
		b.SetReady(true)
		tb.network.Run(time.Second)

		require.Len(t, a.matches, round)
		assert.Equal(t, "[0]ryu! blue[1]ken*", b.sees())
		for _, p := range tb.peers {
			require.Len(t, p.all(netplay.Refused), round+1)
			assert.Contains(t, p.all(netplay.Refused)[round].String(), "player 1 refused: refused by the host: it is taken")
		}
		b.SetReady(true)
		tb.until("the match starts", func() bool { return len(b.matches) > round })
		assert.Equal(t, named("ryu", "ken"), a.Confirmed().Match().Choices)
		rematch(t, a)
	}
}

func TestOnlyDeclaredChoicesAreTaken(t *testing.T) {
	const want = `the game declares no choice with the bytes "akuma"; give those of "ryu", "ken"`
	roster := build{choices: []string{"ryu", "ken"}}
	_, err := netplay.Host(newArena(roster).game, netsim.New(1, usual()).Endpoint("A"), netplay.Options{Choices: named("akuma")})
	require.EqualError(t, err, want)
	tb := newTable(t, 1, usual())
	a := tb.add("host", "A", roster, netplay.Options{})
	b := tb.add("join", "B", roster, netplay.Options{Choices: named("akuma")})
	tb.untilOver(b)
	assert.EqualError(t, b.err, "refused by the host: "+want)

	// Its own build lets this one ask, and an empty choice is always allowed.
	c := tb.join("C", netplay.Options{})
	c.runTo(10)
	assert.EqualError(t, a.SetChoices([]byte("akuma")), want)
	assert.EqualError(t, a.Rematch(netplay.RematchOptions{Choices: named("akuma")}), want)
	assert.ErrorContains(t, a.SetChoices(), "0 Choices for 1 players")
	rematch(t, a)
	require.NoError(t, c.Rematch(netplay.RematchOptions{Choices: named("akuma")}))
	tb.network.Run(time.Second)
	require.Len(t, a.matches, 1)
	assert.ErrorIs(t, c.all(netplay.Refused)[0].Err, netplay.ErrRefused)

	require.NoError(t, c.Rematch(netplay.RematchOptions{Choices: named("ken")}))
	tb.network.Run(time.Second)
	assert.Equal(t, [][]byte{nil, []byte("ken")}, a.Confirmed().Match().Choices)
}

func (p *peer) chat() (lines []string) {
	for _, e := range p.all(netplay.Message) {
		lines = append(lines, fmt.Sprintf("%s %d: %s", e.Name, e.Player, e.Text))
	}
	return lines
}

func TestMessagesArriveOnceAndInOneOrder(t *testing.T) {
	tb := newTable(t, 1, netsim.Conditions{Latency: 50 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.2, Duplicate: 0.2, Reorder: 0.2})
	a, b := tb.host(inLobby("red")), tb.join("B", netplay.Options{Name: "blue"})
	s := tb.add("watch", "S", build{}, netplay.Options{Name: "grey"})
	tb.until("all are there", func() bool { return len(a.Lobby().Members) == 3 })

	for i := range 20 {
		for _, p := range tb.peers {
			require.NoError(t, p.SendMessage(fmt.Sprint(i, "\xff\n")))
		}
		a.SetReady(i == 10)
		tb.network.Run(200 * time.Millisecond)
	}
	tb.network.Run(3 * time.Second)

	require.Len(t, a.matches, 1, "half of them came during a match")
	require.Len(t, a.chat(), 60)
	assert.Equal(t, a.chat(), b.chat())
	assert.Equal(t, a.chat(), s.chat())
	next := map[string]int{}
	for _, line := range a.chat() {
		from, text, _ := strings.Cut(line, ": ")
		require.Equal(t, fmt.Sprint(next[from], "\xff\n"), text)
		next[from]++
	}
	assert.Equal(t, map[string]int{"red 0": 20, "blue 1": 20, "grey -1": 20}, next)
	assert.Equal(t, `tick 0: player 0 message from "red": "0\xff\n"`, a.all(netplay.Message)[0].String())
}

func TestSendRefusesTooMuch(t *testing.T) {
	tb := newTable(t, 1, usual())
	longest := inLobby(strings.Repeat("n", netplay.MaxName))
	a, b := tb.host(longest), tb.join("B", longest)
	tb.network.Run(time.Second)
	for _, p := range tb.peers {
		require.EqualError(t, p.SendMessage(strings.Repeat("x", 513)), "the message has 513 bytes; the limit is 512")
		for range 16 {
			require.NoError(t, p.SendMessage(strings.Repeat("x", 512)))
		}
		require.ErrorIs(t, p.SendMessage("one more"), netplay.ErrTooFrequent)
	}
	tb.network.Run(time.Second)
	require.Len(t, b.chat(), 32)

	// Whatever SendMessage takes arrives, also when an outage makes it arrive together.
	taken := 0
	b.afterUpdate = func() {
		for b.SendMessage("") == nil {
			taken++
		}
		require.NoError(t, b.SetChoices(fmt.Append(nil, tb.network.Now())))
	}
	tb.network.Run(2 * time.Second)
	b.SetPath(a.Endpoint, netsim.Conditions{Loss: 1})
	tb.network.Run(4500 * time.Millisecond)
	b.SetPath(a.Endpoint, usual())
	tb.network.Run(3500 * time.Millisecond)
	b.afterUpdate = nil
	tb.network.Run(time.Second)

	assert.InDelta(t, 5+10*5, taken, 2)
	assert.Len(t, a.chat(), 32+taken)
	assert.Zero(t, a.Stats().Invalid)
	assert.Equal(t, b.Lobby().Members[1].Choices, a.Lobby().Members[1].Choices)
}

// forger takes over a guest's connection in the lobby, to send what SendMessage would not.
type forger struct {
	host            *peer
	key             *wire.Key
	sequence, chunk uint32
}

func newForger(t *testing.T) (*table, *forger) {
	tb := newTable(t, 1, usual())
	f := &forger{host: tb.host(inLobby("red")), sequence: 1000, chunk: 1}
	b := tb.join("B", inLobby("blue"))
	secret, err := wire.NewSecret(code)
	require.NoError(t, err)
	b.onSend = func(_ net.Addr, data []byte) bool {
		if g, ok := secret.OpenGreeting(data); ok && g.Kind == wire.Connect {
			f.key, _ = secret.Keys(g.Guest, g.Host)
		}
		return true
	}
	tb.network.Run(time.Second)
	b.stop()
	tb.network.Run(time.Second / 4)
	return tb, f
}

func (f *forger) send(kind byte, total int, data []byte) {
	p := wire.Packet{Flags: wire.HasChunk, Chunk: wire.Chunk{Number: f.chunk, Kind: kind, Total: uint32(total), Data: data}}
	f.sequence++
	f.host.inject(netsim.Addr("B"), f.key.Seal(nil, 0, f.sequence, p.Append(nil)))
}

func TestHostRefusesMessagesTooLargeOrFrequent(t *testing.T) {
	const wishKind, textKind = 3, 8
	text := func(size int) []byte {
		data, err := bounded.Marshal(&struct {
			Text []byte `msgpack:"text"`
		}{make([]byte, size)})
		require.NoError(t, err)
		return append([]byte{0}, data...)
	}
	tb, f := newForger(t)
	a := f.host
	a.onSend = func(net.Addr, []byte) bool { return false }
	before := liveHeap()

	f.send(textKind, 1<<20, make([]byte, 1100))
	f.send(wishKind, 1<<20, make([]byte, 1100))
	f.send(textKind, len(text(513)), text(513))
	f.chunk++
	tb.network.Run(period)
	require.Equal(t, int64(3), a.Stats().Invalid)
	require.Empty(t, a.chat())

	// For two seconds it sends 200 in each update, from the first that the host has not taken.
	for range 120 {
		f.chunk = 2 + uint32(len(a.chat()))
		for range 200 {
			f.send(textKind, len(text(512)), text(512))
			f.chunk++
		}
		tb.network.Run(period)
	}

	a.injected = nil
	assert.InDelta(t, 32+2*10, len(a.chat()), 2)
	assert.Greater(t, a.Stats().Invalid, int64(23_000))
	assert.Less(t, liveHeap()-before, int64(128<<10), "12 MB came")
	assert.NoError(t, a.err)
}

func TestFollowerThatTakesNoMessagesIsDropped(t *testing.T) {
	long(t)
	tb := newTable(t, 1, usual())
	a, b := tb.host(netplay.Options{Lobby: true, Timeout: -1}), tb.join("B", netplay.Options{})
	tb.network.Run(time.Second)
	b.stop()

	for range 1025 {
		require.Empty(t, a.all(netplay.Left))
		require.NoError(t, a.SendMessage("anyone?"))
		tb.network.Run(200 * time.Millisecond)
	}

	assert.ErrorContains(t, a.all(netplay.Left)[0].Err, "more than 1024 messages behind")
}

func TestRefusalOfOlderChoicesLeavesAPlayerReadyWithNewerOnes(t *testing.T) {
	for updates := range 12 {
		tb := newTable(t, 1, usual())
		a := tb.host(netplay.Options{Admit: refusing("boss")})
		b := tb.join("B", inLobby("blue", "ken"))
		tb.network.Run(time.Second)
		require.NoError(t, b.SetChoices([]byte("boss")))
		tb.network.Run(time.Duration(updates) * period)

		require.NoError(t, b.SetChoices([]byte("ryu")))
		b.SetReady(true)
		tb.network.Run(time.Second)

		require.NotNil(t, a.Confirmed(), "it chose again after %d updates", updates)
		assert.Equal(t, "ryu", string(a.Confirmed().Match().Choices[1]))
	}
}

func TestRefusalTakesBackAReadinessThatHasYetToBeSent(t *testing.T) {
	for updates := range 12 {
		tb := newTable(t, 1, usual())
		a := tb.host(netplay.Options{Admit: refusing("boss")})
		b := tb.join("B", inLobby("blue", "ken"))
		tb.network.Run(time.Second)
		require.NoError(t, b.SetChoices([]byte("boss")))
		tb.network.Run(time.Duration(updates) * period)
		if len(b.all(netplay.Refused)) > 0 {
			return
		}

		b.SetReady(true)
		tb.network.Run(time.Second)

		require.Nil(t, a.Confirmed(), "ready as the boss after %d updates, it plays as ken", updates)
		assert.Equal(t, "[0]! blue[1]ken*", b.sees())
	}
	t.Fatal("the refusal never came")
}

func TestNameIsOneLineThatLeavesItsNeighboursAlone(t *testing.T) {
	fits := map[string]bool{
		"é 名前": true, "👩\u200d🚀": true, "\u200fשלום": true, "a\u00a0b": true,
		"a\nb": false, "a\u2028b": false, "a\u2029b": false, "a\x1b[2J": false, "\xff": false, "a\u202e": false, "a\u2067": false,
	}
	for name, want := range fits {
		_, err := netplay.Host(newArena(build{}).game, netsim.New(1, usual()).Endpoint("A"), netplay.Options{Name: name})
		assert.Equal(t, want, err == nil, "%q: %v", name, err)
	}
}

func TestAdmitIsAskedOnceAboutEachChange(t *testing.T) {
	for choice, refusals := range map[string]int{"ryu": 0, "boss": 1} {
		tb := newTable(t, 1, usual())
		var asked []string
		a := tb.host(netplay.Options{Admit: func(m netplay.Member) error {
			asked = append(asked, string(m.Choices[0]))
			return refusing("boss")(m)
		}})
		b := tb.join("B", inLobby("blue", "ken"))
		tb.network.Run(time.Second)

		require.NoError(t, b.SetChoices([]byte(choice)))
		tb.network.Run(2 * period)
		b.SetReady(true)
		tb.network.Run(time.Second)

		assert.Equal(t, []string{"ken", choice}, asked)
		assert.Len(t, a.all(netplay.Refused), refusals)
		assert.Len(t, b.all(netplay.Refused), refusals)
		assert.Len(t, a.matches, 1-refusals)
	}
}
