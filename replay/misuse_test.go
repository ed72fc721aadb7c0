package replay_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

func TestAWriteThroughAPointerBeforeRecordingIsKept(t *testing.T) {
	g := testgame.New(t, testgame.Options{})
	fresh, written := testgame.World(t, g.Game, 0), testgame.World(t, g.Game, 0)
	*g.Score.Get(written) = 5

	for w, fromSnapshot := range map[*sim.World]bool{fresh.Clone(): false, written: true, written.Clone(): true} {
		recording, err := record.Play(w, record.Bots(w, 1, 10))
		require.NoError(t, err)
		r, err := replay.Open(bytes.NewReader(recording.Replay))
		require.NoError(t, err)
		_, err = verify(original(t), recording.Replay, 0)

		assert.NoError(t, err)
		assert.Equal(t, fromSnapshot, r.Header().FromSnapshot)
	}
}

func TestAPanicOpensNoWayRoundTheGuards(t *testing.T) {
	w := testgame.World(t, with(t, func(_ *testgame.Game, w *sim.World) {
		if w.Input(0) != 0 {
			panic("pressed")
		}
	}), 0)
	backup := w.Clone()
	writer, err := replay.NewWriter(io.Discard, w)
	require.NoError(t, err)
	require.Panics(t, func() { w.Step(1, 0) })

	assert.Panics(t, func() { w.CopyFrom(backup) }, "it is still being recorded")
	assert.Panics(t, func() { w.Spawn() }, "it is still being recorded")
	assert.Panics(t, func() { w.Clone().Step(0, 0) }, "the copy is half done too")
	require.NoError(t, writer.Close())
	_, err = replay.NewWriter(io.Discard, w)
	assert.ErrorContains(t, err, "half done")
	w.CopyFrom(backup)
	assert.NotPanics(t, func() { w.Step(0, 0) })
}

func TestACopyOfAnEditedWorldStartsFromASnapshot(t *testing.T) {
	w := testgame.World(t, original(t), 0)
	// This leaves the hash as it was.
	w.Rand()
	var file bytes.Buffer
	_, err := replay.NewWriter(&file, w.Clone())
	require.NoError(t, err)

	r, err := replay.Open(&file)

	require.NoError(t, err)
	assert.True(t, r.Header().FromSnapshot)
}
