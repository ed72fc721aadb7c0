package desync

import (
	"context"
	"maps"
	"slices"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fields"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/statediff"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// place is a field or, if path is a table's name, a row.
type place struct {
	entity core.Entity
	path   string
}

// valuesAt reads some places of a world. It has no entry for one that is absent.
func valuesAt(world capture.State, places []place) map[place]string {
	wanted, owners := map[place]bool{}, map[core.Entity]bool{}
	for _, p := range places {
		wanted[p], owners[p.entity] = true, true
	}
	values := map[place]string{}
	image, err := snapfile.Decode(world.Snapshot)
	if err != nil {
		return values
	}
	for _, v := range fields.List(image, nil, func(e core.Entity, _ string) bool { return owners[e] }) {
		if field := (place{v.Entity, v.Path}); wanted[field] {
			values[field] = v.Text
		}
		if row := (place{v.Entity, v.Table}); wanted[row] {
			values[row] = statediff.Present
		}
	}
	return values
}

// writers lists, for each place, the systems that change it in a tick, and also all of those in their order.
func writers(tick *protocol.TickProbe, places []place) (each map[place][]string, all []string) {
	each = map[place][]string{}
	var before map[place]string
	for _, stage := range tick.Stages {
		after := valuesAt(stage.Capture, places)
		for _, p := range places {
			// The step itself sets the inputs, before the first system.
			if stage.System != "" && after[p] != before[p] && !isInput(p.path) {
				each[p], all = append(each[p], stage.System), append(all, stage.System)
			}
		}
		before = after
	}
	return each, slices.Compact(all)
}

// firstToDiffer names the system after which two machines' runs of a tick first differ in the places.
func firstToDiffer(a, b *protocol.TickProbe, places []place) string {
	for i := range min(len(a.Stages), len(b.Stages)) {
		if !maps.Equal(valuesAt(a.Stages[i].Capture, places), valuesAt(b.Stages[i].Capture, places)) {
			return a.Stages[i].System
		}
	}
	return ""
}

// earlierWriter finds, by bisection, a tick on which a place took the value that it has at the desync.
func (r *run) earlierWriter(ctx context.Context, p place) (system string, tick sim.Tick) {
	places := []place{p}
	final := valuesAt(r.probe.Result(), places)[p]
	isFinal := func(tick sim.Tick) bool {
		world, err := r.worldAt(ctx, tick)
		return err != nil || valuesAt(world, places)[p] == final
	}
	before, after := r.header.Start, r.tick
	if isFinal(before) {
		return "", 0
	}
	for after-before > 1 {
		if middle := before + (after-before)/2; isFinal(middle) {
			after = middle
		} else {
			before = middle
		}
	}
	if probe, err := r.probeTick(ctx, after); err == nil {
		if _, systems := writers(probe, places); len(systems) > 0 {
			return systems[len(systems)-1], after
		}
	}
	return "", 0
}
