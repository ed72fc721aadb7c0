// Package timeline holds one match's inputs and its two worlds: the confirmed
// one, and the predicted one that runs ahead of it. It knows of no network.
package timeline

import (
	"fmt"
	"math/bits"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

const holdReason = "being played online"

// Check is what is known of a confirmed tick.
type Check struct {
	State, Playback uint64
	// Digest covers both hashes of this tick and of every earlier one.
	Digest uint32
}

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
	ledger     *Ledger
}

// New starts a match that runs from w to the tick last, and holds w until
// [Timeline.Release]. digest covers the ticks before w's.
func New(w *sim.World, last sim.Tick, digest uint32, ledger *Ledger) *Timeline {
	t := &Timeline{
		Inputs: newInputs(w, last), World: w, Start: w.Tick(), Tick: w.Tick(), Head: w.Tick(),
		release: (*core.World)(w).Hold(holdReason), history: newHistory(w), ledger: ledger,
	}
	t.checks.at(t.Tick - 1).Digest = digest
	t.check()
	return t
}

// Check returns the hashes of a confirmed tick that is at most [Span] ticks old.
func (t *Timeline) Check(tick sim.Tick) Check { return *t.checks.at(tick) }

// Confirm steps the confirmed world once. The tick's inputs must be known.
func (t *Timeline) Confirm() *sim.PanicError {
	if t.World.Tick() != t.Tick {
		panic(fmt.Sprintf("netplay: the confirmed world is at tick %d but the session at tick %d; only Update may step it", t.World.Tick(), t.Tick))
	}
	if failure := step.Try(t.World, t.rowAt(t.Tick+1)); failure != nil {
		return failure
	}
	t.Tick++
	t.check()
	t.ledger.confirm(t.World)
	return nil
}

func (t *Timeline) check() {
	state, playback := t.World.Hash(), anim.Hash(t.World)
	mixed := (state ^ bits.RotateLeft64(playback, 29) ^ uint64(t.checks.at(t.Tick-1).Digest)) * 0x9e3779b97f4a7c15
	*t.checks.at(t.Tick) = Check{state, playback, uint32(mixed >> 32)}
	t.history.keep(t.World)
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

func copyWorld(to, from *sim.World) { (*core.World)(to).CopyFrom((*core.World)(from)) }
