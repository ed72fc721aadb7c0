package server

import (
	"bytes"
	"crypto/rand"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/pion/stun/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

func TestABadFrameCostsOneConnectionAndNoMemory(t *testing.T) {
	c := config()
	c.Limits.Rate = 64 << 10
	s := start(t, c)
	host, guest := pair(t, s, s, frame.ID{1})
	huge := append([]byte{frame.Relayed, 0}, make([]byte, 32<<20)...)
	sending := func(f ...byte) func(client) { return func(c client) { _ = c.send(f...) } }
	before := liveBytes()

	for name, tt := range map[string]struct {
		seated bool
		send   func(client)
		want   frame.Refusal
	}{
		"empty":              {false, sending(), frame.Malformed},
		"no hello":           {false, sending(frame.Relayed, 0, 1), frame.Malformed},
		"short hello":        {false, sending(frame.Open, frame.Version, 1), frame.Malformed},
		"later version":      {false, sending(frame.Open, frame.Version+1), frame.OtherVersion},
		"second hello":       {true, sending(newHello(frame.Open, frame.ID{2}).Bytes()...), frame.Malformed},
		"the server's frame": {true, sending(frame.Left, 0), frame.Malformed},
		"text":               {true, func(c client) { _ = c.ws.Write(t.Context(), websocket.MessageText, []byte{frame.Ping}) }, frame.Malformed},
		"a byte too long":    {true, sending(huge[:frame.Max+1]...), frame.Malformed},
		"32 MB":              {true, sending(huge...), 0},
		"too frequent": {true, func(c client) {
			for range 20_000 {
				_ = c.send(frame.Ping)
			}
		}, 0},
		"endless empty fragments": {true, func(c client) {
			w, err := c.ws.Writer(t.Context(), websocket.MessageBinary)
			for err == nil {
				_, err = w.Write(nil)
			}
		}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			offender := s.dial(t, nil)
			if tt.seated {
				require.NoError(t, offender.greet(newHello(frame.Enter, frame.ID{1})))
				require.Equal(t, byte(frame.Arrived), host.next()[0])
			}

			tt.send(offender)

			// One that goes on sending may lose the reason with the connection.
			if tt.want != 0 {
				assert.Equal(t, tt.want.Bytes(), offender.next())
			}
			for offender.next() != nil {
			}
			if tt.seated {
				assert.Equal(t, []byte{frame.Left, 1}, host.next())
			}
			s.awaitCounts(t, 1, 2)
			assertRelays(t, host, guest)
		})
	}

	assert.Less(t, liveBytes()-before, 1<<20)
	assert.NotNil(t, huge)
}

func TestASlowReaderLosesPacketsAndDelaysNobody(t *testing.T) {
	c := config()
	c.Limits.Rate = 1 << 28
	s := start(t, c)
	host, guest := pair(t, s, s, frame.ID{1})
	slow := s.dial(t, nil)
	require.NoError(t, slow.greet(newHello(frame.Enter, frame.ID{1})))
	host.next()
	before := liveBytes()

	const sent = 8000
	large := append([]byte{frame.Relayed, 1}, bytes.Repeat([]byte{7}, 4000)...)
	for range sent {
		require.NoError(t, host.send(large...))
	}
	assertRelays(t, host, guest)

	assert.Less(t, liveBytes()-before, 1<<20)
	require.NoError(t, slow.send(frame.Ping))
	received := 0
	for f := slow.next(); !bytes.Equal(f, []byte{frame.Ping}); f = slow.next() {
		require.Equal(t, large, f, "a packet is whole or absent")
		received++
	}
	assert.Positive(t, received)
	assert.Less(t, received, sent/2)
}

func TestAConnectionThatSaysNothingIsDropped(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("waits for a timeout")
	}
	s := start(t, config())

	assert.Nil(t, s.dial(t, nil).next())
	s.awaitCounts(t, 0, 0)
}

func TestAnAddressCannotHoardPlainConnections(t *testing.T) {
	c := config()
	c.Limits.AddressConnections = 1
	s := start(t, c)
	answers := func() bool {
		tcp, err := net.Dial("tcp", s.tcp.Addr().String())
		require.NoError(t, err)
		t.Cleanup(func() { _ = tcp.Close() })
		_, _ = io.WriteString(tcp, "GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n")
		_, err = tcp.Read(make([]byte, 1))
		return err == nil
	}
	seated := s.dial(t, nil)

	for range 1 + spareConnections {
		require.True(t, answers())
	}
	assert.False(t, answers())

	require.NoError(t, seated.ws.CloseNow())
	assert.Eventually(t, answers, patience, 100*time.Millisecond)
}

func TestOrigins(t *testing.T) {
	c := config()
	c.Origins = []string{"*.Pages.example", "https://game.example/", "[::1]:8000", "https://secure.example:443", "plain.example:80"}
	s := start(t, c)
	for origin, want := range map[string]error{
		s.URL():                          nil,
		"https://me.pages.example":       nil,
		"https://game.example":           nil,
		"http://game.example":            frame.Origin,
		"https://pages.example.com":      frame.Origin,
		"https://game.example.elsewhere": frame.Origin,
		"null":                           frame.Origin,
		"https://game.example:8443":      frame.Origin,
		"http://[::1]:8000":              nil,
		"http://[::1]:8001":              frame.Origin,
		// A browser leaves out its scheme's usual port (RFC 6454, section 6.2).
		"https://secure.example": nil,
		"http://plain.example":   nil,
		"https://plain.example":  frame.Origin,
	} {
		got := s.dial(t, http.Header{"Origin": {origin}}).greet(newHello(frame.Open, frame.ID([]byte(rand.Text()))))
		assert.Equal(t, want, got, origin)
	}
}

