// Package timeline holds one match's inputs and its two worlds: the confirmed
// one, and the predicted one that runs ahead of it. It knows of no network.
package timeline

import (
	"fmt"

	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

const holdReason = "being played online"

// Timeline is one match.
type Timeline struct {
	Inputs
	// World is the confirmed world. It began on tick Start, and is now on Tick.
	World       *sim.World
	Start, Tick sim.Tick
	// Head is the present, to which the predicted world runs. The caller moves it.
	Head sim.Tick

	release    func()
	checks     ring[Check]
	history    history
	prediction prediction
	costs      costs
	ledger     *Ledger
}

// New starts a match that runs from w to the tick last, and holds w until
// [Timeline.Release]. digest covers the ticks before w's.
func New(w *sim.World, last sim.Tick, digest uint32, ledger *Ledger) *Timeline {
	t := &Timeline{
		Inputs: newInputs(w, last), World: w, Start: w.Tick(), Tick: w.Tick(), Head: w.Tick(),
		release: (*core.World)(w).Hold(holdReason), history: newHistory(w), costs: newCosts(), ledger: ledger,
	}
	(*core.World)(w).TrackChanges()
	t.checks.at(t.Tick - 1).Digest = digest
	t.check()
	t.keepHistory()
	return t
}

// Confirm moves the confirmed world on by a tick. The tick's inputs must be known.
func (t *Timeline) Confirm() *sim.PanicError {
	if t.World.Tick() != t.Tick {
		panic(fmt.Sprintf("netplay: the confirmed world is at tick %d but the session at tick %d; only Update may step it", t.World.Tick(), t.Tick))
	}
	if row := t.rowAt(t.Tick + 1); !t.adoptGuess(row) {
		if failure := step.Try(t.World, row); failure != nil {
			return failure
		}
	}
	t.Tick++
	t.check()
	t.keepHistory()
	t.ledger.confirm(t.World)
	return nil
}

// StopPredicting drops the predicted world, and cancels what only it has emitted.
func (t *Timeline) StopPredicting() {
	t.ledger.cancelAfter(t.Tick)
	t.prediction.discard()
}

// Release lets go of all but the confirmed world, which is the game's again.
func (t *Timeline) Release() {
	t.StopPredicting()
	t.release()
	t.history = history{}
}

func copyWorld(to, from *sim.World) { (*core.World)(to).CopyChanges((*core.World)(from)) }
