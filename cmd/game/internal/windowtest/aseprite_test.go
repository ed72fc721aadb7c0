package windowtest

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/examples/duel"
	ase "github.com/sameframe/sameframe/internal/files/ase/asetest"
)

// blockFighter is the duel's fighter as an .aseprite file, in one colour, with spare frames at the end.
func blockFighter(spare int, color ...byte) []byte {
	d := sheetfile.MustLoadSheet(duel.Files(), "fighter.json", sheetfile.Options{}).Spec()
	w, h := int(d.Frames[0].Canvas.W), int(d.Frames[0].Canvas.H)
	var tags []ase.Tag
	for _, t := range d.Tags {
		tags = append(tags, ase.Tag{Name: t.Name, From: t.From - 1, To: t.To - 1, Repeat: t.Repeat, Direction: uint8(t.Direction)})
	}
	chunks := [][]byte{ase.Tags(tags...), ase.Layer{}.Chunk(), ase.Cel{}.Pixels(w, h, slices.Repeat(color, w*h))}
	for _, slice := range d.Slices {
		var keys [][]int32
		for _, k := range slice.Keys {
			keys = append(keys, []int32{int32(k.Frame - 1), k.Bounds.X, k.Bounds.Y, k.Bounds.W, k.Bounds.H, k.Pivot.X, k.Pivot.Y})
		}
		chunks = append(chunks, ase.Slice(slice.Name, ase.HasPivot, keys...))
	}
	var frames [][]byte
	for _, frame := range append(d.Frames, make([]anim.Frame, spare)...) {
		frames = append(frames, ase.Frame(int(frame.Duration/anim.Millisecond), chunks...))
		chunks = [][]byte{ase.Cel{}.Link(0)}
	}
	return ase.Sprite{W: w, H: h}.File(frames...)
}

func TestTrainingReloadsAnAsepriteFile(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "art")
	w := open(t, "--assets", dir)
	w.until("the match", w.showsClock)
	shows := func(color uint32) func() bool {
		return func() bool { return slices.Contains(w.row(duel.Height-70), color) }
	}

	write(t, dir, "fighter.aseprite", blockFighter(0, 0, 255, 1, 255))
	w.until("a green fighter", shows(0x00ff01))
	longer := blockFighter(40, 255, 0, 254, 255)
	write(t, dir, "fighter.aseprite", longer[:len(longer)/2])
	w.alerts(`Kept the old files: .*fighter.aseprite: .*cut short`)
	write(t, dir, "fighter.aseprite", longer)
	w.until("a magenta fighter", shows(0xff00fe))

	assert.Equal(t, 0, w.quit())
}
