package capture

import (
	"slices"

	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// Stage is the state after a system, or after [core.SetupName]. A tick's stages
// start with the previous tick's state, whose System is "".
type Stage struct {
	System  string `json:"system"`
	Capture State  `json:"capture"`
}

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
func (p places) differ(a, b State) bool {
	differences, _ := Compare(a, b)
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

func (p places) writtenBy(run []Stage, stage int) bool {
	return stage > 0 && p.differ(run[stage-1].Capture, run[stage].Capture)
}

func stageOf(run []Stage, system string) int {
	return slices.IndexFunc(run, func(s Stage) bool { return s.System == system })
}

// Culprit names the system that first wrote a differing value, given the same
// tick on two builds whose lists of systems need not be the same.
func Culprit(want, got []Stage, differences []snapshot.Difference) string {
	if len(got) == 1 {
		return core.SetupName
	}
	p := placesOf(differences)
	for i, stage := range got {
		j := stageOf(want, stage.System)
		if j < 0 && p.writtenBy(got, i) {
			return stage.System
		}
		if j >= 0 && p.differ(want[j].Capture, stage.Capture) && (p.writtenBy(got, i) || p.writtenBy(want, j)) {
			return stage.System
		}
	}
	for j, stage := range want {
		if stageOf(got, stage.System) < 0 && p.writtenBy(want, j) {
			return stage.System
		}
	}
	return ""
}

// OnlyWriter is [Culprit] with only one run to go by. It answers only if a single
// system wrote the differing fields.
func OnlyWriter(run []Stage, differences []snapshot.Difference) string {
	if len(run) == 1 {
		return core.SetupName
	}
	p, writer := placesOf(differences), ""
	for i, stage := range run {
		if p.writtenBy(run, i) {
			if writer != "" {
				return ""
			}
			writer = stage.System
		}
	}
	return writer
}
