package puppet_test

import (
	"image/color"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim/fixed"
)

type badFile struct{ name, old, new, want string }

func TestBadRigsAreRefusedWithFilePlaceAndCause(t *testing.T) {
	const body = `"id": "body"`
	for _, tt := range []badFile{
		{"newer format", `"name": "imp"`, `"format": 2`, `1:12: format: format 2 is newer than 1`},
		{"no name", `"name": "imp", `, ``, `1:1: name: is missing`},
		{"empty name", `"imp"`, `""`, `1:10: name: the name is empty`},
		{"no bones", `"bones"`, `"parts"`, `1:1: bones: is missing`},
		{"empty bones", `"bones"`, `"bones": [], "parts"`, `1:26: bones: has no bones`},
		{"an animation", `"bones"`, `"keyframes"`, `1:1: this is an animation, not a rig`},
		{"too many bones", `{"id": "body"},`, strings.Repeat("{},", 254), `1:26: bones: has 257 bones; the limit is 256`},
		{"no id", body, ``, `2:3: bones[0].id: is missing`},
		{"long id", body, `"id": "` + strings.Repeat("x", 257) + `"`, `2:10: bones[0].id: the id of bones[0] "xxxxxxxxxxxxxxxxxxxx"… is 257 bytes long`},
		{"repeated id", `"id": "hand"`, `"id": "arm"`, `4:10: bones[2].id: bone "arm" is defined twice`},
		{"unknown parent", `"parent": "arm"`, `"parent": "leg"`, `4:28: bones[2].parent: bone "hand" has the unknown parent "leg"; the bones are "arm", "body"`},
		{"cycle", body, body + `, "parent": "hand"`, `2:28: bones[0].parent: bone "body" is its own ancestor, in the parent cycle "body", "hand", "arm"`},
		{"wrong type", `true`, `"yes"`, `5:65: bones[3].look_at: bone "head": want true or false, found "yes"`},
		{"far offset", `"y": 8`, `"y": 2e6`, `3:43: bones[1].rest: bone "arm" has offset (0, 2000000); the limit`},
		{"number out of range", `"y": 8`, `"y": 1e30`, `3:49: bones[1].rest.y: bone "arm": "1e30" is outside`},
		{"huge angle", `30`, `1000001`, `3:43: bones[1].rest: bone "arm" has an angle beyond`},
		{"zero size", body, body + `, "size": [0, 0]`, `2:26: bones[0].size: bone "body" has size (0, 0)`},
		{"negative size", body, body + `, "size": [4, -1]`, `2:26: bones[0].size: bone "body" has size (4, -1)`},
		{"zero scale", body, body + `, "scale": [0, 0]`, `2:27: bones[0].scale: bone "body" has scale (0, 0)`},
		{"half zero scale", body, body + `, "scale": [1, 0]`, `2:27: bones[0].scale: bone "body" has scale (1, 0)`},
		{"long pair", body, body + `, "anchor": [1, 2, 3]`, `2:28: bones[0].anchor: bone "body": want a list of 2 numbers, found a list of 3`},
		{"short colour", body, body + `, "color": "#fff"`, `2:27: bones[0].color: bone "body": want a colour as "#rrggbb"`},
		{"fractional z", `"z_order": 1`, `"z_order": 1.5`, `5:82: bones[3].z_order: bone "head": want a whole number`},
		{"unknown bone in a track", `["head"]`, `["tail"]`, `6:47: tracks.neck[0]: track "neck" lists the unknown bone "tail"`},
		{"bone in two tracks", `["head"]`, `["head", "arm"]`, `6:55: tracks.neck[1]: bone "arm" is listed in track "arms" and again in track "neck"`},
		{"bone twice in a track", `["head"]`, `["head", "head"]`, `6:55: tracks.neck[1]: bone "head" is listed in track "neck" and again`},
		{"repeated track", `"neck"`, `"arms"`, `6:46: tracks.arms: track "arms" is defined twice`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			rig, err := puppet.ParseRig("imp.rig.json", sample(t, "imp.rig.json", tt.old, tt.new))
			require.ErrorContains(t, err, "imp.rig.json:"+tt.want)
			assert.Nil(t, rig)
		})
	}
}

func TestBadAnimationsAreRefusedWithFilePlaceAndCause(t *testing.T) {
	const key = `"arm": {"angle": 90}`
	for _, tt := range []badFile{
		{"newer format", `"name": "wave"`, `"format": 7`, `1:12: format: format 7 is newer than 1`},
		{"a rig", `"keyframes"`, `"bones"`, `1:1: this is a rig, not an animation`},
		{"unknown track", `"arms"`, `"legs"`, `1:27: track: rig "imp" has no track "legs"; it has "arms", "neck"`},
		{"no duration", `"duration": 1000, `, ``, `1:1: duration: is missing`},
		{"zero duration", `1000`, `0`, `1:47: duration: want a whole number from 1 to 86400000`},
		{"duration in seconds", `1000`, `1.5`, `1:47: duration: want a whole number`},
		{"no keyframes", `"keyframes"`, `"keyframes": [], "keys"`, `1:80: keyframes: has no keyframes`},
		{"too many keyframes", `[`, `[` + strings.Repeat("{},", 99_998), `1:80: keyframes: has 100001 keyframes; the limit is 100000`},
		{"before the start", `"t": 0`, `"t": -1`, `2:9: keyframes[0].t: keyframe 0 is at -1ms; use a time from 0`},
		{"after the end", `"t": 1000`, `"t": 1001`, `4:9: keyframes[2].t: keyframe 2 is at 1001ms; use a time from 0 to the duration, 1000ms`},
		{"not rising", `"t": 250`, `"t": 0`, `3:9: keyframes[1].t: keyframe 1 is at 0ms, not after the one before it`},
		{"no bones", key, ``, `3:23: keyframes[1].bones: keyframe 1 has no bones`},
		{"unknown bone", key, `"tail": {"angle": 1}`, `3:32: keyframes[1].bones.tail: keyframe 1 keys the unknown bone "tail"`},
		{"bone of another track", key, `"head": {"angle": 1}`, `3:32: keyframes[1].bones.head: keyframe 1 keys bone "head", which is not in track "arms"`},
		{"bone of no track", key, `"body": {"angle": 1}`, `3:32: keyframes[1].bones.body: keyframe 1 keys bone "body", which is not in track "arms"`},
		{"bone twice", key, key + "," + key, `3:52: keyframes[1].bones.arm: bone "arm" is keyed twice`},
		{"no angle", key, `"arm": {}`, `3:31: keyframes[1].bones.arm.angle: is missing`},
		{"bare angle", key, `"arm": 90`, `3:31: keyframes[1].bones.arm: want an object, found 90`},
		{"huge angle", `90`, `-1e7`, `3:31: keyframes[1].bones.arm: keyframe 1 gives bone "arm" an angle beyond`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			a, err := puppet.ParseAnimation(impRig(t), "wave.anim.json", sample(t, "wave.anim.json", tt.old, tt.new))
			require.ErrorContains(t, err, "wave.anim.json:"+tt.want)
			assert.Nil(t, a)
		})
	}
}

