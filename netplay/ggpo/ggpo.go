package ggpo

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// InputSize is the bytes in one player's input, to tell the back end.
const InputSize = 8

// mostSlots is far more saved states than any back end keeps.
const mostSlots = 1024

// Encode returns an input as the back end's AddLocalInput takes it.
func Encode(input sim.Input) []byte { return binary.LittleEndian.AppendUint64(nil, uint64(input)) }

// Backend is the part of a back end that a [Session] calls.
type Backend interface {
	SyncInput(disconnectFlags *int) ([][]byte, error)
	AdvanceFrame(checksum uint32) error
}

// Options adjusts a [Session]. E is the back end's event type.
type Options[E any] struct {
	// OnEvent gets the back end's events.
	OnEvent func(event *E)
	// OnTick is called after each step, while the world's events can be read.
	// again is true in a rollback, when the tick's sounds were probably played before.
	OnTick func(w *sim.World, again bool)
	// Delayed says that every player has a frame delay, so that nobody presses anything
	// on frame 0. A spectator needs it if its back end gives that frame empty inputs.
	Delayed bool
}

// Session implements a back end's callbacks for one world.
type Session[E any] struct {
	world   *sim.World
	start   sim.Tick // The world's tick on the back end's frame 0.
	options Options[E]
	backend Backend
	release func()
	slots   map[int]slot
	inputs  []sim.Input
	// checksum is that of the world on tick checked, as a back end asks for it twice.
	checksum uint32
	checked  sim.Tick
	err      error
}

// slot is a saved state.
type slot struct {
	world    *sim.World
	checksum uint32
}

// New returns the callbacks for w. Until [Session.Close], changing w outside its
// systems panics, since the other peers would not repeat that.
func New[E any](w *sim.World, o Options[E]) *Session[E] {
	return &Session[E]{
		world: w, start: w.Tick(), options: o, release: (*core.World)(w).Hold("being played online"),
		slots: map[int]slot{}, inputs: make([]sim.Input, w.Players()), checked: -1,
	}
}

// Attach gives the session its back end, which needed the session to be made.
func (s *Session[E]) Attach(b Backend) { s.backend = b }

// Step plays one frame: SyncInput, the world's step, and the back end's AdvanceFrame.
//
// An error of the back end's, such as for the prediction threshold, is returned
// as it is, and the frame should be skipped. If [Session.Err] is set, the match is over.
func (s *Session[E]) Step() error {
	if s.err != nil {
		return s.err
	}
	err := s.play(false)
	if err == nil && s.err == nil {
		// This may roll back, and so end the match.
		err = s.backend.AdvanceFrame(s.sum())
	}
	return cmp.Or(s.err, err)
}

// Err returns what ended the match: a [*sim.PanicError], malformed inputs, or a failed rollback.
func (s *Session[E]) Err() error { return s.err }

// Close lets the world be changed again.
func (s *Session[E]) Close() {
	s.release()
	if s.err == nil {
		s.err = errors.New("the session is closed")
	}
}

// play takes a frame's inputs and, unless the match is over, steps the world. It returns only the back end's error.
func (s *Session[E]) play(again bool) error {
	if s.backend == nil {
		panic("ggpo: the session has no back end; call Attach first")
	}
	var disconnected int
	values, err := s.backend.SyncInput(&disconnected)
	if err != nil || s.err != nil {
		return err
	}
	if s.err = s.decode(values, disconnected); s.err != nil {
		return nil
	}
	if failure := step.Try(s.world, s.inputs); failure != nil {
		s.err = failure
	} else if s.options.OnTick != nil {
		s.options.OnTick(s.world, again)
	}
	return nil
}

func (s *Session[E]) decode(values [][]byte, disconnected int) error {
	if len(values) != len(s.inputs) {
		return fmt.Errorf("the back end gave %d inputs for %d players; make it with the world's Players()", len(values), len(s.inputs))
	}
	frame := s.world.Tick() - s.start
	for player, value := range values {
		switch {
		case disconnected>>player&1 != 0:
			s.inputs[player] = sim.Disconnected
		case len(value) == 0 && frame == 0 && s.options.Delayed:
			s.inputs[player] = 0
		case len(value) == 0:
			return fmt.Errorf("the back end gave no input for player %d on frame %d, and no disconnect flag, so this world cannot follow the others; "+
				"for a spectator's frame 0, give every player a frame delay and set Options.Delayed", player, frame)
		case len(value) == InputSize:
			s.inputs[player] = sim.Input(binary.LittleEndian.Uint64(value)) &^ sim.Disconnected
		default:
			return fmt.Errorf("the back end gave %d bytes of input for player %d; make it with ggpo.InputSize", len(value), player)
		}
	}
	return nil
}

// sum covers both hashes in 31 bits, so it is the same int on every machine.
func (s *Session[E]) sum() uint32 {
	if s.err == nil && s.checked != s.world.Tick() {
		s.checksum, s.checked = uint32(s.world.Hash()^anim.Hash(s.world)>>32)>>1, s.world.Tick()
	}
	return s.checksum
}

// SaveGameState is called by the back end. It copies the world into a slot, and returns its checksum.
func (s *Session[E]) SaveGameState(stateID int) int {
	saved := s.slots[stateID]
	switch {
	case s.err != nil:
		// A sync test would panic at another checksum than the frame had before.
		return int(saved.checksum)
	case saved.world != nil:
		saved.world.CopyFrom(s.world)
	case len(s.slots) == mostSlots:
		panic(fmt.Sprintf("ggpo: SaveGameState was given more than %d state IDs; they must be slots that are reused", mostSlots))
	default:
		saved.world = s.world.Clone()
	}
	saved.checksum = s.sum()
	s.slots[stateID] = saved
	return int(saved.checksum)
}

// LoadGameState is called by the back end to roll back to a slot.
func (s *Session[E]) LoadGameState(stateID int) {
	if s.err != nil {
		return
	}
	saved := s.slots[stateID].world
	if saved == nil {
		panic(fmt.Sprintf("ggpo: LoadGameState(%d): nothing was saved in that slot", stateID))
	}
	(*core.World)(s.world).CopyFrom((*core.World)(saved))
	s.checked = -1
}

// AdvanceFrame is called by the back end for each frame of a rollback. It advances
// the back end even once the match is over: one that a rollback leaves short of its
// frame panics, which would hide [Session.Err].
func (s *Session[E]) AdvanceFrame(_ int) {
	err := s.play(true)
	if err == nil {
		err = s.backend.AdvanceFrame(s.sum())
	}
	if err != nil && s.err == nil {
		s.err = fmt.Errorf("the rollback stopped at tick %d: %w", s.world.Tick(), err)
	}
}

// OnEvent is called by the back end.
func (s *Session[E]) OnEvent(event *E) {
	if s.options.OnEvent != nil {
		s.options.OnEvent(event)
	}
}
