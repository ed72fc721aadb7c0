package target

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// The least that a worker is given to start, whatever the timeout. A slow start
// is compiling a wasm worker, or setting up Wine, on a busy machine.
const (
	quickStart = 10 * time.Second
	slowStart  = 2 * time.Minute
)

// Target is a machine that is ready to answer requests. It starts a worker only
// when all that it has are busy, so it never has more than it has callers.
type Target struct {
	// Name is how reports refer to it.
	Name    string
	timeout time.Duration
	startup time.Duration
	start   func() (*conn, error)
	cleanup func()
	// logins holds a token for each worker that is starting over ssh. It is nil for other targets.
	logins chan struct{}

	mutex sync.Mutex
	idle  []*conn
}

// Call is a request, with the replay that follows it and a place for its output.
type Call struct {
	protocol.Request
	Replay io.ReaderAt
	Output io.Writer
}

// LinkedGOAMD64 is the level at which this program was compiled, and so its own game.
func LinkedGOAMD64() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "GOAMD64" {
				return setting.Value
			}
		}
	}
	return ""
}

// Linked returns this machine, running a game that is part of this program.
func Linked(game func() (*sim.Game, error), timeout time.Duration) *Target {
	return &Target{Name: Native().At(LinkedGOAMD64()).String(), timeout: timeout, startup: quickStart, start: func() (*conn, error) { return startLinked(game), nil }}
}

// Check returns an [*Unavailable] if this machine lacks what the target needs.
func (s Spec) Check() error {
	_, err := s.prefixes("")
	return err
}

// Open builds the game for a target and starts its first worker. timeout is the
// longest that a worker may be silent.
func Open(ctx context.Context, s Spec, source *gobuild.Source, timeout time.Duration) (*Target, error) {
	prefixes, err := s.prefixes(source.GoRoot())
	if err != nil {
		return nil, err
	}
	binary, err := source.Build(ctx, s.Platform)
	if err != nil {
		return nil, err
	}
	t := &Target{Name: s.String(), timeout: timeout, startup: quickStart}
	if s.Arch == "wasm" || s.OS == "windows" || s.Remote != nil {
		t.startup = slowStart
	}
	for _, l := range prefixes {
		l.argv = append(slices.Clone(l.argv), binary)
		if s.Remote != nil {
			t.logins = make(chan struct{}, maxLogins)
			if l, t.cleanup, err = upload(ctx, s.Remote, binary, timeout); err != nil {
				return nil, err
			}
		}
		t.start = func() (*conn, error) { return startProcess(l) }
		var c *conn
		if c, err = t.take(ctx); err == nil {
			t.idle = append(t.idle, c)
			return t, nil
		}
	}
	t.Close()
	return nil, s.cannotStart(err)
}

// Do answers a call. The error is a worker's failure; a request's own is in the reply.
func (t *Target) Do(ctx context.Context, call Call) (*protocol.Reply, error) {
	c, err := t.take(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := c.call(ctx, call, t.timeout)
	if err != nil {
		c.close()
		return nil, err
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.idle = append(t.idle, c)
	return reply, nil
}

// Ask is Do for a caller that has no use for a partial result.
func (t *Target) Ask(ctx context.Context, call Call) (*protocol.Reply, error) {
	reply, err := t.Do(ctx, call)
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply, err
}

func (t *Target) take(ctx context.Context) (*conn, error) {
	if c := t.takeIdle(); c != nil {
		return c, nil
	}
	if t.logins == nil {
		return t.launch(ctx)
	}
	t.logins <- struct{}{}
	defer func() { <-t.logins }()
	var c *conn
	err := retryLogin(ctx, func() (err error) {
		// While this caller waited, a worker may have come free.
		if c = t.takeIdle(); c == nil {
			c, err = t.launch(ctx)
		}
		return err
	})
	return c, err
}

// launch starts a worker and waits for its hello.
func (t *Target) launch(ctx context.Context) (*conn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c, err := t.start()
	if err != nil {
		return nil, err
	}
	m, err := c.await(ctx, max(t.timeout, t.startup), nil)
	if err == nil && (m.Hello == nil || m.Hello.Version > protocol.Version) {
		err = fmt.Errorf("the game's version of sameframe is too new for this replaycheck; in the game's module, use: go run %s/cmd/replaycheck", gobuild.Module)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (t *Target) takeIdle() *conn {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.idle) == 0 {
		return nil
	}
	c := t.idle[len(t.idle)-1]
	t.idle = t.idle[:len(t.idle)-1]
	return c
}

// EndWorkers ends those that are idle, so that the next call gets a new process.
// It returns the end of what the game printed.
func (t *Target) EndWorkers() (printed string) {
	for c := t.takeIdle(); c != nil; c = t.takeIdle() {
		c.close()
		if text := c.printed.String(); text != "" {
			printed = text
		}
	}
	return printed
}

// Close is EndWorkers for good.
func (t *Target) Close() (printed string) {
	printed = t.EndWorkers()
	if t.cleanup != nil {
		t.cleanup()
		t.cleanup = nil
	}
	return printed
}
