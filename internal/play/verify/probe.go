package verify

import (
	"errors"
	"fmt"
	"io"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// TickProbe is one tick in slow motion.
type TickProbe struct {
	// Matches is true if this run matched the recording up to and including the tick.
	Matches bool `json:"matches"`
	// Stages end with the tick's result.
	Stages []capture.Stage `json:"stages"`
}

// Result is the state at the end of the tick.
func (p *TickProbe) Result() capture.State { return p.Stages[len(p.Stages)-1].Capture }

// Probe plays a replay from its start, and captures each stage of one tick. watch is as in [Options].
func Probe(g *sim.Game, r *replayfile.Reader, tick sim.Tick, watch func(*sim.World, string)) (*TickProbe, error) {
	s, err := Start(g, r)
	if err != nil {
		return nil, err
	}
	p, w := &TickProbe{Matches: true}, s.World
	var failed error
	stage := func(system string) {
		c, err := capture.Take(w)
		p.Stages, failed = append(p.Stages, capture.Stage{System: system, Capture: c}), errors.Join(failed, err)
	}
	(*core.World)(w).Watch(func(system string) {
		if w.Tick() == tick {
			stage(system)
		}
		if watch != nil {
			watch(w, system)
		}
	})
	for record := s.First(); ; {
		if state, playback := s.Differs(record); state || playback {
			p.Matches = false
		}
		if record.Tick == tick {
			break
		}
		if record.Tick == tick-1 {
			stage("")
		}
		if record, err = r.Next(); errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("the replay has no tick %d", tick)
		} else if err != nil {
			return nil, err
		}
		if failure := watchedStep(w, record.Inputs, watch); failure != nil {
			return nil, failure
		}
	}
	if len(p.Stages) <= 1 {
		stage(core.SetupName)
	}
	return p, failed
}
