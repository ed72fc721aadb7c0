package netplay_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/snapshot"
)

func TestAWriteThroughAnExpiredPointerIsInASmallWorldsReport(t *testing.T) {
	tb := newTable(t, 1, usual())
	a, b := tb.add("host", "A", build{crowd: 900}, netplay.Options{}), tb.add("join", "B", build{crowd: 900}, netplay.Options{})
	b.runTo(40)
	var face *uint64
	for _, row := range b.arena.onlookers.All(b.Confirmed()) {
		face = &row.Face
		break
	}
	b.runTo(80)

	*face++

	tb.untilOver(a, b)
	d := desyncOf(t, b.err)
	w, _, err := snapshot.NewWorld(b.arena.game, d.LocalSnapshot)
	require.NoError(t, err)
	assert.Equal(t, d.Local.State, w.Hash())
	require.Len(t, d.Fields, 1)
	assert.Equal(t, "onlooker.Face", d.Fields[0].Path)
}

func TestAPanicInTheFirstPredictionLeavesTheWritingToUpdate(t *testing.T) {
	const panicAt = 30
	var file watchedFile
	network := netsim.New(1, usual())
	hostEnd, guestEnd := network.Endpoint("A"), network.Endpoint("B")
	host, err := netplay.Host(newArena(build{panicAt: panicAt}).game, hostEnd, netplay.Options{Code: code, Record: &file})
	require.NoError(t, err)
	guest, err := netplay.Join(newArena(build{}).game, guestEnd, netsim.Addr("A"), netplay.Options{Code: code})
	require.NoError(t, err)
	for host.Stats().Tick < panicAt {
		_, err = host.Update(0)
		require.NoError(t, err)
		_, err = guest.Update(0)
		require.NoError(t, err)
		network.Run(period)
	}

	host.Predicted()
	_, err = host.Update(0)

	require.ErrorContains(t, err, "boom")
	assert.Zero(t, file.strays)
	_, err = replay.Verify(newArena(build{}).game, bytes.NewReader(file.Bytes()), replay.Options{})
	assert.NoError(t, err, "the recording is complete without Close")
}
