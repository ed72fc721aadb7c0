package netplay_test

import (
	"bytes"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/tests/ratio"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// watchedFile notes the calls that come from neither Update nor Close.
type watchedFile struct {
	bytes.Buffer
	strays int
}

func (f *watchedFile) Write(p []byte) (int, error) {
	stack := make([]byte, 8<<10)
	if calls := string(stack[:runtime.Stack(stack, false)]); !strings.Contains(calls, "(*Session).Update") && !strings.Contains(calls, "(*Session).Close") {
		f.strays++
	}
	return f.Buffer.Write(p)
}

func TestALargeWorldsRecordingIsTheFileThatAPlainWriterMakes(t *testing.T) {
	t.Parallel()
	// The race detector sees the work aside also without the animation, which it makes slow.
	c := crowd{entities: 1200, animated: !testing.Short(), churning: !testing.Short()}
	var file watchedFile
	var inputs [][]sim.Input
	m := newCrowdMatch(t, c, everyday(), func(o *netplay.Options) {
		o.Record = &file
		o.OnTick = func(w *sim.World) { inputs = append(inputs, []sim.Input{w.Input(0), w.Input(1)}) }
	})
	// The session closes while the second snapshot may still be under way.
	for m.host.Confirmed().Tick() <= 2*replayfile.SnapshotEvery {
		m.network.Run(period)
	}
	require.NoError(t, m.host.Close())

	w, err := c.game(t).NewWorld(m.host.Confirmed().Match())
	require.NoError(t, err)
	var plain bytes.Buffer
	writer, err := replay.NewWriter(&plain, w)
	require.NoError(t, err)
	for _, row := range inputs {
		w.Step(row...)
		require.NoError(t, writer.Record())
	}
	require.NoError(t, writer.Close())
	assert.True(t, bytes.Equal(plain.Bytes(), file.Bytes()), "%d bytes for %d", file.Len(), plain.Len())
	assert.Zero(t, file.strays)
}

// bulkyGame has a world that is too large to encode at once, and that cannot be saved from a tick on.
func bulkyGame(spoilAt sim.Tick) *sim.Game {
	g := sim.NewGame(sim.Config{Name: "bulky", Rate: 60, Players: 1})
	sim.NewSingleton[[100_000]byte](g, "bulk")
	name := sim.NewSingleton[sim.Name](g, "name")
	g.System("spoil", func(w *sim.World) {
		if w.Tick() == spoilAt {
			*name.Get(w) = 1
		}
	})
	return g
}

func TestASnapshotThatFailsAsideEndsOnlyTheRecording(t *testing.T) {
	var file bytes.Buffer
	g := bulkyGame(500)
	s, err := netplay.Host(g, netsim.New(1, usual()).Endpoint("A"), netplay.Options{Record: &file})
	require.NoError(t, err)

	var failures []error
	for range 1300 {
		events, err := s.Update(0)
		require.NoError(t, err)
		for _, e := range events {
			if e.Kind == netplay.RecordingFailed {
				failures = append(failures, e.Err)
			}
		}
	}

	require.Len(t, failures, 1)
	assert.ErrorContains(t, failures[0], "recording stopped at tick 600")
	assert.Equal(t, failures[0], s.Close())
	_, err = replay.Verify(g, &file, replay.Options{})
	assert.ErrorIs(t, err, replay.ErrTruncated)
}

func TestALargeMatchIsJoinedLateWhileItGoesOn(t *testing.T) {
	t.Parallel()
	tb := newTable(t, 1, usual())
	large := build{crowd: shortened(20_000, 2000)}
	a, b := tb.add("host", "A", large, netplay.Options{}), tb.add("join", "B", large, netplay.Options{})
	a.runTo(50)
	require.NoError(t, b.Close())
	b.stop()
	a.runTo(70)

	late := []*peer{tb.add("join", "C", large, netplay.Options{}), tb.add("watch", "S", large, netplay.Options{})}
	tb.until("C plays", func() bool { return len(a.all(netplay.Joined)) == 2 })
	tb.until("S watches", func() bool { return late[1].Confirmed() != nil })

	last := a.Confirmed().Tick() + 20
	a.runTo(last)
	want, _ := a.match().at(last)
	for _, p := range late {
		p.runTo(last)
		got, _ := p.match().at(last)
		assert.Equal(t, want.hashes, got.hashes, p.name)
	}
}

// timeHost is a [ratio.Cycle] of the host's updates from one snapshot of a replay to the next.
func (m *crowdMatch) timeHost(timed func(update func())) {
	m.around[0] = timed
	m.network.Run(replayfile.SnapshotEvery * period)
	m.around[0] = untimed
}

func BenchmarkRatioWorstUpdateRecording(b *testing.B) {
	c := crowd{entities: 10_000, animated: true}
	recorded := newCrowdMatch(b, c, everyday(), func(o *netplay.Options) { o.Record = io.Discard })
	ratio.Worst(b, 5, recorded.timeHost, newCrowdMatch(b, c, everyday(), nil).timeHost)
}

func BenchmarkRatioWorstUpdateLateJoin(b *testing.B) {
	c := crowd{entities: 50_000, animated: true}
	joined, g := newCrowdMatch(b, c, everyday(), nil), c.game(b)
	ratio.Worst(b, 5, func(timed func(update func())) {
		s, endpoint := joined.watch(b, g)
		joined.timeHost(timed)
		require.NotNil(b, s.Confirmed(), "the join is among the updates")
		require.NoError(b, s.Close())
		endpoint.Every(0, nil)
	}, newCrowdMatch(b, c, everyday(), nil).timeHost)
}

// heapWithASilentSpectator is the live heap of two players as a multiple of that before one joined and fell silent.
func heapWithASilentSpectator(t testing.TB, entities int) float64 {
	c, others := crowd{entities: entities, animated: true}, liveHeap()
	m := newCrowdMatch(t, c, everyday(), nil)
	before := liveHeap() - others
	s, endpoint := m.watch(t, c.game(t))
	for s.Confirmed() == nil {
		m.network.Run(period)
	}
	endpoint.Every(0, nil)
	m.network.Run(4 * time.Second)
	after := liveHeap() - others
	require.Len(t, m.host.Lobby().Members, 3, "the spectator has yet to time out")
	return float64(after) / float64(before)
}

func TestASilentSpectatorHoldsLittleMemory(t *testing.T) {
	long(t)
	assert.Less(t, heapWithASilentSpectator(t, 10_000), 2.0)
}

func BenchmarkRatioHeapWithSilentSpectator(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(heapWithASilentSpectator(b, 50_000), "ratio")
		b.ReportMetric(2, "at-most")
	}
}
