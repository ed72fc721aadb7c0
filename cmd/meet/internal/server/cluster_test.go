package server

import (
	"bufio"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/tests/natlab"
)

// startNATS runs the real server on loopback. A port of -1 is any.
func startNATS(t testing.TB, port string) (address string, stop func()) {
	t.Helper()
	command := exec.Command(natlab.Need(t, "nats-server"), "--addr", "127.0.0.1", "--port", port)
	log, err := command.StderrPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	stop = sync.OnceFunc(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	t.Cleanup(stop)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, address, found := strings.Cut(lines.Text(), "client connections on "); found {
			return address, stop
		}
	}
	t.Fatal("nats-server did not start")
	return "", nil
}

func startThree(t testing.TB, c Config, nats string) (servers [3]running) {
	c.NATS = "nats://" + nats
	for i := range servers {
		servers[i] = start(t, c)
	}
	return servers
}

func TestThreeServersJoinPeersWhoReachedDifferentOnes(t *testing.T) {
	nats, _ := startNATS(t, "-1")
	c := config()
	c.Limits.Guests = 2
	servers, room := startThree(t, c, nats), frame.ID{1}

	host, guest := pair(t, servers[0], servers[1], room)
	assertRelays(t, host, guest)
	third := servers[2].dial(t, nil)
	require.NoError(t, third.greet(newHello(frame.Enter, room)))
	assert.Equal(t, []byte{frame.Arrived, 1}, host.next()[:2])
	require.NoError(t, third.send(frame.Ping))
	assert.Equal(t, []byte{frame.Ping}, third.next())

	for _, s := range servers {
		assert.Equal(t, frame.RoomFull, s.dial(t, nil).greet(newHello(frame.Enter, room)))
		assert.Equal(t, frame.NoRoom, s.dial(t, nil).greet(newHello(frame.Enter, frame.ID{2})))
		assert.Equal(t, frame.RoomTaken, s.dial(t, nil).greet(newHello(frame.Open, room)))
	}
	assertRelays(t, host, guest)

	require.NoError(t, third.ws.CloseNow())
	assert.Equal(t, []byte{frame.Left, 1}, host.next())
	require.NoError(t, host.send(frame.Bye))
	assert.Equal(t, []byte{frame.Bye}, guest.next())
	assert.Nil(t, guest.next())
	for _, s := range servers {
		s.awaitCounts(t, 0, 0)
		assert.Equal(t, frame.NoRoom, s.dial(t, nil).greet(newHello(frame.Enter, room)))
	}
}

func TestARoomFollowsItsHostToAnotherServer(t *testing.T) {
	nats, _ := startNATS(t, "-1")
	servers := startThree(t, config(), nats)
	opening, entering := newHello(frame.Open, frame.ID{1}), newHello(frame.Enter, frame.ID{1})
	require.NoError(t, servers[0].dial(t, nil).greet(opening))
	guest := servers[2].dial(t, nil)
	require.NoError(t, guest.greet(entering))

	host := servers[1].dial(t, nil)
	require.NoError(t, host.greet(opening))

	assert.Nil(t, guest.next(), "the guest is sent to look again")
	servers[0].awaitCounts(t, 0, 0)
	guest = servers[0].dial(t, nil)
	require.NoError(t, guest.greet(entering))
	host.next()
	assertRelays(t, host, guest)

	servers[1].stop()
	assert.Nil(t, guest.next(), "and again when the room's server stops")
}

func TestServersOutlastNATS(t *testing.T) {
	nats, stop := startNATS(t, "-1")
	servers := startThree(t, config(), nats)
	awaitHealth := func(status int) {
		for _, s := range servers {
			require.Eventually(t, func() bool {
				response, err := http.Get(s.URL() + "/healthz")
				return err == nil && response.Body.Close() == nil && response.StatusCode == status
			}, patience, 10*time.Millisecond)
		}
	}
	apartHost, apartGuest := pair(t, servers[0], servers[1], frame.ID{1})

	stop()
	awaitHealth(http.StatusServiceUnavailable)
	host, guest := pair(t, servers[0], servers[0], frame.ID{2})
	assertRelays(t, host, guest)
	assert.Equal(t, frame.NoCluster, servers[1].dial(t, nil).greet(newHello(frame.Enter, frame.ID{2})))

	startNATS(t, nats[strings.LastIndex(nats, ":")+1:])
	awaitHealth(http.StatusOK)
	require.Eventually(t, func() bool { return servers[2].dial(t, nil).greet(newHello(frame.Enter, frame.ID{2})) == nil }, patience, 10*time.Millisecond)
	assertRelays(t, apartHost, apartGuest)
}

func TestAServerThatCannotReachNATSDoesNotStartNorShowThePassword(t *testing.T) {
	nats, stop := startNATS(t, "-1")
	stop()
	c := config()
	c.NATS = "nats://me:hunter2@" + nats

	_, err := Listen(c)

	require.ErrorContains(t, err, "--nats")
	assert.NotContains(t, err.Error(), "hunter2")
}
