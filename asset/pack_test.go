package asset_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
)

func manifest(members string) string { return `{"format": "nacatamalon-pack", ` + members + `}` }

func TestPack(t *testing.T) {
	l := files{
		"signs/pack.json": manifest(`"name": "signs", "packVersion": 2,
			"files": ["", 7, "a.png", "s/a.atlas", "a.json", "f.json", "f.png", "data.json", "talk.js", "lost.wav", "pack.json",
				"boxes/Post.box", "old/Post.box", "Bad.box", "Town.scene"],
			"exports": {"boxes": ["Post", "Bad", "Gone", null], "scenes": ["Town"]},
			"requires": {"actions": [{"bindings": []}, {"name": "jump"}, {"name": "jump", "bindings": [{"type": "key", "key": "j"}]},
				{"name": "talk", "bindings": [{"type": "key", "key": "q"}, {"type": "wink"}, {"type": "axis", "axis": "leftX", "dir": -1}]}]}`),
		"signs/a.png": blank(8, 4), "signs/s/a.atlas": atlasText, "signs/a.json": asepriteText,
		"signs/f.json": fontText, "signs/f.png": blank(8, 4), "signs/data.json": "[]", "signs/talk.js": "",
		"signs/boxes/Post.box": `{"box": {"root": {"children": [{"id": "post"}, {}]}}}`,
		"signs/Bad.box":        "{", "signs/Town.scene": `{"root": {"id": "town"}}`,
	}.loader()

	h := l.Pack("signs")
	pack := ready(t, h)

	assert.Same(t, h, l.Load("signs/pack.json"))
	assert.EqualError(t, l.Wait(t.Context()), "pack signs: lost.wav: file does not exist")
	assert.Equal(t, asset.Progress{Total: 7, Loaded: 7, Failed: 1}, l.Progress())
	assert.Equal(t, []string{"signs", ""}, []string{pack.Name, pack.Version})
	assert.Len(t, pack.Files, 13)
	assert.Same(t, pack.Assets["s/a.atlas"], pack.Loader.Sheet("s/a.atlas"))
	assert.Same(t, pack.Assets["f.json"], pack.Loader.Font("f.json", "f.png"))

	require.Len(t, pack.Boxes, 1)
	clear(pack.Boxes[0].Root())
	assert.JSONEq(t, `{"id": "post"}`, string(pack.Boxes[0].Root()))
	assert.JSONEq(t, `{"root": {"children": [{"id": "post"}, {}]}}`, string(pack.Boxes[0].Document()))
	assert.JSONEq(t, `{"id": "town"}`, string(pack.Scenes[0].Root()))
	warnings := strings.Join(h.Warnings(), "\n")
	assert.Contains(t, warnings, `box "Bad" is left out: Bad.box:1:2`)
	assert.Contains(t, warnings, `box "Gone" is left out`)

	ours := asset.Action{Name: "jump", Bindings: []asset.Binding{{Type: "key", Name: "space"}}}
	talk := asset.Action{Name: "talk", Bindings: []asset.Binding{{Type: "key", Name: "q"}, {Type: "axis", Name: "leftX", Direction: -1}}}
	assert.Equal(t, []asset.Action{{Name: "jump"}, talk}, pack.Actions)
	assert.Equal(t, []asset.Action{ours, talk}, pack.AddActions([]asset.Action{ours}))
}

func TestPackRefuses(t *testing.T) {
	l := files{"other/pack.json": `{"format": "zip"}`}.loader()

	assert.EqualError(t, failure(t, l.Pack("other")), `other/pack.json:1:12: format: want "nacatamalon-pack", found "zip"`)
	assert.EqualError(t, failure(t, l.Pack("none")), "none/pack.json: file does not exist")
	assert.ErrorIs(t, failure(t, l.Pack("../up")), asset.ErrOutside)
}

func TestResolveStaysInThePack(t *testing.T) {
	var pack asset.Pack
	for ref, want := range map[string]string{
		"art/a.png": "art/a.png", "packs/signs/art/a.png": "art/a.png", "../../art/a.png": "art/a.png", `art\..\..\a.png`: "a.png",
		"packs/signs/../../../a.png": "a.png", "/art/a.png": "", `C:\a.png`: "", "https://example.com/a.png": "", "data:,x": "",
	} {
		got, err := pack.Resolve(ref)
		assert.Equal(t, want, got, ref)
		if want == "" {
			assert.ErrorIs(t, err, asset.ErrOutside, ref)
		}
	}
}

func TestAPackCannotReachOutsideItsFolder(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "p"), 0o755))
	for name, text := range (files{
		"a.png":         blank(8, 4),
		"p/pack.json":   manifest(`"files": ["../a.png", "/a.png", "a.atlas", "a.particles", "link.png", "up/a.png"]`),
		"p/a.atlas":     atlasText,
		"p/a.particles": parent("../b.particles"),
	}) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	if os.Symlink("../a.png", filepath.Join(dir, "p/link.png")) != nil || os.Symlink("..", filepath.Join(dir, "p/up")) != nil {
		t.Skip("links cannot be made here")
	}
	l := asset.NewLoader(os.DirFS(dir), asset.Options{})
	ready(t, l.Sheet("p/a.atlas")) // fine outside a pack, and now in the cache

	h := l.Pack("p")

	require.Len(t, ready(t, h).Assets, 4)
	for name, a := range ready(t, h).Assets {
		if effect, ok := a.(*asset.Handle[*asset.Particles]); ok {
			a = ready(t, effect).Children[0].Effect
		}
		assert.ErrorIs(t, failure(t, a), asset.ErrOutside, name)
	}
	assert.Len(t, h.Warnings(), 2)
}
