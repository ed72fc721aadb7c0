package ggpo_test

import (
	"bytes"
	"errors"
)

// event and callbacks have the shape of the back end's own types.
type event struct{ Code int }

type callbacks interface {
	SaveGameState(stateID int) int
	LoadGameState(stateID int)
	AdvanceFrame(flags int)
	OnEvent(info *event)
}

const (
	running    = 1003
	slots      = 10
	prediction = 8
)

var (
	errNotSynchronized = errors.New("not synchronized")
	errThreshold       = errors.New("prediction threshold")
)

// driver is a two-player back end that calls in GGPO's order. Player 1 is local.
type driver struct {
	game    callbacks
	started bool
	frame   int
	// local and remote are the real inputs by frame, and used the remote one that each frame ran on.
	local, remote, used [][]byte
	// dropped is the frame from which the remote player is gone, or -1.
	dropped   int
	checksums map[int]uint32
	saved     map[int]int
	// rollsBackLate makes AdvanceFrame roll back, instead of Idle.
	rollsBackLate, inRollback bool
}

func newDriver(game callbacks) *driver {
	return &driver{game: game, dropped: -1, checksums: map[int]uint32{}, saved: map[int]int{}}
}

func (d *driver) Idle() {
	if !d.started {
		d.started = true
		d.game.OnEvent(&event{running})
	}
	if !d.rollsBackLate {
		d.rollBack()
	}
}

func (d *driver) AddLocalInput(values []byte) error {
	switch {
	case !d.started:
		return errNotSynchronized
	case d.dropped < 0 && d.frame-len(d.remote) >= prediction:
		return errThreshold
	case d.frame == 0:
		d.saved[0] = d.game.SaveGameState(0)
	}
	d.local = append(d.local[:d.frame], values)
	return nil
}

func (d *driver) DisconnectPlayer() {
	d.dropped = len(d.remote)
	d.rollBack()
}

func (d *driver) remoteAt(frame int) []byte {
	switch {
	case d.dropped >= 0 && frame >= d.dropped:
		return nil
	case len(d.remote) == 0:
		return make([]byte, 8)
	}
	return d.remote[min(frame, len(d.remote)-1)]
}

func (d *driver) SyncInput(disconnectFlags *int) ([][]byte, error) {
	if !d.started {
		return nil, errNotSynchronized
	}
	remote := d.remoteAt(d.frame)
	if d.used = append(d.used[:d.frame], remote); remote == nil {
		*disconnectFlags = 1 << 1
	}
	return [][]byte{d.local[d.frame], remote}, nil
}

func (d *driver) AdvanceFrame(checksum uint32) error {
	d.frame++
	d.checksums[d.frame], d.saved[d.frame] = checksum, d.game.SaveGameState(d.frame%slots)
	if d.rollsBackLate && !d.inRollback {
		d.rollBack()
	}
	return nil
}

func (d *driver) rollBack() {
	for frame, used := range d.used[:d.frame] {
		if !bytes.Equal(used, d.remoteAt(frame)) {
			d.replayFrom(frame)
			return
		}
	}
}

func (d *driver) replayFrom(frame int) {
	d.game.LoadGameState(frame % slots)
	count := d.frame - frame
	d.frame, d.inRollback = frame, true
	for range count {
		d.game.AdvanceFrame(0)
	}
	if d.frame != frame+count {
		panic("the rollback did not return to its frame")
	}
	d.inRollback = false
}
