package replayfile

import (
	"errors"
	"fmt"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/bounded"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// unplayed is the sheets of which a replay has only a stub so far.
type unplayed struct {
	sheets  map[sim.Name]int
	library []*anim.Sheet
	playing []sim.Name
}

// numberedSheet is a sheet and its index in the manifest.
type numberedSheet struct {
	index int
	sheet manifest.Sheet
}

// holdBack returns the world's manifest, with a stub for each sheet.
func (u *unplayed) holdBack(w *core.World) (m manifest.Manifest) {
	m, u.library = manifest.WithStubs(w.Game(), w.Library())
	u.sheets = make(map[sim.Name]int, len(m.Sheets))
	for i, sheet := range m.Sheets {
		u.sheets[sim.Name(core.NameOf(sheet.Name))] = i
	}
	return m
}

// take returns the sheets that w is the first to play.
func (u *unplayed) take(w *sim.World) (taken []numberedSheet) {
	library, ok := (*core.World)(w).Library().(interface {
		AppendPlaying([]sim.Name, *sim.World) []sim.Name
	})
	if !ok || len(u.sheets) == 0 {
		return nil
	}
	u.playing = library.AppendPlaying(u.playing[:0], w)
	for _, name := range u.playing {
		if i, waiting := u.sheets[name]; waiting {
			taken = append(taken, numberedSheet{i, manifest.OfSheet(u.library[i])})
			delete(u.sheets, name)
		}
	}
	return taken
}

func (r *Writer) writeNewSheets() {
	for _, s := range r.unplayed.take(r.world) {
		data, err := bounded.MarshalWithin(&r.budget, &s.sheet)
		if err != nil {
			r.fail(fmt.Errorf("sheet %q does not fit the replay beside those played before it: %w", s.sheet.Name, err))
			return
		}
		r.writeCompressed(sheetChunk, uint32(s.index), data)
	}
}

// readSheet puts a sheet in the place of its stub.
func (r *Reader) readSheet(c chunk) error {
	sheets := r.Header.Manifest.Sheets
	if c.number >= uint32(len(sheets)) || !sheets[c.number].IsStub() {
		return corrupt(c.place, "the header is not waiting for that sheet")
	}
	data, err := c.inflate(bounded.MaxBytes, bounded.MaxBytes, r.dictionary)
	if err != nil {
		return err
	}
	var sheet manifest.Sheet
	if err = bounded.UnmarshalWithin(&r.budget, data, &sheet); err == nil {
		err = sheet.Check()
	}
	if err == nil && (sheet.Name != sheets[c.number].Name || sheet.IsStub()) {
		err = errors.New("it is not the sheet that the header names")
	}
	if err != nil {
		return corrupt(c.place, err.Error())
	}
	sheets[c.number] = sheet
	return nil
}
