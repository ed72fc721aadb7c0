package meet

import (
	"context"
	"strings"
	"time"
)

const (
	// askEvery is the time between a guest's questions about the host's abilities.
	askEvery = 500 * time.Millisecond
	// attemptTimeout is how long an attempt may take to open.
	attemptTimeout = 8 * time.Second
	// settleFor is how long a new path has to be heard at both ends.
	settleFor = 2 * time.Second
	// The wait after a failed attempt doubles from firstRetry to lastRetry.
	firstRetry = time.Second
	lastRetry  = 2 * time.Minute
	// leastGap bounds how often a guest can make the host start an attempt.
	leastGap = 500 * time.Millisecond
	// maxSignals bounds one attempt, and with it the addresses that a peer can have probed.
	maxSignals = 64
)

// search is the state of seeking a direct path. The guest starts each attempt, and the host answers.
type search struct {
	// theirs is nil until the peer has told them.
	theirs *abilities
	// trying is the latest attempt, until it ends. number is its number.
	trying *attempt
	number uint32
	// nextAt is the earliest time for a question or an attempt, and retryAfter the wait after the next that fails.
	nextAt, retryAfter time.Duration
	// failure is why the latest attempt that ended did not open.
	failure string
}

// sendFunc reports whether a direct path took a datagram. It does not block, nor keep the datagram.
type sendFunc func(datagram []byte) bool

// attempt is one try at a direct path, and then that path. A platform's function runs it on a goroutine of its own.
type attempt struct {
	peer   *peer
	number uint32
	// offers is set at the guest. stun is an address, or empty.
	offers bool
	stun   string
	// signals are the other end's: its description, and then candidates.
	signals chan signal
	stop    context.CancelFunc

	// The room's mutex guards the rest. send is nil until it opens.
	send  sendFunc
	heard int
	// A STUN server's answer shows that UDP gets out, here or there.
	mappedHere, mappedThere bool
}

func (r *Room) abilities() *abilities {
	if r.options.RelayOnly {
		return &abilities{RelayOnly: true}
	}
	return &abilities{ICE: r.platform.ice != nil, Channel: r.platform.channel != nil}
}

// obstacle says why the path is not direct, in words that fit at either end.
func (p *peer) obstacle() string {
	ours := p.room.options.RelayOnly
	switch {
	case ours || p.theirs != nil && p.theirs.RelayOnly:
		return p.pick(ours, "the host chose the relay", "the guest chose the relay")
	case p.room.platform.channel == nil || p.theirs != nil && !p.theirs.Channel:
		return p.pick(p.room.platform.channel == nil, "the host's browser has no WebRTC", "the guest's browser has no WebRTC")
	case p.failure != "":
		return p.failure
	}
	return "seeking a direct path"
}

// pick chooses the words about this end, or about the other.
func (p *peer) pick(here bool, ofHost, ofGuest string) string {
	if here == p.room.isHost {
		return ofHost
	}
	return ofGuest
}

// reconnected tries again soon, as this peer may be on another network now.
func (p *peer) reconnected(now time.Duration) {
	p.tell(now, 0, signal{Abilities: p.room.abilities()})
	p.retryAfter = 0
	p.nextAt = min(p.nextAt, now+2*leastGap)
	if p.theirs == nil {
		p.nextAt = now + askEvery
	}
}

// seek is the guest's timer.
func (p *peer) seek(now time.Duration) {
	if now < p.nextAt || p.trying != nil && p.trying != p.direct {
		return
	}
	ours := p.room.abilities()
	switch {
	case p.theirs == nil:
		p.nextAt = now + askEvery
		p.tell(now, 0, signal{Abilities: ours})
	case p.direct != nil && p.isDirect():
		p.retryAfter = 0
	case p.direct != nil && now-p.relayedAt > lostAfter:
		// Nobody plays, so nothing speaks against the path.
	case ours.ICE && p.theirs.ICE:
		p.begin(p.number+1, p.room.platform.ice)
	case ours.Channel && p.theirs.Channel:
		p.begin(p.number+1, p.room.platform.channel)
	}
}

