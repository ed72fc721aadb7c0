package asset_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"io/fs"
	"os"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
)

type files map[string]string

// gatedFS counts opens, and holds back the files in held until release is closed.
type gatedFS struct {
	files   fstest.MapFS
	held    map[string]bool
	release chan struct{}

	mu    sync.Mutex
	opens map[string]int
}

func (g *gatedFS) Stat(name string) (fs.FileInfo, error) { return g.files.Stat(name) }

func (g *gatedFS) Open(name string) (fs.File, error) {
	g.mu.Lock()
	g.opens[name]++
	g.mu.Unlock()
	if g.held[name] {
		<-g.release
	}
	if name == "panic.png" {
		panic("disk on fire")
	}
	return g.files.Open(name)
}

func (f files) gated(held ...string) (*asset.Loader, *gatedFS) {
	g := &gatedFS{files: fstest.MapFS{}, held: map[string]bool{}, release: make(chan struct{}), opens: map[string]int{}}
	for name, text := range f {
		g.files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for _, name := range held {
		g.held[name] = true
	}
	return asset.NewLoader(g, asset.Options{}), g
}

func (f files) loader() *asset.Loader {
	l, _ := f.gated()
	return l
}

func ready[T any](t *testing.T, h *asset.Handle[T]) T {
	t.Helper()
	value, err := h.Wait(t.Context())
	require.NoError(t, err)
	return value
}

func failure(t *testing.T, a asset.Asset) error {
	t.Helper()
	<-a.Done()
	require.Equal(t, asset.Failed, a.State())
	return a.Err()
}

func encoded(picture image.Image) string {
	var out bytes.Buffer
	if err := png.Encode(&out, picture); err != nil {
		panic(err)
	}
	return out.String()
}

func blank(w, h int) string { return encoded(image.NewGray(image.Rect(0, 0, w, h))) }

// claiming is a tiny PNG whose header gives another size.
func claiming(w, h uint32) string {
	data := []byte(blank(1, 1))
	binary.BigEndian.PutUint32(data[16:], w)
	binary.BigEndian.PutUint32(data[20:], h)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return string(data)
}

const (
	atlasText = `{"kind": "atlas", "format": 1, "texture": "../a.png", "sequences": {"spin": {"frames": ["r", 0, 1]}},
		"packed": {"l": {"x": 0, "y": 0, "w": 4, "h": 4}, "r": {"x": 4, "y": 0, "w": 4, "h": 4}}}`
	asepriteText = `{"frames": [{"frame": {"x": 0, "y": 0, "w": 8, "h": 4}}], "meta": {"image": "C:\\art\\a.png", "size": {"w": 8, "h": 4}}}`
)

func TestAHandleComesAtOnceAndSettlesInPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, disk := files{"a.png": blank(8, 4)}.gated("a.png")
		assert.Equal(t, 1.0, l.Progress().Fraction())

		h, missing := l.Image("a.png"), l.Image("b.png")
		synctest.Wait()
		_, there := h.Get()
		assert.False(t, there)
		assert.Equal(t, asset.Loading, h.State())
		assert.NoError(t, h.Err())
		assert.Equal(t, asset.Progress{Total: 2, Loaded: 1, Failed: 1}, l.Progress())
		assert.Equal(t, 0.5, l.Progress().Fraction())
		assert.False(t, l.Progress().Done())
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		assert.ErrorIs(t, l.Wait(ended), context.Canceled)

		close(disk.release)
		assert.Equal(t, image.Rect(0, 0, 8, 4), ready(t, h).Bounds())
		assert.True(t, l.Progress().Done())
		assert.Same(t, h, l.Image("./x/../a.png"))
		assert.Same(t, missing, l.Image("b.png"))
		assert.Equal(t, map[string]int{"a.png": 1, "b.png": 1}, disk.opens)
		assert.Equal(t, []string{"b.png: file does not exist"}, l.Warnings())
	})
}

func TestRacingRequestsShareOneRead(t *testing.T) {
	l, disk := files{"a.png": blank(8, 4), "s/a.atlas": atlasText}.gated()
	var group sync.WaitGroup
	sheets := make([]*asset.Handle[*asset.Sheet], 32)
	for i := range sheets {
		group.Go(func() {
			sheets[i] = l.Scene().Sheet("s/a.atlas")
			l.Image("a.png")
			l.Progress()
		})
	}
	group.Wait()

	for _, h := range sheets {
		assert.Same(t, sheets[0], h)
	}
	assert.Same(t, l.Image("a.png"), ready(t, sheets[0]).Pages[0])
	assert.Equal(t, map[string]int{"a.png": 1, "s/a.atlas": 1}, disk.opens)
}

