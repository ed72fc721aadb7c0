package verify

import (
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/statediff"
	"github.com/sameframe/sameframe/sim"
)

// mostRetries is how often a tick that differed is played again in the hope that it differs once more.
const mostRetries = 64

type hashes struct{ state, playback, events uint64 }

func hashesOf(w *sim.World) hashes {
	return hashes{w.Hash(), anim.Hash(w), (*core.World)(w).EventHash()}
}

// culprit names the system that made a tick differ, or returns "". It looks for two
// runs of the tick that differ, with the hashes after each system.
func (r *rollback) culprit(before *sim.World, inputs []sim.Input, f *Finding) string {
	var reference []hashes
	for _, s := range r.journal.of(f.Tick) {
		h := hashesOf(s.world)
		h.events = s.events
		reference = append(reference, h)
	}
	for range mostRetries {
		var run []hashes
		if !r.retry(before, inputs, func(w *sim.World, _ string) { run = append(run, hashesOf(w)) }) || len(run) == 0 {
			return ""
		}
		if reference == nil {
			reference = run
		}
		if last := len(run) - 1; run[last] != reference[last] {
			// An earlier difference that a later system overwrote did no harm.
			for last > 0 && run[last-1] != reference[last-1] {
				last--
			}
			return (*core.World)(before).Game().Systems()[last].Name
		}
	}
	return r.onlyWriter(before, inputs, f)
}

func (r *rollback) retry(before *sim.World, inputs []sim.Input, afterSystem func(*sim.World, string)) bool {
	r.second.CopyFrom(before)
	return r.step(r.second, inputs, afterSystem) == nil
}

// onlyWriter names the one system that writes what differed, if there is just one.
func (r *rollback) onlyWriter(before *sim.World, inputs []sim.Input, f *Finding) string {
	differences, _ := capture.Compare(*f.Want, *f.Got)
	// A state that cannot be captured reads as no write.
	state, _ := capture.Take(before)
	var events []core.Events
	var writers []string
	r.retry(before, inputs, func(w *sim.World, system string) {
		nextState, _ := capture.Take(w)
		nextEvents := (*core.World)(w).CopyEvents(nil)
		if capture.OnlyWriter([]capture.Stage{{Capture: state}, {System: system, Capture: nextState}}, differences) != "" ||
			len(differences) == 0 && f.emitted((*core.World)(w).Game(), events, nextEvents) {
			writers = append(writers, system)
		}
		state, events = nextState, nextEvents
	})
	if len(writers) != 1 {
		return ""
	}
	return writers[0]
}

// emitted reports whether after has more events than before of a type that the finding is about.
func (f *Finding) emitted(g *core.Game, before, after []core.Events) bool {
	for kind, now := range after {
		more := now.Count > 0 && (before == nil || now.Count > before[kind].Count)
		if more && slices.ContainsFunc(f.Events, func(d statediff.EventDifference) bool { return d.Event == g.EventName(kind) }) {
			return true
		}
	}
	return false
}

// stages captures the first world's latest tick from the journal, or returns nil.
func (r *rollback) stages() []capture.Stage {
	kept := r.journal.of(r.first.Tick())
	if kept == nil {
		return nil
	}
	var stages []capture.Stage
	for _, s := range slices.Concat([]journalStage{{world: r.at(r.first.Tick() - 1).world}}, kept) {
		state, err := capture.Take(s.world)
		if err != nil {
			return nil
		}
		stages = append(stages, capture.Stage{System: s.system, Capture: state})
	}
	return stages
}
