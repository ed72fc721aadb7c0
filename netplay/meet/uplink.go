package meet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/sameframe/sameframe/internal/rooms/frame"
)

const (
	// openingGrace is how long a guest waits for a room whose host may still be connecting.
	openingGrace = time.Second
	// pingAfter is how long frames may go out with nothing coming back, and idlePing the time between pings on a quiet connection.
	pingAfter = 200 * time.Millisecond
	idlePing  = 5 * time.Second
	// leastPatience is the shortest wait for a ping's answer.
	leastPatience = 500 * time.Millisecond
	// maxQueued is the bytes that may wait for the server before relayed frames are dropped.
	maxQueued = 128 << 10
)

var (
	errSilent = errors.New("it does not answer")
	errLost   = errors.New("the connection was lost")
)

// socket is a WebSocket. It closes when the context of its dial ends.
type socket interface {
	// read returns a frame that lasts until the next call.
	read() ([]byte, error)
	// send never blocks, and keeps no reference to the frame. It drops one that finds the queue full.
	send(frame []byte)
	// flush delivers what is queued, and closes.
	flush()
}

// uplink is one connection to the server. The room's mutex guards it.
type uplink struct {
	socket socket
	hangUp context.CancelFunc
	// trouble gets a value when the connection has ended or fallen silent.
	trouble chan struct{}
	// slots are the guests as the server numbers them for the host.
	slots     map[byte]*peer
	allowance frame.Allowance
	scratch   []byte

	patience        time.Duration
	heardAt, sentAt time.Duration
	// waitingSince is when the first frame left after heardAt, and pingedAt the first ping. Each is zero until then.
	waitingSince, pingedAt time.Duration
}

func (u *uplink) send(now time.Duration, f []byte) {
	if u.waitingSince == 0 {
		u.waitingSince = now
	}
	u.sentAt = now
	u.socket.send(f)
}

// relay drops what would take this peer past the server's limit.
func (u *uplink) relay(now time.Duration, kind, slot byte, payload []byte) {
	u.scratch = append(append(u.scratch[:0], kind, slot), payload...)
	// Snapshots must leave room for the inputs and signals among them.
	reserve := 0
	if kind != relaySignal && len(u.scratch) > frame.LeastCost {
		reserve = u.allowance.PerSecond / 4
	}
	if len(u.scratch) <= frame.Max && u.allowance.SpendAbove(time.Now(), frame.Cost(u.scratch), reserve) {
		u.send(now, u.scratch)
	}
}

// check finds a connection that has died in silence, as when this peer's address changes. TCP would take minutes.
func (u *uplink) check(now time.Duration) {
	switch {
	case u.silent(now):
		u.complain()
	case u.pingedAt != 0:
	case u.waitingSince != 0 && now-u.waitingSince > pingAfter || now-min(u.heardAt, u.sentAt) > idlePing:
		u.pingedAt = now
		u.send(now, []byte{frame.Ping})
	}
}

func (u *uplink) silent(now time.Duration) bool {
	return u.pingedAt != 0 && now-u.pingedAt > u.patience
}

func (u *uplink) complain() {
	select {
	case u.trouble <- struct{}{}:
	default:
	}
}

// stayConnected gives up only if the first connection fails. A silent connection
// stays in use until the next is made, so that a false alarm costs nothing.
func (r *Room) stayConnected() {
	u, err := r.connect()
	for errors.Is(err, ErrNoRoom) && r.Now() < openingGrace && r.sleep(openingGrace/8) {
		u, err = r.connect()
	}
	if err != nil {
		r.fail(err)
		return
	}
	for tries := 0; ; tries++ {
		if began := r.Now(); u != nil {
			select {
			case <-u.trouble:
			case <-r.life.Done():
			}
			// A connection that is dropped as soon as it is made counts as a failed try.
			if r.Now()-began > time.Second {
				tries = 0
			}
		}
		if !r.sleep(backoff(tries)) {
			return
		}
		r.mutex.Lock()
		current, over := r.uplink, r.failure != nil
		recovered := current != nil && !current.silent(r.Now())
		r.mutex.Unlock()
		switch {
		case over:
			return
		case recovered:
			u = current
		default:
			u, _ = r.connect()
		}
	}
}

// backoff stays short for some ten seconds, as a relayed match does not wait long.
func backoff(tries int) time.Duration {
	wait := min(time.Duration(tries)*50*time.Millisecond, 400*time.Millisecond)
	if tries > 30 {
		wait = 4 * time.Second
	}
	return wait/2 + rand.N(wait/2+1)
}

// sleep reports whether the room is still open afterwards.
func (r *Room) sleep(d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-r.life.Done():
	}
	return r.life.Err() == nil
}

func (r *Room) fail(err error) {
	r.mutex.Lock()
	if r.failure == nil {
		r.failure = err
	}
	r.mutex.Unlock()
	r.stop()
}

