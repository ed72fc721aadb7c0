package botmatch_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/work/botmatch"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/testdata/brawl"
	"github.com/sameframe/sameframe/testdata/faulty/maporder"
	"github.com/sameframe/sameframe/testdata/faulty/outside"
)

type definition = func() (*sim.Game, error)

func panicsAt40() (*sim.Game, error) {
	g := sim.NewGame(sim.Config{Name: "panics", Rate: 60, Players: 2})
	g.System("fragile", func(w *sim.World) {
		if w.Tick() == 40 {
			panic("boom")
		}
	})
	return g, nil
}

// offlineDiffers makes only the offline run's game, the second defined, go its own way.
func offlineDiffers() definition {
	defined := 0
	return func() (*sim.Game, error) {
		defined++
		odd := defined == 2
		g := sim.NewGame(sim.Config{Name: "odd", Rate: 60, Players: 2})
		flag := sim.NewSingleton[struct{ Odd bool }](g, "flag")
		g.System("mark", func(w *sim.World) { flag.Get(w).Odd = odd && w.Tick() >= 7 })
		return g, nil
	}
}

func TestSoak(t *testing.T) {
	tests := []struct {
		name    string
		game    definition
		finding bool
		want    string
	}{
		{"the duel", duel.Game, false, "every peer matched an offline run"},
		{"state outside the world", outside.Game, true, `(?s)seed 1 .*desync at tick \d+ .*entity 1\.1 fighter\.Steps`},
		{"map order", maporder.Game, true, `(?s)desync at tick \d+ .*fighter\.Move`},
		{"a panic", panicsAt40, true, `"fragile" panicked on tick 40`},
		{"peers that agree but differ from the offline run", offlineDiffers(), true, `(?s)tick 7 between an offline run.*flag\.Odd`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			var out strings.Builder
			o := botmatch.SoakOptions{Players: 4, Seeds: 3, Jobs: 1, Ticks: 400, RTT: 150 * time.Millisecond, Jitter: 30 * time.Millisecond, Loss: 0.1}
			signs := 0

			finding, err := botmatch.Soak(t.Context(), tt.game, o, &out, func() { signs++ })

			require.NoError(t, err)
			assert.Equal(t, tt.finding, finding)
			assert.Regexp(t, tt.want, out.String())
			assert.Positive(t, signs)
		})
	}
}

func TestSoakReportsTheSameWhateverTheJobs(t *testing.T) {
	report := func(jobs int) string {
		var out strings.Builder
		o := botmatch.SoakOptions{Seeds: 5, Jobs: jobs, Ticks: 200, RTT: 100 * time.Millisecond, Loss: 0.2}
		_, err := botmatch.Soak(t.Context(), brawl.Game, o, &out, func() {})
		require.NoError(t, err)
		return out.String()
	}
	assert.Equal(t, report(1), report(3))
}

func TestSoakCannotCheck(t *testing.T) {
	for want, o := range map[string]botmatch.SoakOptions{
		"--players is 9": {Players: 9, Ticks: 1, Seeds: 1},
		"--ticks is 0":   {Seeds: 1},
		"--seeds is 0":   {Ticks: 1},
		"--loss is 10":   {Ticks: 1, Seeds: 1, Loss: 10},
		"--rtt is 1h":    {Ticks: 1, Seeds: 1, RTT: time.Hour},
		"timed out":      {Ticks: 100, Seeds: 1, Loss: 0.99999},
	} {
		finding, err := botmatch.Soak(t.Context(), brawl.Game, o, io.Discard, func() {})
		assert.ErrorContains(t, err, want)
		assert.False(t, finding)
	}
}

type result struct {
	finding bool
	err     error
	out     string
}

// pair plays a host and a guest over loopback, recording into dir.
func pair(ctx context.Context, t *testing.T, dir string, hostGame, guestGame definition, guestProgress func()) (host, guest result) {
	t.Helper()
	reader, writer := io.Pipe()
	done := make(chan result, 1)
	go func() {
		o := botmatch.PeerOptions{Host: "127.0.0.1:0", Ticks: 45, Record: filepath.Join(dir, "host.replay")}
		finding, err := botmatch.Peer(ctx, hostGame, o, writer, func() {})
		_ = writer.Close()
		done <- result{finding: finding, err: err}
	}()
	lines := bufio.NewReader(reader)
	word := func(prefix string) string {
		line, err := lines.ReadString('\n')
		require.NoError(t, err)
		return strings.TrimSpace(strings.TrimPrefix(line, prefix))
	}
	o := botmatch.PeerOptions{Join: word("listening on "), Code: word("code "), Record: filepath.Join(dir, "guest.replay")}
	rest := make(chan []byte)
	go func() {
		text, _ := io.ReadAll(lines)
		rest <- text
	}()
	var out strings.Builder
	guest.finding, guest.err = botmatch.Peer(ctx, guestGame, o, &out, guestProgress)
	host = <-done
	host.out, guest.out = string(<-rest), out.String()
	return host, guest
}

