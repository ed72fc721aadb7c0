package serve

import (
	"sync/atomic"
	"time"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

const beatEvery = 100 * time.Millisecond

// pulse tells replaycheck that the game is advancing, or where it is stuck.
type pulse struct {
	send func(protocol.Message)
	last time.Time
	// systems belongs to the game being played, and is nil at rest.
	systems atomic.Pointer[[]core.System]
	// place is the tick being made, then in the low half the systems that it has finished.
	place atomic.Uint64
}

// follow reports on a world from now on.
func (p *pulse) follow(w *sim.World) {
	p.start(w.Game())
	p.enter(w.Tick() + 1)
	(*core.World)(w).Watch(func(system string) { p.watch(w, system) })
}

func (p *pulse) start(g *sim.Game) {
	p.place.Store(0)
	p.systems.Store(new((*core.Game)(g).Systems()))
}

func (p *pulse) rest() { p.systems.Store(nil) }

func (p *pulse) enter(tick sim.Tick) { p.place.Store(uint64(tick) << 32) }

// watch fits verify.Options.Watch.
func (p *pulse) watch(w *sim.World, system string) {
	if system == "" || int(uint32(p.place.Add(1))) == len(*p.systems.Load()) {
		p.enter(w.Tick() + 1)
		p.beat(w.Tick())
	}
}

func (p *pulse) beat(tick sim.Tick) {
	if time.Since(p.last) >= beatEvery {
		p.last = time.Now()
		p.send(protocol.Message{Progress: &protocol.Position{Tick: tick}})
	}
}

// watchdog names the system that does not return, which that system's goroutine
// cannot. Its writes also end a stuck worker once replaycheck is gone.
func (p *pulse) watchdog() (stop func()) {
	done := make(chan struct{})
	go func() {
		ticker := time.NewTicker(2 * beatEvery)
		defer ticker.Stop()
		for before := uint64(0); ; {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			place, systems := p.place.Load(), p.systems.Load()
			if systems != nil && place == before {
				at := protocol.Position{Tick: sim.Tick(place >> 32), System: core.SetupName}
				if next := int(uint32(place)); place != 0 && next < len(*systems) {
					at.System = (*systems)[next].Name
				}
				p.send(protocol.Message{Stuck: &at})
			}
			before = place
		}
	}()
	return func() { close(done) }
}
