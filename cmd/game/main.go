// Game is the duel in a window: against the computer, at one keyboard, online, or
// from a recording. Run it with --help for its modes.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/sameframe/sameframe/internal/game"
	"github.com/sameframe/sameframe/internal/game/launch"
	_ "github.com/sameframe/sameframe/internal/game/launch/early"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := game.Run(ctx, launch.MustParse(), os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
