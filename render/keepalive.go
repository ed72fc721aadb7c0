package render

import (
	"sync/atomic"
	"time"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/render/internal/pace"
)

const (
	// stoppedAfter is the longest gap between frames that the runner catches up on by itself.
	stoppedAfter = time.Second / 4
	// longestStop is when a window is taken to have hung, and the others are let go.
	longestStop = 5 * time.Minute
)

// keeper keeps a session alive while frames do not come, as while a window is dragged on Windows.
type keeper struct {
	session *netplay.Session
	timer   *time.Timer
	// The latest frame came at frameAt after made. It is negative once the keeper is dismissed.
	made    time.Time
	frameAt atomic.Int64
}

// watch tells the keeper of a frame. It takes a new one for a new session, and none for another source.
func (r *Runner) watch(source Source) {
	var session *netplay.Session
	if online, ok := source.(*OnlineMatch); ok {
		session = online.session
	}
	r.tab.follow(r, session != nil)
	if k := r.keeper; k != nil && k.session != session {
		k.timer.Stop()
		k.frameAt.Store(-1)
		r.keeper = nil
	}
	if k := r.keeper; k != nil {
		k.frameAt.Store(int64(time.Since(k.made)))
		k.timer.Reset(stoppedAfter)
	} else if session != nil {
		r.keeper = &keeper{session: session, made: time.Now()}
		r.keeper.timer = time.AfterFunc(stoppedAfter, r.keeper.standIn)
	}
}

func (k *keeper) needed() bool {
	frameAt := time.Duration(k.frameAt.Load())
	stop := time.Since(k.made) - frameAt
	return frameAt >= 0 && stop >= stoppedAfter && stop < longestStop
}

// standIn runs on a goroutine of its own, until the next frame.
func (k *keeper) standIn() {
	rate := k.session.Game().Config().Rate
	ticker := time.NewTicker(time.Second / time.Duration(rate))
	defer ticker.Stop()
	var clock pace.Clock
	for ; k.needed(); <-ticker.C {
		for range clock.Due(time.Now(), rate) {
			if !k.session.KeepAlive() {
				return
			}
		}
	}
}
