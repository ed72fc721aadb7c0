package recheck

import (
	"sync"
	"time"
)

// A map of two keys has its usual order 7 times in 8, so it takes many runs to
// be sure that they all agree. Slow runs get fewer.
const (
	mostTries, fewestTries = 48, 12
	patience, deadline     = time.Second, 10 * time.Second
)

// Search looks for a run of one game that differs from another. It looks hard
// only the first time, unless it found one. The zero value is ready for use.
type Search struct {
	mutex     sync.Mutex
	exhausted bool
}

// Run calls differs, which makes one more run, until it reports true or enough runs have agreed.
func (s *Search) Run(differs func() bool) bool {
	// Others wait for the first search, whose result says how hard they must look.
	s.mutex.Lock()
	if s.exhausted {
		s.mutex.Unlock()
		return differs()
	}
	defer s.mutex.Unlock()
	start := time.Now()
	for tries := 1; !differs(); tries++ {
		if elapsed := time.Since(start); tries == mostTries || tries >= fewestTries && elapsed > patience || elapsed > deadline {
			s.exhausted = true
			return false
		}
	}
	return true
}
