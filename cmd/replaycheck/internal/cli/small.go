package cli

import (
	"fmt"

	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/sheetreport"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/snapshot"
)

// Trace is the trace verb.
type Trace struct {
	File string `arg:"" help:"A replay."`
	OneTarget
}

// Help implements kong.HelpProvider.
func (*Trace) Help() string {
	return "The columns, separated by tabs, are tick, entity, sheet, tag, frameOf and timeOf. Trace two builds or targets and diff the output."
}

// Run runs the verb.
func (t *Trace) Run(e *Env) error {
	file, err := fleet.OpenFile(t.File)
	if err != nil {
		return err
	}
	defer file.Close()
	return t.with(e, false, func(machine *target.Target) error {
		call := file.Call(protocol.Request{Op: protocol.Trace})
		call.Output = e.Stdout
		reply, err := machine.Ask(e.Context, call)
		if reply != nil {
			e.warn(reply.Warning)
		}
		return inFile(t.File, err)
	})
}

// Diff is the diff verb.
type Diff struct {
	Want string `arg:"" help:"A snapshot."`
	Got  string `arg:"" help:"Another snapshot, such as the other peer's after a desync."`
}

// Run runs the verb.
func (d *Diff) Run(e *Env) error {
	want, err := readAtMost(d.Want, snapfile.MaxSize+1)
	if err != nil {
		return err
	}
	got, err := readAtMost(d.Got, snapfile.MaxSize+1)
	if err != nil {
		return err
	}
	differences, err := snapshot.Diff(want, got)
	for _, difference := range differences {
		fmt.Fprintln(e.Stdout, difference)
	}
	return verdict(len(differences) > 0, inFile(d.Want+" and "+d.Got, err))
}

// Sheet is the sheet verb.
type Sheet struct {
	File string   `arg:"" help:"An .aseprite file, an Aseprite, TexturePacker, .atlas or TurtleBrains sheet, or a glTF model."`
	More []string `arg:"" optional:"" help:"Further sheets, to merge with the first into one character."`
	JSON bool     `name:"json" help:"Print JSON."`
	Rate int      `default:"60" placeholder:"N" help:"Ticks in a second. The default is 60."`
	Snap bool     `help:"Round durations to whole ticks, as the import option does."`
	Pose string   `placeholder:"CLIP:TICK" help:"Give the position of each node of a model, on a tick of a clip that is played once. CLIP is a name, or an index from 0."`

	Retime     []string `sep:"none" placeholder:"TAG=N,N,..." help:"Give each frame of a tag its length in ticks. May be repeated."`
	NestedTags bool     `help:"Play the repeats and direction of a tag inside another, as Aseprite does."`
	Animations bool     `help:"Make tags of TexturePacker's animations."`
	Multipack  bool     `help:"Add the pages in TexturePacker's related_multi_packs."`
	Pivots     bool     `help:"Make a slice of the frames' pivots or anchors."`
}

// Run runs the verb.
func (s *Sheet) Run(e *Env) error {
	if err := core.CheckRate(s.Rate); err != nil {
		return fmt.Errorf("--rate: %w", err)
	}
	return sheetreport.Print(e.Stdout, e.Stderr, s.File, sheetreport.Options{
		JSON: s.JSON, Snap: s.Snap, Rate: s.Rate, Merge: s.More, Retime: s.Retime, Pose: s.Pose,
		Import: sheetfile.Options{NestedTags: s.NestedTags, Animations: s.Animations, Multipack: s.Multipack, Pivots: s.Pivots},
	})
}

// Vet is the vet verb.
type Vet struct {
	Packages []string `arg:"" optional:"" name:"pkg" help:"Go package patterns. The default is --game, or ./..."`
}

// Help implements kong.HelpProvider.
func (*Vet) Help() string {
	return `It follows the code that systems and set-up can reach. The same check runs as:

    go vet -vettool=$(which replaycheck) ./...`
}

// Run runs the verb.
func (v *Vet) Run(e *Env) error {
	packages := v.Packages
	if len(packages) == 0 {
		if packages = []string{"./..."}; e.Game.Package != "" {
			packages = []string{e.Game.Package}
		}
	}
	return verdict(vet.Run(e.Context, packages, e.Stdout))
}

// Wasm is the hidden verb that runs a wasip1 worker.
type Wasm struct {
	File string `arg:""`
}

// Run runs the verb.
func (w *Wasm) Run(e *Env) error { return target.RunWasm(e.Context, w.File) }
