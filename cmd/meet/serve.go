package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"strconv"

	"github.com/alecthomas/kong"

	"github.com/sameframe/sameframe/cmd/meet/internal/server"
	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/rooms/hub"
)

type serve struct {
	Listen string   `default:"127.0.0.1:7080" placeholder:"HOST:PORT" help:"One TCP port and the same UDP port. The default is ${default}; use :PORT to serve other machines."`
	Web    string   `placeholder:"DIR" help:"Also serve the game's page from this folder."`
	NATS   string   `name:"nats" placeholder:"URL" env:"MEET_NATS" help:"Join the other servers that use this NATS. Separate several URLs by commas."`
	Origin []string `placeholder:"HOST" help:"Allow pages from this host too, such as game.example or *.example."`
	Cert   string   `placeholder:"FILE" help:"Serve TLS with this PEM certificate chain. It is read again when it changes."`
	Key    string   `placeholder:"FILE" help:"The certificate's PEM key."`
	Proxy  []string `placeholder:"CIDR" help:"Believe X-Forwarded-For from this address or network."`
	STUN   string   `name:"stun" placeholder:"HOST:PORT" help:"Where clients reach this server's UDP port, if not at the host that they dial and the port that it listens on."`

	MaxRooms           int `default:"${rooms}" placeholder:"N" help:"The most rooms. The default is ${default}."`
	MaxConnections     int `default:"${connections}" placeholder:"N" help:"The most connections. The default is ${default}."`
	MaxGuests          int `default:"${guests}" placeholder:"N" help:"The most guests and spectators in a room. The default is ${default}."`
	AddressRooms       int `default:"${addressRooms}" placeholder:"N" help:"The most rooms opened from one IP address. The default is ${default}."`
	AddressConnections int `default:"${addressConnections}" placeholder:"N" help:"The most connections from one IP address. The default is ${default}."`
	Rate               int `default:"${rate}" placeholder:"BYTES" help:"The most that one connection may send in a second. The default is ${default}."`

	Verbose bool `help:"Also log unknown rooms and failed TLS handshakes."`
}

func limitDefaults() kong.Vars {
	l := hub.DefaultLimits()
	return kong.Vars{
		"rooms": strconv.Itoa(l.Rooms), "connections": strconv.Itoa(l.Connections), "guests": strconv.Itoa(l.Guests),
		"addressRooms": strconv.Itoa(l.AddressRooms), "addressConnections": strconv.Itoa(l.AddressConnections), "rate": strconv.Itoa(l.Rate),
	}
}

func (c *serve) Run(ctx context.Context) error {
	const most, leastRate = 1 << 28, 64 << 10
	proxies, err := parseNetworks(c.Proxy)
	err = cmp.Or(err, inRange("max-rooms", c.MaxRooms, 1, most), inRange("max-connections", c.MaxConnections, 1, most),
		inRange("max-guests", c.MaxGuests, 1, frame.MaxGuests), inRange("address-rooms", c.AddressRooms, 1, most),
		inRange("address-connections", c.AddressConnections, 1, most), inRange("rate", c.Rate, leastRate, most))
	if err != nil {
		return err
	}
	level := slog.LevelInfo
	if c.Verbose {
		level = slog.LevelDebug
	}
	s, err := server.Listen(server.Config{
		Listen: c.Listen, Web: c.Web, NATS: c.NATS, STUN: c.STUN, Cert: c.Cert, Key: c.Key, Origins: c.Origin, Proxies: proxies,
		Limits: hub.Limits{
			Rooms: c.MaxRooms, Connections: c.MaxConnections, Guests: c.MaxGuests,
			AddressRooms: c.AddressRooms, AddressConnections: c.AddressConnections, Rate: c.Rate,
		},
		Log: slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level})),
	})
	if err != nil {
		return err
	}
	fmt.Println("listening on", s.URL())
	return s.Serve(ctx)
}

func inRange(flag string, value, least, most int) error {
	if value < least || value > most {
		return fmt.Errorf("--%s is %d; use %d to %d", flag, value, least, most)
	}
	return nil
}

func parseNetworks(texts []string) ([]netip.Prefix, error) {
	var networks []netip.Prefix
	for _, text := range texts {
		network, err := netip.ParsePrefix(text)
		if single, notOne := netip.ParseAddr(text); notOne == nil {
			network, err = single.Prefix(single.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--proxy is %q; give an IP address, or a network such as 10.0.0.0/8", text)
		}
		networks = append(networks, network)
	}
	return networks, nil
}
