package desync

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fields"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// Verdict is who left the rules.
type Verdict string

// The verdicts.
const (
	Local  Verdict = "local"
	Remote Verdict = "remote"
	Both   Verdict = "both"
	// Machines means that targets play the tick differently, and Game that one target does from run to run.
	Machines Verdict = "machines"
	Game     Verdict = "game"
	Unknown  Verdict = "unknown"
)

// Explanation is what became known of a desync.
type Explanation struct {
	Folder  string   `json:"folder"`
	Tick    sim.Tick `json:"tick"`
	Verdict Verdict  `json:"verdict"`
	// RemotePeer is as in "player 1", if the folder says.
	RemotePeer string `json:"remote_peer,omitempty"`
	// Revision is the one whose rules were played, or "" for today's.
	Revision string  `json:"revision,omitempty"`
	Runs     []Run   `json:"runs"`
	Fields   []Field `json:"fields"`
	// System is the first that writes one of the fields on Tick or, for [Machines], the first that differs.
	System string   `json:"system,omitempty"`
	Notes  []string `json:"notes,omitempty"`

	rate      int
	hasRemote bool
}

// Run is one target's own verdict.
type Run struct {
	Target  string  `json:"target"`
	Verdict Verdict `json:"verdict"`
	// Message says why it is [Unknown].
	Message string `json:"message,omitempty"`
}

// Field is a value on which the peers differ. A value that is not known is "".
type Field struct {
	Entity string `json:"entity"`
	Path   string `json:"path"`
	Local  string `json:"local"`
	Remote string `json:"remote,omitempty"`
	Rules  string `json:"rules,omitempty"`
	// Systems change it on the desync's tick, by the rules.
	Systems []string `json:"systems,omitempty"`
}

// Explain plays the desync on each of the members, which are built at revision, or today if that is "".
func (f *Folder) Explain(ctx context.Context, members []fleet.Member, revision string) *Explanation {
	x := &Explanation{
		Folder: f.path, Tick: f.tick, Verdict: Unknown, RemotePeer: f.remoteName, Revision: revision,
		Runs: []Run{}, Fields: []Field{}, rate: f.header.Manifest.Rate, hasRemote: f.remote.Snapshot != nil,
	}
	if f.header.FromSnapshot && f.header.Start == f.tick {
		x.list(f.differences(nil))
		x.note("its replay starts from the local peer's world of that very tick, so there is nothing to play; ask the other player for their folder")
		return x
	}
	var runs []*run
	for _, m := range members {
		if m.Target == nil {
			continue
		}
		if r, err := f.play(ctx, m.Target); err != nil {
			x.Runs = append(x.Runs, Run{m.Name, Unknown, err.Error()})
		} else {
			x.Runs, runs = append(x.Runs, Run{Target: m.Name, Verdict: r.verdict}), append(runs, r)
		}
	}
	if len(runs) == 0 {
		x.list(f.differences(nil))
		x.note("%s, and --targets their machine; the local peer's was %s", f.askForRevision(), f.header.Platform())
		return x
	}
	x.conclude(ctx, runs)
	return x
}

func (f *Folder) askForRevision() string {
	if f.header.Revision == "" {
		return fmt.Sprintf("give --against the revision that the peers played (version %q)", f.header.Manifest.Version)
	}
	return fmt.Sprintf("give --against the revision that the peers played (%.12s)", f.header.Revision)
}

// differences are those between the local world and the remote one or, without that, r's.
func (f *Folder) differences(r *run) []snapshot.Difference {
	other := f.remote
	if other.Snapshot == nil && r != nil {
		other = r.probe.Result()
	}
	differences, _ := capture.Compare(f.local, other)
	return differences
}

func (x *Explanation) list(differences []snapshot.Difference) (places []place) {
	for _, d := range differences {
		x.Fields = append(x.Fields, Field{Entity: fields.Owner(core.Entity(d.Entity)), Path: d.Path, Local: d.Want, Remote: d.Got})
		places = append(places, place{core.Entity(d.Entity), d.Path})
	}
	return places
}

func (x *Explanation) note(format string, args ...any) {
	x.Notes = append(x.Notes, fmt.Sprintf(format, args...))
}

func (x *Explanation) conclude(ctx context.Context, runs []*run) {
	r := runs[max(0, slices.IndexFunc(runs, func(r *run) bool { return r.verdict == Game }))]
	places := x.list(r.differences(r))
	each, all := writers(r.probe, places)
	x.Verdict, x.System = r.verdict, cmp.Or(all...)
	if other := slices.IndexFunc(runs, func(o *run) bool { return !same(o.probe.Result(), r.probe.Result()) }); other >= 0 && r.verdict != Game {
		x.Verdict, x.System = Machines, firstToDiffer(r.probe, runs[other].probe, places)
	}
	if slices.ContainsFunc(places, func(p place) bool { return isInput(p.path) }) {
		x.Verdict = Unknown
	}
	ruled := map[place]string{}
	strayed, _ := capture.Compare(r.local, r.probe.Result())
	for _, d := range strayed {
		ruled[place{core.Entity(d.Entity), d.Path}] = d.Got
	}
	for i, p := range places {
		field := &x.Fields[i]
		if field.Systems = each[p]; slices.Contains([]Verdict{Local, Remote, Both}, x.Verdict) {
			field.Rules = cmp.Or(ruled[p], field.Local)
		}
		if !x.hasRemote {
			field.Remote = ""
		}
	}
	switch x.Verdict {
	case Game:
		x.note("two runs from the same inputs differ on %s, so the game depends on something outside the world, such as map order or a clock", r.target.Name)
	case Unknown:
		x.note("the peers played this tick with different inputs, and the replay has only the local peer's; ask the other player for their folder")
	case Machines:
		x.note("machines usually differ in floats, or in the width of int")
	default:
		x.noteGaps(ctx, r, places)
		x.noteDoubts(ctx, r, len(runs))
	}
}

func isInput(path string) bool { return strings.HasPrefix(path, "world.Input[") }

// noteGaps says why no field or no system is named.
func (x *Explanation) noteGaps(ctx context.Context, r *run, places []place) {
	switch {
	case !x.hasRemote:
		x.note("the folder has no %s, so the remote peer's values are unknown; its own folder has them", remoteFile)
	case len(places) == 0:
		x.note("the two snapshots are alike, so the peers differed only in what their sheets show")
	}
	if x.System == "" && len(places) > 0 {
		x.note("by the rules no system changes that on this tick, so the peer runs other code, or wrote to the world between ticks")
		if system, tick := r.earlierWriter(ctx, places[0]); system != "" {
			x.note("%s was written earlier by system %q, on tick %d", places[0].path, system, tick)
		}
	}
}

// noteDoubts says what could make an honest peer look guilty.
func (x *Explanation) noteDoubts(ctx context.Context, r *run, machines int) {
	if fault := r.rollbackFault(ctx); fault != nil {
		x.note("the game fails the rollback check at tick %d, in system %q: it keeps state outside the world, so that peer may have done nothing wrong", fault.Tick, fault.System)
	}
	for _, change := range r.changes {
		x.note("since the desync, %v", change)
	}
	if len(r.changes) > 0 || x.Verdict == Both && x.Revision == "" {
		x.note("these may not be the rules of that match; %s", r.askForRevision())
	}
	if machines == 1 {
		x.note("only %s was tried, and the local peer was on %s; --targets auto shows whether the peer's machine is the cause", r.target.Name, r.header.Platform())
	}
}
