package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/play/shrink"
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

// cause tells one divergence from another: its kind, its system, and the rarest block on its tick, or -1.
type cause struct {
	kind   report.Kind
	system string
	block  int
}

// triage boils many divergences down to one shrunk replay for each cause.
type triage struct {
	*expedition
	causes []cause
	// explained is true for a file if a saved finding stands for each of its divergences.
	explained map[string]bool
}

// lastBlocks is the code that ran on the diverging tick. State outside the world shows
// long after the code that kept it, so there the system alone is the cause.
func (t *triage) lastBlocks(p explore.Path, d *report.Divergence) []int {
	if d.RolledBackTo != nil || d.Kind != report.Mismatch && d.Kind != report.Panic {
		return nil
	}
	reach, err := t.scouts.Survey(t.env.Context, p)
	if err != nil {
		return nil
	}
	return reach.Last
}

func (t *triage) knows(d *report.Divergence, blocks []int) bool {
	return slices.ContainsFunc(t.causes, func(c cause) bool {
		return c.kind == d.Kind && c.system == d.System && (c.block < 0 || slices.Contains(blocks, c.block))
	})
}

// learn takes the findings that are in the folder already.
func (t *triage) learn(old []suspect) {
	for _, s := range old {
		// A replay that no target matches any more is only out of date.
		if d := s.divergence; d.Kind != report.Mismatch || len(d.Agree) > 0 {
			t.causes = append(t.causes, cause{d.Kind, d.System, t.scouts.Rarest(t.lastBlocks(s.path.Cut(s.ticks), d), t.log)})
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
		blocks := t.lastBlocks(s.path.Cut(s.ticks), s.divergence)
		if t.knows(s.divergence, blocks) || t.env.Context.Err() != nil {
			continue
		}
		if shrunk == maxDivergences {
			t.env.warn(fmt.Sprintf("only the first %d divergences were shrunk; mend those, and explore again", maxDivergences))
			clear(t.explained)
			break
		}
		shrunk++
		result, failed := t.save(s, blocks)
		results, err = append(results, result...), errors.Join(err, failed)
		t.explained[s.file] = t.explained[s.file] && failed == nil
	}
	return results, err
}

func (t *triage) save(s suspect, blocks []int) ([]report.Replay, error) {
	d, rollback := s.divergence, 0
	if d.RolledBackTo != nil {
		rollback = t.Rollback
	}
	p, replay, err := t.shrink(s, t.scouts.Rarest(blocks, t.log), rollback)
	if err != nil {
		return nil, err
	}
	if blocks = t.lastBlocks(p, d); t.knows(d, blocks) {
		return nil, nil
	}
	block := t.scouts.Rarest(blocks, t.log)
	t.causes = append(t.causes, cause{d.Kind, d.System, block})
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
	t.annotate(&results[0], s, block)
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
	at := report.Place(t.scouts.Program.Blocks[block])
	for _, result := range r.Results {
		if d := result.Divergence; d != nil && d.Kind == report.Mismatch {
			d.Notes = append(d.Notes, fmt.Sprintf("the rarest code on that tick: %s:%d", at.File, at.Line))
		}
	}
}

// shrink returns the shortest path that it finds to diverge as the suspect does, and its replay.
func (t *triage) shrink(s suspect, block, rollback int) (explore.Path, []byte, error) {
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
	// Cutting down to the rare code needs no other machine, so it is far quicker, and it mostly keeps the fault.
	if block >= 0 {
		if quick := t.scouts.Shrink(t.env.Context, p, explore.Goal{Block: block}); h.try(quick.Runs) {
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
