package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/internal/play/explore"
)

func (x *exploration) verify(what string, files []string, rollback int) ([]report.Replay, error) {
	bar := x.env.bar(len(files), what)
	defer func() { _ = bar.Clear() }()
	r, err := x.workers.Verify(x.env.Context, files, fleet.VerifyOptions{Rollback: rollback, Timelines: x.HTML != "", Done: func(*report.Replay) { _ = bar.Add(1) }})
	return r.Replays, err
}

func filesOf(surveys []survey) (files []string) {
	for _, s := range surveys {
		files = append(files, s.file)
	}
	return files
}

// verifyAll returns the results of every replay that the folder is left with, and those of kept that stay.
// A new one that diverges gives way to its shrunk finding, so that each fault is reported once.
func (x *exploration) verifyAll(known []survey, old []string, kept []survey, probePaths []explore.Path, findings []string) ([]report.Replay, []survey, error) {
	scratch, err := os.MkdirTemp("", "replaycheck-")
	if err != nil {
		return nil, kept, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	probes, unrecorded := x.recordAll(x.env.Context, probePaths, scratch)
	results, err := x.verify("verifying", slices.Concat(old, filesOf(kept)), x.Rollback)
	if err != nil {
		return nil, kept, err
	}
	probed, err := x.verify("probing", filesOf(probes), 0)
	defer func() {
		if x.env.Context.Err() != nil {
			x.rescue(probed)
		}
	}()
	if err != nil {
		return nil, kept, err
	}
	x.search.Probes = len(probes)
	err = unrecorded
	for _, r := range probed {
		if i := slices.IndexFunc(r.Results, func(result report.Result) bool { return result.Status == report.Error }); i >= 0 && err == nil {
			err = x.saveUnchecked(probes, r.Path, r.Results[i].Message)
		}
	}

	t := triage{exploration: x}
	t.learn(suspects(known, results))
	shrunk, unsaved := t.shrinkAll(slices.Concat(suspects(kept, results), suspects(probes, probed)))
	if x.env.Context.Err() != nil {
		return nil, kept, x.env.Context.Err()
	}
	kept, results = t.withhold(kept, results)
	if x.search.Withheld > 0 {
		detours, unrecorded := x.recordAll(x.env.Context, x.detours(filesOfReplays(slices.Concat(results, shrunk))), x.Dir)
		checked, unchecked := x.verify("verifying", filesOf(detours), x.Rollback)
		more, failed := t.shrinkAll(suspects(detours, checked))
		detours, checked = t.withhold(detours, checked)
		kept, results, shrunk = append(kept, detours...), append(results, checked...), append(shrunk, more...)
		err = errors.Join(err, unrecorded, unchecked, failed)
	}
	faults, failed := x.verify("verifying", findings, 0)
	return slices.Concat(results, faults, shrunk), kept, errors.Join(err, unsaved, failed)
}

func filesOfReplays(replays []report.Replay) (files []string) {
	for _, r := range replays {
		files = append(files, r.Path)
	}
	return files
}

// withhold removes the new replays for which a finding stands.
func (t *triage) withhold(kept []survey, results []report.Replay) ([]survey, []report.Replay) {
	for _, s := range suspects(kept, results) {
		if t.explained[s.file] && os.Remove(s.file) == nil {
			t.search.Withheld++
			kept = slices.DeleteFunc(kept, func(k survey) bool { return k.file == s.file })
			results = slices.DeleteFunc(results, func(r report.Replay) bool { return r.Path == s.file })
		}
	}
	return kept, results
}

// detours are shrunk paths to the code that the search reached and these files do not. With
// nothing in them but what that code needs, they may get past the fault that hid it.
func (x *exploration) detours(files []string) (paths []explore.Path) {
	const most = 12
	ctx, program := x.env.Context, x.counting.Program
	if program == nil {
		return nil
	}
	surveys, _ := surveyFiles(ctx, x.counting, files)
	covered := reaches(surveys)
	blocks := program.Steppable(nil)
	slices.SortStableFunc(blocks, func(a, b int) int { return x.log.Depth(b) - x.log.Depth(a) })
	for _, block := range blocks {
		if len(paths) == most || x.log.Depth(block) == 0 || slices.ContainsFunc(covered, func(r *explore.Reach) bool { return r.Counts[block] > 0 }) {
			continue
		}
		p := x.counting.Shrink(ctx, x.log.PathTo(block), explore.Goal{Block: block})
		if reach, err := x.counting.Survey(ctx, p); err == nil {
			paths, covered = append(paths, p), append(covered, reach)
		}
	}
	return paths
}

// rescue moves the shortest diverging probe into the folder, unshrunk, when Ctrl-C leaves no time for more.
func (x *exploration) rescue(probed []report.Replay) {
	probed = slices.DeleteFunc(probed, func(r report.Replay) bool { return len(r.Findings()) == 0 })
	if len(probed) == 0 {
		return
	}
	shortest := slices.MinFunc(probed, func(a, b report.Replay) int { return a.Results[0].Ticks - b.Results[0].Ticks })
	file := filepath.Join(x.Dir, strings.Replace(filepath.Base(shortest.Path), "explored", "finding", 1))
	data, err := os.ReadFile(shortest.Path)
	if err == nil {
		_, err = create(file, data)
	}
	if err == nil {
		x.noteFinding(file, x.verifyCommand(file, x.Targets, 0))
	}
}

// saveUnchecked keeps a probe that some target could not finish, as its file is temporary.
func (x *exploration) saveUnchecked(probes []survey, file, message string) error {
	probe := probes[slices.IndexFunc(probes, func(s survey) bool { return s.file == file })]
	saved, command, err := x.saveScript("unchecked", probe.path)
	return errors.Join(fmt.Errorf("%s\nto record it: %s", strings.ReplaceAll(message, file, saved), command), err)
}
