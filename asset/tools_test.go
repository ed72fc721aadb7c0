package asset_test

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/internal/tests/testgame"
)

func toolSheets(options sheetfile.Options) *asset.Loader {
	return asset.NewLoader(os.DirFS("../anim/sheetfile/testdata/tools"), asset.Options{Sheets: options})
}

func fileText(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func TestTheImportOptionsReachEverySheet(t *testing.T) {
	plain := toolSheets(sheetfile.Options{})
	all := toolSheets(sheetfile.Options{NestedTags: true, Animations: true, Multipack: true, Pivots: true})
	for name, option := range map[string]string{"nested-repeat.json": "NestedTags", "animations.json": "Animations", "pack-0.json": "Multipack", "pivot.json": "Pivots"} {
		without, with := ready(t, plain.Sheet(name)), ready(t, all.Sheet(name))

		assert.Contains(t, strings.Join(without.Warnings, "\n"), "Options."+option)
		assert.Empty(t, with.Warnings)
		assert.NotEqual(t, without.Sheet.Spec(), with.Sheet.Spec())
	}
	assert.Equal(t, "pack-1.png", ready(t, all.Sheet("pack-0.json")).Pages[1].Path())
}

func TestAnEmbeddedPictureLoads(t *testing.T) {
	l := toolSheets(sheetfile.Options{})

	sheet := ready(t, l.Sheet("b64.json"))

	assert.Equal(t, image.Pt(15, 30), ready(t, sheet.Pages[0]).Bounds().Size())
	assert.Equal(t, image.Pt(15, 30), ready(t, l.Image(sheet.Sheet.Spec().Pages[0].Image)).Bounds().Size())
	assert.Empty(t, l.Warnings())

	damaged := strings.Replace(fileText(t, "../anim/sheetfile/testdata/tools/b64.json"), "iVBOR", "!", 1)
	page := ready(t, files{"a.json": damaged}.loader().Sheet("a.json")).Pages[0]
	assert.ErrorContains(t, failure(t, page), "a.json: the embedded image is damaged")
}

func TestASheetWithNoSizeTakesThatOfItsPicture(t *testing.T) {
	text := strings.Replace(fileText(t, "../anim/sheetfile/testdata/tools/no-size.json"), "s.png", "../export/s.png", 1)
	l := files{"art/a.json": text, "art/s.png": blank(40, 20)}.loader()

	sheet := ready(t, l.Sheet("art/a.json"))

	assert.EqualValues(t, 40, sheet.Sheet.Spec().Pages[0].Size.W)
	assert.NoError(t, l.Wait(t.Context()))
	assert.Empty(t, l.Warnings())
}

func TestOtherToolsPalettesLoad(t *testing.T) {
	want := []color.NRGBA{{32, 16, 48, 255}, {136, 68, 102, 255}, {255, 204, 136, 255}, {255, 255, 255, 255}}
	gimp := fileText(t, "testdata/four.gpl")
	for name, text := range map[string]string{
		"four.gpl":     gimp,
		"windows.gpl":  "\ufeff" + strings.ReplaceAll(gimp, "\n", "\r\n"),
		"wide.gpl":     testgame.UTF16(binary.LittleEndian, gimp),
		"lospec.gpl":   "GIMP Palette\n#Palette Name: x\n#facade\n32\t16\t48\t201030\n136\t68\t102\t884466\n255\t204\t136\tffcc88\n255\t255\t255\tsky: noon\n",
		"aseprite.gpl": "GIMP Palette\nChannels: RGBA\n#\n 32  16  48 255\tUntitled\n136 68 102 255 a\n255 204 136 255 b\n255 255 255 255 c\n",
		"lospec.hex":   "201030\r\n884466\r\nffcc88\r\nFFFFFF",
		"marked.hex":   "#201030\n\n#884466\n#ffcc88ff\n#ffffff\n",
		"jasc.pal":     "JASC-PAL\r\n0100\r\n4\r\n32 16 48\r\n136 68 102\r\n255 204 136\r\n255 255 255\r\n",
		"paint.txt":    ";paint.net Palette File\n;Colors: 4\nFF201030\nFF884466\nFFffcc88\nFFffffff\n",
	} {
		h := files{name: text}.loader().Palette(name)

		assert.Equal(t, want, ready(t, h).Colors, name)
		assert.Empty(t, h.Warnings(), name)
	}
	l := files{"four.gpl": gimp + "300 0 0\n", "one.hex": "201030\n"}.loader()
	assert.Equal(t, "Four", ready(t, l.Load("four.gpl").(*asset.Handle[*asset.Palette])).Name)
	assert.Contains(t, l.Warnings()[0], `four.gpl: line 9: dropped "300 0 0"`)
	assert.Equal(t, want[:1], ready(t, l.Palette("one.hex")).Colors)
	assert.ErrorContains(t, failure(t, files{"a.gpl": ""}.loader().Palette("a.gpl")), "a.gpl: the file is empty, or does not start")
}

// A colour that went missing would shift each one after it in a palette swap.
func TestNoLineOfAHexPaletteIsDroppedOrGuessedSilently(t *testing.T) {
	for _, line := range []string{"#0f0", "#00g0ff", "#0000ff blue", "#fffff", "00ff00ff"} {
		h := files{"a.hex": "# dusk\n#by the lake\n" + line + "\n#ffffff\n"}.loader().Palette("a.hex")

		assert.Len(t, ready(t, h).Colors, 1)
		assert.Equal(t, []string{fmt.Sprintf("a.hex: line 3: dropped %q; write a colour as rrggbb", line)}, h.Warnings())
	}
}

// rampCube gives each entry the value of its input, where those run from low to high.
func rampCube(size int, low, high float64, header string) string {
	var text strings.Builder
	level := func(i int) float64 { return low + (high-low)*float64(i%size)/float64(size-1) }
	for i := range size * size * size {
		fmt.Fprintf(&text, "%.6f %.6f %.6f\n", level(i), level(i/size), level(i/size/size))
	}
	return fmt.Sprintf("LUT_3D_SIZE %d\n%s\n%s", size, header, &text)
}

func TestACubesDomainApplies(t *testing.T) {
	load := func(text string) *asset.LUT { return ready(t, files{"a.cube": text}.loader().LUT("a.cube")) }
	assert.Equal(t, color.NRGBA{128, 128, 128, 255}, load(fileText(t, "testdata/domain.cube")).At(1, 1, 1))
	assert.Equal(t, color.NRGBA{0, 128, 255, 255}, load(rampCube(3, -1, 3, "LUT_3D_INPUT_RANGE -1 3")).At(0, 1, 2))
	assert.Equal(t, color.NRGBA{128, 64, 255, 255}, load(rampCube(3, 0, 1, "domain_max 1 2 1 # green is halved")).At(1, 1, 2))
	assert.Equal(t, color.NRGBA{0, 128, 255, 255}, load(rampCube(65, 0, 1, "")).At(0, 32, 64))

	// Outside a narrow domain the ends hold, which takes more entries to say.
	narrow := load(rampCube(2, 0.25, 0.75, "DOMAIN_MIN .25 .25 .25\nDOMAIN_MAX .75 .75 .75"))
	require.Equal(t, 5, narrow.Size)
	assert.Equal(t, color.NRGBA{64, 64, 191, 255}, narrow.At(0, 1, 4))

	for header, want := range map[string]string{"DOMAIN_MAX 1 0 1": "each minimum must be below", "DOMAIN_MIN 0,5": `a.cube:2: DOMAIN_MIN is "0,5"`} {
		assert.ErrorContains(t, failure(t, files{"a.cube": rampCube(2, 0, 1, header)}.loader().LUT("a.cube")), want)
	}
}

func TestACubesUnreadSettingWarns(t *testing.T) {
	h := files{"a.cube": rampCube(2, 0, 1, "TITLE \"a\"\nLUT_IN_VIDEO_RANGE")}.loader().LUT("a.cube")
	ready(t, h)

	assert.Equal(t, []string{`a.cube: line 3: "LUT_IN_VIDEO_RANGE" is not read, so the colours may differ; export the LUT without it`}, h.Warnings())
}

func TestAFormatThatIsNotReadIsNamed(t *testing.T) {
	l := files{
		"shaper.cube": fileText(t, "testdata/shaper.cube"), "curve.cube": "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n",
		"a.xml": fileText(t, "../anim/sheetfile/testdata/tools/sparrow.xml"), "a.psd": "8BPS\x00\x01", "a.png": "RIFF\x00\x00\x00\x00WEBPVP8L",
		"a.ase": "ASEF\x00\x01\x00\x00", "a.3dl": "0 256 512 768 1023\n0 0 0\n", "a.wav": "fLaC\x00",
	}.loader()
	for want, a := range map[string]asset.Asset{
		"shaper.cube: this is a 3D LUT behind a 1D shaper":          l.Load("shaper.cube"),
		"curve.cube: this is a 1D LUT":                              l.Load("curve.cube"),
		"a.xml: this is a Sparrow":                                  l.Load("a.xml"),
		"a.psd: this is a Photoshop document":                       l.Load("a.psd"),
		"a.png: this is a WebP image":                               l.Load("a.png"),
		"Swatch Exchange file, which is not supported as a palette": l.Palette("a.ase"),
		"Swatch Exchange file, which is not supported as a sheet":   l.Load("a.ase"),
		"a.3dl: this is a .3dl LUT":                                 l.LUT("a.3dl"),
		"FLAC":                                                      l.Load("a.wav"),
	} {
		assert.ErrorContains(t, failure(t, a), want)
		assert.ErrorIs(t, a.Err(), asset.ErrUnsupported)
	}
}