func TestTheLogNamesARefusedPage(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, log.Close()) })
	c := config()
	c.Origins, c.Log = []string{"localhost"}, slog.New(slog.NewTextHandler(log, nil))
	s := start(t, c)

	refusal := s.dial(t, http.Header{"Origin": {"http://localhost:8000"}}).next()

	require.Equal(t, frame.Origin.Bytes(), refusal)
	lines, err := os.ReadFile(log.Name())
	require.NoError(t, err)
	assert.Contains(t, string(lines), "origin=http://localhost:8000")
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	s := &Server{config: Config{Proxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}}
	for _, tt := range []struct{ remote, forwarded, want string }{
		{"192.0.2.1:5", "198.51.100.1", "192.0.2.1"},
		{"10.0.0.1:5", "", "10.0.0.1"},
		{"10.0.0.1:5", "198.51.100.1", "198.51.100.1"},
		{"[::ffff:10.0.0.1]:5", "[2001:db8::1]:443", "2001:db8::1"},
		{"10.0.0.1:5", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"},
		{"10.0.0.1:5", "198.51.100.1, unknown", "10.0.0.1"},
	} {
		r := httptest.NewRequest(http.MethodGet, "/meet", nil)
		r.RemoteAddr = tt.remote
		r.Header.Set("X-Forwarded-For", tt.forwarded)
		assert.Equal(t, tt.want, s.clientAddress(r).String(), tt)
	}
}

func TestHealthAndShutdown(t *testing.T) {
	s := start(t, config())
	host, guest := pair(t, s, s, frame.ID{1})

	response, err := http.Get(s.URL() + "/healthz")
	require.NoError(t, err)
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	assert.Equal(t, "ok\nprotocol 1\nrooms 1\nconnections 2\n", string(body))

	s.stop()
	for _, c := range []client{host, guest} {
		for f := c.next(); f != nil; f = c.next() {
			assert.NotEqual(t, byte(frame.Bye), f[0], "they must look for the room again")
		}
	}
}

func TestSTUNAnswersOnlyTheAskerAndOnlySoOften(t *testing.T) {
	s := start(t, config())
	listen := func() *net.UDPConn {
		udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		require.NoError(t, err)
		t.Cleanup(func() { _ = udp.Close() })
		return udp
	}
	asker, other := listen(), listen()
	ask := func(setters ...stun.Setter) *stun.Message {
		m := stun.MustBuild(append(setters, stun.TransactionID)...)
		_, err := asker.WriteTo(m.Raw, s.udp.LocalAddr())
		require.NoError(t, err)
		return m
	}
	read := func(udp *net.UDPConn, wait time.Duration) *stun.Message {
		require.NoError(t, udp.SetReadDeadline(time.Now().Add(wait)))
		buffer := make([]byte, 1500)
		size, err := udp.Read(buffer)
		if m := (&stun.Message{Raw: buffer[:size]}); err == nil && m.Decode() == nil {
			return m
		}
		return nil
	}
	port := other.LocalAddr().(*net.UDPAddr).Port
	responseAddress := stun.RawAttribute{Type: 0x0002, Value: []byte{0, 1, byte(port >> 8), byte(port), 127, 0, 0, 1}}
	responsePort := stun.RawAttribute{Type: 0x0027, Value: []byte{byte(port >> 8), byte(port), 0, 0}}

	ask(stun.BindingSuccess)
	ask(stun.NewType(stun.MethodAllocate, stun.ClassRequest))
	request := ask(stun.BindingRequest, responseAddress, responsePort)

	answer := read(asker, patience)
	require.NotNil(t, answer)
	assert.Equal(t, request.TransactionID, answer.TransactionID)
	var mapped stun.XORMappedAddress
	require.NoError(t, mapped.GetFrom(answer))
	assert.Equal(t, asker.LocalAddr().String(), mapped.String())
	assert.Nil(t, read(other, 50*time.Millisecond))

	began, answers := time.Now(), 0
	for range 40 {
		for range 50 {
			ask(stun.BindingRequest)
		}
		for read(asker, 2*time.Millisecond) != nil {
			answers++
		}
	}
	assert.LessOrEqual(t, float64(answers), stunAnswers*(1+time.Since(began).Seconds()))
}

func FuzzSTUN(f *testing.F) {
	f.Add(stun.MustBuild(stun.BindingRequest, stun.NewSoftware("x"), stun.Fingerprint).Raw)
	f.Fuzz(func(t *testing.T, datagram []byte) {
		answer := answerSTUN(datagram, netip.MustParseAddrPort("192.0.2.1:5"))
		// An answer adds only the address to the least that a request can be.
		assert.True(t, answer == nil || len(datagram) >= 20 && len(answer) == 32)
	})
}

func TestABadConfigurationNamesItsFlag(t *testing.T) {
	taken := start(t, config())
	for want, change := range map[string]func(*Config){
		`--web "nowhere" is not a folder`:      func(c *Config) { c.Web = "nowhere" },
		`--stun is "stun.example"`:             func(c *Config) { c.STUN = "stun.example" },
		`--origin is "game.example/play"`:      func(c *Config) { c.Origins = []string{"game.example/play"} },
		"both --cert and --key":                func(c *Config) { c.Cert = "cert.pem" },
		`cannot use --cert "a" with --key "b"`: func(c *Config) { c.Cert, c.Key = "a", "b" },
		`cannot listen on "7080"`:              func(c *Config) { c.Listen = "7080" },
		"address already in use":               func(c *Config) { c.Listen = taken.tcp.Addr().String() },
	} {
		c := config()
		change(&c)
		_, err := Listen(c)
		assert.ErrorContains(t, err, want)
	}
}
