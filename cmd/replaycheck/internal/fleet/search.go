package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// The jobs share what they have found after each round. Early rounds are shorter, as they find most.
const (
	firstRoundTicks, roundTicks = 250, 128_000
	firstRoundTime, roundTime   = time.Millisecond, 512 * time.Millisecond
)

// SearchOptions are a search's settings and budget. Ticks and Time are each zero for no limit.
type SearchOptions struct {
	explore.Settings
	Ticks int64
	Time  time.Duration
	// Known are the paths to start from.
	Known []explore.Path
	// Progress is called with the log after each round.
	Progress func(*explore.Log)
}

// Crash is a worker that the game took down or hung.
type Crash struct {
	Err error
	// Path is what it was playing, if that is known.
	Path *explore.Path
}

func (c *Crash) Error() string { return c.Err.Error() }

// job is one worker's side of a search. Its target is asked one thing at a time, so it keeps one process.
type job struct {
	*target.Target
	journal string
	batch   []byte
	err     error
}

// Search runs until a budget is spent, ctx ends, or a worker fails. Whatever happens, the log
// has all that was found before. printed is the end of what the game printed.
func (s *CountingWorkers) Search(ctx context.Context, o SearchOptions) (log *explore.Log, printed string, err error) {
	log = explore.NewLog()
	if s.Program != nil {
		o.Follows = s.Program.Follows()
	}
	jobs := make([]*job, o.Jobs)
	for i := range jobs {
		jobs[i] = &job{journal: filepath.Join(s.scratch, fmt.Sprint("journal-", i))}
	}
	each(jobs, func(i int, j *job) { j.err = j.begin(ctx, s, o, i) })
	err = search(ctx, jobs, o, log)
	for _, j := range jobs {
		if j.Target != nil {
			printed = cmp.Or(j.Close(), printed)
		}
	}
	return log, printed, err
}

func each(jobs []*job, do func(int, *job)) {
	var group sync.WaitGroup
	for i, j := range jobs {
		group.Go(func() { do(i, j) })
	}
	group.Wait()
}

func (j *job) begin(ctx context.Context, s *CountingWorkers, o SearchOptions, number int) (err error) {
	if j.Target, err = s.open(ctx); err != nil {
		return err
	}
	o.Job = number
	_, err = j.ask(ctx, protocol.ExploreRequest{Begin: &protocol.BeginRequest{Settings: o.Settings, Journal: j.journal}})
	for i := number; i < len(o.Known) && err == nil; i += o.Jobs {
		_, err = j.ask(ctx, protocol.ExploreRequest{Absorb: &o.Known[i]})
	}
	return err
}

// ask tells a worker's failure, which is a crash, from its refusal.
func (j *job) ask(ctx context.Context, request protocol.ExploreRequest) ([]byte, error) {
	reply, err := AskExplore(ctx, j.Target, request)
	switch {
	case err == nil:
		return reply.Explore.Batch, nil
	case reply == nil:
		// The last tick that it reported was one of some earlier trial.
		staleTick := regexp.MustCompile(` after tick \d+`)
		return nil, &Crash{Err: errors.New(staleTick.ReplaceAllString(err.Error(), ""))}
	}
	return nil, err
}

func search(ctx context.Context, jobs []*job, o SearchOptions, log *explore.Log) error {
	start, spent := time.Now(), int64(0)
	// Reading one round's batches overlaps the next round, so the jobs never wait for it.
	var reading sync.WaitGroup
	defer reading.Wait()
	var unreadable error
	for number := 0; ; number++ {
		reading.Wait()
		if err := cmp.Or(ctx.Err(), unreadable, failure(jobs, log)); err != nil {
			return err
		}
		round := protocol.RoundRequest{Ticks: math.MaxInt64 / 2}
		if o.Ticks > 0 {
			round.Ticks = min(firstRoundTicks<<min(number, 10), roundTicks, (o.Ticks-spent+int64(len(jobs))-1)/int64(len(jobs)))
			spent += round.Ticks * int64(len(jobs))
		}
		if o.Time > 0 {
			round.Time = min(firstRoundTime<<min(number, 10), roundTime, o.Time-time.Since(start))
		}
		batches := make([][]byte, len(jobs))
		for i, j := range jobs {
			batches[i], j.batch = j.batch, nil
		}
		reading.Go(func() { unreadable = read(batches, log, o.Progress) })
		if number > 0 && (round.Ticks <= 0 || o.Time > 0 && round.Time <= 0) {
			reading.Wait()
			return unreadable
		}
		each(jobs, func(i int, j *job) {
			own := round
			if number > 0 {
				own.Adopt = slices.Delete(slices.Clone(batches), i, i+1)
			}
			j.batch, j.err = j.ask(ctx, protocol.ExploreRequest{Round: &own})
		})
		if ctx.Err() != nil || slices.ContainsFunc(jobs, func(j *job) bool { return j.err != nil }) {
			reading.Wait()
			for _, j := range jobs {
				unreadable = cmp.Or(unreadable, read([][]byte{j.batch}, log, o.Progress))
			}
		}
	}
}

func read(batches [][]byte, log *explore.Log, progress func(*explore.Log)) error {
	for _, encoded := range batches {
		if encoded == nil {
			continue
		}
		batch, err := explore.DecodeBatch(encoded)
		if err != nil {
			return err
		}
		log.Add(batch)
	}
	progress(log)
	return nil
}

// failure returns the first job's error, and gives a crash the inputs from that job's journal.
func failure(jobs []*job, log *explore.Log) error {
	for _, j := range jobs {
		if crash, ok := errors.AsType[*Crash](j.err); ok {
			// Without a journal, the crash is still reported.
			text, _ := os.ReadFile(j.journal)
			crash.Path = log.PathOf(explore.ParseTrial(text))
		}
		if j.err != nil {
			return j.err
		}
	}
	return nil
}
