package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/play/shrink"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// Budgets of one run's divergences. They are no times, so that a run can be repeated.
const (
	maxDivergences = 16
	// A try costs its ticks and a little more, as it crosses to another machine.
	shrinkBudget, tryCost = 60_000, 250
)

// suspect is a replay that diverged on one target.
type suspect struct {
	survey
	target     string
	divergence *report.Divergence
	// ticks is how far into the path it did.
	ticks int
}

// suspects lists the divergences of these files, with one target for each way of diverging.
func suspects(surveys []survey, results []report.Replay) (all []suspect) {
	for _, r := range results {
		at := slices.IndexFunc(surveys, func(s survey) bool { return s.file == r.Path })
		first := len(all)
		for _, result := range r.Results {
			d := result.Divergence
			if at >= 0 && d != nil && !slices.ContainsFunc(all[first:], func(s suspect) bool { return s.divergence.Tick == d.Tick && s.divergence.Kind == d.Kind }) {
				all = append(all, suspect{surveys[at], result.Target, d, int(d.Tick-result.End) + result.Ticks})
			}
		}
	}
	return all
}

// cause tells one divergence from another.
type cause struct {
	kind   report.Kind
	system string
	// block is the code on its tick that takes longest to reach, or -1.
	block int
	// fields are those that differ, without their indexes.
	fields []string
}

// symptom is what one diverging tick shows.
type symptom struct {
	cause
	// blocks ran on that tick.
	blocks []int
}

func fieldName(path string) string { return regexp.MustCompile(`\[\d+\]`).ReplaceAllString(path, "[]") }

func needsRollback(d *report.Divergence) bool {
	return d.RolledBackTo != nil || d.Guessed || d.AfterGuess
}

// triage boils many divergences down to one shrunk replay for each cause.
type triage struct {
	*exploration
	causes []cause
	// explained is true for a file if a saved finding stands for each of its divergences.
	explained map[string]bool
}

// symptomOf looks at a path's last tick. State outside the world shows long after the
// code that kept it, and in any field, so there the system alone is the cause.
func (t *triage) symptomOf(p explore.Path, d *report.Divergence) symptom {
	s := symptom{cause: cause{kind: d.Kind, system: d.System, block: -1}}
	if needsRollback(d) || d.Kind != report.Mismatch && d.Kind != report.Panic {
		return s
	}
	for _, f := range d.Fields {
		s.fields = append(s.fields, fieldName(f.Path))
	}
	if reach, err := t.counting.Survey(t.env.Context, p); err == nil {
		s.blocks, s.block = reach.Last, t.counting.Rarest(reach.Last, t.log)
	}
	return s
}

// unexplained returns the differing fields that no known cause accounts for, and whether the symptom is new.
func (t *triage) unexplained(s symptom) (fields []string, isNew bool) {
	fields, isNew = slices.Clone(s.fields), true
	for _, c := range t.causes {
		if c.kind == s.kind && c.system == s.system && (s.block < 0 || slices.Contains(s.blocks, c.block)) {
			fields, isNew = slices.DeleteFunc(fields, func(f string) bool { return slices.Contains(c.fields, f) }), false
		}
	}
	return fields, isNew || len(fields) > 0
}

// learn takes the search's own faults, and the findings that are in the folder already.
func (t *triage) learn(old []suspect) {
	for _, fault := range t.log.Faults() {
		t.causes = append(t.causes, cause{kind: report.Panic, system: fault.System, block: -1})
	}
	for _, s := range old {
		// A replay that no target matches any more is only out of date.
		if d := s.divergence; d.Kind != report.Mismatch || len(d.Agree) > 0 {
			t.causes = append(t.causes, t.symptomOf(s.path.Cut(s.ticks), d).cause)
		}
	}
}

// shrinkAll saves a finding for each new cause, and returns their results.
func (t *triage) shrinkAll(all []suspect) (results []report.Replay, err error) {
	slices.SortStableFunc(all, func(a, b suspect) int { return cmp.Compare(a.ticks, b.ticks) })
	bar := t.env.bar(len(all), "shrinking")
	defer func() { _ = bar.Clear() }()
	t.explained = map[string]bool{}
	for _, s := range all {
		t.explained[s.file] = true
	}
	shrunk := 0
	for _, s := range all {
		_ = bar.Add(1)
		seen := t.symptomOf(s.path.Cut(s.ticks), s.divergence)
		if _, isNew := t.unexplained(seen); !isNew || t.env.Context.Err() != nil {
			continue
		}
		if shrunk == maxDivergences {
			t.env.warn(fmt.Sprintf("only the first %d divergences were shrunk; mend those, and explore again", maxDivergences))
			clear(t.explained)
			break
		}
		shrunk++
		result, failed := t.save(s, seen)
		results, err = append(results, result...), errors.Join(err, failed)
		t.explained[s.file] = t.explained[s.file] && failed == nil
	}
	return results, err
}

