package duel_test

import (
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/examples/duel"
)

// edited returns the duel's files with one of them changed.
func edited(t *testing.T, file string, edit func(string) string) fs.FS {
	t.Helper()
	entries, err := fs.ReadDir(duel.Files(), ".")
	require.NoError(t, err)
	folder := fstest.MapFS{}
	for _, entry := range entries {
		data, err := fs.ReadFile(duel.Files(), entry.Name())
		require.NoError(t, err)
		folder[entry.Name()] = &fstest.MapFile{Data: data}
	}
	folder[file].Data = []byte(edit(string(folder[file].Data)))
	return folder
}

// retimed returns the duel's files with a frame, counted from 1, lasting that many ticks.
func retimed(t *testing.T, sheet string, frame, ticks int) fs.FS {
	return edited(t, sheet+".json", func(text string) string {
		at := regexp.MustCompile(`"duration": (\d+)`).FindAllStringSubmatchIndex(text, frame)[frame-1]
		return text[:at[2]] + strconv.Itoa(ticks*1000/duel.Rate) + text[at[3]:]
	})
}

func TestReloadRetimesARunningMatch(t *testing.T) {
	m := fighting(t, closeIn).play("1 light")
	startup := anim.FrameOf(m.w, m.bout().Fighters[0])

	require.NoError(t, m.Reload(retimed(t, "fighter", startup, 9), m.w))

	assert.Equal(t, 1+9, m.play("20").only(duel.CueHit).tick)
}

func TestReloadRefusesABrokenSheet(t *testing.T) {
	m := fighting(t, "")
	before := anim.Revision(m.w)
	assert.ErrorContains(t, m.Reload(edited(t, "fireball.json", func(s string) string { return s[:200] }), m.w), "fireball.json")
	assert.Equal(t, before, anim.Revision(m.w))

	renamed := edited(t, "fighter.json", strings.NewReplacer(`"land"`, `"landing"`).Replace)
	assert.ErrorContains(t, m.Reload(renamed, m.w), `tag "land" is gone`)
	assert.Equal(t, before, anim.Revision(m.w), "the sound sheet was swapped without the refused one")
}

func TestLoadNamesWhatAnEditBroke(t *testing.T) {
	for _, tt := range []struct{ file, old, want string }{
		{"fighter.json", `"hand"`, `no slice "hand"`},
		{"fighter.json", `"rise"`, "fighter.machine.json:"},
		{"fireball.json", `"hit"`, `sheet "fireball" has no slice "hit"`},
		{"fireball.json", `"burst"`, `no tag "burst"`},
		{"fighter.machine.json", `"stunned"`, `no parameter "stunned"`},
		{"referee-step.anim.json", `"legs"`, "referee-step.anim.json:"},
	} {
		_, err := duel.Load(edited(t, tt.file, strings.NewReplacer(tt.old, `"other"`).Replace))
		assert.ErrorContains(t, err, tt.want)
	}
}