func TestPeersRecordTheSameMatch(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()

	host, guest := pair(t.Context(), t, dir, brawl.Game, brawl.Game, func() {})

	var files [][]byte
	for name, r := range map[string]result{"host": host, "guest": guest} {
		require.NoError(t, r.err)
		assert.Contains(t, r.out, "ok    45 ticks")
		data, err := os.ReadFile(filepath.Join(dir, name+".replay"))
		require.NoError(t, err)
		g, _ := brawl.Game()
		summary, err := replay.Verify(g, bytes.NewReader(data), replay.Options{})
		require.NoError(t, err)
		assert.Equal(t, 45, summary.Ticks)
		files = append(files, data)
	}
	assert.Equal(t, files[0], files[1])
}

func TestPeersNameADesync(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()

	host, guest := pair(t.Context(), t, dir, maporder.Game, maporder.Game, func() {})

	for _, r := range []result{host, guest} {
		require.NoError(t, r.err)
		assert.True(t, r.finding)
		assert.Regexp(t, `(?s)desync at tick \d+ .*fighter\.Move.*saved in`, r.out)
	}
}

func TestPeersRefuseAnotherGame(t *testing.T) {
	t.Parallel()
	host, guest := pair(t.Context(), t, t.TempDir(), brawl.Game, outside.Game, func() {})

	assert.ErrorIs(t, host.err, netplay.ErrIncompatible)
	assert.ErrorIs(t, guest.err, netplay.ErrIncompatible)
}

func TestCancelledPeersLeaveNoFile(t *testing.T) {
	t.Parallel()
	dir, updates := t.TempDir(), 0
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	host, guest := pair(ctx, t, dir, brawl.Game, brawl.Game, func() {
		if updates++; updates == 25 {
			cancel()
		}
	})

	assert.ErrorIs(t, host.err, context.Canceled)
	assert.ErrorIs(t, guest.err, context.Canceled)
	files, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, files)
}

// endsAt30 is over on that tick.
func endsAt30() (*sim.Game, error) {
	g := sim.NewGame(sim.Config{Name: "short", Rate: 60, Players: 2, Buttons: []string{"a"}})
	g.EndWhen(func(w *sim.World) bool { return w.Tick() == 30 })
	return g, nil
}

func TestSoakStopsWhereTheRulesDo(t *testing.T) {
	// The guest's absence is planned for before the end, across it, and after it.
	for _, ticks := range []int{40, 52, 56, 300} {
		finding, err := botmatch.Soak(t.Context(), endsAt30, botmatch.SoakOptions{Ticks: ticks, Seeds: 8, RTT: 20 * time.Millisecond}, io.Discard, func() {})
		require.NoError(t, err, ticks)
		assert.False(t, finding)
	}
}

func TestServerRecordsItsGuestsMatch(t *testing.T) {
	t.Parallel()
	const code = "sixteen characters"
	file := filepath.Join(t.TempDir(), "server.replay")
	reader, writer := io.Pipe()
	var peers sync.WaitGroup
	peers.Go(func() {
		_, err := botmatch.Peer(t.Context(), endsAt30, botmatch.PeerOptions{Serve: "127.0.0.1:0", Code: code, Record: file}, writer, func() {})
		assert.NoError(t, errors.Join(err, writer.Close()))
	})
	lines := bufio.NewReader(reader)
	line, err := lines.ReadString('\n')
	require.NoError(t, err)
	guest := botmatch.PeerOptions{Join: strings.TrimSpace(strings.TrimPrefix(line, "listening on ")), Code: code}
	var out []byte
	peers.Go(func() { out, _ = io.ReadAll(lines) })

	_, err = botmatch.Peer(t.Context(), brawl.Game, guest, io.Discard, func() {})
	require.ErrorIs(t, err, netplay.ErrIncompatible, "and the server waits on")
	for range 2 {
		peers.Go(func() {
			_, err := botmatch.Peer(t.Context(), endsAt30, guest, io.Discard, func() {})
			assert.NoError(t, err)
		})
	}
	peers.Wait()

	assert.Contains(t, string(out), "ok    30 ticks")
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	g, _ := endsAt30()
	summary, err := replay.Verify(g, bytes.NewReader(data), replay.Options{})
	require.NoError(t, err)
	assert.Equal(t, 30, summary.Ticks)
}
