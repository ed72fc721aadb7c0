package windowtest

import (
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/sim"
)

const code = "a-code-for-these-tests"

func TestHostAndJoinFinishAMatch(t *testing.T) {
	t.Parallel()
	host := open(t, "host", "--listen", "127.0.0.1:0", "--seconds", "1", "--timeout", "1m")
	invitation := host.says(`game join (\S+) (\S+)\n`)
	guest := open(t, "join", invitation[0], invitation[1], "--timeout", "1m")
	guest.until("the match", guest.showsClock)
	guest.xdotool("keydown", "w")
	host.until("the guest's jump to reach the host", host.recorded(func(b *duel.Bout, first, second *duel.Fighter) bool {
		return b.Phase != duel.Ready && first.Pad[0] == 0 && (second.Airborne || sim.Input(second.Pad[0]) == duel.Up)
	}))
	spectator := open(t, "watch", invitation[0], invitation[1], "--timeout", "1m")
	spectator.until("the match", spectator.showsClock)
	assert.Equal(t, 0, spectator.quit())
	spectator.verified()

	// Nobody attacks, so both rounds are drawn.
	host.says("Match 1 is a draw")
	guest.says("Match 1 is a draw")
	assert.Equal(t, 0, host.quit())
	guest.alerts("the host left")
	assert.Equal(t, 0, guest.quit())

	here, there := host.verified(), guest.verified()
	shared := min(len(here), len(there))
	assert.GreaterOrEqual(t, shared, 2*(90+60+180))
	assert.Equal(t, here[:shared], there[:shared])
}

// drive updates a session until the test ends, or until the function it returns makes it fall silent.
func drive(t *testing.T, socket *netplay.Socket, session *netplay.Session) (silence func()) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ticks := time.Tick(time.Second / duel.Rate); ; {
			select {
			case <-stop:
				return
			case <-ticks:
				_, _ = session.Update(0)
			}
		}
	}()
	silence = sync.OnceFunc(func() {
		close(stop)
		<-stopped
		_ = socket.Close()
	})
	t.Cleanup(silence)
	return silence
}

// headlessHost waits for a window to join.
func headlessHost(t *testing.T, d *duel.Duel) (address string, silence func()) {
	t.Helper()
	socket, err := netplay.Listen("127.0.0.1:0")
	require.NoError(t, err)
	session, err := netplay.Host(d.Game, socket, netplay.Options{Code: code, Timeout: patience})
	require.NoError(t, err)
	return socket.Addr().String(), drive(t, socket, session)
}

func headlessGuest(t *testing.T, d *duel.Duel, host *window, code string) (silence func()) {
	t.Helper()
	socket, address, err := netplay.Dial(host.says(`game join (\S+) `)[0])
	require.NoError(t, err)
	session, err := netplay.Join(d.Game, socket, address, netplay.Options{Code: code, Timeout: patience})
	require.NoError(t, err)
	return drive(t, socket, session)
}

// cheating returns a duel that parts from the real one on tick 20.
func cheating(t *testing.T) *duel.Duel {
	d := newDuel(t)
	d.Game.System("cheat", func(w *sim.World) {
		if w.Tick() == 20 {
			d.Fighters.Get(w, d.Bout.Get(w).Fighters[0]).Health--
		}
	})
	return d
}

func TestAGuestIsToldWhatWentWrong(t *testing.T) {
	t.Parallel()
	t.Run("a wrong join code", func(t *testing.T) {
		t.Parallel()
		address, _ := headlessHost(t, newDuel(t))
		w := open(t, "join", address, "not-the-code-of-this-host", "--timeout", "500ms")

		w.alerts("No answer from the host: .*check the address and the join code")

		assert.Equal(t, 1, w.quit())
		left, _ := filepath.Glob(filepath.Join(w.dir, "sameframe", "replays", "*"))
		assert.Empty(t, left)
	})
	t.Run("a refused handshake", func(t *testing.T) {
		t.Parallel()
		d := newDuel(t)
		d.Game.Data("house rules", []byte{1})
		address, _ := headlessHost(t, d)
		w := open(t, "join", address, code, "--timeout", "1m")

		w.alerts("The host refused: .*house rules")

		assert.Equal(t, 1, w.quit())
	})
	t.Run("a lost host", func(t *testing.T) {
		t.Parallel()
		address, silence := headlessHost(t, newDuel(t))
		w := open(t, "join", address, code, "--timeout", "3s")
		w.until("play", w.recorded(func(b *duel.Bout, _, _ *duel.Fighter) bool { return b.Elapsed > 0 }))

		silence()

		w.alerts("No answer from the host: .*nothing came for 3s")
		assert.Equal(t, 1, w.quit())
		w.verified()
	})
	t.Run("a desync", func(t *testing.T) {
		t.Parallel()
		address, _ := headlessHost(t, cheating(t))
		w := open(t, "join", address, code, "--timeout", "1m")

		w.alerts(`(?s)The games went out of sync: .*tick 20.*fighter.Health`)

		assert.Equal(t, 1, w.quit())
	})
}

func TestAHostIsToldWhatWentWrong(t *testing.T) {
	t.Parallel()
	t.Run("a lost guest", func(t *testing.T) {
		t.Parallel()
		w := open(t, "host", "--listen", "127.0.0.1:0", "--code", code, "--timeout", "3s")
		silence := headlessGuest(t, newDuel(t), w, code)
		w.until("play", w.recorded(func(b *duel.Bout, _, _ *duel.Fighter) bool { return b.Elapsed > 0 }))

		silence()

		w.alerts("Lost P2: timed out")
		w.says("Match 1 goes to P1")
		headlessGuest(t, newDuel(t), w, code)
		w.says("(?s)Lost P2.*P2 joined")
		assert.Equal(t, 0, w.quit())
		w.verified()
	})
	t.Run("a desync", func(t *testing.T) {
		t.Parallel()
		w := open(t, "host", "--listen", "127.0.0.1:0", "--code", code, "--timeout", "1m")
		headlessGuest(t, cheating(t), w, code)

		w.alerts(`(?s)The games went out of sync: .*tick 20.*fighter.Health`)

		assert.Equal(t, 1, w.quit())
	})
}
