package manifest

import (
	"errors"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Playback returns a world that holds only the image's playback rows, and plays
// them with the manifest's timing. It shows what a recording's build showed,
// without that build.
func (m *Manifest) Playback(image *core.Image) (*sim.World, error) {
	// A frame takes a byte of a header and hundreds in a sheet; a sheet costs as much as 32 frames.
	const mostParts, sheetParts = 1 << 18, 32
	var sheets []*anim.Sheet
	parts := 0
	for _, s := range m.Sheets {
		if s.IsStub() {
			continue
		}
		if parts += sheetParts + len(s.Durations) + 2*len(s.Tags); parts > mostParts {
			return nil, errors.New("the recorded sheets are too large to play")
		}
		d := anim.SheetSpec{Name: s.Name, Pages: []anim.Page{{Size: anim.Size{W: 1, H: 1}}}}
		d.Frames = make([]anim.Frame, 0, len(s.Durations))
		for _, duration := range s.Durations {
			d.Frames = append(d.Frames, anim.Frame{Rect: anim.Rect{W: 1, H: 1}, Duration: anim.Time(duration)})
		}
		for _, t := range s.Tags {
			d.Tags = append(d.Tags, anim.Tag(t))
		}
		sheet, err := anim.NewSheet(d)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	g := sim.NewGame(sim.Config{Name: image.Game, Rate: image.Rate, Players: 1})
	anim.Install(g, sheets...)
	rows := *image
	rows.Tables = slices.DeleteFunc(slices.Clone(image.Tables), func(t core.TableImage) bool { return t.Name != "anim.playback" })
	w, _, err := (*core.Game)(g).Restore(&rows)
	return (*sim.World)(w), err
}
