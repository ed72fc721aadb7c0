// Game is the duel in a window: against the computer, at one keyboard, online, or
// from a recording. Run it with --help for its modes.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	_ "github.com/sameframe/sameframe/cmd/game/internal/launch/early"
	"github.com/sameframe/sameframe/cmd/game/internal/window"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	code := window.Run(ctx, launch.MustParse(), os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}
