package sheetfile

import (
	"math/big"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/state/core"
)

// These repeat limits of package anim, so that an error can name its place in the file.
const (
	maxPixels = 1 << 20
	maxRepeat = 65535
)

// maxPages bounds the pictures that one sheet has a loader read.
const maxPages = 4096

const defaultDuration = 100 * anim.Millisecond

func coordinate(v jsondoc.Value) int32 { return int32(v.IntIn(-maxPixels, maxPixels)) }

func length(v jsondoc.Value, least int) int32 { return int32(v.IntIn(least, maxPixels)) }

func readPoint(v jsondoc.Value) anim.Point {
	return anim.Point{X: coordinate(v.Get("x")), Y: coordinate(v.Get("y"))}
}

func readSize(v jsondoc.Value, least int) anim.Size {
	return anim.Size{W: length(v.Get("w"), least), H: length(v.Get("h"), least)}
}

// readRect reads x, y, w and h, with both sides at least least.
func readRect(v jsondoc.Value, least int) anim.Rect {
	at, size := readPoint(v), readSize(v, least)
	return anim.Rect{X: at.X, Y: at.Y, W: size.W, H: size.H}
}

func inside(r anim.Rect, image anim.Size) bool {
	return r.X >= 0 && r.Y >= 0 && r.X+r.W <= image.W && r.Y+r.H <= image.H
}

// checkName fails at v for a name that state cannot refer to.
func checkName(v jsondoc.Value, name string) string {
	if err := core.CheckText(name); err != nil {
		v.Fail("the name %w", err)
	}
	return name
}

// checkOptionalName reads a name that may be empty.
func checkOptionalName(v jsondoc.Value) string {
	if v.Text() == "" {
		return ""
	}
	return checkName(v, v.Text())
}

// checkVersion refuses a file from a later version of its format.
func checkVersion(v jsondoc.Value) {
	if v.Rat().Cmp(big.NewRat(1, 1)) > 0 {
		v.Fail("%s is newer than this program reads; save the file as version 1", v)
	}
}

// maxListed bounds each of a file's tags, slices, sequences and layers. They
// cost far more in memory than in the file, and so have a lower limit than frames.
const maxListed = 1 << 16

func tooMany(v jsondoc.Value, before, limit int, what string) bool {
	over := before+v.Len() > limit
	if over {
		v.Fail("more than the limit of %d %s; split the sheet", limit, what)
	}
	return over
}

// relative returns a path with forward slashes, and whether it is neither absolute nor a URL.
func relative(ref string) (string, bool) {
	ref = strings.ReplaceAll(ref, `\`, "/")
	first, _, _ := strings.Cut(ref, "/")
	return ref, first != "" && !strings.Contains(first, ":")
}
