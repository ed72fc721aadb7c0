package core

// smallWorld is a [World.Size] that takes about a millisecond to encode and compress.
const smallWorld = 64 << 10

// Aside does slow work on a world as it was on one tick, while the world steps
// on. The work runs on another goroutine, on a copy. For a small world it is
// done at once instead, which keeps seeded tests repeatable.
type Aside[T any] struct {
	copy *World
	// result is nil while there is no work.
	result chan T
}

// Reserve gets the copy's memory now, which is many times slower than filling it later.
func (a *Aside[T]) Reserve(w *World) {
	if a.copy == nil && w.Size() > smallWorld {
		a.copy = w.Clone()
	}
}

// Start begins the work. The last one's result must have been taken.
func (a *Aside[T]) Start(w *World, work func(*World) T) {
	result := make(chan T, 1)
	a.result = result
	if w.Size() <= smallWorld {
		result <- work(w)
		return
	}
	a.Reserve(w)
	a.copy.CopyChanges(w)
	go func() { result <- work(a.copy) }()
}

// Started reports whether there is a result to take, now or later.
func (a *Aside[T]) Started() bool { return a.result != nil }

// Done reports whether [Aside.Take] would return at once.
func (a *Aside[T]) Done() bool { return len(a.result) > 0 }

// Take waits for the result of the work that was started.
func (a *Aside[T]) Take() T {
	result := <-a.result
	a.result = nil
	return result
}
