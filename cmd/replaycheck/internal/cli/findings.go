package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/internal/files/atomicfile"
	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// fileFor names a file after its match, so that a run is repeatable and replaces no other.
func fileFor(dir, what string, p explore.Path, extension string) string {
	encoded, _ := json.Marshal(p)
	slug := strings.Trim(regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(what), "-"), "-")
	return filepath.Join(dir, fmt.Sprintf("%.48s-%08x%s", slug, uint32(xxh3.Hash(encoded)), extension))
}

// create reports whether it wrote the file. It leaves one that exists alone.
func create(file string, data []byte) (bool, error) {
	if _, err := os.Lstat(file); err == nil {
		return false, nil
	}
	return true, atomicfile.Write(file, data)
}

func (x *exploration) record(ctx context.Context, p explore.Path) (record.Recording, error) {
	reply, err := fleet.AskExplore(ctx, x.recorder(), protocol.ExploreRequest{Record: &p})
	if err != nil {
		return record.Recording{}, err
	}
	return reply.Update.Recording, nil
}

// recordAll returns the files that it wrote, and the first failure.
func (x *exploration) recordAll(ctx context.Context, paths []explore.Path, dir string) (written []survey, err error) {
	for _, p := range paths {
		recording, failed := x.record(ctx, p)
		file, created := fileFor(dir, "explored", p, ".replay"), false
		if failed == nil {
			created, failed = create(file, recording.Replay)
		}
		if failed != nil {
			err = cmp.Or(err, fmt.Errorf("a path of %s could not be recorded, so it was not checked: %w", say.Count(p.Runs.Ticks(), "tick"), failed))
		} else if created {
			written = append(written, survey{file: file, path: p})
		}
	}
	return written, err
}

func (x *exploration) gameFlag() string {
	if x.env.Game.Package == "" {
		return ""
	}
	return " --game " + say.Quote(x.env.Game.Package)
}

func (x *exploration) verifyCommand(path, targets string, rollback int) string {
	command := "replaycheck verify " + say.Quote(path) + x.gameFlag()
	if targets != "native" {
		command += " --targets " + strings.ReplaceAll(targets, " ", "")
	}
	if rollback > 0 {
		command += fmt.Sprint(" --rollback ", rollback)
	}
	return command
}

func (x *exploration) noteFinding(file, command string) {
	x.search.Findings = append(x.search.Findings, report.Saved{File: file, Command: command})
	x.again[file] = command
}

// saveScript keeps inputs of which no replay can be made, and returns the file and a command that plays it.
func (x *exploration) saveScript(what string, p explore.Path) (file, command string, err error) {
	var text bytes.Buffer
	if p.Snapshot != nil {
		text.WriteString("# These inputs follow the starting snapshot of one of the replays here, not set-up.\n")
	}
	file = fileFor(x.Dir, what, p, ".txt")
	if err = (script.Script{Match: p.Match, Runs: p.Runs.Resize(max(p.Runs.Ticks(), 1))}).Write(&text, x.config.Buttons); err == nil {
		_, err = create(file, text.Bytes())
	}
	return file, "replaycheck record again.replay --script " + say.Quote(file) + x.gameFlag(), err
}

// explainCrash saves what a worker was playing when the game hung it or took it down.
func (x *exploration) explainCrash(stopped error) error {
	crash, ok := errors.AsType[*fleet.Crash](stopped)
	if x.env.Context.Err() != nil {
		return nil
	} else if !ok {
		return stopped
	}
	if crash.Path == nil {
		return fmt.Errorf("the search stopped early: %w", crash)
	}
	file, command, err := x.saveScript("crash", *crash.Path)
	if err != nil {
		return errors.Join(crash, err)
	}
	return fmt.Errorf("the search stopped early: %w\nthe inputs are in %s, and what earlier rounds found is kept\nagain: %s", crash, file, command)
}

// saveFaults shrinks and saves each panic and broken invariant that the folder does not show already.
// Those that no replay repeats, it reports itself.
func (x *exploration) saveFaults(ctx context.Context) (files []string, unreplayed []report.Replay, err error) {
	for _, fault := range x.log.Faults() {
		if fault.Known {
			continue
		}
		p := fault.Path
		if x.env.Context.Err() == nil {
			p = x.counting.Shrink(x.env.Context, p, explore.Goal{Place: fault.Place})
		}
		recording, failed := x.record(ctx, p)
		if failed == nil && recording.Panic != nil {
			file := fileFor(x.Dir, "finding-"+fault.System, p, ".replay")
			if _, failed = create(file, recording.Replay); failed == nil {
				files = append(files, file)
				x.noteFinding(file, x.verifyCommand(file, "native", 0))
			}
			err = errors.Join(err, failed)
			continue
		}
		file, command, unsaved := x.saveScript("finding-"+fault.System, fault.Path)
		x.noteFinding(file, command)
		unreplayed, err = append(unreplayed, x.unreplayed(file, fault, failed)), errors.Join(err, unsaved)
	}
	return files, unreplayed, err
}

func (x *exploration) unreplayed(file string, fault explore.Fault, failed error) report.Replay {
	d := &report.Divergence{
		Kind: report.Panic, Tick: fault.Tick, System: fault.System, Invariant: fault.Invariant, Panic: fault.Message, Stack: fault.Stack, Fields: []report.Field{},
		Notes: []string{"the same inputs do not repeat it in a new process, so the game keeps state outside its world"},
	}
	if failed != nil {
		d.Notes = []string{"the inputs are saved as a script, as no replay can be made of them"}
	}
	r := report.Replay{Path: file, Script: true, Rate: x.config.Rate}
	for i, m := range x.workers.Members {
		result := report.Result{Replay: file, Target: m.Name, Status: report.Error, Message: file + ": a script is played only on this machine"}
		if i == 0 {
			result = report.Result{Replay: file, Target: m.Name, Status: report.Diverged, Divergence: d, Ticks: int(fault.Tick), End: fault.Tick}
		}
		r.Results = append(r.Results, result)
	}
	return r
}
