package cli

import (
	"context"
	"slices"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/internal/play/explore"
)

// survey is a replay's inputs, and what they reach.
type survey struct {
	file  string
	path  explore.Path
	reach *explore.Reach
}

// surveyFiles leaves out those that cannot be played, which verifying them explains.
func surveyFiles(ctx context.Context, counting *fleet.CountingWorkers, files []string) (surveys []survey, unread []string) {
	for _, file := range files {
		s := survey{file: file}
		var err error
		if s.path, err = fleet.ReadPath(file, counting.Catalog.Game); err == nil {
			s.reach, err = counting.Survey(ctx, s.path)
		}
		if err != nil {
			unread = append(unread, file)
		} else {
			surveys = append(surveys, s)
		}
	}
	return surveys, unread
}

func reaches(surveys []survey) (all []*explore.Reach) {
	for _, s := range surveys {
		all = append(all, s.reach)
	}
	return all
}

// measure plays every file that the report holds, unless no target could check it.
func measure(ctx context.Context, counting *fleet.CountingWorkers, r *report.Report) {
	var files, unchecked []string
	for _, replay := range r.Replays {
		if slices.ContainsFunc(replay.Results, func(result report.Result) bool { return result.Status != report.Error }) {
			files = append(files, replay.Path)
		} else {
			unchecked = append(unchecked, replay.Path)
		}
	}
	surveys, unread := surveyFiles(ctx, counting, files)
	r.Coverage = report.NewCoverage(counting.Program, counting.Catalog, reaches(surveys))
	r.Coverage.Uncounted, r.Coverage.Unread = counting.Uncounted, append(unchecked, unread...)
}
