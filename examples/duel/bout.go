package duel

import (
	"cmp"

	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// RoundsToWin makes a match best of three. A drawn round counts for both sides.
const RoundsToWin = 2

// Lengths of time, in ticks.
const (
	readyTicks     = 90
	celebrateAfter = 60
	roundOverTicks = 180
	// The rematch starts by itself, or sooner once a fighter presses an attack.
	rematchTicks, earliestRematch = 300, 60
)

const startingGap = 120 * fixed.One

// Phase is a part of a match.
type Phase uint8

// The phases. Fighters obey their players only while Fighting.
const (
	Ready Phase = iota
	Fighting
	RoundOver
	MatchOver
)

// Bout is the match in progress: who fights, the score and the clock. Its arrays
// are indexed by side.
type Bout struct {
	Options  Options
	Fighters [2]sim.Entity
	Referee  sim.Entity
	// Players holds who controls each fighter. One with [Nobody] stands idle.
	Players [2]int8
	Queue   Queue

	// Match and Round count from 1.
	Match int32
	Round int8
	Wins  [2]int8
	Phase Phase
	// Elapsed is the ticks since the phase began.
	Elapsed int32
	// Clock is the ticks left in the round.
	Clock int32
	// Winner is the side that won the round or match that is over, or [Nobody].
	Winner int8
}

// Seconds is the clock as the screen shows it.
func (b *Bout) Seconds() int { return int(b.Clock+Rate-1) / Rate }

// input is the buttons of whoever plays a side.
func (b *Bout) input(w *sim.World, side int8) sim.Input {
	player := b.Players[side]
	if player == Nobody || hasLeft(w, player) {
		return 0
	}
	return w.Input(int(player))
}

func (b *Bout) celebrates(side int8) bool {
	return b.Winner == side && (b.Phase == MatchOver || b.Phase == RoundOver && b.Elapsed >= celebrateAfter)
}

func (b *Bout) decided() bool { return max(b.Wins[0], b.Wins[1]) >= RoundsToWin }

func (b *Bout) enter(phase Phase) { b.Phase, b.Elapsed = phase, 0 }

// leader returns the side with more, or Nobody.
func leader[T cmp.Ordered](first, second T) int8 {
	switch {
	case first > second:
		return 0
	case second > first:
		return 1
	}
	return Nobody
}

// judge runs the clock, and moves the match from phase to phase.
func (d *Duel) judge(w *sim.World) {
	b := d.Bout.Get(w)
	b.Elapsed++
	if b.Phase != MatchOver && !b.decided() && d.forfeit(w, b) {
		return
	}
	switch b.Phase {
	case Ready:
		// Announced here and not by startRound, so that the first round's cue also comes from a step.
		if b.Elapsed == 1 {
			d.announce(w, CueRound, Nobody)
		}
		if b.Elapsed >= readyTicks {
			b.enter(Fighting)
			d.announce(w, CueFight, Nobody)
		}
	case Fighting:
		if b.Options.Training {
			d.refill(w)
		} else {
			d.judgeRound(w, b)
		}
	case RoundOver:
		if b.Elapsed < roundOverTicks {
			return
		}
		if b.decided() {
			d.endMatch(w, b, leader(b.Wins[0], b.Wins[1]))
		} else {
			d.startRound(w, b)
		}
	case MatchOver:
		eager := (b.input(w, 0)|b.input(w, 1))&attacks != 0
		if b.Elapsed >= rematchTicks || eager && b.Elapsed >= earliestRematch {
			d.startMatch(w, b)
		}
	}
}

// forfeit ends the match if one of its players has left, and reports whether it did.
func (d *Duel) forfeit(w *sim.World, b *Bout) bool {
	switch first, second := hasLeft(w, b.Players[0]), hasLeft(w, b.Players[1]); {
	case first && second:
		d.endMatch(w, b, Nobody)
	case first:
		d.endMatch(w, b, 1)
	case second:
		d.endMatch(w, b, 0)
	}
	return b.Phase == MatchOver
}

func (d *Duel) refill(w *sim.World) {
	for _, f := range d.pair(w) {
		if d.isFree(w, f) {
			f.Health = min(MaxHealth, f.Health+1)
		}
	}
}

func (d *Duel) judgeRound(w *sim.World, b *Bout) {
	b.Clock--
	pair := d.pair(w)
	knockout := pair[0].Health == 0 || pair[1].Health == 0
	if !knockout && b.Clock > 0 {
		return
	}
	b.enter(RoundOver)
	b.Winner = leader(pair[0].Health, pair[1].Health)
	for side, f := range pair {
		if b.Winner == f.Side || b.Winner == Nobody {
			b.Wins[side]++
		}
		if f.Health == 0 {
			d.Cues.Emit(w, Cue{Kind: CueKnockout, Side: f.Side, At: f.At})
		}
	}
	if !knockout {
		d.announce(w, CueTimeOut, b.Winner)
	}
}

func (d *Duel) endMatch(w *sim.World, b *Bout, winner int8) {
	b.enter(MatchOver)
	b.Winner = winner
	d.announce(w, CueMatchOver, winner)
}

func (d *Duel) startMatch(w *sim.World, b *Bout) {
	b.seat(w)
	b.Match++
	b.Round, b.Wins = 0, [2]int8{}
	d.startRound(w, b)
}

func (d *Duel) startRound(w *sim.World, b *Bout) {
	b.enter(Ready)
	b.Round++
	b.Winner, b.Clock = Nobody, int32(cmp.Or(b.Options.Seconds, roundSeconds))*Rate
	for e := range d.Fireballs.All(w) {
		w.Despawn(e)
	}
	for side, e := range b.Fighters {
		facingLeft := side == 1
		at := fixed.Vec{X: middle - ahead(facingLeft, startingGap/2), Y: floor}
		f := d.Fighters.Set(w, e, Fighter{Side: int8(side), At: at, FacingLeft: facingLeft, Health: MaxHealth})
		d.Machine.Add(w, e)
		d.place(w, fighter{f, e})
	}
	d.Puppets.Play(w, b.Referee, d.referee.begin)
}

func (d *Duel) announce(w *sim.World, kind CueKind, side int8) {
	d.Cues.Emit(w, Cue{Kind: kind, Side: side, At: fixed.Vec{X: middle, Y: Height * fixed.Half}})
}
