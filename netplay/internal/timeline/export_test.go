package timeline

import "time"

// SetClock replaces the clock that steps and copies are timed by.
func (t *Timeline) SetClock(now func() time.Duration) { t.costs.now = now }
