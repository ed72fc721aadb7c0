package asset

import (
	"context"
	"errors"
)

// The causes of failure that a game may want to tell apart, with [errors.Is].
// A missing file is [io/fs.ErrNotExist].
var (
	// ErrUnsupported is a kind of file that is known but not read: WGSL, say.
	ErrUnsupported = errors.New("not supported")
	// ErrOutside is a path that leaves the asset root or its pack's folder.
	ErrOutside = errors.New("outside the asset folder")
	// ErrTooLarge is an image above [Options.MaxPixels].
	ErrTooLarge = errors.New("too large to decode")
)

// State is how far a load has come.
type State uint8

// A handle starts as Loading and changes once.
const (
	Loading State = iota
	Ready
	Failed
)

func (s State) String() string { return [...]string{"loading", "ready", "error"}[s] }

// Asset is a [Handle] of any kind.
type Asset interface {
	Path() string
	State() State
	Done() <-chan struct{}
	Err() error
	Warnings() []string
	core() *status
}

// status is the part of a handle that is the same for every kind. All but path
// and done are written before done closes and read only after.
type status struct {
	path     string
	done     chan struct{}
	err      error
	warnings []string
	follows  []Asset // loads that this one started and did not wait for
}

func (s *status) core() *status { return s }

// Path returns the file's path from the loader's root.
func (s *status) Path() string { return s.path }

// Done returns a channel that closes when the load settles.
func (s *status) Done() <-chan struct{} { return s.done }

// State returns how far the load has come, without waiting.
func (s *status) State() State {
	select {
	case <-s.done:
		if s.err != nil {
			return Failed
		}
		return Ready
	default:
		return Loading
	}
}

// Err returns why the load failed, naming the file, and nil until it has.
func (s *status) Err() error {
	if s.State() == Loading {
		return nil
	}
	return s.err
}

// Warnings returns what was odd about the file, once the load has settled.
func (s *status) Warnings() []string {
	if s.State() == Loading {
		return nil
	}
	return s.warnings
}

// Handle is an asset that may still be loading. It is safe for concurrent use.
type Handle[T any] struct {
	status
	value T
}

func newHandle[T any](path string) *Handle[T] {
	return &Handle[T]{status: status{path: path, done: make(chan struct{})}}
}

// Of returns a ready handle of a value made in code, for use wherever a loaded one goes.
// A picture needs its type spelled out: asset.Of[image.Image]("ship", pixels).
func Of[T any](name string, value T) *Handle[T] {
	h := newHandle[T](name)
	h.value = value
	close(h.done)
	return h
}

// Get returns the asset if it is ready. It neither waits nor allocates, and a
// nil handle is never ready.
func (h *Handle[T]) Get() (value T, ready bool) {
	if h == nil || h.State() != Ready {
		return value, false
	}
	return h.value, true
}

// Wait blocks until the load settles or ctx ends.
func (h *Handle[T]) Wait(ctx context.Context) (value T, err error) {
	if err := waitFor(ctx, h); err != nil {
		return value, err
	}
	return h.value, h.err
}

func waitFor(ctx context.Context, a Asset) error {
	select {
	case <-a.Done():
	case <-ctx.Done():
		if a.State() == Loading {
			return ctx.Err()
		}
	}
	return nil
}
