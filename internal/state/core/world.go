package core

import (
	"fmt"

	"github.com/sameframe/sameframe/internal/state/layout"
)

// SetupName stands for set-up where a system's name is expected.
const SetupName = "set-up"

// Rand is the state of a SplitMix64 generator.
type Rand struct{ state uint64 }

// Next returns 64 random bits.
func (r *Rand) Next() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := r.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// World is one match's state.
type World struct {
	game *Game
	state

	queues  []queue
	emitted bool
	// running names the system in progress. After a panic it stays set, and broken is true.
	running string
	broken  bool
	// readOnly is set while the invariants are checked.
	readOnly bool
	// edited is false only while the state follows from the match and the inputs alone.
	edited bool
	// version is what the latest step gave the parts that it changed, or 0 if changes are not tracked.
	version uint64
	// origin is the hash that set-up left, which shows a later write through a pointer.
	origin           uint64
	holds            []string
	watch            func(system string)
	watchTransitions func(index int)

	scratch, digests []byte
	wordLayout       *layout.Layout[uint32]
	entityLayout     *layout.Layout[Entity]
}

// state is the part of a world that a restore replaces.
type state struct {
	tick     int32
	rand     Rand
	match    *fixedMatch
	inputs   [MaxPlayers]uint64
	entities allocator
	stores   []store
	// unsettled is true while some store has dead or spilled rows.
	unsettled bool
	library   Library
}

// NewWorld seals the game and returns a world that set-up has yet to fill.
func (g *Game) NewWorld(m Match) (*World, error) {
	if err := g.Err(); err != nil {
		return nil, err
	}
	if m.Players == 0 {
		m.Players = g.config.Players
	}
	if err := m.Check(); err != nil {
		return nil, err
	}
	g.seal()
	w := g.blankWorld()
	w.match, w.rand = fixMatch(m), Rand{m.Seed}
	return w, nil
}

func (g *Game) blankWorld() *World {
	w := &World{game: g, wordLayout: layout.Must[uint32](), entityLayout: layout.Must[Entity]()}
	w.library = g.Library()
	for _, t := range g.tables {
		w.stores = append(w.stores, t.create())
	}
	for _, e := range g.events {
		w.queues = append(w.queues, e.create())
	}
	return w
}

// Setup makes tick 0.
func (w *World) Setup() error {
	w.running = SetupName
	for _, setup := range w.game.setups {
		if err := setup(w); err != nil {
			return err
		}
		w.settle()
	}
	w.running, w.origin = "", w.Hash()
	return nil
}

// Clone returns a new world with the same state. It does not run set-up.
func (w *World) Clone() *World {
	clone := w.game.blankWorld()
	clone.CopyFrom(w)
	return clone
}

// Game returns the definition.
func (w *World) Game() *Game { return w.game }

// Tick is the number of steps since set-up.
func (w *World) Tick() int32 { return w.tick }

// Players is the match's player count.
func (w *World) Players() int { return w.match.Players }

// Match returns a copy of the match.
func (w *World) Match() Match { return w.match.Clone() }

// Inputs returns the latest step's inputs, in the world's own memory.
func (w *World) Inputs() []uint64 { return w.inputs[:w.match.Players] }

// Rand returns the generator.
func (w *World) Rand() *Rand { return &w.rand }

// Library returns the sheets that this world plays, or nil.
func (w *World) Library() Library { return w.library }

// SetLibrary changes the sheets that this world plays.
func (w *World) SetLibrary(library Library) { w.library = library }

// Running names the system in progress, or is "".
func (w *World) Running() string {
	if w.broken {
		return ""
	}
	return w.running
}

// Break marks the running system as having panicked, and returns its name.
func (w *World) Break() string {
	w.broken = true
	return w.running
}

// Broken reports whether a system panicked and left the tick half done.
func (w *World) Broken() bool { return w.broken }

// Fresh reports whether the state is just what set-up made.
func (w *World) Fresh() bool { return w.tick == 0 && !w.edited && w.Hash() == w.origin }

