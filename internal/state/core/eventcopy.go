package core

import (
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/state/schema"
)

// EventHash covers the latest step's events so far. It is for comparing worlds of one game within a process.
func (w *World) EventHash() (hash uint64) {
	if !w.emitted {
		return 0
	}
	for kind, q := range w.queues {
		if data, count := q.canonical(&w.scratch); count > 0 {
			hash = bits.RotateLeft64(hash, 7) ^ xxh3.HashSeed(data, uint64(kind)<<32|uint64(count))
		}
	}
	return hash
}

// Events is one tick's events of one type, as canonical rows.
type Events struct {
	Count int
	Rows  []byte
}

// CopyEvents returns the latest step's events by kind, in buffer's memory.
func (w *World) CopyEvents(buffer []Events) []Events {
	if buffer == nil {
		buffer = make([]Events, len(w.queues))
	}
	for kind, q := range w.queues {
		data, count := q.canonical(&w.scratch)
		buffer[kind] = Events{count, append(buffer[kind].Rows[:0], data...)}
	}
	return buffer
}

// EventSchema describes the values of a kind of event.
func (g *Game) EventSchema(kind int) schema.Table {
	return schema.Table{Name: g.events[kind].name, Fields: g.events[kind].fields()}
}
