package replay

import (
	"errors"
	"fmt"
	"io"
	"sort"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Player plays a replay in a world, and seeks in it.
type Player struct {
	in      io.ReadSeeker
	base    int64
	file    *replayfile.Reader
	subject *verify.Subject
	start   *sim.World
	// marks are the stored snapshots that this build can seek by. The first is the start.
	marks    []replayfile.Mark
	changes  []manifest.Change
	end      sim.Tick
	damage   error
	diverged bool
}

// NewPlayer reads through a replay once, and returns a player at its first tick.
//
// A replay that is damaged after its start plays up to its last sound chunk;
// [Player.Damage] tells. Changing the world outside its systems panics.
func NewPlayer(g *sim.Game, in io.ReadSeeker) (*Player, error) {
	base, err := in.Seek(0, io.SeekCurrent)
	if err != nil {
		return nil, err
	}
	p := &Player{in: in, base: base}
	if p.file, err = replayfile.Open(in); err != nil {
		return nil, err
	}
	if p.subject, err = verify.Start(g, p.file); err != nil {
		return nil, err
	}
	for err == nil {
		if mark, ok := p.file.Mark(); ok {
			p.marks = append(p.marks, mark)
		}
		_, err = p.file.Next()
	}
	if p.end = p.file.Tick(); errors.Is(err, ErrDamaged) {
		p.damage = err
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	// Snapshots from another layout or other rules are not states that this build would reach.
	if p.changes = p.subject.Changes(); manifest.Has(p.changes, manifest.Layout, manifest.Lost, manifest.Sheets, manifest.Data) {
		p.marks = p.marks[:1]
	}
	p.start = p.World().Clone()
	(*core.World)(p.World()).Hold("playing a replay")
	return p, p.file.Jump(in, base, p.marks[0])
}

// Header returns the replay's header.
func (p *Player) Header() Header { return headerOf(&p.file.Header) }

// Changes says how the game's settings, state, sheets and data differ from the recorded ones.
func (p *Player) Changes() []string { return spell(p.changes) }

// World returns the world, which is the same one throughout.
func (p *Player) World() *sim.World { return p.subject.World }

// End is the last tick that can be played.
func (p *Player) End() sim.Tick { return p.end }

// Damage returns what is wrong with the replay after [Player.End], or nil if it is whole.
func (p *Player) Damage() error { return p.damage }

// Step plays the next tick. At the end it returns io.EOF, or the damage. If a
// system panics it returns a [*sim.PanicError], and only a seek can go on.
//
// The first tick since a seek that does not match the recording is played all
// the same, and gives a [*Divergence]. [Verify] finds the fields. If the game has
// lost a field, the others can be compared only at each stored snapshot, so a
// mismatch shows up to 600 ticks late, and has its fields.
func (p *Player) Step() error {
	w := p.World()
	if (*core.World)(w).Broken() || w.Tick() != p.file.Tick() {
		return fmt.Errorf("tick %d was not played to its end by this player; seek to go on", w.Tick())
	}
	record, err := p.file.Next()
	if err != nil {
		return err
	}
	if failure := step.Try(w, record.Inputs); failure != nil {
		return failure
	}
	if p.diverged {
		return nil
	}
	state, playback := p.subject.Differs(record)
	if p.diverged = state || playback; !p.diverged {
		return p.subject.TakeErr()
	}
	d := &Divergence{Tick: record.Tick, Earliest: record.Tick, Changes: p.Changes()}
	if state {
		d.Earliest = p.subject.Earliest()
	}
	if d.Fields = p.subject.Fields(); d.Fields != nil {
		d.FieldsTick = d.Tick
	}
	return d
}

// Seek goes to a tick, forward or back, from the nearest stored snapshot. If the
// game's state layout, sheets or data have changed, it goes from the start.
//
// It returns a [*Divergence] if it reached the tick but passed a mismatch.
func (p *Player) Seek(tick sim.Tick) error {
	if tick < p.marks[0].Tick || tick > p.end {
		return errors.Join(fmt.Errorf("the replay has no tick %d; its ticks are %d to %d", tick, p.marks[0].Tick, p.end), p.damage)
	}
	nearest := sort.Search(len(p.marks), func(i int) bool { return p.marks[i].Tick > tick }) - 1
	w := p.World()
	if now := w.Tick(); now > tick || now < p.marks[nearest].Tick || now != p.file.Tick() || (*core.World)(w).Broken() {
		if err := p.jump(nearest); err != nil {
			return err
		}
	}
	var divergence error
	for w.Tick() < tick {
		err := p.Step()
		if _, diverged := errors.AsType[*Divergence](err); diverged {
			divergence = err
		} else if err != nil {
			return err
		}
	}
	return divergence
}

func (p *Player) jump(mark int) error {
	if err := p.file.Jump(p.in, p.base, p.marks[mark]); err != nil {
		return err
	}
	from := p.start
	if mark > 0 {
		var err error
		if from, err = verify.Restore(p.start.Game(), p.file); err != nil {
			return err
		}
	}
	(*core.World)(p.World()).CopyFrom((*core.World)(from))
	p.diverged = false
	return nil
}
