package netplay

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/format/manifest"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// A refusal names the differences of at most mostSheetsNamed sheets, which share mostSheetLines between them.
const mostSheetsNamed, mostSheetLines = 64, 50

// build is what two peers must share to play together.
type build struct {
	summary summary
	sheets  []*anim.Sheet
}

// summary stands for a build in a join. It has only a name and a digest of each sheet.
type summary struct {
	Manifest manifest.Manifest `msgpack:"manifest"`
	// Ends says that the rules end the match.
	Ends bool `msgpack:"ends"`
}

// inquiryMessage asks a guest for the sheets whose digests differ, by their indexes in its summary.
type inquiryMessage struct {
	Sheets []int `msgpack:"sheets"`
}

// sheetMessage is one of them. It is still only a digest if it is too large to send.
type sheetMessage struct {
	Sheet manifest.Sheet `msgpack:"sheet"`
}

// comparison is a join whose build may differ from the host's.
type comparison struct {
	join *joinMessage
	// awaited are the host's versions of the sheets that the guest has yet to send.
	awaited []*anim.Sheet
	// differences are those found so far. Each sheet gets one, of at most linesEach parts.
	differences            []string
	linesEach, sheetsNamed int
}

// describeBuild takes its time when a session is opened, so that no update has to.
func describeBuild(g *sim.Game) build {
	game := (*core.Game)(g)
	m, sheets := manifest.WithStubs(game, game.Library())
	return build{summary{m, game.Ending() != nil}, sheets}
}

func spellDifference(subject string, atHost, atGuest any) string {
	return say.Text(fmt.Sprintf("%s is %v at the host and %v at the guest", subject, atHost, atGuest))
}

func spellChange(c manifest.Change) string { return spellDifference(c.Subject, c.Was, c.Now) }

// compareBuilds names what a join's summary shows to differ, and asks for the sheets that it cannot explain.
func (h *host) compareBuilds(p *peer, join *joinMessage) {
	own, theirs := &h.build.summary, join.Build
	join.Build = summary{}
	indexes := map[string]int{}
	for i, sheet := range own.Manifest.Sheets {
		indexes[sheet.Name] = i
	}
	c, inquiry := &comparison{join: join}, &inquiryMessage{}
	for i, sheet := range theirs.Manifest.Sheets {
		at, known := indexes[sheet.Name]
		delete(indexes, sheet.Name)
		if known && sheet.Digest != own.Manifest.Sheets[at].Digest {
			theirs.Manifest.Sheets[i] = own.Manifest.Sheets[at]
			c.awaited, inquiry.Sheets = append(c.awaited, h.build.sheets[at]), append(inquiry.Sheets, i)
		}
	}
	for _, change := range manifest.Compare(&own.Manifest, &theirs.Manifest) {
		c.differences = append(c.differences, spellChange(change))
	}
	if own.Ends != theirs.Ends {
		declared := map[bool]string{true: "declared", false: "absent"}
		c.differences = append(c.differences, spellDifference("EndWhen", declared[own.Ends], declared[theirs.Ends]))
	}
	p.comparison = c
	if len(c.awaited) == 0 || p.tryPost(inquiry) != nil {
		h.concludeComparison(p)
		return
	}
	c.linesEach = max(mostSheetLines/len(c.awaited), 2)
}

func (h *host) handleSheet(p *peer, m *sheetMessage) bool {
	c := p.comparison
	own := c.awaited[0]
	if m.Sheet.Name != own.Name() || m.Sheet.Check() != nil {
		return false
	}
	c.awaited = c.awaited[1:]
	var lines []string
	if m.Sheet.IsStub() {
		lines = []string{say.Text(fmt.Sprintf("sheet %q differs, and is too large to compare", own.Name()))}
	} else {
		lines = say.First(manifest.CompareSheets(manifest.OfSheet(own), m.Sheet), c.linesEach, spellChange)
	}
	// Two digests also differ where one sheet only repeats a key, which changes no frame.
	if len(lines) > 0 {
		c.differences = append(c.differences, strings.Join(lines, "; "))
		c.sheetsNamed++
	}
	if len(c.awaited) == 0 || c.sheetsNamed == mostSheetsNamed {
		h.concludeComparison(p)
	}
	return true
}

// concludeComparison refuses the guest, or lets its request be decided on.
func (h *host) concludeComparison(p *peer) {
	c := p.comparison
	p.comparison = nil
	c.differences = append(c.differences, say.First(c.awaited, mostSheetsNamed, func(s *anim.Sheet) string {
		return say.Text(fmt.Sprintf("sheet %q differs", s.Name()))
	})...)
	if len(c.differences) == 0 {
		p.request, p.since = c.join, h.port.Now
		return
	}
	h.refuse(p, fmt.Errorf("%w: %s; run the same build on both", ErrIncompatible, strings.Join(c.differences, "; ")))
}

func (f *follower) handleInquiry(_ *peer, m *inquiryMessage) bool {
	if slices.ContainsFunc(m.Sheets, func(i int) bool { return i < 0 || i >= len(f.build.sheets) }) {
		return false
	}
	f.owedSheets = m.Sheets
	return true
}

// answerInquiry packs at most one sheet in an update, and only as fast as they leave.
func (f *follower) answerInquiry() {
	const mostChunksWaiting = 128
	if len(f.owedSheets) == 0 || f.host.Undelivered(sheetKind) > mostChunksWaiting {
		return
	}
	i := f.owedSheets[0]
	f.owedSheets = f.owedSheets[1:]
	if f.host.tryPost(&sheetMessage{manifest.OfSheet(f.build.sheets[i])}) != nil {
		f.host.post(&sheetMessage{f.build.summary.Manifest.Sheets[i]})
	}
}
