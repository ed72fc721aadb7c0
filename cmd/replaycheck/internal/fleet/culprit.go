package fleet

import (
	"slices"

	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

type place struct {
	entity sim.Entity
	path   string
}

// places are the fields that differ at the end of a tick.
type places map[place]bool

func placesOf(differences []snapshot.Difference) places {
	p := places{}
	for _, d := range differences {
		// No system writes these: they follow from the rows and the tick.
		if d.Path != "frameOf" && d.Path != "timeOf" {
			p[place{d.Entity, d.Path}] = true
		}
	}
	return p
}

// differ reports whether two states differ in one of the places, or in a row that holds one.
func (p places) differ(a, b capture.State) bool {
	differences, _ := capture.Compare(a, b)
	return slices.ContainsFunc(differences, func(d snapshot.Difference) bool {
		if p[place{d.Entity, d.Path}] {
			return true
		}
		for other := range p {
			if other.entity == d.Entity && len(other.path) > len(d.Path) && other.path[:len(d.Path)+1] == d.Path+"." {
				return true
			}
		}
		return false
	})
}

func (p places) writtenBy(run *protocol.TickProbe, stage int) bool {
	return stage > 0 && p.differ(run.Stages[stage-1].Capture, run.Stages[stage].Capture)
}

func stageOf(run *protocol.TickProbe, system string) int {
	return slices.IndexFunc(run.Stages, func(s protocol.Stage) bool { return s.System == system })
}

// culprit names the system that first wrote a differing value, given the same
// tick on two builds whose lists of systems need not be the same.
func culprit(want, got *protocol.TickProbe, differences []snapshot.Difference) string {
	if len(got.Stages) == 1 {
		return protocol.SetupStage
	}
	p := placesOf(differences)
	for i, stage := range got.Stages {
		j := stageOf(want, stage.System)
		if j < 0 && p.writtenBy(got, i) {
			return stage.System
		}
		if j >= 0 && p.differ(want.Stages[j].Capture, stage.Capture) && (p.writtenBy(got, i) || p.writtenBy(want, j)) {
			return stage.System
		}
	}
	for j, stage := range want.Stages {
		if stageOf(got, stage.System) < 0 && p.writtenBy(want, j) {
			return stage.System
		}
	}
	return ""
}

// firstWriter is culprit with only one run to go by. It answers only if a single
// system wrote the differing fields.
func firstWriter(run *protocol.TickProbe, differences []snapshot.Difference) string {
	if len(run.Stages) == 1 {
		return protocol.SetupStage
	}
	p, writer := placesOf(differences), ""
	for i, stage := range run.Stages {
		if p.writtenBy(run, i) {
			if writer != "" {
				return ""
			}
			writer = stage.System
		}
	}
	return writer
}
