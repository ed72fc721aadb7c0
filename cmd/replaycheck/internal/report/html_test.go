package report_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// moments has one entity show these frames from tick 0, which has no inputs.
func moments(frames ...int) (all []protocol.Moment) {
	for tick, frame := range frames {
		m := protocol.Moment{Tick: sim.Tick(tick), Shown: []capture.Shown{{Entity: 1<<32 | 1, Sheet: "hero", Tag: "jab", Frame: frame}}}
		if tick > 0 {
			m.Inputs = []sim.Input{1}
		}
		all = append(all, m)
	}
	return all
}

func diverged(target string, fields ...report.Field) report.Result {
	return report.Result{Target: target, Status: report.Diverged, End: 4, Divergence: &report.Divergence{
		Kind: report.Mismatch, Tick: 2, Reference: "linux/amd64", ReferenceTick: 2, Fields: fields,
		Timeline: moments(5, 5, 5, 6, 6), ReferenceTimeline: moments(5, 5, 6, 6),
	}}
}

func TestPageSetsEachTargetBesideTheReference(t *testing.T) {
	r := report.Report{Replays: []report.Replay{{Path: "a.replay", Rate: 60, Buttons: []string{"punch"}, Results: []report.Result{
		diverged("linux/arm64", report.Field{Path: "bout.Clock", Want: "3", Got: "4"}),
		diverged("js/wasm", report.Field{Path: "bout.Round", Want: "1", Got: "2"}),
	}}}}
	var page strings.Builder

	require.NoError(t, r.WriteHTML(&page))

	for _, want := range []string{
		`<td>bout.Clock</td><td>3</td><td class="differs">4</td><td>3</td>`,
		`<td>bout.Round</td><td>1</td><td>1</td><td class="differs">2</td>`,
		`punch</th><td></td><td colspan="4" class="held"`,
		// The reference ends a tick early, which is no difference.
		`<td colspan="2" class="frame" title="hero/jab frame 6">6</td><td></td></tr>`,
		`<td colspan="1" class="differs" title="hero/jab frame 5">5</td><td colspan="2" class="frame" title="hero/jab frame 6">6</td></tr>`,
	} {
		assert.Contains(t, page.String(), want)
	}
	assert.Equal(t, 2, strings.Count(page.String(), `href="#finding-1"`))
}