func TestATakenKeyGivesTheFirstHandle(t *testing.T) {
	var warned []string
	l := asset.NewLoader(fstest.MapFS{"a.png": {Data: []byte(blank(1, 1))}}, asset.Options{Warn: func(m string) { warned = append(warned, m) }})

	first := l.Image("a.png", asset.Key("hero"))
	for range 2 {
		assert.Same(t, first, l.Image("b.png", asset.Key("hero")))
	}
	ready(t, first)
	assert.Equal(t, []string{`b.png: not loaded, because the image key "hero" is taken by a.png; use another key`}, warned)
}

func TestScenesAndListsCountTheirOwn(t *testing.T) {
	l := files{"a.png": blank(8, 4), "a.json": asepriteText, "p.palette": "{}"}.loader()
	sheet, palette := l.Sheet("a.json"), l.Palette("p.palette")
	require.NoError(t, l.Wait(t.Context()))
	assert.Equal(t, asset.Progress{Total: 3, Loaded: 3}, l.Progress())

	scene := l.Scene()
	scene.Load("a.json")
	scene.Sheet("a.json")
	assert.Equal(t, asset.Progress{Total: 2, Loaded: 2}, scene.Progress(), "the sheet and its picture")
	assert.Equal(t, asset.Progress{Total: 2, Loaded: 2}, asset.Track(sheet, palette, sheet).Progress())
	assert.Zero(t, testing.AllocsPerRun(10, func() { l.Progress(); sheet.Get() }))
}

func TestOnlyAnAtlasWaitsForItsPicture(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, disk := files{"a.png": blank(8, 4), "s/a.atlas": atlasText, "a.json": asepriteText}.gated("a.png")

		atlas, sheet := l.Sheet("s/a.atlas"), ready(t, l.Sheet("a.json"))
		synctest.Wait()
		assert.Equal(t, asset.Loading, atlas.State())
		assert.Equal(t, asset.Loading, sheet.Pages[0].State())

		close(disk.release)
		assert.Same(t, sheet.Pages[0], ready(t, atlas).Pages[0])
	})
}

func TestAFailureNamesItsFileAndTheRestLoad(t *testing.T) {
	l := files{
		"good.png": blank(1, 1), "text.png": "hello", "cut.png": blank(9, 9)[:50], "s/a.atlas": atlasText,
		"huge.png": claiming(16000, 16000), "wide.png": claiming(20000, 1), "song.ogg": "ID3",
	}.loader()
	tests := []struct {
		path, want string
		is         error
	}{
		{"none.wav", "none.wav: file does not exist", fs.ErrNotExist},
		{"text.png", "text.png: not a PNG, JPEG or GIF image", nil},
		{"cut.png", "cut.png: the image is damaged", nil},
		{"huge.png", "huge.png: the image is 16000x16000, which is too large to decode", asset.ErrTooLarge},
		{"wide.png", "16384 a side", asset.ErrTooLarge},
		{"s/a.atlas", `s/a.atlas:1:43: texture: this format needs the size of its image, "a.png"`, fs.ErrNotExist},
		{"../up.png", `"../up.png" is outside the asset folder`, asset.ErrOutside},
		{"https://example.com/a.png", "not an absolute one or a URL", asset.ErrOutside},
		{"song.ogg", "song.ogg: this sound format is not supported", asset.ErrUnsupported},
		{"notes.txt", "notes.txt: this kind of file is not supported", asset.ErrUnsupported},
		{"panic.png", "panic.png: panic while loading: disk on fire", nil},
		{"\x1b[2J.png", `\x1b[2J.png: file does not exist`, fs.ErrNotExist},
	}
	for _, tt := range tests {
		t.Run(tt.want, func(t *testing.T) {
			err := failure(t, l.Load(tt.path))

			assert.ErrorContains(t, err, tt.want)
			if tt.is != nil {
				assert.ErrorIs(t, err, tt.is)
			}
		})
	}
	ready(t, l.Image("good.png"))
}

func TestEverySampleEffectLoads(t *testing.T) {
	const dir = "../../shared/samples/assets"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the third-party samples are not here")
	}
	l := asset.NewLoader(os.DirFS(dir), asset.Options{})

	for _, name := range []string{"fire", "fire-old-kind", "smoke", "dust", "geyser", "geyser-old-kind"} {
		h := l.Particles(name + ".particles")
		assert.Positive(t, ready(t, h).Emission.Rate)
		assert.Empty(t, h.Warnings())
	}
}
