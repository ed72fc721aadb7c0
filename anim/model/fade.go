package model

import (
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// fade is an entity's row. No tick writes it. Field names are part of the snapshot format.
type fade struct {
	Clip         anim.Clip
	Time         anim.Time
	Start, Ticks sim.Tick
}

// Fade blends from a held pose, which is a clip at a time, to whatever the entity plays.
//
// This tick shows the held pose, and the one so many ticks later shows none of
// it. They are world ticks, so a fade goes on through hitstop. The zero Clip
// holds the rest pose. A fade replaces the one before, and one of no ticks ends it.
//
// To fade out of the present clip, call Fade with [anim.ClipOf] and [anim.TimeOf], and then [anim.Play].
func Fade(w *sim.World, e sim.Entity, clip anim.Clip, time anim.Time, ticks int) {
	(*core.World)(w).Edit("model.Fade")
	l := libraryOf(w)
	if l == nil {
		panic("model: Fade: this game has no models; call model.Install while defining it")
	}
	if m := Of(w, e); !l.canHold(clip) || m != nil && clip != (anim.Clip{}) && !m.has(clip) {
		panic(fmt.Sprintf("model: Fade: clip %q of %q is not one of the model of entity %v", w.Game().Text(clip.Tag), w.Game().Text(clip.Sheet), e))
	}
	if ticks < 1 {
		l.fades.Remove(w, e)
		return
	}
	l.fades.Set(w, e, fade{clip, max(time, 0), w.Tick(), sim.Tick(min(ticks, int(sim.MaxTick)))})
}

func (l *library) canHold(clip anim.Clip) bool {
	m := l.models[clip.Sheet]
	return clip == anim.Clip{} || m != nil && m.has(clip)
}

// FadeOf returns the pose that an entity is fading from, and its share of the
// blend on this tick: 1 at first, and 0 when there is no fade.
func FadeOf(w *sim.World, e sim.Entity) (clip anim.Clip, time anim.Time, share fixed.Num) {
	if l := libraryOf(w); l != nil {
		if row := peek(w, l.fades, e); row != nil {
			if left := row.Ticks - (w.Tick() - row.Start); left > 0 {
				return row.Clip, row.Time, fixed.Ratio(left, row.Ticks)
			}
		}
	}
	return anim.Clip{}, 0, 0
}
