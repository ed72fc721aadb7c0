package manifest

import (
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/core"
	"github.com/sameframe/sameframe/sim"
)

// Playback returns a world that holds only the image's playback rows, and plays
// them with the manifest's timing. It shows what a recording's build showed,
// without that build.
func (m *Manifest) Playback(image *core.Image) (*sim.World, error) {
	var sheets []*anim.Sheet
	for _, s := range m.Sheets {
		d := anim.Definition{Name: s.Name, Pages: []anim.Page{{Size: anim.Size{W: 1, H: 1}}}}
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
