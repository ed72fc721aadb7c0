// Replaycheck records matches, verifies them on several machines, and names the
// tick, entity and field where they part. Run it with --help for its verbs.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/alecthomas/kong"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/cli"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

const description = `Records matches, verifies them on several machines, and names the tick, entity and field where they part.

Exit 0: everything matches. Exit 1: a divergence or a finding. Exit 2: something could not be checked.`

type commandLine struct {
	Game    string           `placeholder:"PKG" help:"The folder or import path of a package with func Game() (*sim.Game, error). The default is the bundled duel."`
	Timeout time.Duration    `default:"30s" placeholder:"D" help:"How long a worker may be silent before it is stopped. The default is 30s."`
	Version kong.VersionFlag `help:"Print the version."`

	Record  cli.Record  `cmd:"" help:"Record a match played by seeded bots, or from a script."`
	Verify  cli.Verify  `cmd:"" help:"Re-simulate replays, comparing both hashes on every tick."`
	Explore cli.Explore `cmd:"" help:"Search for play that no replay has reached yet, keep it, and verify it."`
	Inspect cli.Inspect `cmd:"" help:"Print a replay's header, its inputs, or the world at a tick."`
	Trace   cli.Trace   `cmd:"" help:"Print the frame and time of every animated entity on every tick."`
	Update  cli.Update  `cmd:"" help:"Record replays again from the same inputs, and say which changed."`
	Shrink  cli.Shrink  `cmd:"" help:"Find the shortest, simplest inputs that still fail."`
	Explain cli.Explain `cmd:"" help:"Say which peer of a saved desync left the rules, and where."`
	Diff    cli.Diff    `cmd:"" help:"Compare two snapshots field by field."`
	Sheet   cli.Sheet   `cmd:"" help:"Print a sprite sheet's frame data in ticks."`
	Vet     cli.Vet     `cmd:"" help:"Find code that can break determinism."`
	Soak    cli.Soak    `cmd:"" help:"Play netplay matches between bots on a simulated network."`
	Peer    cli.Peer    `cmd:"" help:"Play one headless bot over real UDP."`
	Wasm    cli.Wasm    `cmd:"" hidden:"" name:"run-wasm-worker"`
}

func main() {
	if vet.IsVetTool(os.Args[1:]) {
		vet.VetToolMain()
	}
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	env, release := cli.NewEnv()
	defer release()

	var line commandLine
	parser := kong.Must(&line, kong.Name("replaycheck"), kong.Description(description),
		kong.Vars{"version": version()}, kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}))
	verb, err := parser.Parse(args)
	if err != nil {
		return env.Exit(misuse(parser, args, err))
	}
	if line.Timeout <= 0 {
		return env.Exit(fmt.Errorf("--timeout is %v; use a positive duration, such as 30s", line.Timeout))
	}
	env.Timeout = line.Timeout
	env.Game = fleet.Game{Package: line.Game, Bundled: duel.Game, BundledPackage: gobuild.Module + "/examples/duel"}
	return env.Exit(verb.Run(env))
}

// misuse points to the help that fits a command line, and prints it for an empty one.
func misuse(parser *kong.Kong, args []string, err error) error {
	command := "replaycheck"
	if failure, ok := errors.AsType[*kong.ParseError](err); ok {
		if verb := failure.Context.Selected(); verb != nil {
			command += " " + verb.Name
		} else if len(args) == 0 {
			parser.Stdout = os.Stderr
			return errors.Join(failure.Context.PrintUsage(false), errors.New("name one of these commands"))
		}
	}
	return fmt.Errorf("%w; see %s --help", err, command)
}

func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		module = info.Main.Version
	}
	return fmt.Sprintf("replaycheck %s, replay format %d, worker protocol %d, built with %s for %s/%s",
		module, replayfile.Version, protocol.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}
