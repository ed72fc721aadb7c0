package render

import (
	"sync"
	"syscall/js"
	"time"
)

// pulseScript runs in a Web Worker. A hidden tab gets no frames, and its own timers
// fire once a second, but a worker's timers and messages are not slowed.
const pulseScript = "setInterval(() => postMessage(0), 8)"

// tab makes an online match's ticks while the browser gives the page no frames.
type tab struct {
	// frame is held during a frame, and during the ticks that stand in for one.
	frame   *sync.Mutex
	frameAt time.Time
	// stop ends the pulse, and is nil while there is none.
	stop func()
}

func (t *tab) enter() {
	if t.frame == nil {
		t.frame = new(sync.Mutex)
	}
	t.frame.Lock()
}

func (t *tab) leave() {
	t.frameAt = time.Now()
	t.frame.Unlock()
}

// follow keeps a pulse going for as long as the runner's source is online.
func (t *tab) follow(r *Runner, online bool) {
	if online && t.stop == nil {
		t.stop = t.start(r)
	} else if !online && t.stop != nil {
		t.stop()
		t.stop = nil
	}
}

func (t *tab) start(r *Runner) (stop func()) {
	window := js.Global()
	pulses := make(chan struct{}, 1)
	// A handler must not block, so the ticks are made on a goroutine.
	pulse := js.FuncOf(func(js.Value, []js.Value) any {
		select {
		case pulses <- struct{}{}:
		default:
		}
		return nil
	})
	goodbye := js.FuncOf(func(js.Value, []js.Value) any {
		go t.between(func() {
			if r.Source != nil {
				_ = r.Source.Close() // The page is going, and can tell nobody.
			}
		})
		return nil
	})
	go func() {
		for range pulses {
			t.between(func() { t.standIn(r, window.Get("document").Get("hidden").Bool()) })
		}
	}()
	script := window.Get("URL").Call("createObjectURL", window.Get("Blob").New([]any{pulseScript}, map[string]any{"type": "text/javascript"}))
	worker := window.Get("Worker").New(script)
	worker.Set("onmessage", pulse)
	window.Call("addEventListener", "pagehide", goodbye)
	return func() {
		worker.Set("onmessage", nil)
		worker.Call("terminate")
		window.Get("URL").Call("revokeObjectURL", script)
		window.Call("removeEventListener", "pagehide", goodbye)
		pulse.Release()
		goodbye.Release()
		close(pulses)
	}
}

// between runs work while no frame is under way.
func (t *tab) between(work func()) {
	t.frame.Lock()
	defer t.frame.Unlock()
	work()
}

// standIn makes the ticks that are due, if frames have stopped.
func (t *tab) standIn(r *Runner, hidden bool) {
	if _, online := r.Source.(*OnlineMatch); !online || r.hiddenErr != nil || !hidden && time.Since(t.frameAt) < stoppedAfter {
		return
	}
	// The devices are read only in a frame, so a key that was down would stay down.
	r.unattended = hidden
	r.hiddenErr = r.catchUp()
	r.unattended = false
}
