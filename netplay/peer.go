package netplay

import (
	"fmt"
	"time"

	"github.com/sameframe/sameframe/netplay/internal/conn"
	"github.com/sameframe/sameframe/netplay/internal/wire"
	"github.com/sameframe/sameframe/sim"
)

// standing is a peer's part in the session. docs/netplay.md draws the changes between them.
type standing uint8

const (
	// connected has the keys, but no place yet.
	connected standing = iota
	watching
	// catchingUp has players, whose inputs the host gives until it has reached the present.
	catchingUp
	// seated has players, and its inputs count.
	seated
	// dismissed is only being told why.
	dismissed
)

// admitted reports whether the match is sent to a peer of that standing.
func (s standing) admitted() bool { return s != connected && s != dismissed }

// presence is whether a peer is being heard.
type presence uint8

const (
	present presence = iota
	interrupted
	// gone has said goodbye or timed out, and is never heard again.
	gone
)

const (
	// lingerFor is how long a silent peer is waited for when only last messages are left.
	lingerFor = 2 * time.Second
	// longestExchange bounds a request, trace or farewell that a peer drags out while it keeps talking.
	longestExchange = 2 * time.Minute
)

// peer is another session, as this one knows it.
type peer struct {
	*conn.Conn
	standing standing
	presence presence
	// via is what the transport last said of the way there.
	via Path
	// since is when its present exchange began: its request, a trace or its dismissal.
	since time.Duration

	// players are those at the other end, and supplies those whose inputs come from there.
	players, supplies wire.Players
	// matchNumber is the match that its newest packet was about.
	matchNumber uint8
	progress
	// paceOffset and upstream are the Pace and UpstreamMillis of its latest packet with them.
	paceOffset int
	upstream   time.Duration
	// trace is set once its digest has differed.
	trace *trace

	// The allowances bound how often it speaks, and a guest's own wishes.
	wishAllowance, textAllowance allowance

	// The rest is known only to the host. comparison is a join whose build is being
	// compared, and request one that has yet to be decided on.
	comparison *comparison
	request    *joinMessage
	wishes
	// lobbyVersion is that of the latest lobby sent to it.
	lobbyVersion uint32
}

// wishes are what a follower has asked of the host.
type wishes struct {
	name           string
	choices        choices
	pausing, ready bool
	// readyAt is the tick that it had confirmed when it last said whether it is ready.
	readyAt sim.Tick
	// serial is that of its latest wish, and refusedSerial that of its latest choices if they were refused.
	serial, refusedSerial uint32
	// refusal is why, until it is told.
	refusal error
}

// watch notices a peer's silence. A negative timeout is never.
func (s *side) watch(p *peer, timeout time.Duration) {
	switch silence := p.Silence(); {
	case p.trace != nil || p.presence == gone:
	case timeout > 0 && silence > timeout:
		s.lose(p, fmt.Errorf("%w: nothing came for %v", ErrTimeout, timeout))
	case silence > max(conn.InterruptAfter, 3*s.period):
		p.presence = interrupted
	default:
		p.presence = present
	}
}

func (s *side) lose(p *peer, reason error) {
	p.presence = gone
	// A trace ends by itself, and has more to report.
	if p.trace == nil {
		s.role.peerGone(p, reason)
	}
}

// busy reports whether a peer still has last messages to get or to give.
func (s *side) busy(p *peer) bool {
	pending := !p.Delivered() || p.trace != nil && p.trace.stage != reported
	now := s.port.Now
	return pending && p.presence != gone && now-max(p.HeardAt, p.since) < lingerFor && now-p.since < longestExchange
}
