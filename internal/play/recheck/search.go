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

// Search looks for a run of one game that differs from another. Once many runs
// have all agreed, each later call makes only one. The zero value is ready for use.
type Search struct {
	mutex     sync.Mutex
	exhausted bool
	// quick does not wait for the clock's next second. It is for a search that is made anew for each replay.
	quick bool
}

// Run calls differs, which makes one more run, until it reports true or enough runs have agreed.
func (s *Search) Run(differs func() bool) bool {
	// Other calls wait for this one, whose result decides how many runs they need.
	s.mutex.Lock()
	if s.exhausted {
		s.mutex.Unlock()
		return differs()
	}
	defer s.mutex.Unlock()
	start := time.Now()
	for tries := 1; ; tries++ {
		began := time.Now()
		if differs() {
			return true
		}
		elapsed := time.Since(start)
		if tries < mostTries && (tries < fewestTries || elapsed <= patience) && elapsed <= deadline {
			continue
		}
		if s.quick || began.Unix() != start.Unix() {
			s.exhausted = true
			return false
		}
		// A seed from time.Now().Unix() is the same for all runs that start within one second.
		time.Sleep(time.Until(start.Truncate(time.Second).Add(time.Second)))
	}
}