func (t *triage) save(s suspect, seen symptom) ([]report.Replay, error) {
	d, rollback := s.divergence, 0
	if needsRollback(d) {
		rollback = t.Rollback
	}
	p, replay, err := t.shrink(s, seen, rollback)
	if err != nil {
		return nil, err
	}
	shrunk := t.symptomOf(p, d)
	t.causes = append(t.causes, shrunk.cause)
	file := fileFor(t.Dir, "finding-"+cmp.Or(d.System, string(d.Kind)), p, ".replay")
	if _, err := create(file, replay); err != nil {
		return nil, err
	}
	results, err := t.verify("verifying", []string{file}, rollback)
	if err != nil {
		return nil, err
	}
	targets := "native"
	if s.target != t.workers.Members[0].Name {
		targets += "," + s.target
	}
	t.noteFinding(file, t.verifyCommand(file, targets, rollback))
	t.annotate(&results[0], s, shrunk.block)
	return results, nil
}

// annotate points at the code, and makes sure that a fault that comes and goes still fails the run.
func (t *triage) annotate(r *report.Replay, s suspect, block int) {
	if len(r.Findings()) == 0 {
		result := &r.Results[slices.IndexFunc(r.Results, func(result report.Result) bool { return result.Target == s.target })]
		result.Status, result.Divergence = report.Diverged, s.divergence
		s.divergence.Notes = append(s.divergence.Notes, "it does not fail on every run")
	}
	if block < 0 {
		return
	}
	at := report.Place(t.counting.Program.Blocks[block])
	for _, result := range r.Results {
		if d := result.Divergence; d != nil && d.Kind == report.Mismatch {
			d.Notes = append(d.Notes, fmt.Sprintf("of the code on that tick, this is hardest to reach: %s:%d", at.File, at.Line))
		}
	}
}

// shrink returns the shortest path that it finds to diverge as the suspect does, and its replay.
func (t *triage) shrink(s suspect, seen symptom, rollback int) (explore.Path, []byte, error) {
	whole, err := os.ReadFile(s.file)
	if err != nil {
		return s.path, nil, err
	}
	file, err := fleet.OpenFile(s.file)
	if err != nil {
		return s.path, nil, err
	}
	defer file.Close()
	reader, err := replayfile.Open(file.Reader())
	if err != nil {
		return s.path, nil, err
	}
	h := hunt{env: t.env, file: file, header: &reader.Header, rollback: rollback, recorder: t.recorder()}
	h.checker = t.workers.Members[slices.IndexFunc(t.workers.Members, func(m fleet.Member) bool { return m.Name == s.target })].Target
	if h.fault, err = h.verify(h.checker, whole); h.fault == nil {
		return s.path, whole, err
	}
	p := s.path.Cut(max(h.ticks(), 1))
	if wanted, _ := t.unexplained(seen); len(wanted) > 0 {
		h.accept = func(runs script.Runs, replay []byte, found *verify.Finding) bool {
			cut := explore.Path{Start: p.Start, Runs: runs}.Cut(int(found.Tick - h.header.Start))
			d := &report.Divergence{Kind: seen.kind, System: seen.system, Fields: t.differences(replay, found)}
			fields, _ := t.unexplained(t.symptomOf(cut, d))
			return slices.ContainsFunc(fields, func(f string) bool { return slices.Contains(wanted, f) })
		}
	}
	// Cutting down to the rare code needs no other machine, so it is far quicker, and it mostly keeps the fault.
	if seen.block >= 0 {
		if quick := t.counting.Shrink(t.env.Context, p, explore.Goal{Block: seen.block}); h.try(quick.Runs) {
			p = quick
		}
	}
	budget := shrinkBudget
	p.Runs, _ = shrink.Shrink(p.Runs, p.Match.Players, func(runs script.Runs) (int, bool, error) {
		if budget -= runs.Ticks() + tryCost; budget < 0 {
			return 0, false, errOutOfTime
		}
		fails := h.try(runs)
		return h.ticks(), fails, t.env.Context.Err()
	})
	recording, err := h.record(p.Runs)
	return p, recording.Replay, err
}

// differences names the fields on which a finding's state differs from the recorder's.
func (t *triage) differences(replay []byte, found *verify.Finding) (fields []report.Field) {
	request := protocol.Request{Op: protocol.Inspect, Tick: found.Tick, ReplaySize: int64(len(replay))}
	reply, err := t.recorder().Ask(t.env.Context, target.Call{Request: request, Replay: bytes.NewReader(replay)})
	if err != nil || found.At == nil {
		return nil
	}
	differences, _ := capture.Compare(*reply.Capture, *found.At)
	for _, d := range differences {
		fields = append(fields, report.Field{Path: d.Path})
	}
	return fields
}
