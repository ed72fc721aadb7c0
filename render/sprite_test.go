package render_test

import (
	"image"
	"testing"
	"testing/fstest"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/puppet"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestCellWithPivot(t *testing.T) {
	r, _ := newRenderer()
	cell := render.Cell(asset.Grid{Image: picture("abcd efgh"), Columns: 2, Rows: 2}, 3)
	cell.PivotX, cell.PivotY = 0.5, 1

	assert.Equal(t, image.Pt(2, 1), cell.Size())
	assertDraws(t, ".gh ...", func(dst *ebiten.Image) { r.Sprite(dst, cell, 2, 1, render.Style{}) })
}

func TestNineSlice(t *testing.T) {
	panel := []anim.Slice{{Name: "panel", Keys: []anim.SliceKey{
		{Frame: 1, Bounds: anim.Rect{X: 1, W: 3, H: 3}, Center: anim.Rect{X: 1, Y: 1, W: 1, H: 1}, HasCenter: true},
	}}}
	tests := []struct {
		name, image string
		frame       anim.Frame
		area        render.Rect
		want        string
	}{
		{"stretched", "xabc xdef xghi xxxx", anim.Frame{Rect: anim.Rect{W: 4, H: 3}}, render.Rect{X: 1, W: 5, H: 4}, ".abbbc .deeef .deeef .ghhhi"},
		{"only room for corners", "xabc xdef xghi xxxx", anim.Frame{Rect: anim.Rect{W: 4, H: 3}}, render.Rect{W: 2, H: 2}, "ac. gi."},
		{"stored rotated", "xxxx gdax hebx ifcx", anim.Frame{Rect: anim.Rect{W: 4, H: 3}, Rotated: true}, render.Rect{W: 4, H: 4}, "abbc deef deef ghhi"},
		{
			"top row trimmed away", "defx ghix xxxx xxxx",
			anim.Frame{Rect: anim.Rect{W: 3, H: 2}, Canvas: anim.Size{W: 4, H: 3}, Offset: anim.Point{X: 1, Y: 1}},
			render.Rect{W: 4, H: 4}, ".... deef deef ghhi",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			r, _ := newRenderer()
			sheet := sheetOf(4, 4, panel, tt.frame)
			require.NoError(t, r.Bind(sheet, picture(tt.image)))

			assertDraws(t, tt.want, func(dst *ebiten.Image) { r.NineSlice(dst, must(r.Slice(sheet, "panel", 1)), tt.area, render.Style{}) })
			_, err := r.Slice(sheet, "pane", 1)
			assert.ErrorContains(t, err, `"panel"`)
		})
	}
}

func TestText(t *testing.T) {
	loader, arrive := slowLoader(t, fstest.MapFS{
		"font.png": encoded(t, "abc"),
		"font.json": file(`{"glyphHeight": 1, "tracking": 1, "atlasWidth": 3, "atlasHeight": 1,
			"chars": [{"char": "I", "x": 0, "y": 0, "w": 1}, {"char": "é", "x": 1, "y": 0, "w": 2}]}`),
	})
	font := loader.Font("font.json", "font.png")
	r, _ := newRenderer()
	text := func(text string, x float64, align render.Align, style render.Style) func(*ebiten.Image) {
		return func(dst *ebiten.Image) { r.Text(dst, font, text, x, 0, align, style) }
	}

	assertDraws(t, "....", text("Ié", 0, render.AlignLeft, render.Style{}))
	arrive()
	assertDraws(t, ".a.bc .bc..", text("I?é\r\né", 1, render.AlignLeft, render.Style{}))
	assertDraws(t, ".a.bc. ..bc..", text("Ié\né", 3, render.AlignCenter, render.Style{}))
	assertDraws(t, "a.bc. ...a.", text("Ié\nI", 4, render.AlignRight, render.Style{}))
	assertDraws(t, "aa..bbcc aa..bbcc", text("Ié", 0, render.AlignLeft, render.Style{ScaleX: 2, ScaleY: 2}))
}

func puppetWorld(bones ...puppet.Bone) (*puppet.Stage, *puppet.Rig, *sim.World) {
	g := sim.NewGame(sim.Config{Name: "puppets", Rate: 60, Players: 1})
	stage, rig := puppet.NewStage(g), must(puppet.NewRig(puppet.RigSpec{Name: "imp", AssetPack: "parts", Bones: bones}))
	stage.Install(rig)
	w := must(g.NewWorld(sim.Match{}))
	stage.Spawn(w, rig, vec(2, 1))
	return stage, rig, w
}

func TestPuppetBoxesInZOrder(t *testing.T) {
	stage, _, w := puppetWorld(
		puppet.Bone{ID: "front", Size: vec(2, 2), Color: ink('a'), ZOrder: 1},
		puppet.Bone{ID: "back", Parent: "front", Offset: vec(2, 0), Angle: fixed.Degrees(fixed.Int(90)), Size: vec(3, 2), Color: ink('b')},
	)
	r, warnings := newRenderer()

	assertDraws(t, "..aa. ..aab ...bb ...bb .....", func(dst *ebiten.Image) { r.Puppets(dst, stage, w, nil) })
	assertDraws(t, ".aa.. baa.. bb... bb... .....", func(dst *ebiten.Image) {
		r.Puppets(dst, stage, w, func(sim.Entity) render.Style { return render.Style{FlipX: true, OffsetX: 1} })
	})
	assert.Empty(t, *warnings)
}

