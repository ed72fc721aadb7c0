package recheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
)

// Review sums up what recording some replays again would accept. The zero value is empty.
type Review struct {
	changes    []manifest.Change
	behaviours []behaviour
}

// behaviour is something that differs in some replays, with the first of them as its example.
type behaviour struct {
	subject, example string
	replays          int
}

// Add takes in one replay's changes, and its mismatch if it has one.
func (r *Review) Add(path string, changes []manifest.Change, f *verify.Finding) {
	for _, change := range changes {
		if !slices.Contains(r.changes, change) {
			r.changes = append(r.changes, change)
		}
	}
	if f == nil || f.Kind != verify.Mismatch {
		return
	}
	differences, _ := f.Differences()
	if len(differences) == 0 {
		r.count("something that no stored snapshot shows", fmt.Sprintf("%s on tick %d", path, f.Tick))
	}
	counted := map[string]bool{}
	for _, d := range differences {
		if counted[d.Path] {
			continue
		}
		counted[d.Path] = true
		where := fmt.Sprintf("%s on tick %d", path, f.Want.Tick)
		if d.Entity != (sim.Entity{}) {
			where += fmt.Sprintf(", entity %v", d.Entity)
		}
		r.count(d.Path, fmt.Sprintf("%s: %s, now %s", where, d.Want, d.Got))
	}
}

func (r *Review) count(subject, example string) {
	at := slices.IndexFunc(r.behaviours, func(b behaviour) bool { return b.subject == subject })
	if at < 0 {
		at, r.behaviours = len(r.behaviours), append(r.behaviours, behaviour{subject: subject, example: example})
	}
	r.behaviours[at].replays++
}

// Lines lists each change once, and then what plays differently. They are safe for a terminal.
func (r *Review) Lines() (lines []string) {
	const mostBehaviours = 12
	for _, change := range r.changes {
		// A replay that played the sheet says how it changed.
		sheet, unplayed := strings.CutSuffix(change.Subject, manifest.NotPlayed)
		if !unplayed || !slices.ContainsFunc(r.changes, func(c manifest.Change) bool { return strings.HasPrefix(c.Subject, sheet+":") }) {
			lines = append(lines, change.String())
		}
	}
	return append(lines, say.First(r.behaviours, mostBehaviours, func(b behaviour) string {
		return say.Text(fmt.Sprintf("%s differs in %s (%s)", b.subject, say.Count(b.replays, "replay"), b.example))
	})...)
}
