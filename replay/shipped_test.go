package replay_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/record"
	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// noted records 720 ticks, with notes from the start, from tick 300 and from the end.
func noted(t *testing.T) []byte {
	var file bytes.Buffer
	w := testgame.World(t, original(t), 0)
	writer, err := replay.NewWriterWithNotes(&file, w, map[string]string{"players": "red, blå", "result": "unfinished"})
	require.NoError(t, err)
	for inputs := range record.Bots(w, 7, 720) {
		w.Step(inputs...)
		require.NoError(t, writer.Record())
		if w.Tick() == 300 {
			require.NoError(t, writer.SetNote("result", "red leads"))
		}
	}
	require.NoError(t, writer.SetNote("result", "red wins"))
	require.NoError(t, writer.Close())
	require.ErrorContains(t, writer.SetNote("late", ""), "already closed")
	return file.Bytes()
}

func TestNotesComeBack(t *testing.T) {
	file, final := noted(t), map[string]string{"players": "red, blå", "result": "red wins"}

	r, err := replay.Open(bytes.NewReader(file))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"players": "red, blå", "result": "unfinished"}, r.Header().Notes)

	whole, err := replay.ReadHeader(bytes.NewReader(file))
	assert.NoError(t, err)
	assert.Equal(t, final, whole.Notes)

	cut, err := replay.ReadHeader(bytes.NewReader(file[:len(file)*3/4]))
	assert.ErrorIs(t, err, replay.ErrTruncated)
	assert.Equal(t, "red leads", cut.Notes["result"])

	p, err := replay.NewPlayer(original(t), bytes.NewReader(file))
	require.NoError(t, err)
	for _, tick := range []sim.Tick{400, 720, 0} {
		require.NoError(t, p.Seek(tick))
		assert.Equal(t, final, p.Header().Notes, "tick %d", tick)
	}
}

func TestRecordingAgainKeepsNotesWhereTheyWere(t *testing.T) {
	old, err := replayfile.Open(bytes.NewReader(noted(t)))
	require.NoError(t, err)

	u, err := record.Again(original(t), old, nil)

	require.NoError(t, err)
	r, err := replay.Open(bytes.NewReader(u.Replay))
	require.NoError(t, err)
	assert.Equal(t, "unfinished", r.Header().Notes["result"])
	whole, err := replay.ReadHeader(bytes.NewReader(u.Replay))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"players": "red, blå", "result": "red wins"}, whole.Notes)
}

func TestARefusedNoteLeavesTheRecordingWhole(t *testing.T) {
	var file bytes.Buffer
	w := testgame.World(t, original(t), 0)
	_, err := replay.NewWriterWithNotes(&file, w, map[string]string{"": "x"})
	require.ErrorContains(t, err, "a note's name is empty")
	require.Zero(t, file.Len())
	writer, err := replay.NewWriter(&file, w)
	require.NoError(t, err)

	assert.ErrorContains(t, writer.SetNote("name", "\xff"), "not valid UTF-8")
	assert.ErrorContains(t, writer.SetNote("chat", strings.Repeat("x", 16<<10+1)), "the limit is 16384")
	for i := range 256 {
		require.NoError(t, writer.SetNote(fmt.Sprint(i), ""))
	}
	assert.ErrorContains(t, writer.SetNote("more", ""), "the limit of 256")
	assert.NoError(t, writer.SetNote("7", "replaced"))

	require.NoError(t, writer.Close())
	h, err := replay.ReadHeader(&file)
	require.NoError(t, err)
	assert.Len(t, h.Notes, 256)
	assert.Equal(t, "replaced", h.Notes["7"])
}

