package replayfile

import (
	"bytes"

	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
)

// snapshotter compresses a snapshot while the recording goes on.
type snapshotter struct {
	core.Aside[error]
	chunk bytes.Buffer
	// held are the chunks that follow the snapshot. They wait for it, as each checksum continues the one before.
	held [][]byte
}

// SnapshotAside keeps a large world's snapshots from stalling the caller, who must
// then call [Writer.Poll] often. The file is the same, and only the caller's goroutine writes it.
func (r *Writer) SnapshotAside() {
	r.aside = &snapshotter{}
	r.aside.Reserve((*core.World)(r.world))
}

// Poll writes a snapshot that has become ready, and returns the error that ended the recording, if any.
func (r *Writer) Poll() error {
	if r.aside != nil && r.aside.Done() {
		r.awaitSnapshot()
	}
	return r.err
}

func (r *Writer) snapshotUnderWay() bool { return r.aside != nil && r.aside.Started() }

// startSnapshot lends the compressor to the work until awaitSnapshot.
func (r *Writer) startSnapshot() {
	if r.awaitSnapshot(); r.err != nil {
		return
	}
	r.stored = r.last
	chunk, compressor := &r.aside.chunk, r.compressor
	r.aside.Start((*core.World)(r.world), func(w *core.World) error {
		data, err := snapfile.Marshal(w)
		if err != nil {
			return err
		}
		return compressChunk(chunk, compressor, snapshotChunk, uint32(w.Tick()), data)
	})
	_ = r.Poll() // The caller returns r.err.
}

func (r *Writer) awaitSnapshot() {
	if !r.snapshotUnderWay() {
		return
	}
	if err := r.aside.Take(); err != nil {
		r.last = r.stored
		r.fail(err)
	}
	r.seal(r.aside.chunk.Bytes())
	for _, chunk := range r.aside.held {
		r.seal(chunk)
	}
	r.aside.held = nil
}
