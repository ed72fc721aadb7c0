//go:build unix

package server

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/tests/ratio"
)

// bare is the least that a WebSocket client can be, so that thousands cost little.
type bare struct {
	t testing.TB
	net.Conn
}

func dialBare(t testing.TB, address string) bare {
	tcp, err := net.Dial("tcp", address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = tcp.Close() })
	_, err = io.WriteString(tcp, "GET /meet HTTP/1.1\r\nHost: test\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"+
		"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n")
	require.NoError(t, err)
	response, err := http.ReadResponse(bufio.NewReader(tcp), nil)
	require.NoError(t, err)
	require.Equal(t, http.StatusSwitchingProtocols, response.StatusCode)
	return bare{t, tcp}
}

// masked is a short binary message under a mask of zeros.
func masked(f []byte) []byte { return append([]byte{0x82, 0x80 | byte(len(f)), 0, 0, 0, 0}, f...) }

func (c bare) next() []byte {
	header := make([]byte, 2)
	_, err := io.ReadFull(c, header)
	require.NoError(c.t, err)
	f := make([]byte, header[1])
	_, err = io.ReadFull(c, f)
	require.NoError(c.t, err)
	return f
}

func greetBare(t testing.TB, address string, kind byte, room int) bare {
	c := dialBare(t, address)
	var id frame.ID
	binary.LittleEndian.PutUint64(id[:], uint64(room))
	_, err := c.Write(masked(newHello(kind, id).Bytes()))
	require.NoError(t, err)
	_, err = frame.ParseWelcome(c.next())
	require.NoError(t, err)
	return c
}

// echo reuses one buffer, and sets no deadline and no limit.
func echo(w http.ResponseWriter, r *http.Request) {
	ws, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	s, buffer := socket{ws: ws}, make([]byte, frame.Max+1)
	for err == nil {
		var f []byte
		if f, err = s.read(buffer); err == nil {
			err = ws.Write(context.Background(), websocket.MessageBinary, f)
		}
	}
}

// A measured server is a process of its own, so that no client's cost counts as its. The variable holds "echo", or "meet" and any NATS URL.
const measuredAs = "MEET_MEASURED_AS"

func TestMain(m *testing.M) {
	role, nats, _ := strings.Cut(os.Getenv(measuredAs), " ")
	switch role {
	case "":
		m.Run()
		return
	case "echo":
		fmt.Println(httptest.NewServer(http.HandlerFunc(echo)).Listener.Addr())
	default:
		c := config()
		c.NATS, c.Limits.AddressRooms, c.Limits.AddressConnections, c.Limits.Rate = nats, 1<<20, 1<<20, 1<<28
		s, err := Listen(c)
		if err != nil {
			panic(err)
		}
		go func() { panic(s.Serve(context.Background())) }()
		fmt.Println(s.tcp.Addr())
	}
	for questions := bufio.NewScanner(os.Stdin); questions.Scan(); {
		if questions.Text() == "memory" {
			fmt.Println(liveBytes())
			continue
		}
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		fmt.Println(usage.Utime.Nano() + usage.Stime.Nano())
	}
}

type measured struct {
	address string
	// ask takes "memory" or "cpu".
	ask func(question string) float64
}

func startMeasured(b *testing.B, role string) (m measured) {
	command := exec.Command(os.Args[0])
	command.Env, command.Stderr = append(os.Environ(), measuredAs+"="+role), os.Stderr
	questions, err := command.StdinPipe()
	require.NoError(b, err)
	answers, err := command.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, command.Start())
	b.Cleanup(func() { _ = errors.Join(questions.Close(), command.Wait()) })
	_, err = fmt.Fscanln(answers, &m.address)
	require.NoError(b, err)
	m.ask = func(question string) (answer float64) {
		fmt.Fprintln(questions, question)
		_, err := fmt.Fscanln(answers, &answer)
		require.NoError(b, err)
		return answer
	}
	return m
}

// cpuPerPacket has every client send a duel's packet and receive one, for some ticks.
func (m measured) cpuPerPacket(b *testing.B, clients []bare) float64 {
	const ticks = 20
	message := masked(append([]byte{frame.Relayed, 0}, make([]byte, 43)...))
	received := make([]byte, len(message)-4)
	before := m.ask("cpu")
	for range ticks {
		for _, c := range clients {
			if _, err := c.Write(message); err != nil {
				b.Fatal(err)
			}
		}
		for _, c := range clients {
			if _, err := io.ReadFull(c, received); err != nil || received[2] != frame.Relayed {
				b.Fatal(received, err)
			}
		}
	}
	return (m.ask("cpu") - before) / float64(ticks*len(clients))
}

func BenchmarkRatioMeetRelay(b *testing.B) {
	relay, echoing := startMeasured(b, "meet"), startMeasured(b, "echo")
	var relayed, echoed []bare
	for room := range 32 {
		host, guest := greetBare(b, relay.address, frame.Open, room), greetBare(b, relay.address, frame.Enter, room)
		host.next()
		relayed, echoed = append(relayed, host, guest), append(echoed, dialBare(b, echoing.address), dialBare(b, echoing.address))
	}
	var ours, theirs []float64
	for b.Loop() {
		ours, theirs = append(ours, relay.cpuPerPacket(b, relayed)), append(theirs, echoing.cpuPerPacket(b, echoed))
	}
	median := func(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }
	b.ReportMetric(median(ours), "ns/op")
	b.ReportMetric(median(theirs), "baseline-ns")
	b.ReportMetric(median(ours)/median(theirs), "ratio")
	b.ReportMetric(1.5, "at-most")
}

// BenchmarkRatioMeetRoomMemory compares 5,000 rooms of two with 500. Each guest reaches the server after its host's, and is heard.
func BenchmarkRatioMeetRoomMemory(b *testing.B) {
	measure := func(b *testing.B, servers ...measured) {
		rooms := 0
		memoryWith := func(wanted int) (bytes float64) {
			for ; rooms < wanted; rooms++ {
				host := greetBare(b, servers[rooms%len(servers)].address, frame.Open, rooms)
				guest := greetBare(b, servers[(rooms+1)%len(servers)].address, frame.Enter, rooms)
				host.next()
				_, err := guest.Write(masked([]byte{frame.Relayed, 0, byte(rooms)}))
				require.NoError(b, err)
				require.Equal(b, []byte{frame.Relayed, 0, byte(rooms)}, host.next())
			}
			for _, s := range servers {
				bytes += s.ask("memory")
			}
			return bytes
		}
		none, few, many := memoryWith(0), memoryWith(500), memoryWith(5000)
		b.Logf("%.0f bytes for each room with its two connections", (many-none)/5000)
		ratio.Counted(b, "growth", many/few, 10)
	}
	b.Run("alone", func(b *testing.B) { measure(b, startMeasured(b, "meet")) })
	b.Run("nats", func(b *testing.B) {
		nats, _ := startNATS(b, "-1")
		measure(b, startMeasured(b, "meet "+nats), startMeasured(b, "meet "+nats), startMeasured(b, "meet "+nats))
	})
}
