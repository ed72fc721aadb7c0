package asset_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/png"
	"io/fs"
	"os"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/asset/internal/audiofile/oggtest"
)

func assetStrip(t testing.TB) []byte {
	var out bytes.Buffer
	require.NoError(t, png.Encode(&out, image.NewNRGBA(image.Rect(0, 0, 4, 2))))
	return out.Bytes()
}

// assetFuzz loads each input as the file name, beside a small a.png. A failure
// must name the file, and check sees whatever loads.
func assetFuzz[T any](f *testing.F, name string, load func(*asset.Loader, string, ...asset.Option) *asset.Handle[T],
	check func(*testing.T, T), seeds ...string,
) {
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	strip := assetStrip(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		files := fstest.MapFS{name: {Data: assetReseal(slices.Clone(data))}, "a.png": {Data: strip}}
		loader := asset.NewLoader(files, asset.Options{MaxPixels: 1 << 16})
		h := load(loader, name)
		if err := loader.Wait(t.Context()); err != nil {
			require.NotContains(t, err.Error(), "panic while loading")
		}
		if value, ready := h.Get(); ready {
			check(t, value)
		} else {
			require.ErrorContains(t, h.Err(), name+":")
		}
	})
}

// assetReseal repairs the checksums of a PNG or an Ogg file, so that changes reach the decoder.
func assetReseal(data []byte) []byte {
	if rest, isPNG := bytes.CutPrefix(data, []byte("\x89PNG\r\n\x1a\n")); isPNG {
		for len(rest) >= 12 && int64(binary.BigEndian.Uint32(rest)) <= int64(len(rest)-12) {
			end := 8 + binary.BigEndian.Uint32(rest)
			binary.BigEndian.PutUint32(rest[end:], crc32.ChecksumIEEE(rest[4:end]))
			rest = rest[end+4:]
		}
	}
	return oggtest.Reseal(data)
}

func FuzzAssetSound(f *testing.F) {
	ogg, err := os.ReadFile("internal/audiofile/testdata/tone.ogg")
	require.NoError(f, err)
	assetFuzz(f, "f.ogg", (*asset.Loader).Sound, func(t *testing.T, s *asset.Sound) {
		require.Len(t, s.Stereo(s.Rate), len(s.Samples)/s.Channels*4)
	}, string(ogg), "RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\x04\x00\x00\x00abcd")
}

func FuzzAssetMusic(f *testing.F) {
	ogg, err := os.ReadFile("testdata/looped.ogg")
	require.NoError(f, err)
	assetFuzz(f, "f.ogg", (*asset.Loader).Music, func(t *testing.T, m *asset.Music) {
		require.True(t, 0 <= m.LoopStart && m.LoopStart <= m.LoopEnd && m.LoopEnd <= m.Frames)
		next := m.Stream(true)
		for range 200 {
			samples, err := next()
			require.True(t, err != nil || len(samples) > 0 && len(samples)%m.Channels == 0)
		}
	}, string(ogg), string(rampWAV(8, 2, 5)))
}

func assetCheckLUT(t *testing.T, lut *asset.LUT) {
	require.Equal(t, image.Rect(0, 0, lut.Size*lut.Size, lut.Size), lut.Strip.Bounds())
}

func FuzzAssetStrip(f *testing.F) {
	assetFuzz(f, "f.png", (*asset.Loader).LUT, assetCheckLUT, string(assetStrip(f)))
}

func FuzzAssetCube(f *testing.F) {
	assetFuzz(f, "f.cube", (*asset.Loader).LUT, assetCheckLUT, "# x\nLUT_3D_SIZE 2\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n-1 .5 2e0\n1 1 1\n")
}

func FuzzAssetPalette(f *testing.F) {
	assetFuzz(f, "f.palette", (*asset.Loader).Palette, func(t *testing.T, p *asset.Palette) {
		require.LessOrEqual(t, len(p.Colors), asset.MaxPaletteColors)
		require.True(t, p.Image().Opaque())
	}, `{"format":1,"name":"p","colors":["#ff0000",7]}`)
}

func FuzzAssetFont(f *testing.F) {
	load := func(l *asset.Loader, name string, _ ...asset.Option) *asset.Handle[*asset.Font] {
		return l.Font(name, "a.png")
	}
	assetFuzz(f, "f.json", load, func(t *testing.T, font *asset.Font) {
		for _, glyph := range font.Glyphs {
			require.True(t, glyph.In(font.Image.Bounds()))
		}
	}, `{"glyphHeight":2,"tracking":1,"atlasWidth":4,"chars":[{"char":"a","x":1,"y":0,"w":2}]}`)
}

func FuzzAssetShader(f *testing.F) {
	assetFuzz(f, "f.kage", (*asset.Loader).Shader, func(t *testing.T, s *asset.Shader) {
		require.Contains(t, []asset.Family{asset.Sprite2D, asset.Mesh3D, asset.Post}, s.Family)
		require.Len(t, s.Uniforms(), len(s.Knobs))
	}, "package main\n// @shader post\n// @uniform tint: vec2<f32> = 1, .5\nvar Tint vec2\nfunc Fragment() vec4 { return vec4(1) }\n")
}

func FuzzAssetParticles(f *testing.F) {
	assetFuzz(f, "f.particles", (*asset.Loader).Particles, func(t *testing.T, p *asset.Particles) {
		require.True(t, p.Life.Low > 0 && p.Life.Low <= p.Life.High && p.Max >= 1)
		c := p.ColorAt(0.5)
		require.True(t, min(c.R, c.G, c.B, c.A) >= 0 && max(c.R, c.G, c.B, c.A) <= 1+1e-9, "%v", c)
		for _, child := range p.Children {
			require.NotEqual(t, "f.particles", child.Effect.Path())
		}
	}, `{"texture":"a.png","max":9,"life":[2,1],"shape":{"kind":"line"},"emission":{"rate":1},"trail":{},"collision":{},"bounds":{},
		"colorOverLife":[{"color":"hsla(1turn,50%,50%,.5)"},{"t":1,"color":"#abc"},{"color":{"r":0,"g":0,"b":1}}],
		"sizeOverLife":[{"scale":2}],"children":[{"src":"f.particles","on":"birth"},{"src":"b","on":"death"}],"x":[]}`)
}

func FuzzAssetPack(f *testing.F) {
	assetFuzz(f, "pack.json", (*asset.Loader).Pack, func(t *testing.T, p *asset.Pack) {
		for _, name := range p.Files {
			require.True(t, fs.ValidPath(name), "%q", name)
		}
		if name, err := p.Resolve(p.Name); err == nil {
			require.True(t, fs.ValidPath(name), "%q", name)
		}
	}, `{"format":"nacatamalon-pack","name":"packs/p/../a","files":["a.png","../b","A.box","pack.json"],"exports":{"boxes":["A"]},
		"requires":{"actions":[{"name":"a","bindings":[{"type":"axis","axis":"x","dir":1}]}]}}`)
}
