package anim

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/state/core"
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
	return l.HashPart(w, 0, 1)
}

// HashPart is [Hash] for one of some equal parts of the rows. With it, a session spreads the work over several ticks.
func (l *library) HashPart(w *sim.World, part, parts int) uint64 {
	scratch, digests := (*core.World)(w).Buffers()
	all := column(w, l.playbacks).Living()
	first, end := len(all.Rows)*part/parts, len(all.Rows)*(part+1)/parts
	all.Owners, all.Rows = all.Owners[first:end], all.Rows[first:end]
	if need := (min(len(all.Rows), core.BlockRows) + batchRows) * shownSize; len(*scratch) < need {
		*scratch = make([]byte, 2*need)
	}
	*digests = (*digests)[:0]
	for from := 0; from < len(all.Rows); from += core.BlockRows {
		to := min(from+core.BlockRows, len(all.Rows))
		l.writeShown(*scratch, all.Owners[from:to], all.Rows[from:to], w.Tick())
		*digests = binary.LittleEndian.AppendUint64(*digests, xxh3.Hash((*scratch)[:(to-from)*shownSize]))
	}
	return xxh3.Hash(*digests)
}

const batchRows = 32

// batch is the times of some rows. Finding all the times, then all the frames,
// lets the processor work on several rows at once.
type batch [batchRows]struct {
	timeline *Timeline
	time     Time
}

// batchBytes has a fixed size, which spares the bounds checks.
type batchBytes [batchRows * shownSize]byte

// writeShown needs room in block for a whole number of batches.
func (l *library) writeShown(block []byte, owners []core.Entity, rows []playback, now sim.Tick) {
	var b batch
	for len(rows) > 0 {
		n, out := min(len(rows), batchRows), (*batchBytes)(block)
		for i := l.timeLooping(&b, rows[:n], 0, now); i < n; i = l.timeLooping(&b, rows[:n], i+1, now) {
			c := l.cursor(&rows[i], now)
			b[i].timeline = c.timeline
			b[i].time, _ = c.at(now)
		}
		for i := b.writeDirect(out, owners[:n], 0); i < n; i = b.writeDirect(out, owners[:n], i+1) {
			out.put(uint(i), owners[i], b[i].timeline.FrameAt(b[i].time), b[i].time)
		}
		block, owners, rows = block[n*shownSize:], owners[n:], rows[n:]
	}
}

// timeLooping fills in rows for as long as they are simply looping, and returns
// where it stopped. It calls nothing, so its values stay in registers.
func (l *library) timeLooping(b *batch, rows []playback, from int, now sim.Tick) int {
	for i := uint(from); i < uint(len(rows)); i++ {
		row := &rows[i]
		key := row.Clip.key()
		t := l.clips.slots[l.clips.home(key)]
		if t.loopKey != key || !row.Loop || row.Paused || row.Done || row.Thaw > now {
			return int(i)
		}
		step := l.tickLength
		if row.Speed.num != 1 || row.Speed.den != 1 {
			if step = row.Speed.Scale(step); step > maxCycle/Time(sim.MaxTick) {
				return int(i)
			}
		}
		slot := &b[i%batchRows]
		slot.timeline, slot.time = t, t.wrap(row.Phase+Time(now-max(row.Anchor, row.Thaw))*step)
	}
	return len(rows)
}

// writeDirect is to frames what timeLooping is to times.
func (b *batch) writeDirect(out *batchBytes, owners []core.Entity, from int) int {
	for i := uint(from); i < uint(len(owners)); i++ {
		t, time := b[i%batchRows].timeline, b[i%batchRows].time
		if time >= t.direct {
			return int(i)
		}
		out.put(i, owners[i], t.clock.near(t.onSheet(time)), time)
	}
	return len(owners)
}

func (b *batchBytes) put(i uint, e core.Entity, frame int, time Time) {
	out := (*[shownSize]byte)(b[i%batchRows*shownSize:])
	binary.LittleEndian.PutUint64(out[0:], e.Bits())
	binary.LittleEndian.PutUint32(out[8:], uint32(frame))
	binary.LittleEndian.PutUint64(out[12:], uint64(time))
}
