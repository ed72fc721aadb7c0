// Package server puts a hub on the network: WebSockets, a game's page and a health
// route on one TCP port, and STUN on the same UDP port.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sameframe/sameframe/cmd/meet/internal/cluster"
	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/rooms/hub"
)

// Config holds the flags of meet serve.
type Config struct {
	Listen string
	// Web is a folder to serve, and NATS the URLs of a cluster. Either may be empty.
	Web, NATS string
	// STUN is the address to tell clients, if it is not the server's own.
	STUN      string
	Cert, Key string
	Origins   []string
	Proxies   []netip.Prefix
	Limits    hub.Limits
	Log       *slog.Logger
}

// Server is one meet server.
type Server struct {
	config  Config
	origins []string
	hub     *hub.Hub
	cluster *cluster.Node
	tls     *tls.Config
	tcp     *net.TCPListener
	udp     *net.UDPConn
	// stopping ends every WebSocket.
	stopping context.Context

	logMutex     sync.Mutex
	logAllowance frame.Allowance
}

// connKey finds a request's [conn] in its context.
type connKey struct{}

// Listen checks the configuration, opens the ports and joins the cluster.
func Listen(c Config) (*Server, error) {
	s := &Server{config: c, hub: &hub.Hub{Limits: c.Limits}, logAllowance: frame.Allowance{PerSecond: 20}}
	if err := cmp.Or(c.check(), s.readOrigins(), s.loadCertificate()); err != nil {
		return nil, err
	}
	if err := s.openPorts(); err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w", c.Listen, err)
	}
	s.hub.STUN = cmp.Or(c.STUN, ":"+strconv.Itoa(s.tcp.Addr().(*net.TCPAddr).Port))
	if c.NATS != "" {
		node, err := cluster.Join(c.NATS, s.hub, c.Log)
		if err != nil {
			return nil, errors.Join(err, s.tcp.Close(), s.udp.Close())
		}
		s.cluster, s.hub.Cluster = node, node
	}
	return s, nil
}

func (c *Config) check() error {
	if c.Web != "" {
		if info, err := os.Stat(c.Web); err != nil || !info.IsDir() {
			return fmt.Errorf("--web %q is not a folder; name the one that holds index.html", c.Web)
		}
	}
	if c.STUN != "" {
		_, port, _ := net.SplitHostPort(c.STUN)
		if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || len(c.STUN) > 260 {
			return fmt.Errorf("--stun is %q; give HOST:PORT, or :PORT for the host that clients dial", c.STUN)
		}
	}
	return nil
}

func (s *Server) readOrigins() error {
	for _, origin := range s.config.Origins {
		pattern := strings.ToLower(strings.TrimRight(strings.TrimSpace(origin), "/"))
		host := pattern
		if _, rest, hasScheme := strings.Cut(pattern, "://"); hasScheme {
			host = rest
		}
		if _, err := path.Match(pattern, ""); err != nil || host == "" || strings.Contains(host, "/") {
			return fmt.Errorf("--origin is %q; give a page's host with no path, such as game.example, *.example or https://game.example", origin)
		}
		s.origins = append(s.origins, pattern)
	}
	return nil
}

func (s *Server) openPorts() error {
	address, err := net.ResolveTCPAddr("tcp", s.config.Listen)
	if err != nil {
		return err
	}
	// A port that the system picks for TCP may be taken for UDP.
	for range 10 {
		if s.tcp, err = net.ListenTCP("tcp", address); err != nil {
			return err
		}
		s.udp, err = net.ListenUDP("udp", &net.UDPAddr{IP: address.IP, Zone: address.Zone, Port: s.tcp.Addr().(*net.TCPAddr).Port})
		if err == nil {
			return nil
		}
		_ = s.tcp.Close()
	}
	return err
}

// URL is where the server listens.
func (s *Server) URL() string {
	if s.tls != nil {
		return "https://" + s.tcp.Addr().String()
	}
	return "http://" + s.tcp.Addr().String()
}

// Serve runs until ctx ends. It then drops every client, so that each reconnects at once.
func (s *Server) Serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s.stopping = ctx
	routes := http.NewServeMux()
	routes.HandleFunc("GET /"+frame.Route, s.upgrade)
	routes.HandleFunc("GET /healthz", s.health)
	if s.config.Web != "" {
		routes.Handle("GET /", s.upgradeOr(&site{dir: s.config.Web, compressed: map[string]compressedFile{}}))
	} else {
		routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintln(w, "This server has no page. Paste the whole link into the game.")
		})
	}
	web := &http.Server{
		Handler: routes, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Minute, IdleTimeout: time.Minute, MaxHeaderBytes: 16 << 10,
		ErrorLog: slog.NewLogLogger(s.config.Log.Handler(), slog.LevelDebug),
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			if secured, ok := c.(*tls.Conn); ok {
				c = secured.NetConn()
			}
			return context.WithValue(ctx, connKey{}, c)
		},
	}
	var accepting net.Listener = &listener{TCPListener: s.tcp, config: &s.config, open: map[netip.Prefix]int{}}
	if s.tls != nil {
		accepting = tls.NewListener(accepting, s.tls)
	}
	go serveSTUN(s.udp)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(accepting) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	rooms, connections := s.hub.Counts()
	s.config.Log.Info("stopping", "rooms", rooms, "connections", connections)
	_ = s.udp.Close()
	if s.cluster != nil {
		s.cluster.Close()
	}
	// Downloads get a moment. Any longer, and matches would wait for the next server.
	grace, cancel := context.WithTimeout(context.Background(), lingerFor)
	defer cancel()
	if web.Shutdown(grace) != nil {
		_ = web.Close()
	}
	return err
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if s.cluster != nil && !s.cluster.Connected() {
		http.Error(w, "NATS is out of reach", http.StatusServiceUnavailable)
		return
	}
	rooms, connections := s.hub.Counts()
	fmt.Fprintf(w, "ok\nprotocol %d\nrooms %d\nconnections %d\n", frame.Version, rooms, connections)
}

// logRefusal drops lines past its allowance, so that no client can fill a disk.
func (s *Server) logRefusal(from netip.Addr, refusal frame.Refusal, details []any) {
	level := slog.LevelWarn
	if refusal == frame.NoRoom {
		level = slog.LevelDebug
	}
	s.logMutex.Lock()
	allowed := s.config.Log.Enabled(s.stopping, level) && s.logAllowance.Spend(time.Now(), 1)
	s.logMutex.Unlock()
	if allowed {
		s.config.Log.With(details...).Log(s.stopping, level, "refused a client", "address", from, "reason", refusal.Error())
	}
}
