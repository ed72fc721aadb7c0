package recheck

import (
	"bytes"
	"fmt"

	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// Advice follows any report that a game differs from itself.
const Advice = "the game depends on something outside the world, such as a captured variable or map order; replaycheck vet looks for such code"

// Contrast words how two recordings that one build made of the same inputs differ: a headline, then details.
func Contrast(first, second []byte) []string {
	const mostLines = 12
	lines := []string{"differs from itself"}
	a, badFirst := replayfile.Open(bytes.NewReader(first))
	b, badSecond := replayfile.Open(bytes.NewReader(second))
	if badFirst == nil && badSecond == nil {
		if tick, parted := part(a, b); parted {
			lines[0] += fmt.Sprintf(" at tick %d", tick)
			lines = append(lines, say.First(nextDifferences(a, b), mostLines, func(d snapshot.Difference) string {
				d.Path = fmt.Sprintf("%s on tick %d", d.Path, a.Tick())
				return d.String()
			})...)
		}
		lines = append(lines, say.First(manifest.Compare(&a.Header.Manifest, &b.Header.Manifest), mostLines, func(c manifest.Change) string {
			return "from one process to the next, " + c.String()
		})...)
	}
	return append(lines, Advice)
}

// part reads on to the first tick whose hashes differ.
func part(a, b *replayfile.Reader) (sim.Tick, bool) {
	if a.Header.StateHash != b.Header.StateHash || a.Header.PlaybackHash != b.Header.PlaybackHash {
		return a.Tick(), true
	}
	for {
		x, firstEnded := a.Next()
		y, secondEnded := b.Next()
		if firstEnded != nil || secondEnded != nil {
			return 0, false
		}
		if x.StateHash != y.StateHash || x.PlaybackHash != y.PlaybackHash {
			return x.Tick, true
		}
	}
}

// nextDifferences reads on to the first stored snapshots that differ.
func nextDifferences(a, b *replayfile.Reader) (found []snapshot.Difference) {
	for {
		x, _ := a.Stored()
		y, _ := b.Stored()
		if x != nil && y != nil {
			found = capture.Diff(x, y)
		}
		if found != nil {
			return found
		}
		_, firstEnded := a.Next()
		if _, secondEnded := b.Next(); firstEnded != nil || secondEnded != nil {
			return nil
		}
	}
}
