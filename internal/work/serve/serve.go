// Package serve is the worker's side of package protocol.
package serve

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// ballast is never touched, so it takes address space only.
const ballast = 8 << 20

type server struct {
	define   func() (*sim.Game, error)
	in       *bufio.Reader
	pulse    pulse
	counters explore.Counters
	explorer explorer

	// mutex keeps the watchdog's lines apart from the others.
	mutex sync.Mutex
	out   io.Writer
	err   error
}

// Serve answers requests until in ends.
func Serve(define func() (*sim.Game, error), counters explore.Counters, in io.Reader, out io.Writer) error {
	s := &server{define: define, counters: counters, in: bufio.NewReaderSize(in, 64<<10), out: out}
	s.pulse.send = s.send
	// With only a game's tiny heap, the collector would run for every replay and hold up the other jobs.
	defer runtime.KeepAlive(make([]byte, ballast))
	defer s.pulse.watchdog()()
	s.send(protocol.Message{Hello: &protocol.Hello{Version: protocol.Version, OS: runtime.GOOS, Arch: runtime.GOARCH}})
	for {
		line, err := s.in.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		var request protocol.Request
		if err = errors.Join(err, json.Unmarshal(line, &request)); err != nil {
			return fmt.Errorf("this program takes its requests from replaycheck: %w", err)
		}
		body := io.LimitReader(s.in, request.ReplaySize)
		var reply protocol.Reply
		if err := s.answer(&request, body, &reply); err != nil {
			reply.Error = err.Error()
		}
		s.pulse.rest()
		if _, err := io.Copy(io.Discard, body); err != nil {
			return err
		}
		// A netplay request listens for the end of the input, so nothing can follow it.
		if err := s.reply(&reply); err != nil || request.Op == protocol.Soak || request.Op == protocol.Peer {
			return err
		}
	}
}

func (s *server) answer(request *protocol.Request, body io.Reader, reply *protocol.Reply) error {
	if request.Op == protocol.Soak || request.Op == protocol.Peer {
		return s.netplay(request, reply)
	}
	if request.Op == protocol.Explore {
		return s.explore(request.Options, reply)
	}
	g, err := s.game()
	if err != nil {
		return err
	}
	j := job{server: s, Request: request, game: g, body: body, reply: reply}
	switch request.Op {
	case protocol.Describe:
		reply.Game = new(protocol.Game(g.Config()))
		reply.Declared = new(lineup.Of(g))
		return nil
	case protocol.Verify:
		return j.verify()
	case protocol.Probe:
		return j.probe()
	case protocol.Texts:
		return j.texts()
	case protocol.Timeline:
		return j.timeline()
	case protocol.Inspect:
		return j.inspect()
	case protocol.Trace:
		return j.trace()
	case protocol.Record:
		return j.record()
	case protocol.Update:
		return j.update()
	}
	return fmt.Errorf("the game's version of sameframe cannot %q; upgrade it in the game's go.mod", request.Op)
}

// game defines the game afresh, so that what one replay leaves in captured variables cannot reach the next.
func (s *server) game() (g *sim.Game, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("the Game function panicked: %v\n%s", value, debug.Stack())
		}
	}()
	if g, err = s.define(); err == nil && g == nil {
		return nil, errors.New("the Game function returned nil and no error; end it with: return g, g.Err()")
	} else if err == nil {
		err = g.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("the Game function failed: %w", err)
	}
	(*core.Game)(g).CheckInvariants()
	return g, nil
}

func (s *server) reply(reply *protocol.Reply) error {
	s.send(protocol.Message{Reply: reply})
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}

func (s *server) send(m protocol.Message) {
	line, err := json.Marshal(m)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.err == nil && err == nil {
		_, err = s.out.Write(append(append([]byte(protocol.Marker), line...), '\n'))
	}
	if s.err == nil {
		s.err = err
	}
}

// Write sends text for replaycheck's standard output.
func (s *server) Write(text []byte) (int, error) {
	s.send(protocol.Message{Output: string(text)})
	return len(text), nil
}
