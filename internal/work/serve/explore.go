package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// maxHeap is several times what a search holds of its own.
const maxHeap = 2 << 30

// explorer is what a worker keeps from one explore request to the next.
type explorer struct {
	game    *sim.Game
	search  *explore.Search
	journal *os.File
	trial   []byte
}

func (s *server) explore(options json.RawMessage, reply *protocol.Reply) (err error) {
	var r protocol.ExploreRequest
	if err := json.Unmarshal(options, &r); err != nil {
		return err
	}
	if r.Record != nil {
		return s.recordPath(r.Record, reply)
	}
	e := &s.explorer
	if e.game == nil {
		if e.game, err = s.game(); err != nil {
			return err
		}
	}
	defer watchHeap()()
	s.pulse.start(e.game)
	answer := &protocol.ExploreReply{}
	reply.Explore = answer
	switch {
	case r.Catalog:
		answer.Catalog = explore.CatalogOf(e.game)
	case r.Begin != nil:
		err = s.beginSearch(r.Begin)
	case r.Survey != nil:
		answer.Reach, err = explore.Survey(e.game, s.counters.Blocks, *r.Survey, s.pulse.follow)
	case r.Shrink != nil:
		answer.Path = new(explore.Shrink(e.game, s.counters.Blocks, r.Shrink.Path, r.Shrink.Goal, s.pulse.follow))
	case r.Absorb != nil && e.search != nil:
		err = e.search.Absorb(*r.Absorb)
	case r.Round != nil && e.search != nil:
		answer.Batch, err = e.round(r.Round)
	default:
		err = errors.New("the game's version of sameframe cannot do this step of a search; upgrade it in the game's go.mod")
	}
	return err
}

func (s *server) beginSearch(r *protocol.BeginRequest) (err error) {
	e := &s.explorer
	// The archive is nearly all live, so collecting less often costs little memory and saves much time.
	debug.SetGCPercent(200)
	debug.SetMemoryLimit(maxHeap / 2)
	if e.journal, err = os.Create(r.Journal); err != nil {
		return err
	}
	e.search, err = explore.NewSearch(e.game, s.counters, r.Settings, explore.Hooks{
		World: s.pulse.follow,
		Trial: func(t *explore.Trial) {
			e.trial = t.Append(e.trial[:0])
			// The journal only helps to explain a crash, so a full disk need not stop the search.
			_, _ = e.journal.WriteAt(e.trial, 0)
		},
	})
	return err
}

func (e *explorer) round(r *protocol.RoundRequest) ([]byte, error) {
	start := time.Now()
	for _, encoded := range r.Adopt {
		batch, err := explore.DecodeBatch(encoded)
		if err != nil {
			return nil, err
		}
		e.search.Adopt(batch)
	}
	batch, err := e.search.Round(r.Ticks, func() bool {
		// A new fault is handed in at once, in case the game takes this process down next.
		return e.search.HasNewFault() || r.Time > 0 && time.Since(start) >= r.Time
	})
	if err != nil {
		return nil, err
	}
	return batch.Encode()
}

func (s *server) recordPath(p *explore.Path, reply *protocol.Reply) error {
	g, err := s.game()
	if err != nil {
		return err
	}
	s.pulse.start(g)
	w, err := p.World(g)
	if err != nil {
		return err
	}
	s.pulse.follow(w)
	recording, err := record.Play(w, p.Runs.Each(w.Players()))
	reply.Update = &record.Update{Recording: recording}
	return err
}

// watchHeap ends the process before a game that allocates without end takes the machine with it.
func watchHeap() (stop func()) {
	done := make(chan struct{})
	go func() {
		ticker := time.NewTicker(20 * time.Millisecond)
		defer ticker.Stop()
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			if metrics.Read(heap); heap[0].Value.Uint64() > maxHeap {
				fmt.Fprintf(os.Stderr, "fatal error: the game's memory grew past %d GiB; look for a slice or map that only ever grows\n", maxHeap>>30)
				os.Exit(2)
			}
		}
	}()
	return func() { close(done) }
}
