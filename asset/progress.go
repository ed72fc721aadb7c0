package asset

import (
	"context"
	"errors"
	"sync"
)

// Progress counts loads. A failed load counts as loaded, so a loading screen always ends.
type Progress struct {
	Total  int
	Loaded int // ready or failed
	Failed int
}

// Fraction returns Loaded/Total, or 1 when there is nothing to load.
func (p Progress) Fraction() float64 {
	if p.Total == 0 {
		return 1
	}
	return float64(p.Loaded) / float64(p.Total)
}

// Done reports whether every load has settled.
func (p Progress) Done() bool { return p.Loaded == p.Total }

// Tracker follows a list of loads. It is safe for concurrent use.
type Tracker struct {
	deep bool // also count the loads that those in the list start

	mu       sync.Mutex
	all      []Asset
	seen     map[*status]bool
	pending  []Asset
	failures int
}

// Track follows exactly these assets, each once. [Loader.Progress] follows a whole scene.
func Track(assets ...Asset) *Tracker {
	t := &Tracker{}
	for _, a := range assets {
		t.add(a)
	}
	return t
}

func (t *Tracker) add(a Asset) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.addLocked(a)
}

func (t *Tracker) addLocked(a Asset) {
	if t.seen == nil {
		t.seen = map[*status]bool{}
	}
	if !t.seen[a.core()] {
		t.seen[a.core()] = true
		t.all, t.pending = append(t.all, a), append(t.pending, a)
	}
}

// Progress returns the counts now, without waiting.
func (t *Tracker) Progress() Progress {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sweep()
	return Progress{Total: len(t.all), Loaded: len(t.all) - len(t.pending), Failed: t.failures}
}

// sweep drops settled loads from pending, which grows meanwhile by the loads they started.
func (t *Tracker) sweep() {
	kept := 0
	for i := 0; i < len(t.pending); i++ {
		a := t.pending[i]
		switch a.State() {
		case Loading:
			t.pending[kept] = a
			kept++
		case Failed:
			t.failures++
		case Ready:
			if t.deep {
				for _, next := range a.core().follows {
					t.addLocked(next)
				}
			}
		}
	}
	t.pending = t.pending[:kept]
}

// Wait blocks until every load has settled, and returns the failures joined, or until ctx ends.
func (t *Tracker) Wait(ctx context.Context) error {
	var failures []error
	for i := 0; ; i++ {
		t.mu.Lock()
		if i == len(t.all) {
			t.sweep()
		}
		all := t.all
		t.mu.Unlock()
		if i == len(all) {
			return errors.Join(failures...)
		}
		if err := waitFor(ctx, all[i]); err != nil {
			return err
		}
		if err := all[i].Err(); err != nil {
			failures = append(failures, err)
		}
	}
}
