package netplay

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// notes are the game's own texts in one recording.
type notes struct {
	ask func(*sim.World) map[string]string
	// first is what stands in the header.
	first map[string]string
	// failure is a panic in ask, which is reported with the replay's end.
	failure error
}

func (n *notes) current(w *sim.World) map[string]string {
	defer panicToError("Options.Notes", &n.failure)
	return n.ask(w)
}

// opening returns the notes for the header. If one is refused it returns none, and
// leaves them all to closing, which keeps the sound ones and reports the other.
func (n *notes) opening(w *sim.World) replayfile.Notes {
	if n.ask == nil {
		return nil
	}
	checked, _ := replayfile.NotesOf(n.current(w))
	n.first = checked.Map()
	return checked
}

// closing writes the notes that are new or have changed.
func (n *notes) closing(w *sim.World, to *replayfile.Writer) (err error) {
	if n.ask == nil || (*core.World)(w).Broken() {
		return nil
	}
	last := n.current(w)
	err = n.failure
	for _, name := range slices.Sorted(maps.Keys(last)) {
		if text, written := n.first[name]; !written || text != last[name] {
			err = cmp.Or(err, to.SetNote(name, last[name]))
		}
	}
	if err != nil {
		return fmt.Errorf("the replay lacks a note: %w", err)
	}
	return nil
}
