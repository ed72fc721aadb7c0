package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/rooms/hub"
)

const (
	helloTimeout = 5 * time.Second
	// idleTimeout outlasts a browser that runs a hidden tab's timers once a minute.
	idleTimeout = 90 * time.Second
)

// socket is a [hub.Socket] on a WebSocket.
type socket struct {
	ws   *websocket.Conn
	conn *conn
}

func (s *socket) Send(f []byte) {
	if f[0] >= frame.Relayed && s.conn.congested() {
		return
	}
	if s.ws.Write(context.Background(), websocket.MessageBinary, f) != nil {
		s.Close()
	}
}

func (s *socket) Close() { _ = s.conn.Close() }

// read fills buffer with one message. One that fills all of it is too long.
func (s *socket) read(buffer []byte) ([]byte, error) {
	kind, message, err := s.ws.Reader(context.Background())
	if err != nil {
		return nil, err
	}
	size := 0
	for err == nil && size < len(buffer) {
		var n int
		n, err = message.Read(buffer[size:])
		size += n
	}
	switch {
	case kind != websocket.MessageBinary || size == len(buffer):
		return nil, frame.Malformed
	case err != io.EOF: //nolint:errorlint // A connection that ends inside a message wraps it.
		return nil, err
	}
	return buffer[:size], nil
}

// upgradeOr takes WebSockets in every folder of a site, as a page looks for its server in its own.
func (s *Server) upgradeOr(files http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) == frame.Route && strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			s.upgrade(w, r)
			return
		}
		files.ServeHTTP(w, r)
	}
}

func (s *Server) upgrade(w http.ResponseWriter, r *http.Request) {
	// The origin is checked afterwards, as a browser hides a refused handshake's reason from its page.
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	c := r.Context().Value(connKey{}).(*conn)
	c.upgrade(s.hub.Limits.Rate)
	from := s.clientAddress(r)
	if !s.allowsOrigin(r) {
		s.refuse(&socket{ws, c}, from, frame.Origin, "origin", fmt.Sprintf("%.300s", r.Header.Get("Origin")))
		_ = ws.CloseNow()
		return
	}
	// A goroutine of its own lets go of the request and of the handler's deep stack.
	go s.serveSocket(&socket{ws, c}, from)
}

func (s *Server) serveSocket(socket *socket, from netip.Addr) {
	defer func() { _ = socket.ws.CloseNow() }()
	defer context.AfterFunc(s.stopping, socket.Close)()
	client, err := s.hub.Connect(from, socket)
	if err == nil {
		err = receive(socket, client)
		client.Gone()
	}
	if refusal, ok := errors.AsType[frame.Refusal](err); ok {
		s.refuse(socket, from, refusal)
	}
}

// refuse tells the log and the client why a connection ends. The details are keys and values for the log.
func (s *Server) refuse(socket *socket, from netip.Addr, refusal frame.Refusal, details ...any) {
	s.logRefusal(from, refusal, details)
	socket.Send(refusal.Bytes())
}

// receive passes frames to the hub until the connection ends or is refused.
func receive(socket *socket, client *hub.Client) error {
	buffer := make([]byte, frame.Max+1)
	_ = socket.conn.SetReadDeadline(time.Now().Add(helloTimeout))
	var renewAt time.Time
	for {
		f, err := socket.read(buffer)
		if err != nil {
			return err
		}
		now := time.Now()
		if err := client.Receive(now, f); err != nil {
			return err
		}
		if now.After(renewAt) {
			renewAt = now.Add(time.Second)
			_ = socket.conn.SetReadDeadline(now.Add(idleTimeout))
		}
	}
}

// allowsOrigin admits native clients, which name no origin, and the server's own page.
func (s *Server) allowsOrigin(r *http.Request) bool {
	origin := strings.ToLower(r.Header.Get("Origin"))
	page, err := url.Parse(origin)
	if err != nil {
		return false
	}
	return origin == "" || strings.EqualFold(page.Host, r.Host) || slices.ContainsFunc(s.origins, func(pattern string) bool {
		return matchesOrigin(pattern, page)
	})
}

// matchesOrigin reports whether one --origin allows a page.
func matchesOrigin(pattern string, page *url.URL) bool {
	name := page.Host
	if strings.Contains(pattern, "://") {
		name = page.Scheme + "://" + name
	}
	// A browser leaves out its scheme's usual port.
	switch page.Scheme {
	case "http":
		pattern = strings.TrimSuffix(pattern, ":80")
	case "https":
		pattern = strings.TrimSuffix(pattern, ":443")
	}
	// Match would read an IPv6 address's brackets as a set of characters.
	matches, _ := path.Match(pattern, name) // Patterns are checked at the start.
	return matches || pattern == name
}

// clientAddress believes X-Forwarded-For only as far back as trusted proxies wrote it.
func (s *Server) clientAddress(r *http.Request) netip.Addr {
	from := parseAddress(r.RemoteAddr)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier := parseAddress(strings.TrimSpace(hop))
		if !earlier.IsValid() || !s.config.trusts(from) {
			break
		}
		from = earlier
	}
	return from
}

func (c *Config) trusts(proxy netip.Addr) bool {
	return slices.ContainsFunc(c.Proxies, func(p netip.Prefix) bool { return p.Contains(proxy) })
}

// parseAddress reads an IP address with or without a port.
func parseAddress(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap()
	}
	address, _ := netip.ParseAddr(text)
	return address.Unmap()
}
