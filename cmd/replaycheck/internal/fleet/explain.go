package fleet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/recheck"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// The ticks of a timeline before and after a divergence.
const ticksBefore, ticksAfter = 24, 8

// explainer turns one replay's findings into divergences, by asking the workers for more.
type explainer struct {
	*verifier
	// call adds the replay to a request.
	call func(protocol.Request) target.Call
	// outcomes has an entry for each member, nil where it gave none.
	outcomes []*verify.Outcome
	probes   map[probeKey]probeResult
}

func (v *verifier) explainer(call func(protocol.Request) target.Call, outcomes []*verify.Outcome) *explainer {
	return &explainer{verifier: v, call: call, outcomes: outcomes, probes: map[probeKey]probeResult{}}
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
		result.probe, result.err = e.probeBy(ctx, t.Do, tick)
		if result.err == nil && !slices.ContainsFunc(e.Members, func(m Member) bool { return m.Target == t }) {
			result.err = e.rename(result.probe)
		}
		e.probes[key] = result
	}
	return result.probe, result.err
}

func (e *explainer) probeBy(ctx context.Context, send sender, tick sim.Tick) (*protocol.TickProbe, error) {
	reply, err := e.ask(ctx, send, e.call(protocol.Request{Op: protocol.Probe, Tick: tick}))
	if err != nil {
		return nil, err
	}
	if reply.Probe == nil || len(reply.Probe.Stages) == 0 {
		return nil, errors.New("the worker gave no state")
	}
	return reply.Probe, nil
}

// rename puts a probe of an earlier revision under today's names.
func (e *explainer) rename(p *protocol.TickProbe) (err error) {
	today := e.outcomes[slices.IndexFunc(e.outcomes, func(o *verify.Outcome) bool { return o != nil })]
	for i := 0; i < len(p.Stages) && err == nil; i++ {
		p.Stages[i].Capture, err = p.Stages[i].Capture.Renamed(today.Renames)
	}
	return err
}

func (e *explainer) explain(ctx context.Context, t *target.Target, f *verify.Finding) *report.Divergence {
	if f = e.diagnose(ctx, t, f); f.Kind == verify.Rollback && f.System == "" {
		f = e.trace(ctx, t, f)
	}
	d := &report.Divergence{
		Kind: report.Kind(f.Kind), Tick: f.Tick, Earliest: f.Earliest, Reference: t.Name, ReferenceTick: f.Tick, Fields: []report.Field{},
		System: f.System, RolledBackTo: f.RolledBackTo, Panic: f.Message, Stack: f.Stack, Invariant: f.Invariant,
		Guessed: f.Guessed, AfterGuess: f.AfterGuess && f.Kind == verify.Rollback,
	}
	var differences []snapshot.Difference
	var reference *target.Target
	switch {
	case f.Kind == verify.Mismatch && f.At != nil:
		differences, reference = e.mismatch(ctx, t, f, d)
	case f.Want != nil && f.Got != nil:
		differences, d.ReferenceTick = fill(d, *f.Want, *f.Got), f.Want.Tick
		if d.ReferenceTick != d.Tick {
			d.Notes = append(d.Notes, fmt.Sprintf("these values are from tick %d, the next stored snapshot", d.ReferenceTick))
		}
	}
	for _, event := range f.Events {
		d.Fields = append(d.Fields, report.Field{Path: event.Path, Want: event.Want, Got: event.Got})
	}
	if d.Guessed {
		d.Notes = append(d.Notes, "those inputs were a wrong guess, so the replay itself does not reach this state")
	}
	if d.WithItself() {
		d.Notes = append(d.Notes, recheck.Advice)
	}
	if e.Timelines {
		d.Timeline = e.timeline(ctx, t, d.Tick, differences)
		if reference != nil {
			d.ReferenceTimeline = e.timeline(ctx, reference, d.Tick, differences)
		}
	}
	return d
}

