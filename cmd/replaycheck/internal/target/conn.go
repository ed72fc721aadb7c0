package target

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/internal/work/serve"
	"github.com/sameframe/sameframe/sim"
)

// grace is how long a worker has to end by itself once its input is closed.
const grace = 2 * time.Second

var errNoLaunch = errors.New("the worker could not be launched")

// conn is one running worker.
type conn struct {
	in       io.WriteCloser
	messages chan protocol.Message
	printed  *printed
	kill     func()
	// remote is the machine on which it runs, if that is another.
	remote *url.URL
	// exited is closed once the worker has ended, after exit is set.
	exited chan struct{}
	exit   error
	// abandoned is closed when no one will read messages any more.
	abandoned chan struct{}
}

func newConn(in io.WriteCloser, out io.Reader, printed *printed, kill func(), wait func() error) *conn {
	c := &conn{in: in, printed: printed, kill: kill,
		messages: make(chan protocol.Message), exited: make(chan struct{}), abandoned: make(chan struct{})}
	go func() {
		c.listen(out)
		c.exit = wait()
		close(c.exited)
	}()
	return c
}

func startProcess(l launcher) (*conn, error) {
	cmd := exec.Command(l.argv[0], l.argv[1:]...)
	stderr := &printed{}
	cmd.Env, cmd.Stderr, cmd.WaitDelay = l.env, stderr, grace
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("%w: %w", errNoLaunch, err)
	}
	kill := func() {
		_ = cmd.Process.Kill()
		_ = out.Close()
	}
	c := newConn(in, out, stderr, kill, cmd.Wait)
	c.remote = l.remote
	return c, nil
}

// startLinked runs a game that is part of this program, so it needs no build.
func startLinked(game func() (*sim.Game, error)) *conn {
	workerIn, in := io.Pipe()
	out, workerOut := io.Pipe()
	go func() {
		err := serve.Serve(game, explore.Counters{}, workerIn, workerOut)
		workerIn.CloseWithError(os.ErrClosed)
		workerOut.CloseWithError(err)
	}()
	return newConn(in, out, &printed{}, func() { out.CloseWithError(os.ErrClosed) }, func() error { return nil })
}

// listen passes on the worker's messages, and keeps apart what the game printed between them.
func (c *conn) listen(out io.Reader) {
	r := bufio.NewReader(out)
	for {
		stray, err := r.ReadSlice(protocol.Marker[0])
		_, _ = c.printed.Write(bytes.TrimSuffix(stray, []byte(protocol.Marker[:1])))
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil {
			return
		}
		if next, _ := r.Peek(len(protocol.Marker) - 1); string(next) != protocol.Marker[1:] {
			continue
		}
		line, _ := r.ReadBytes('\n')
		var m protocol.Message
		if json.Unmarshal(line[len(protocol.Marker)-1:], &m) != nil {
			continue
		}
		select {
		case c.messages <- m:
		case <-c.abandoned:
		}
	}
}

// call sends a request and waits for its reply. After an error the worker is of no more use.
func (c *conn) call(ctx context.Context, r Call, timeout time.Duration) (*protocol.Reply, error) {
	line, err := json.Marshal(r.Request)
	if err != nil {
		return nil, err
	}
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		_, err := c.in.Write(append(line, '\n'))
		if err == nil && r.ReplaySize > 0 {
			_, err = io.Copy(c.in, io.NewSectionReader(r.Replay, 0, r.ReplaySize))
		}
		if err != nil {
			_ = c.in.Close()
		}
	}()
	m, err := c.await(ctx, timeout, r.Output)
	if err != nil {
		return nil, err
	}
	if m.Reply == nil {
		return nil, errors.New("the worker said hello twice")
	}
	<-sent
	return m.Reply, nil
}

// await returns the next hello or reply.
func (c *conn) await(ctx context.Context, timeout time.Duration, output io.Writer) (protocol.Message, error) {
	silence := time.NewTimer(timeout)
	defer silence.Stop()
	where := ""
	for {
		select {
		case <-ctx.Done():
			return protocol.Message{}, ctx.Err()
		case <-silence.C:
			c.kill()
			return protocol.Message{}, fmt.Errorf("the game was silent for %v%s and was stopped; look for an endless loop, or raise --timeout", timeout, where)
		case <-c.exited:
			return protocol.Message{}, cmp.Or(c.interruption(ctx), c.crash(where))
		case m := <-c.messages:
			switch {
			case m.Hello != nil || m.Reply != nil:
				return m, nil
			case m.Stuck != nil:
				where = fmt.Sprintf(" in system %q on tick %d", m.Stuck.System, m.Stuck.Tick)
				continue
			case m.Progress != nil:
				where = fmt.Sprintf(" after tick %d", m.Progress.Tick)
			case output != nil:
				if _, err := io.WriteString(output, m.Output); err != nil {
					return protocol.Message{}, err
				}
			}
			silence.Reset(timeout)
		}
	}
}

// interruption waits for ctx to end if Ctrl-C ended the worker. The terminal
// signals both processes, and this one may be the second to notice.
func (c *conn) interruption(ctx context.Context) error {
	if exit, ok := errors.AsType[*exec.ExitError](c.exit); ok {
		if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signal() == syscall.SIGINT {
			select {
			case <-ctx.Done():
			case <-time.After(grace):
			}
		}
	}
	return ctx.Err()
}

func (c *conn) crash(where string) error {
	how := "exit status 0"
	if c.exit != nil {
		how = c.exit.Error()
	}
	text := c.printed.String()
	if c.remote != nil && sshFailed(c.exit) {
		return &sshError{c.remote, where, text}
	}
	if text == "" {
		return fmt.Errorf("the game's process ended%s (%s); look for a call of os.Exit", where, how)
	}
	return fmt.Errorf("the game's process ended%s (%s), having printed:\n%s", where, how, text)
}

func (c *conn) close() {
	close(c.abandoned)
	_ = c.in.Close()
	select {
	case <-c.exited:
	case <-time.After(grace):
		c.kill()
		<-c.exited
	}
}

// printed keeps the telling part of what a game printed: from the start of a
// crash report if there is one, and otherwise the end.
type printed struct {
	mutex   sync.Mutex
	text    []byte
	crashed bool
}

const (
	printedBytes = 8 << 10
	printedLines = 24
)

func (p *printed) Write(b []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.crashed && len(p.text) > printedBytes {
		return len(b), nil
	}
	p.text = append(p.text, b...)
	for _, start := range []string{"panic: ", "fatal error: "} {
		if at := bytes.Index(p.text, []byte(start)); at >= 0 && !p.crashed {
			p.text, p.crashed = p.text[at:], true
		}
	}
	if !p.crashed && len(p.text) > printedBytes {
		p.text = append(p.text[:0], p.text[len(p.text)-printedBytes/2:]...)
	}
	return len(b), nil
}

func (p *printed) String() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	lines := strings.Split(strings.TrimSpace(string(p.text)), "\n")
	if p.crashed {
		return strings.Join(lines[:min(len(lines), printedLines)], "\n")
	}
	return strings.Join(lines[max(0, len(lines)-printedLines):], "\n")
}
