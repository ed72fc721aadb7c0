// Meet is the server by which players find each other: rooms, a relay, STUN and a
// game's page, on one port. Its bot tests a server. Run it with --help for its verbs.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/sameframe/sameframe/cmd/meet/internal/bot"
	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/internal/say"
)

const description = `Lets players meet by a link: behind any router, native or in a browser.

Exit 0: all is well. Exit 1: a bot's match parted. Exit 2: any other failure.`

type commandLine struct {
	Version kong.VersionFlag `help:"Print the version."`

	Serve serve       `cmd:"" help:"Run rooms, the relay and STUN, and serve a game's page."`
	Bot   bot.Command `cmd:"" help:"Play the duel headless in a room, to test a server and a network."`
}

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends the program at once.
	context.AfterFunc(ctx, stop)

	var line commandLine
	parser := kong.Must(&line, kong.Name("meet"), kong.Description(description), limitDefaults(), kong.Vars{"version": version()},
		kong.BindTo(ctx, (*context.Context)(nil)), kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}))
	verb, err := parser.Parse(args)
	if err != nil {
		err = fmt.Errorf("%w; see meet --help", err)
	} else {
		err = verb.Run()
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, bot.ErrFinding):
		return 1
	}
	fmt.Fprintln(os.Stderr, "meet:", say.Lines(err.Error()))
	return 2
}

func version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		module = info.Main.Version
	}
	return fmt.Sprintf("meet %s, protocol %d", module, frame.Version)
}