// Watch has visit called after each system of every step. Nil stops it.
func (w *World) Watch(visit func(system string)) { w.watch = visit }

// Hold refuses changes from outside the systems until release is called.
// reason completes "this world is …", such as "being recorded".
func (w *World) Hold(reason string) (release func()) {
	w.holds = append(w.holds, reason)
	at, released := len(w.holds)-1, false
	return func() {
		if released {
			return
		}
		released, w.holds[at] = true, ""
		for len(w.holds) > 0 && w.holds[len(w.holds)-1] == "" {
			w.holds = w.holds[:len(w.holds)-1]
		}
	}
}

// Held returns the reason of a hold, or "".
func (w *World) Held() string {
	if len(w.holds) == 0 {
		return ""
	}
	return w.holds[len(w.holds)-1]
}

// Edit precedes every change of state by a call.
func (w *World) Edit(call string) {
	if w.running == "" || w.broken || w.readOnly {
		w.editOutside(call)
	}
}

func (w *World) editOutside(call string) {
	if w.readOnly {
		panic(fmt.Sprintf("sim: %s in an invariant would make the tools play another match than players do; only read the world there", call))
	}
	if reason := w.Held(); reason != "" {
		panic(fmt.Sprintf("sim: %s outside a system, on a world that is %s, would be a desync; change state only in systems, driven by inputs", call, reason))
	}
	w.edited = true
}

// MustBeIdle panics in the middle of a step.
func (w *World) MustBeIdle(call string) {
	if w.Running() != "" {
		panic(fmt.Sprintf("sim: %s was called from inside %q; call it between steps", call, w.running))
	}
}

// BeginStep checks that the world can step on that many inputs, and returns where to put them.
func (w *World) BeginStep(inputs int) []uint64 {
	w.MustBeIdle("Step")
	switch {
	case w.broken:
		panic(fmt.Sprintf("sim: Step: system %q panicked and left tick %d half done; restore the world with CopyFrom or a snapshot first", w.running, w.tick))
	case inputs != w.match.Players:
		panic(fmt.Sprintf("sim: Step got %d inputs for %d players; pass one for each player", inputs, w.match.Players))
	case w.tick == MaxTick:
		panic(fmt.Sprintf("sim: Step: tick %d is the last possible one; start a new match", MaxTick))
	}
	return w.Inputs()
}

// RunStep advances the tick and runs the systems.
func (w *World) RunStep() {
	w.settle()
	w.clearEvents()
	w.tick++
	for _, s := range w.game.systems {
		w.running = s.Name
		s.Run(w)
		w.settle()
		if w.watch != nil {
			w.watch(s.Name)
		}
	}
	if w.game.checking.Load() {
		w.checkInvariants()
	}
	if w.version != 0 {
		w.commit()
	}
	w.running = ""
}

func (w *World) settle() {
	if w.unsettled {
		for _, s := range w.stores {
			s.settle()
		}
		w.unsettled = false
	}
}

// CopyFrom makes w's state that of source, whether or not w is held.
func (w *World) CopyFrom(source *World) { w.copyFrom(source, false) }

func (w *World) copyFrom(source *World, trust bool) {
	if source.game != w.game {
		panic("sim: CopyFrom needs two worlds of the same *Game; between games, go through a snapshot")
	}
	w.MustBeIdle("CopyFrom")
	if source == w {
		return
	}
	w.tick, w.rand, w.match, w.inputs, w.library = source.tick, source.rand, source.match, source.inputs, source.library
	w.entities.copyFrom(&source.entities, trust)
	for i, s := range w.stores {
		s.copyFrom(source.stores[i], trust)
	}
	w.unsettled, w.origin = false, source.origin
	w.restart(source.edited)
	if source.broken {
		w.running, w.broken = source.running, true
	}
}

// restart forgets what belonged to the state that was just replaced.
func (w *World) restart(edited bool) {
	w.clearEvents()
	w.running, w.broken, w.edited = "", false, edited
}
