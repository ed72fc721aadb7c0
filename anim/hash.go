package anim

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/core"
	"github.com/sameframe/sameframe/sim"
)

// shownSize is the bytes hashed for an entity: its handle, frame and time.
const shownSize = 8 + 4 + 8

// Hash is the playback hash: it covers the entity, [FrameOf] and [TimeOf] of
// every animated entity. It sees what the state hash cannot: changed sheet
// timing, and a fault in frame selection itself.
func Hash(w *sim.World) uint64 {
	l := libraryOf(w)
	if l == nil {
		return xxh3.Hash(nil)
	}
	scratch, digests := (*core.World)(w).Buffers()
	all := (*core.Table[playback])(l.playbacks).In((*core.World)(w)).Living()
	if need := min(len(all.Rows), core.BlockRows) * shownSize; len(*scratch) < need {
		*scratch = slices.Grow(*scratch, 2*need)[:2*need]
	}
	*digests = (*digests)[:0]
	for from := 0; from < len(all.Rows); from += core.BlockRows {
		to := min(from+core.BlockRows, len(all.Rows))
		block := (*scratch)[:(to-from)*shownSize]
		l.writeShown(block, all.Owners[from:to], all.Rows[from:to], w.Tick())
		*digests = binary.LittleEndian.AppendUint64(*digests, xxh3.Hash(block))
	}
	return xxh3.Hash(*digests)
}

func (l *library) writeShown(block []byte, owners []core.Entity, rows []playback, now sim.Tick) {
	owners = owners[:len(rows)]
	for i := range rows {
		frame, time := l.shown(&rows[i], now)
		out := (*[shownSize]byte)(block[i*shownSize:])
		binary.LittleEndian.PutUint64(out[0:], owners[i].Bits())
		binary.LittleEndian.PutUint32(out[8:], uint32(frame))
		binary.LittleEndian.PutUint64(out[12:], uint64(time))
	}
}

// shown is FrameOf and TimeOf at once, with a straight path for a clip that is
// simply looping.
func (l *library) shown(row *playback, now sim.Tick) (int, Time) {
	t := l.clips.find(row.Clip)
	step, ticks := row.Speed.Scale(l.tickLength), now-max(row.Anchor, row.Thaw)
	if row.Loop && !row.Paused && !row.Done && !t.finite && ticks >= 0 && step <= maxCycle/Time(sim.MaxTick) {
		time := t.wrap(row.Phase + Time(ticks)*step)
		at := t.onSheet(time)
		if frame := t.clock.near(at); at < t.clock.ends[frame] {
			return frame, time
		}
	}
	c := cursor{row, t, now, step}
	time, _ := c.at(now)
	return t.FrameAt(time), time
}