// diagnose plays a mismatch again in other processes, to see whether the game differs from itself.
func (e *explainer) diagnose(ctx context.Context, t *target.Target, f *verify.Finding) *verify.Finding {
	if f.Kind != verify.Mismatch || f.At == nil {
		return f
	}
	// The first probe reuses a worker, to find state that one run leaves behind for the next.
	// After the rollback check it does not, as that worker may still hold the wrong guesses.
	askUsed := !f.AfterGuess
	return recheck.Diagnose(f, &e.search, func() *verify.TickProbe {
		if askUsed {
			askUsed = false
			if p, err := e.probe(ctx, t, f.Tick); err == nil && !bytes.Equal(p.Result().Snapshot, f.At.Snapshot) {
				return p
			}
		}
		p, _ := e.probeBy(ctx, t.DoAfresh, f.Tick)
		return p
	})
}

// trace runs the rollback check again, following each system on the tick that failed it.
func (e *explainer) trace(ctx context.Context, t *target.Target, f *verify.Finding) *verify.Finding {
	reply, _, err := e.do(ctx, t.DoAfresh, e.call(protocol.Request{Op: protocol.Verify, Rollback: e.Rollback, Tick: f.Tick}))
	if err == nil && reply.Outcome != nil && reply.Outcome.Finding != nil {
		if again := e.diagnose(ctx, t, reply.Outcome.Finding); again.Kind == f.Kind && again.System != "" {
			return again
		}
	}
	return f
}

// mismatch sets the state that differed against the best reference there is.
func (e *explainer) mismatch(ctx context.Context, t *target.Target, f *verify.Finding, d *report.Divergence) ([]snapshot.Difference, *target.Target) {
	reference, wanted := e.reference(ctx, d)
	got := *f.At
	if wanted != nil && d.Earliest != nil {
		if tick, err := e.bisect(ctx, reference, t, *d.Earliest, d.Tick); err == nil && tick < d.Tick {
			d.Tick, d.ReferenceTick, d.Earliest = tick, tick, nil
			wanted, got = e.probes[probeKey{reference, tick}].probe, e.probes[probeKey{t, tick}].probe.Result()
		} else if err == nil {
			d.Earliest = nil
		}
	}
	again, _ := e.probe(ctx, t, d.Tick)
	// What a system wrote on this tick says nothing of a difference that may be older.
	exact := again != nil && d.Earliest == nil
	if wanted != nil {
		d.Reference = reference.Name
		differences := fill(d, wanted.Result(), got)
		if exact {
			d.System = capture.Culprit(wanted.Stages, again.Stages, differences)
		}
		return differences, reference
	}
	d.Reference = report.Recording
	if f.Want == nil || f.Got == nil {
		d.Notes = append(d.Notes, "the replay has no snapshot from that tick on to compare with; --against REV gives the fields")
		return nil, nil
	}
	differences := fill(d, *f.Want, *f.Got)
	switch d.ReferenceTick = f.Want.Tick; {
	case d.ReferenceTick != d.Tick:
		note := "nothing here still matches the recording, so these values are from tick %d, the next stored snapshot; --against REV gives the exact tick's"
		if len(differences) == 0 {
			note = "the difference is gone by tick %d, the next stored snapshot; --against REV gives the exact tick's values"
		}
		d.Notes = append(d.Notes, fmt.Sprintf(note, d.ReferenceTick))
	case d.Earliest != nil:
		d.Notes = append(d.Notes, "with a field lost, the others can be compared only at stored snapshots; --against REV gives the exact tick")
	case exact:
		d.System = capture.OnlyWriter(again.Stages, differences)
	}
	return differences, nil
}

// bisect finds a tick on which two targets differ and the one before it does not, given that they differ on the last.
func (e *explainer) bisect(ctx context.Context, a, b *target.Target, first, last sim.Tick) (tick sim.Tick, err error) {
	tick = first + sim.Tick(sort.Search(int(last-first), func(i int) bool {
		want, badWant := e.probe(ctx, a, first+sim.Tick(i))
		got, badGot := e.probe(ctx, b, first+sim.Tick(i))
		if err = cmp.Or(err, badWant, badGot); err != nil {
			return true
		}
		differences, _ := capture.Compare(want.Result(), got.Result())
		return len(differences) > 0
	}))
	return tick, err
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
	reply, _, err := e.do(ctx, t.Do, e.call(request))
	if err != nil {
		return nil
	}
	return reply.Timeline
}
