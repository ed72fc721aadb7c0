package duel_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/replay"
)

var update = flag.Bool("update", false, "record the golden replays again, from the scripts in testdata")

// racing reports whether the race detector is on. It makes the longest tests 25
// times as slow, and they have only one goroutine for it to watch.
func racing() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

type golden struct {
	name    string
	players int
	options duel.Options
}

func goldens() []golden {
	return []golden{{"moves", 2, duel.Options{}}, {"knockout", 2, duel.Options{}}, {"timeout", 3, duel.Options{Seconds: 5}}, {"sparring", 2, duel.Options{}}}
}

func (g golden) path() string {
	return filepath.Join("..", "..", "testdata", "replays", g.name+".replay")
}

func (g golden) open(t *testing.T) *bytes.Reader {
	t.Helper()
	data, err := os.ReadFile(g.path())
	require.NoError(t, err)
	return bytes.NewReader(data)
}

func (g golden) record(t *testing.T) {
	script, err := os.ReadFile(filepath.Join("testdata", g.name+".txt"))
	require.NoError(t, err)
	m := newMatch(t, g.players, g.options)
	var file bytes.Buffer
	writer, err := replay.NewWriter(&file, m.w)
	require.NoError(t, err)
	m.afterStep = func() { require.NoError(t, writer.Record()) }
	m.play(string(script))
	require.NoError(t, writer.Close())
	require.NoError(t, os.WriteFile(g.path(), file.Bytes(), 0o644))
	t.Log(m.tick, "ticks")
}

func TestGoldensVerify(t *testing.T) {
	options := replay.Options{Rollback: 8}
	if racing() {
		options.Rollback = 0
	}
	for _, golden := range goldens() {
		t.Run(golden.name, func(t *testing.T) {
			if *update {
				golden.record(t)
			}
			g, err := duel.Game()
			require.NoError(t, err)
			_, err = replay.Verify(g, golden.open(t), options)
			assert.NoError(t, err, "if the rules were meant to change, run: go test ./examples/duel -run GoldensVerify -update")
		})
	}
}

func TestGoldensReachEverything(t *testing.T) {
	d, err := duel.New()
	require.NoError(t, err)
	states, hits, cues, rematch := map[string]bool{}, map[string]bool{}, map[duel.CueKind]bool{}, false
	var tags []string
	for _, golden := range goldens() {
		player, err := replay.NewPlayer(d.Game, golden.open(t))
		require.NoError(t, err)
		m := &match{Duel: d, w: player.World()}
		for err = player.Step(); err == nil; err = player.Step() {
			states[m.state(0)], states[m.state(1)] = true, true
			rematch = rematch || m.bout().Match == 2 && m.w.Players() == 2 && m.bout().Phase == duel.Fighting
			for cue := range d.Cues.All(m.w) {
				if cues[cue.Kind] = true; cue.Kind == duel.CueHit {
					hits[m.state(int(1-cue.Side))] = true
				}
			}
		}
		require.ErrorIs(t, err, io.EOF)
		sheet, err := anim.FindSheet(m.w, "fighter")
		require.NoError(t, err)
		tags = nil
		for _, tag := range sheet.Spec().Tags {
			tags = append(tags, tag.Name)
		}
	}

	assert.ElementsMatch(t, tags, slices.Collect(maps.Keys(states)))
	assert.Subset(t, slices.Collect(maps.Keys(hits)),
		[]string{"light", "medium", "heavy", "crouch_light", "crouch_medium", "crouch_heavy", "air_kick", "fireball"})
	for kind := duel.CueHit; kind <= duel.CueMatchOver; kind++ {
		assert.True(t, cues[kind], "cue %d", kind)
	}
	assert.True(t, rematch)
}

func TestRetimingAnyFrameDivergesAGolden(t *testing.T) {
	if racing() {
		t.Skip("runs without -race")
	}
	diverges := func(t *testing.T, sheet string, frame, ticks int) bool {
		d, err := duel.Load(retimed(t, sheet, frame, ticks))
		require.NoError(t, err)
		return slices.ContainsFunc(goldens(), func(g golden) bool {
			_, err := replay.Verify(d.Game, g.open(t), replay.Options{})
			divergence, ok := errors.AsType[*replay.Divergence](err)
			if ok {
				assert.ErrorContains(t, divergence, `sheet "`+sheet+`"`)
			} else {
				require.NoError(t, err)
			}
			return ok
		})
	}
	for _, sheet := range anim.Sheets(fighting(t, "").w) {
		for i, frame := range sheet.Spec().Frames {
			ticks := int(frame.Duration * duel.Rate / anim.Second)
			if i == 0 {
				require.False(t, diverges(t, sheet.Name(), 1, ticks), "the same length must still verify")
			}
			for _, changed := range []int{1, ticks - 1, ticks + 1, ticks + 60} {
				assert.True(t, diverges(t, sheet.Name(), i+1, changed), "frame %d of %s at %d ticks, not %d", i+1, sheet.Name(), changed, ticks)
			}
		}
	}
}