func TestLoad(t *testing.T) {
	folder := os.DirFS("testdata")
	rig, err := puppet.LoadRig(folder, "imp.rig.json")
	require.NoError(t, err)
	wave, err := puppet.LoadAnimation(rig, folder, "wave.anim.json")
	require.NoError(t, err)

	assert.Equal(t, []any{"imp", "wave", "arms", anim.Second, true}, []any{rig.Name(), wave.Name(), wave.Track(), wave.Duration(), wave.Loops()})
	assert.Empty(t, append(rig.Warnings(), wave.Warnings()...))
	_, err = puppet.LoadRig(folder, "elf.rig.json")
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestDrawingFieldsAndTheirDefaults(t *testing.T) {
	rig, err := puppet.ParseRig("", []byte(`{"name": "n", "asset_pack": "town", "bones": [
		{"id": "plain"},
		{"id": "drawn", "size": [3, 0.5], "color": "#0A141e", "texture": "hat", "anchor": [0, 0], "scale": [-1, 2], "z_order": -3},
		{"id": "hidden", "color": "#00000000"}]}`))
	require.NoError(t, err)

	assert.Equal(t, "town", rig.AssetPack())
	assert.Equal(t, []puppet.Bone{
		{ID: "plain", Size: xy(8, 2), Color: color.NRGBA{255, 255, 255, 255}, Scale: xy(1, 1)},
		{ID: "drawn", Size: fixed.Vec{X: 3 * fixed.One, Y: fixed.Half}, Color: color.NRGBA{10, 20, 30, 255},
			Texture: "hat", HasAnchor: true, Scale: xy(-1, 2), ZOrder: -3},
		{ID: "hidden", Size: xy(8, 2), Color: color.NRGBA{}, Scale: xy(1, 1)},
	}, rig.Bones())
}

func TestUnknownFieldsOnlyWarn(t *testing.T) {
	rig := impRig(t, `"y": 8`, `"z": 8`)
	wave := waveOf(t, rig, `"t": 250`, `"t": 250, "ease": "in"`)

	assert.Equal(t, []string{"imp.rig.json:3:49: bones[1].rest.z: unknown field, ignored; the fields here are x, y, angle"}, rig.Warnings())
	assert.Equal(t, []string{"wave.anim.json:3:22: keyframes[1].ease: unknown field, ignored; the fields here are t, bones"}, wave.Warnings())
}

func TestDigestsFollowContentNotSpelling(t *testing.T) {
	digests := func(rigEdits, waveEdits []string) []core.Data {
		g, rig := newGame(), impRig(t, rigEdits...)
		puppet.NewStage(g).Install(rig, waveOf(t, rig, waveEdits...))
		return (*core.Game)(g).Data()
	}
	clean := digests(nil, nil)
	require.Len(t, clean, 2)
	assert.Equal(t, []string{"puppet animation imp/wave", "puppet rig imp"}, []string{clean[0].Name, clean[1].Name})

	assert.Equal(t, clean, digests(
		[]string{"{", "\ufeff {", "\n", "\r\n\t", `"y": 8, "angle": 30`, `"Angle": 3e1, "y": 8.0, "x": 0`, `"arm", "hand"`, `"hand", "arm"`},
		[]string{"\n", "\r\n", `"loop": true`, `"loop":true, "format":1`}))

	const body = `"id": "body"`
	for _, edit := range [][]string{
		{`"y": 8`, `"y": 9`}, {"30", "31"}, {"true", "false"}, {`"parent": "arm"`, `"parent": "body"`}, {`, "hand"]`, `]`},
		{`"z_order": 1`, `"z_order": 2`}, {body, body + `, "size": [1, 1]`}, {body, body + `, "anchor": [0, 0]`},
		{body, body + `, "color": "#123456"`}, {body, body + `, "texture": "t"`}, {body, body + `, "scale": [1, 2]`},
	} {
		assert.NotEqual(t, clean[1], digests(edit, nil)[1], edit)
	}
	for _, edit := range [][]string{{"1000", "1001"}, {"true", "false"}, {"250", "251"}, {"90", "90.001"}, {`"arm"`, `"hand"`}} {
		assert.NotEqual(t, clean[0], digests(nil, edit)[0], edit)
	}
}
