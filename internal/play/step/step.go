// Package step advances a world for callers that must outlive a system's panic.
package step

import (
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Try is World.Step, but returns the panic of a system.
func Try(w *sim.World, inputs []sim.Input) (failure *sim.PanicError) {
	defer func() {
		if (*core.World)(w).Broken() {
			value := recover()
			var ok bool
			if failure, ok = value.(*sim.PanicError); !ok {
				panic(value)
			}
		}
	}()
	w.Step(inputs...)
	return nil
}
