//go:build !js

package meet

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/pion/ice/v4"
	"github.com/pion/logging"
	"github.com/pion/stun/v4"
	"github.com/pion/transport/v5"
	"github.com/pion/webrtc/v4"

	"github.com/sameframe/sameframe/netplay"
)

const (
	// A path that is silent for twice iceTimeout is closed. Play has long since moved to the relay.
	iceTimeout   = 5 * time.Second
	iceKeepalive = 2 * time.Second
	// The guest waits this long for a better pair, such as one within a home, before it takes one through routers.
	mappedWait = 150 * time.Millisecond
	// Checks go on for as long as an attempt, since the other end's router may open late.
	checkInterval = 100 * time.Millisecond
	maxChecks     = uint16(attemptTimeout / checkInterval)
	// maxUnacknowledged is a quarter of a second of a snapshot. pion counts what is on its way, too.
	maxUnacknowledged = 256 << 10
)

// pion makes a native peer's direct paths. A nil net is the machine's.
type pion struct{ net transport.Net }

func silentLog() logging.LoggerFactory {
	return &logging.DefaultLoggerFactory{Writer: io.Discard, DefaultLogLevel: logging.LogLevelDisabled}
}

// runICE is the path between two native peers. Datagrams are sealed already, so they travel bare.
func (p pion) runICE(ctx context.Context, a *attempt) error {
	options := []ice.AgentOption{
		ice.WithNetworkTypes([]ice.NetworkType{ice.NetworkTypeUDP4, ice.NetworkTypeUDP6}),
		ice.WithMulticastDNSMode(ice.MulticastDNSModeDisabled), ice.WithLoggerFactory(silentLog()),
		ice.WithSrflxAcceptanceMinWait(mappedWait), ice.WithPrflxAcceptanceMinWait(mappedWait),
		ice.WithCheckInterval(checkInterval), ice.WithMaxBindingRequests(maxChecks),
		ice.WithDisconnectedTimeout(iceTimeout), ice.WithFailedTimeout(iceTimeout), ice.WithKeepaliveInterval(iceKeepalive),
	}
	if server, err := stun.ParseURI("stun:" + a.stun); err == nil {
		options = append(options, ice.WithUrls([]*stun.URI{server}))
	}
	if p.net != nil {
		options = append(options, ice.WithNet(p.net))
	}
	agent, err := ice.NewAgentWithOptions(options...)
	if err != nil {
		return err
	}
	defer func() { _ = agent.Close() }()
	user, password, err := agent.GetLocalUserCredentials()
	if err != nil {
		return err
	}
	a.tell(signal{Description: user + " " + password})
	err = errors.Join(
		agent.OnCandidate(func(c ice.Candidate) {
			if c != nil {
				a.tell(signal{Candidate: "candidate:" + c.Marshal()})
			}
		}),
		agent.OnConnectionStateChange(func(state ice.ConnectionState) {
			if state == ice.ConnectionStateFailed {
				a.stop()
			}
		}),
		agent.GatherCandidates())
	description := ""
	if err == nil {
		description = a.description(ctx)
	}
	if description == "" {
		return err
	}
	start := agent.StartAccept
	if a.offers {
		start = agent.StartDial
	}
	user, password, _ = strings.Cut(description, " ")
	conn, err := start(user, password)
	if err != nil {
		return err
	}
	go func() {
		if agent.AwaitConnect(ctx) == nil {
			carry(a, conn, func(datagram []byte) bool {
				_, err := conn.Write(datagram)
				return err == nil
			})
		}
	}()
	a.trickle(ctx, func(text string) {
		if candidate, err := ice.UnmarshalCandidate(strings.TrimPrefix(text, "candidate:")); err == nil {
			_ = agent.AddRemoteCandidate(candidate) // The others may do.
		}
	})
	return nil
}

