package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/sameframe/sameframe/sim"
)

// maxDatagrams bounds the work of one update under a flood.
const maxDatagrams = 2048

// driver binds the protocol to the outside. All of a session's I/O is in this file.
type driver struct {
	transport Transport
	// relay is the transport again, if it is one.
	relay Relay
	clock clock
	// updatedAt is the transport's time in the latest Update.
	updatedAt time.Duration
	desyncDir string
	// recordErr is the first failure of any recording.
	recordErr error
	// delivered is the events that the caller holds.
	delivered []Event
	// mutex keeps KeepAlive apart from every other call. updating is set while one
	// of those changes the session. KeepAlive never writes it, so they read it unlocked.
	mutex    sync.Mutex
	updating bool
}

// exchange gives the protocol the time, the inputs and the datagrams that have come.
func (s *Session) exchange(inputs []sim.Input) {
	s.port.Now += s.clock.advance(s.transport.Now(), s.period)
	s.takeInputs(inputs)
	for range maxDatagrams {
		d, ok := s.transport.Receive()
		if !ok || s.state == closed {
			break
		}
		s.receive(s.port.Now-s.clock.age(d.At), d.From, d.Data)
	}
	if s.state != closed && s.relay != nil {
		s.askRelay()
	}
	if s.state != closed {
		s.update()
	}
	if s.state != closed || !errors.Is(s.outcome, ErrTimeout) {
		return
	}
	if t, ok := s.transport.(interface{ Err() error }); ok && t.Err() != nil {
		s.outcome = fmt.Errorf("%w; the last network error was: %w", s.outcome, t.Err())
	}
}

func (s *Session) askRelay() {
	connected, err := s.relay.Connected()
	if err != nil && s.state == waiting && len(s.peers) == 0 {
		s.close(err)
		return
	}
	if s.relayStage != relayConnected {
		s.connectedAt = s.port.Now
	}
	if connected {
		s.relayStage = relayConnected
	}
	for _, p := range s.peers {
		if path := s.relay.Path(p.Addr()); path != p.via {
			p.via = path
			s.pathChanges++
		}
	}
}

// doWork sends first, so that no peer waits for this one's disk.
func (s *Session) doWork() {
	s.sendDatagrams()
	if len(s.work.recordings)+len(s.work.desyncs) > 0 {
		s.writeFiles()
	}
}

func (s *Session) sendDatagrams() {
	s.port.Drain(func(to net.Addr, datagram []byte) {
		s.stats.PacketsSent++
		s.stats.BytesSent += int64(len(datagram))
		s.transport.Send(to, datagram)
	})
}

func (s *Session) writeFiles() {
	s.work.recordings = slices.DeleteFunc(s.work.recordings, func(r *recording) bool {
		over, err := r.flush()
		if err != nil {
			s.recordErr = cmp.Or(s.recordErr, err)
			s.emit(RecordingFailed, -1, err)
		}
		return over
	})
	for _, d := range s.work.desyncs {
		if s.desyncDir != "" {
			d.saveErr = d.Save(s.desyncDir)
		}
	}
	s.work.desyncs = nil
}

// longestStep is the most time believed to pass between two updates. After more,
// it is this peer that was away, and the others must not be timed out for it.
const longestStep = 2 * time.Second

// clock takes the jumps out of the transport's time.
type clock struct{ reading, step time.Duration }

// advance returns the time that has passed since the last reading.
func (c *clock) advance(reading, usual time.Duration) time.Duration {
	c.step = reading - c.reading
	if c.step < 0 || c.step > longestStep {
		c.step = usual
	}
	c.reading = reading
	return c.step
}

// age is how long before this update a reading was made.
func (c *clock) age(reading time.Duration) time.Duration {
	return min(max(c.reading-reading, 0), c.step)
}