// cast has 18 characters of 1,000 frames, with a box on each. The fourth is played on ticks 10 and 11 alone.
func cast(t *testing.T, edit func(*anim.SheetSpec)) *sim.Game {
	g := sim.NewGame(sim.Config{Name: "cast", Rate: 60, Players: 2})
	var clips []anim.Clip
	for character := range int32(18) {
		d := anim.SheetSpec{
			Name: fmt.Sprint("character ", character), Pages: []anim.Page{{Size: anim.Size{W: 8, H: 8}}},
			Tags: []anim.Tag{{Name: "a", From: 1, To: 2}, {Name: "b", From: 3, To: 4}}, Slices: []anim.Slice{{Name: "hurt"}},
		}
		for frame := range int32(1000) {
			d.Frames = append(d.Frames, anim.Frame{Rect: anim.Rect{W: 8, H: 8}, Duration: anim.Time(20+frame*(character+1)%97) * anim.Millisecond})
			d.Slices[0].Keys = append(d.Slices[0].Keys, anim.SliceKey{Frame: int(frame) + 1, Bounds: anim.Rect{X: frame * character % 89, W: 1 + frame%61, H: 9}})
		}
		if edit != nil {
			edit(&d)
		}
		sheet, err := anim.NewSheet(d)
		require.NoError(t, err)
		anim.Install(g, sheet)
		clips = append(clips, sheet.MustClip(""))
	}
	cameo := sim.NewSingleton[sim.Entity](g, "cameo")
	g.System("cameo", func(w *sim.World) {
		switch e := cameo.Get(w); w.Tick() {
		case 10:
			*e = w.Spawn()
			anim.Play(w, *e, clips[3])
		case 12:
			w.Despawn(*e)
		}
	})
	return g
}

func TestASheetIsStoredOnlyOnceItIsPlayed(t *testing.T) {
	g := cast(t, nil)
	retime := func(name string) *sim.Game {
		return cast(t, func(d *anim.SheetSpec) {
			if slices.Reverse(d.Tags); d.Name == name {
				d.Frames[0].Duration = 5 * anim.Millisecond
			}
		})
	}
	empty, file := idle(t, g, 0), idle(t, g, 30)

	t.Log(len(empty), "bytes when empty, and", len(file), "with one sheet played")
	assert.Less(t, len(empty), 2000)
	assert.ErrorContains(t, divergence(t, retime("character 3"), file, 0), `at tick 11
  entity 1.1 frameOf: want character 3/ frame 1, got character 3/ frame 2
  since the recording, sheet "character 3": the duration of frame 1 (tag "a") changed from 20ms to 5ms`)
	summary, err := verify(retime("character 4"), file, 0)
	require.NoError(t, err)
	require.Len(t, summary.Changes, 1)
	assert.Contains(t, summary.Changes[0], `sheet "character 4", which the match did not play, changed`)
}

func TestMisplacedSheetsAndNotesAreDamage(t *testing.T) {
	parts := chunks(noted(t))
	header, start, sheet, end := parts[0], parts[1], parts[2], []byte("E....\x00\x00\x00\x00....")
	require.Equal(t, byte('A'), sheet[0])
	changed := func(chunk []byte, number byte) []byte { return slices.Concat(chunk[:5], []byte{number}, chunk[6:]) }
	for want, file := range map[string][]byte{
		"out of order":                   assemble(header, sheet, start, end),
		"it is out of order":             assemble(changed(header, 1), start, sheet, end),
		"not waiting for that sheet":     assemble(header, start, sheet, sheet, end),
		"is not waiting for that sheet":  assemble(header, start, changed(sheet, 9), end),
		"not the sheet that the header":  assemble(header, start, packed(t, 'A', 1, []byte("\x81\xa4name\xa1x")), end),
		"a note's name is empty; give i": assemble(header, start, []byte("N....\x00\x00\x00\x00\x80...."), end),
	} {
		_, err := read(t, file)

		assert.ErrorIs(t, err, replay.ErrCorrupt)
		assert.ErrorContains(t, err, want)
	}
	_, err := read(t, assemble(header, start, sheet, end))
	assert.Equal(t, io.EOF, err)
}