func TestPuppetTextures(t *testing.T) {
	files := fstest.MapFS{
		"p/pack.json":   file(`{"format": "nacatamalon-pack", "files": ["parts.atlas", "parts.png"]}`),
		"p/parts.png":   encoded(t, "abx cdx"),
		"p/parts.atlas": file(`{"kind": "atlas", "format": 1, "texture": "parts.png", "packed": {"head": {"x": 0, "y": 0, "w": 2, "h": 2}}}`),
		"p/ase.json": file(`{"frames": {"head": {"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "duration": 100}},
			"meta": {"image": "parts.png", "size": {"w": 3, "h": 2}, "slices": [{"name": "pivot", "keys":
			[{"frame": 0, "bounds": {"x": 0, "y": 0, "w": 2, "h": 2}, "pivot": {"x": 2, "y": 0}}]}]}}`),
	}
	tests := []struct {
		name, atlas string
		bone        puppet.Bone
		want        string
		warns       bool
	}{
		{"its middle is on the joint", "p/parts.atlas", puppet.Bone{Texture: "head"}, ".ab. .cd. ....", false},
		{"from the rig's pack", "", puppet.Bone{Texture: "head"}, ".ab. .cd. ....", false},
		{"the frame's pivot", "p/ase.json", puppet.Bone{Texture: "head"}, ".... ab.. cd..", false},
		{"an anchor wins", "p/ase.json", puppet.Bone{Texture: "head", HasAnchor: true}, ".... ..ab ..cd", false},
		{"mirrored", "", puppet.Bone{Texture: "head", Anchor: vec(0, 1), Scale: vec(-1, 1)}, "ba.. dc.. ....", false},
		{"turned", "", puppet.Bone{Texture: "head", Angle: fixed.Degrees(fixed.Int(90))}, ".ca. .db. ....", false},
		{"an unknown name is a rectangle", "", puppet.Bone{Texture: "tail", Size: vec(1, 2)}, "..#. ..#. ....", true},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			tt.bone.ID = "bone"
			stage, rig, w := puppetWorld(tt.bone)
			loader, arrive := slowLoader(t, files)
			r, warnings := newRenderer()
			if tt.atlas != "" {
				r.BindRig(rig, loader.Sheet(tt.atlas))
			} else {
				r.BindPack("parts", loader.Pack("p"))
			}
			draw := func(dst *ebiten.Image) { r.Puppets(dst, stage, w, nil) }

			assertDraws(t, ".... .... ....", draw)
			arrive()
			assertDraws(t, tt.want, draw)
			assertDraws(t, tt.want, draw)

			if !tt.warns {
				assert.Empty(t, *warnings)
			} else if assert.Len(t, *warnings, 1) {
				assert.Contains(t, (*warnings)[0], `rig "imp": no atlas has a frame "tail"`)
			}
		})
	}
}

func TestEffectsAreDrawn(t *testing.T) {
	// One particle, two pixels wide, that goes right at two pixels a second for four.
	const dart = `"emission": {"burst": 1}, "direction": 0, "spread": 0, "speed": 2, "size": 2, "life": 4`
	tests := []struct {
		name, fields string
		updates      int
		want         string
	}{
		{"a square", ``, 1, "##.... ##...."},
		{"moved and coloured", `, "colorOverLife": [{"color": "#619e07"}]`, 2, "..aa.. ..aa.."},
		{"with a trail", `, "trail": {"length": 1, "fade": false}`, 3, "..#### ..####"},
		{"a texture keeps its shape", `, "texture": "tall.png"`, 1, "cd.... ef...."},
		{"a missing texture", `, "texture": "gone.png"`, 1, "...... ......"},
		{"an atlas cell", `, "atlas": "a.atlas", "frame": 1`, 1, "ef.... gh...."},
		{"the first half of a sequence", `, "atlas": "a.atlas", "anim": "burn"`, 2, "..ef.. ..gh.."},
		{"the second half", `, "atlas": "a.atlas", "anim": "burn"`, 3, "....ab ....cd"},
		{"a child", `, "children": [{"src": "stay.particles", "on": "birth"}]`, 3, "##..## ##..##"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			loader, arrive := slowLoader(t, fstest.MapFS{
				"dart.particles": file("{" + dart + tt.fields + "}"),
				"stay.particles": file(`{"speed": 0, "size": 2, "life": 9}`),
				"tall.png":       encoded(t, "ab cd ef gh"),
				"a.atlas": file(`{"kind": "atlas", "format": 1, "texture": "tall.png", "grid": {"columns": 1, "rows": 2},
					"sequences": {"burn": {"frames": [1, 0]}}}`),
			})
			r, warnings := newRenderer()
			var fx render.Effects
			fx.Start(loader.Particles("dart.particles"), 1, 1)
			draw := func(dst *ebiten.Image) { r.Effects(dst, &fx, render.Style{}) }

			fx.Update(1)
			assertDraws(t, "...... ......", draw)
			arrive()
			for range tt.updates {
				fx.Update(1)
			}
			assertDraws(t, tt.want, draw)
			assert.Empty(t, *warnings)
		})
	}
}
