// Package recheck plays a replay more than once where the recording alone cannot
// give the verdict: it is older than some fields, or it no longer matches, and
// the game may differ from itself rather than have changed.
package recheck

import (
	"bytes"
	"errors"
	"io"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/sim"
)

// Source gives the game and the replay for each run.
type Source struct {
	Define func() (*sim.Game, error)
	// Afresh is false if Define always returns the same game, with whatever earlier runs left in it.
	Afresh bool
	// Replay must be at its start. It is played only once unless it can seek.
	Replay io.Reader
}

// Verify is [verify.Run] with the further runs that its outcome calls for.
func Verify(s Source, o verify.Options) (verify.Outcome, error) {
	c := checker{Source: s, rewind: rewinder(s.Replay), search: Search{exhausted: !s.Afresh, quick: true}}
	g, r, err := c.open(s.Replay)
	if err != nil {
		return verify.Outcome{}, err
	}
	outcome, err := verify.Run(g, r, o)
	switch f := outcome.Finding; {
	case c.rewind == nil:
	case f != nil && f.Kind == verify.Mismatch:
		outcome.Finding = c.secondOpinion(f)
	case f == nil && outcome.Partial() && (err == nil || errors.Is(err, verify.ErrIncompatible)):
		var failed error
		if outcome.Finding, failed = c.compareToday(); outcome.Finding != nil || failed != nil {
			// The earlier error advises recording again, which is wrong for a game that differs from itself.
			err = failed
		}
	}
	return outcome, err
}

// rewinder returns what takes in back to where it is now, or nil.
func rewinder(in io.Reader) func() error {
	seeker, ok := in.(io.Seeker)
	if !ok {
		return nil
	}
	start, err := seeker.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil
	}
	return func() error {
		_, err := seeker.Seek(start, io.SeekStart)
		return err
	}
}

type checker struct {
	Source
	rewind func() error
	search Search
}

func (c *checker) open(in io.Reader) (*sim.Game, *replayfile.Reader, error) {
	r, err := replayfile.Open(in)
	if err != nil {
		return nil, nil, err
	}
	g, err := c.Define()
	return g, r, err
}

func (c *checker) reopen() (*sim.Game, *replayfile.Reader, error) {
	if err := c.rewind(); err != nil {
		return nil, nil, err
	}
	return c.open(c.Replay)
}

// secondOpinion returns the mismatch itself unless plain runs show another cause.
func (c *checker) secondOpinion(f *verify.Finding) *verify.Finding {
	found := Diagnose(f, &c.search, func() *verify.TickProbe {
		g, r, err := c.reopen()
		if err != nil {
			return nil
		}
		probe, _ := verify.Probe(g, r, f.Tick, nil)
		return probe
	})
	// A game that is not defined afresh still holds what the guesses left in it.
	if found == f && c.Afresh {
		f.AfterGuess = false
	}
	return found
}

// compareToday records the replay again, and verifies that in a second run.
func (c *checker) compareToday() (*verify.Finding, error) {
	g, r, err := c.reopen()
	if err != nil {
		return nil, err
	}
	today, err := record.Again(g, r, nil)
	if err != nil || today.Panic != nil {
		return today.Panic, err
	}
	if g, r, err = c.open(bytes.NewReader(today.Replay)); err != nil {
		return nil, err
	}
	outcome, err := verify.Run(g, r, verify.Options{})
	if f := outcome.Finding; f != nil && f.Kind == verify.Mismatch {
		f.Kind = verify.Unrepeatable
	}
	return outcome.Finding, err
}

// Diagnose tells a mismatch of a game with itself from one with the recording.
// probe plays up to the mismatch once more with no guesses, or returns nil.
//
// It returns f itself if every run gives the state that f has.
func Diagnose(f *verify.Finding, search *Search, probe func() *verify.TickProbe) *verify.Finding {
	// Guesses may be what changed f's state, so then only plain runs can show that the game differs from itself.
	var plain *verify.TickProbe
	if !f.AfterGuess {
		plain = &verify.TickProbe{Stages: []capture.Stage{{Capture: *f.At}}}
	} else if plain = probe(); plain == nil {
		return f
	}
	found := f
	search.Run(func() bool {
		if again := probe(); again != nil {
			if odd := between(verify.Unrepeatable, plain, again); odd != nil {
				found = odd
			}
		}
		return found != f
	})
	if found != f || !f.AfterGuess {
		return found
	}
	guessed := &verify.TickProbe{Stages: f.Stages}
	if f.Stages == nil {
		guessed.Stages = []capture.Stage{{Capture: *f.At}}
	}
	if found = between(verify.Rollback, plain, guessed); found == nil {
		return f
	}
	found.AfterGuess, found.RolledBackTo = true, new(f.Tick-1)
	return found
}

// between is the finding that two runs of a tick differ, or nil. A run whose stages are not known has only its result.
func between(kind verify.Kind, first, second *verify.TickProbe) *verify.Finding {
	f := &verify.Finding{Kind: kind, Tick: first.Result().Tick, Want: new(first.Result()), Got: new(second.Result())}
	differences, _ := f.Differences()
	switch {
	case len(differences) == 0:
		return nil
	case first.Stages[len(first.Stages)-1].System == "":
		f.System = capture.OnlyWriter(second.Stages, differences)
	case second.Stages[len(second.Stages)-1].System == "":
		f.System = capture.OnlyWriter(first.Stages, differences)
	default:
		f.System = capture.Culprit(first.Stages, second.Stages, differences)
	}
	return f
}
