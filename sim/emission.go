package sim

import "github.com/sameframe/sameframe/internal/state/core"

// Emission is one emitted event of any type, as netplay delivers them. It is a
// plain value that may be kept and compared. [Event.From] reads it.
type Emission core.Emission

// Name is the name that the event's type was given, or "" for the zero Emission.
func (m Emission) Name() string { return (*core.Emission)(&m).Name() }

// From returns the value in m, and whether m is an event of this type.
func (e *Event[T]) From(m Emission) (T, bool) { return e.core().From((*core.Emission)(&m)) }