func (p *peer) hearSignal(now time.Duration, payload []byte) {
	number, s, ok := p.unseal(payload)
	r := p.room
	switch {
	case !ok:
		return
	case s.Abilities != nil && r.isHost:
		p.theirs = s.Abilities
		p.tell(now, 0, signal{Abilities: r.abilities()})
		return
	case s.Abilities != nil && p.theirs == nil:
		p.theirs, p.nextAt = s.Abilities, now
		p.seek(now)
		return
	case s.Description != "" && r.isHost && number > p.number && now >= p.nextAt:
		if ours := r.abilities(); s.Channel && ours.Channel {
			p.begin(number, r.platform.channel)
		} else if !s.Channel && ours.ICE {
			p.begin(number, r.platform.ice)
		}
	}
	// An attempt takes one description, and then only candidates.
	if a := p.trying; a != nil && a.number == number && a.heard < maxSignals && (s.Description != "") == (a.heard == 0) {
		a.heard++
		a.mappedThere = a.mappedThere || isMapped(s)
		a.signals <- s
	}
}

func isMapped(s signal) bool { return strings.Contains(s.Candidate, " typ srflx") }

// begin leaves an open path in use until the new attempt opens, as it may yet recover.
func (p *peer) begin(number uint32, run func(context.Context, *attempt) error) {
	r := p.room
	if p.trying != p.direct {
		p.trying.cancel()
	}
	ctx, stop := context.WithCancel(r.life)
	a := &attempt{
		peer: p, number: number, offers: !r.isHost, stun: r.invitation.stunAddress(r.terms.STUN),
		signals: make(chan signal, maxSignals), stop: stop,
	}
	p.trying, p.number, p.nextAt = a, number, r.Now()+leastGap
	go func() {
		defer afterAwake(attemptTimeout, a.giveUp)()
		err := run(ctx, a)
		stop()
		a.ended(err)
	}()
}

// cancel may be called on nil.
func (a *attempt) cancel() {
	if a != nil {
		a.stop()
	}
}

func (a *attempt) lock() (now time.Duration, unlock func()) {
	r := a.peer.room
	r.mutex.Lock()
	return r.Now(), r.mutex.Unlock
}

func (a *attempt) giveUp() {
	_, unlock := a.lock()
	defer unlock()
	if a.send == nil {
		a.stop()
	}
}

// tell sends the other end this one's description, or after that a candidate.
func (a *attempt) tell(s signal) {
	now, unlock := a.lock()
	defer unlock()
	a.mappedHere = a.mappedHere || isMapped(s)
	a.peer.tell(now, a.number, s)
}

// opened puts the path to use.
func (a *attempt) opened(send sendFunc) {
	now, unlock := a.lock()
	defer unlock()
	p := a.peer
	if p.trying != a || p.direct == a {
		return
	}
	p.direct.cancel()
	a.send, p.direct, p.failure = send, a, ""
	if a.offers {
		p.nextAt = now + settleFor + p.retryAfter
		p.backOff()
	}
}

func (a *attempt) receive(datagram []byte) {
	r := a.peer.room
	r.mutex.Lock()
	defer r.mutex.Unlock()
	a.peer.hearDirect(r.Now(), datagram)
}

// ended takes the error of an attempt that could not be set up.
func (a *attempt) ended(err error) {
	now, unlock := a.lock()
	defer unlock()
	p := a.peer
	if p.direct == a {
		p.direct = nil
	}
	if p.trying != a {
		return
	}
	p.trying = nil
	switch {
	case a.send != nil || a.heard == 0 && err == nil:
		// The path was lost, or the signals were.
	case err != nil:
		p.failure = "a direct path could not be set up"
	case a.stun != "" && (!a.mappedHere || !a.mappedThere):
		p.failure = p.pick(!a.mappedHere, "UDP is blocked at the host", "UDP is blocked at the guest")
		if !a.mappedHere && !a.mappedThere {
			p.failure = "no UDP reaches the server"
		}
	default:
		p.failure = "the routers allow no direct path"
	}
	if a.offers && a.send == nil {
		p.backOff()
		p.nextAt = now + p.retryAfter
	}
}

func (s *search) backOff() { s.retryAfter = min(max(2*s.retryAfter, firstRetry), lastRetry) }

// description waits for the other end's. It is empty if the attempt ends first.
func (a *attempt) description(ctx context.Context) string {
	select {
	case s := <-a.signals:
		return s.Description
	case <-ctx.Done():
		return ""
	}
}

// trickle hands over each of the other end's candidates, until the attempt ends.
func (a *attempt) trickle(ctx context.Context, add func(candidate string)) {
	for {
		select {
		case s := <-a.signals:
			add(s.Candidate)
		case <-ctx.Done():
			return
		}
	}
}
