package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// The ticks of a timeline before and after a divergence.
const ticksBefore, ticksAfter = 24, 8

const outsideAdvice = "the game depends on something outside the world, such as a captured variable or map order; replaycheck vet finds the code"

// explainer turns one replay's findings into divergences, by asking the workers for more.
type explainer struct {
	*verifier
	file *File
	// outcomes has an entry for each member, nil where it gave none.
	outcomes []*verify.Outcome
	probes   map[probeKey]probeResult
}

type probeKey struct {
	target *target.Target
	tick   sim.Tick
}

type probeResult struct {
	probe *protocol.TickProbe
	err   error
}

func (e *explainer) probe(ctx context.Context, t *target.Target, tick sim.Tick) (*protocol.TickProbe, error) {
	key := probeKey{t, tick}
	result, ok := e.probes[key]
	if !ok {
		var reply *protocol.Reply
		if reply, _, result.err = e.do(ctx, t, e.file.Call(protocol.Request{Op: protocol.Probe, Tick: tick})); result.err == nil {
			if result.probe = reply.Probe; reply.Error != "" || reply.Probe == nil || len(reply.Probe.Stages) == 0 {
				result = probeResult{err: errors.New(reply.Error)}
			}
		}
		e.probes[key] = result
	}
	return result.probe, result.err
}

func (e *explainer) explain(ctx context.Context, t *target.Target, f *verify.Finding) *report.Divergence {
	d := &report.Divergence{
		Kind: report.Kind(f.Kind), Tick: f.Tick, Reference: t.Name, ReferenceTick: f.Tick, Fields: []report.Field{},
		System: f.System, RolledBackTo: f.RolledBackTo, Panic: f.Message, Stack: f.Stack, Invariant: f.Invariant,
	}
	var differences []snapshot.Difference
	var reference *target.Target
	switch {
	case f.Kind == verify.Mismatch && f.At != nil:
		differences, reference = e.mismatch(ctx, t, f, d)
	case f.Want != nil && f.Got != nil:
		differences = fill(d, *f.Want, *f.Got)
	}
	if f.RolledBackTo != nil || d.Kind == report.Unrepeatable {
		d.Notes = append(d.Notes, outsideAdvice)
	}
	if e.Timelines {
		d.Timeline = e.timeline(ctx, t, f.Tick, differences)
		if reference != nil {
			d.ReferenceTimeline = e.timeline(ctx, reference, f.Tick, differences)
		}
	}
	return d
}

// mismatch sets the state that differed against the best reference there is.
func (e *explainer) mismatch(ctx context.Context, t *target.Target, f *verify.Finding, d *report.Divergence) ([]snapshot.Difference, *target.Target) {
	again, err := e.probe(ctx, t, f.Tick)
	if err == nil {
		if differences := fill(d, *f.At, again.Result()); len(differences) > 0 {
			d.Kind, d.System = report.Unrepeatable, firstWriter(again, differences)
			return differences, nil
		}
	}
	if reference, probe := e.reference(ctx, d); probe != nil {
		d.Reference = reference.Name
		differences := fill(d, probe.Result(), *f.At)
		if again != nil {
			d.System = culprit(probe, again, differences)
		}
		return differences, reference
	}
	d.Reference = report.Recording
	if f.Want == nil || f.Got == nil {
		d.Notes = append(d.Notes, "the replay has no snapshot from that tick on to compare with; --against REV gives the fields")
		return nil, nil
	}
	differences := fill(d, *f.Want, *f.Got)
	if d.ReferenceTick = f.Want.Tick; d.ReferenceTick != d.Tick {
		note := "nothing here still matches the recording, so these values are from tick %d, the next stored snapshot; --against REV gives the exact tick's"
		if len(differences) == 0 {
			note = "the difference is gone by tick %d, the next stored snapshot; --against REV gives the exact tick's values"
		}
		d.Notes = append(d.Notes, fmt.Sprintf(note, d.ReferenceTick))
	} else if again != nil {
		d.System = firstWriter(again, differences)
	}
	return differences, nil
}

// reference finds a target, or failing that the revision, that still matches the recording on the divergence's tick.
func (e *explainer) reference(ctx context.Context, d *report.Divergence) (*target.Target, *protocol.TickProbe) {
	var candidates []*target.Target
	for i, o := range e.outcomes {
		if o != nil && o.End >= d.Tick && (o.Finding == nil || o.Finding.Tick > d.Tick) {
			candidates, d.Agree = append(candidates, e.Members[i].Target), append(d.Agree, e.Members[i].Name)
		}
	}
	for _, t := range candidates {
		if probe, err := e.probe(ctx, t, d.Tick); err == nil && probe.Matches {
			return t, probe
		}
		d.Notes = append(d.Notes, fmt.Sprintf("%s matched the recording once but not when asked again, so it differs from itself", t.Name))
	}
	if e.Against == nil {
		return nil, nil
	}
	t, err := e.against()
	var probe *protocol.TickProbe
	if err == nil {
		probe, err = e.probe(ctx, t, d.Tick)
	}
	switch {
	case err != nil:
		d.Notes = append(d.Notes, fmt.Sprintf("%s is of no help: %v", e.AgainstName, err))
	case !probe.Matches:
		d.Notes = append(d.Notes, fmt.Sprintf("%s does not match the recording either; try the revision that recorded it", e.AgainstName))
	default:
		d.Agree = append(d.Agree, t.Name)
		return t, probe
	}
	return nil, nil
}

// fill puts the differences of two states into a divergence, and returns them.
func fill(d *report.Divergence, want, got capture.State) []snapshot.Difference {
	differences, err := capture.Compare(want, got)
	if err != nil {
		d.Notes = append(d.Notes, "the states could not be compared: "+err.Error())
	}
	differs := map[sim.Entity]bool{}
	for _, difference := range differences {
		field := report.Field{Path: difference.Path, Want: difference.Want, Got: difference.Got}
		if e := difference.Entity; e != (sim.Entity{}) {
			field.Entity, differs[e] = e.String(), true
		}
		d.Fields = append(d.Fields, field)
	}
	for _, shown := range want.Shown {
		e := sim.Entity(core.EntityFromBits(shown.Entity))
		if differs[e] && slices.Contains(got.Shown, shown) {
			d.Frames = append(d.Frames, report.Frame{Entity: e.String(), Shows: shown.Spell()})
		}
	}
	return differences
}

func (e *explainer) timeline(ctx context.Context, t *target.Target, tick sim.Tick, differences []snapshot.Difference) []protocol.Moment {
	request := protocol.Request{Op: protocol.Timeline, Tick: max(0, tick-ticksBefore), Until: tick + ticksAfter}
	for _, d := range differences {
		if bits := core.Entity(d.Entity).Bits(); len(request.Entities) < 8 && !slices.Contains(request.Entities, bits) {
			request.Entities = append(request.Entities, bits)
		}
	}
	// What came before a panic or damage is still worth showing.
	reply, _, err := e.do(ctx, t, e.file.Call(request))
	if err != nil {
		return nil
	}
	return reply.Timeline
}
