// Package sniff names the format of a file that a reader does not take, so that
// the refusal can say what the file is.
package sniff

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/sameframe/sameframe/internal/files/text"
)

// headSize is how much of a file is looked at.
const headSize = 4096

// Unsupported is the refusal of a file in a known format. It matches [errors.ErrUnsupported].
type Unsupported struct {
	Format string // such as "a Photoshop document"
	As     string // what it was asked to be, such as "an image"
	Advice string
}

func (u *Unsupported) Error() string {
	return fmt.Sprintf("this is %s, which is not supported as %s; %s", u.Format, u.As, u.Advice)
}

func (*Unsupported) Unwrap() error { return errors.ErrUnsupported }

// Refuse returns an [*Unsupported] if it knows the file's format, and otherwise nil.
func Refuse(data []byte, as, advice string) error {
	if format := Format(data); format != "" {
		return &Unsupported{format, as, advice}
	}
	return nil
}

// Format returns a name such as "a Photoshop document", or "" if it knows none.
func Format(data []byte) string {
	head := data[:min(len(data), headSize)]
	if name := binaryFormat(head); name != "" {
		return name
	}
	return textFormat(bytes.TrimSpace(text.DecodeLines(head)))
}

func binaryFormat(head []byte) string {
	for _, format := range []struct {
		at          int
		magic, name string
	}{
		{0, "\x89PNG", "a PNG image"},
		{0, "\xff\xd8\xff", "a JPEG image"},
		{0, "GIF8", "a GIF image"},
		{8, "WEBP", "a WebP image"},
		{0, "II*\x00", "a TIFF image"},
		{0, "MM\x00*", "a TIFF image"},
		{0, "qoif", "a QOI image"},
		{0, "DDS ", "a DDS texture"},
		{0, "\xabKTX", "a KTX texture"},
		{0, "PVR\x03", "a PVR texture"},
		{0, "v/1\x01", "an OpenEXR image"},
		{4, "ftypavif", "an AVIF image"},
		{4, "ftyphei", "a HEIC image"},
		{4, "ftyp", "an MP4 or M4A file"},
		{0, "8BPS", "a Photoshop document"},
		{0, "gimp xcf", "a GIMP document"},
		{0, "PDN3", "a Paint.NET document"},
		{0, "CSFCHUNK", "a Clip Studio document"},
		{0, "BLENDER", "a Blender document"},
		{0, "Kaydara FBX", "an FBX model"},
		{0, "glTF", "a glTF model"},
		{4, "\xe0\xa5", "an Aseprite document"},
		{0, "ASEF", "an Adobe Swatch Exchange file"},
		{8, "PAL data", "a RIFF palette"},
		{38, "application/x-krita", "a Krita document"},
		{38, "image/openraster", "an OpenRaster document"},
		{0, "PK\x03\x04", "a zip archive, or a document stored as one (Pixelorama, Pyxel Edit, Animate)"},
		{0, "\x1f\x8b", "a gzip archive"},
		{0, "%PDF", "a PDF or Illustrator document"},
		{0, "RF64", "an RF64 file"},
		{0, "RIFX", "a big-endian WAV file"},
		{8, "WAVE", "a WAV file"},
		{0, "OggS", "an Ogg file"},
		{0, "fLaC", "a FLAC file"},
		{0, "FORM", "an AIFF or other IFF file"},
		{0, "caff", "a Core Audio file"},
		{0, "MThd", "a MIDI file"},
		{0, "IMPM", "a tracker module"},
		{0, "Extended Module:", "a tracker module"},
		{1080, "M.K.", "a tracker module"},
		{0, "\x30\x26\xb2\x75", "a Windows Media file"},
		{0, "\x1a\x45\xdf\xa3", "a WebM or Matroska file"},
		{0, "\xff\xf1", "an AAC file"},
		{0, "ID3", "an MP3 file"},
		{0, "\xff\xfb", "an MP3 file"},
		{0, "\xff\xfa", "an MP3 file"},
		{0, "\xff\xf3", "an MP3 file"},
		{0, "\xff\xe3", "an MP3 file"},
	} {
		if len(head) > format.at && bytes.HasPrefix(head[format.at:], []byte(format.magic)) {
			return format.name
		}
	}
	if len(head) > 10 && string(head[:2]) == "BM" && string(head[6:10]) == "\x00\x00\x00\x00" {
		return "a BMP image"
	}
	return ""
}

// textFormat compiles its patterns on each call, since it runs only for a file that is being refused.
func textFormat(head []byte) string {
	for _, format := range []struct{ pattern, name string }{
		{`^version https://git-lfs`, "a Git LFS pointer (git lfs pull fetches the file itself)"},
		{`(?s)^<.*<SubTexture\b`, "a Sparrow or Starling XML atlas"},
		{`(?s)^(<.*)?<TextureAtlas\b`, "an XML texture atlas"},
		{`(?s)^(<.*)?<plist\b|^bplist`, "a Cocos2d or SpriteKit property list"},
		{`(?s)^(<.*)?<spriter_data\b`, "a Spriter project"},
		{`(?s)^(<.*)?<(tileset|map) `, "a Tiled map or tileset"},
		{`(?s)^(<.*)?<svg\b`, "an SVG drawing"},
		{`(?si)^(<.*)?<(!doctype html|html)\b`, "a web page"},
		{`^<[?!A-Za-z]`, "an XML file"},
		{`^\[gd_(resource|scene)`, "a Godot resource"},
		{`^%YAML|^fileFormatVersion:`, "a YAML file, such as a Unity asset"},
		{`(?m)^:format=\d+`, "a TexturePacker sheet for Unity"},
		{`^info face=`, "a BMFont font"},
		{`^[^{]*\n\s*(filter|format|size): ?\w+.*\n`, "a libGDX or Spine text atlas"},
		{`(?s)^[^{"]*\{[^"]*background(-position)?:`, "a CSS sprite sheet"},
		{`^(--.*\n\s*)*(local \w+ ?=|return \{)`, "a Lua table"},
		{`(?m)^LUT_3D_SIZE`, "a .cube LUT"},
		{`^GIMP Palette`, "a GIMP palette"},
		{`^JASC-PAL`, "a JASC palette"},
		{`^3DMESH|^(#.*\n\s*)*0( +\d+){2,} +1023\s`, "a .3dl LUT"},
		{`^CSPLUTV100`, "a cineSpace LUT"},
		{`^SPILUT`, "an .spi3d LUT"},
	} {
		if regexp.MustCompile(format.pattern).Match(head) {
			return format.name
		}
	}
	return ""
}