// connect makes one connection, and puts it in the place of any other.
func (r *Room) connect() (*uplink, error) {
	ctx, hangUp := context.WithCancel(r.life)
	u := &uplink{hangUp: hangUp, trouble: make(chan struct{}, 1), slots: map[byte]*peer{}}
	terms, err := r.greet(ctx, u)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.setback = r.explain(err); err != nil || r.failure != nil {
		hangUp()
		return nil, r.setback
	}
	if r.uplink != nil {
		r.uplink.hangUp()
	}
	now := r.Now()
	// The margin is for frames that the network holds up and delivers together.
	u.allowance.PerSecond = int(min(terms.Rate, 1<<30)) / 4 * 3
	u.heardAt, u.sentAt = now, now
	r.uplink, r.terms = u, terms
	if !r.isHost {
		r.peers[frame.ID{}].reconnected(now)
	}
	go r.read(u)
	return u, nil
}

func (r *Room) greet(ctx context.Context, u *uplink) (terms frame.Terms, err error) {
	if u.socket, err = r.platform.dial(ctx, r.invitation.socketURL(), r.options.ConnectTimeout); err != nil {
		return terms, err
	}
	// Only the goroutine that connects writes the terms, so it may read them unlocked.
	hello := frame.Hello{Kind: frame.Enter, Room: r.invitation.code.room(), Token: r.token, Host: r.terms.Host}
	if r.isHost {
		hello.Kind = frame.Open
	}
	began := r.Now()
	u.socket.send(hello.Bytes())
	defer afterAwake(r.options.ConnectTimeout, u.hangUp)()
	answer, err := u.socket.read()
	// The host's packets, or its goodbye, can overtake a guest's welcome.
	for err == nil && len(answer) > 0 && answer[0] >= frame.Relayed {
		answer, err = u.socket.read()
	}
	if ctx.Err() != nil {
		return terms, errSilent
	} else if err != nil {
		return terms, err
	}
	if bytes.Equal(answer, []byte{frame.Bye}) {
		return terms, frame.NoRoom
	}
	u.patience = max(leastPatience, 4*(r.Now()-began))
	return frame.ParseWelcome(answer)
}

// afterAwake is time.AfterFunc, except that a pause of the whole program counts for
// little. A page is often busy for seconds as it starts, with the answer waiting.
func afterAwake(d time.Duration, f func()) (cancel func()) {
	const steps = 10
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for range steps {
			select {
			case <-time.After(d / steps):
			case <-ctx.Done():
				return
			}
		}
		f()
	}()
	return cancel
}

// explain words a failure to connect for the player.
func (r *Room) explain(err error) error {
	switch refusal, refused := errors.AsType[frame.Refusal](err); {
	case err == nil:
		return nil
	case !refused:
		return fmt.Errorf("%w %s: %w", ErrUnreachable, r.invitation.server.Host, err)
	case refusal == frame.NoRoom:
		return fmt.Errorf("%w; ask the host for a new link", ErrNoRoom)
	case refusal == frame.RoomFull:
		return fmt.Errorf("%w; try again when someone has left", ErrRoomFull)
	default:
		return fmt.Errorf("%w %s: %w", ErrRefused, r.invitation.server.Host, refusal)
	}
}

func (r *Room) read(u *uplink) {
	for {
		f, err := u.socket.read()
		r.mutex.Lock()
		if err == nil && r.uplink == u {
			err = r.handle(u, r.Now(), f)
		}
		if err != nil && r.uplink == u {
			r.uplink, r.setback = nil, r.explain(err)
		}
		r.mutex.Unlock()
		if err != nil {
			u.hangUp()
			u.complain()
			return
		}
	}
}

// handle takes a frame from the server, and passes over one that it does not know. An error ends the connection.
func (r *Room) handle(u *uplink, now time.Duration, f []byte) error {
	u.heardAt, u.waitingSince, u.pingedAt = now, 0, 0
	switch {
	case len(f) == 0:
	case f[0] == frame.Bye && !r.isHost:
		r.failure = r.explain(frame.NoRoom)
		return frame.NoRoom
	case len(f) < frame.Header:
	case f[0] == frame.Refuse:
		return frame.Refusal(f[1])
	case !r.isHost:
		r.peers[frame.ID{}].hearRelayed(now, f[0], f[frame.Header:])
	case f[0] == frame.Arrived && len(f) == frame.Header+len(frame.ID{}):
		r.seat(u, now, f[1], frame.ID(f[frame.Header:]))
	case f[0] == frame.Left:
		delete(u.slots, f[1])
	case u.slots[f[1]] != nil:
		u.slots[f[1]].hearRelayed(now, f[0], f[frame.Header:])
	}
	return nil
}