// carry puts an open path to use, and reads it until it ends.
func carry(a *attempt, path io.Reader, send sendFunc) {
	defer a.stop()
	a.opened(send)
	buffer := make([]byte, netplay.MaxDatagram)
	for {
		size, err := path.Read(buffer)
		if err != nil {
			return
		}
		a.receive(buffer[:size])
	}
}

func (p pion) channelSettings() (settings webrtc.SettingEngine) {
	settings.LoggerFactory = silentLog()
	settings.SetNet(p.net)
	settings.SetNetworkTypes([]webrtc.NetworkType{webrtc.NetworkTypeUDP4, webrtc.NetworkTypeUDP6})
	settings.SetICEMulticastDNSMode(ice.MulticastDNSModeDisabled)
	settings.SetSrflxAcceptanceMinWait(mappedWait)
	settings.SetPrflxAcceptanceMinWait(mappedWait)
	settings.SetICEMaxBindingRequests(maxChecks)
	settings.SetICETimeouts(iceTimeout, iceTimeout, iceKeepalive)
	settings.DetachDataChannels()
	// netplay paces itself. SCTP's own caution would hold inputs behind a snapshot, and draw out each outage.
	settings.SetSCTPMinCwnd(1 << 20)
	settings.SetSCTPRTOMax(200 * time.Millisecond)
	return settings
}

// runChannel is a native peer's end of the path to a browser.
func (p pion) runChannel(ctx context.Context, a *attempt) error {
	var config webrtc.Configuration
	if a.stun != "" {
		config.ICEServers = []webrtc.ICEServer{{URLs: []string{"stun:" + a.stun}}}
	}
	connection, err := webrtc.NewAPI(webrtc.WithSettingEngine(p.channelSettings())).NewPeerConnection(config)
	if err != nil {
		return err
	}
	defer func() { _ = connection.Close() }()
	// With MaxRetransmits of 0 in place of a lifetime, the two ends acknowledge each other without end once a round trip exceeds a tick.
	channel, err := connection.CreateDataChannel("", &webrtc.DataChannelInit{
		Negotiated: new(true), ID: new(uint16(0)), Ordered: new(false), MaxPacketLifeTime: new(uint16(1)),
	})
	if err != nil {
		return err
	}
	channel.OnOpen(func() {
		if detached, err := channel.Detach(); err == nil {
			holds := func() int { return int(channel.BufferedAmount()) }
			go carry(a, detached, sendWhileClear(maxUnacknowledged, holds, func(datagram []byte) { _, _ = detached.Write(datagram) }))
		}
	})
	connection.OnICECandidate(func(c *webrtc.ICECandidate) {
		if c != nil {
			a.tell(signal{Candidate: c.ToJSON().Candidate})
		}
	})
	connection.OnConnectionStateChange(func(state webrtc.PeerConnectionState) {
		if state == webrtc.PeerConnectionStateFailed || state == webrtc.PeerConnectionStateClosed {
			a.stop()
		}
	})
	if err := negotiate(ctx, a, pionEnd{connection}); err != nil {
		return err
	}
	a.trickle(ctx, func(candidate string) {
		_ = connection.AddICECandidate(webrtc.ICECandidateInit{Candidate: candidate}) // The others may do.
	})
	return nil
}

// pionEnd is a [negotiator].
type pionEnd struct{ *webrtc.PeerConnection }

func (e pionEnd) create(kind string) (string, error) {
	if kind == "offer" {
		offer, err := e.CreateOffer(nil)
		return offer.SDP, err
	}
	answer, err := e.CreateAnswer(nil)
	return answer.SDP, err
}

func (e pionEnd) setLocal(kind, sdp string) error {
	return e.SetLocalDescription(webrtc.SessionDescription{Type: webrtc.NewSDPType(kind), SDP: sdp})
}

func (e pionEnd) setRemote(kind, sdp string) error {
	return e.SetRemoteDescription(webrtc.SessionDescription{Type: webrtc.NewSDPType(kind), SDP: sdp})
}
