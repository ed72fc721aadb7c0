// Package worker runs a game for replaycheck.
//
// Games do not call it: replaycheck builds a small program around [Main] for
// each target, as "go test" does around tests. A module that vendors its
// dependencies and builds offline needs this package in its vendor folder:
//
//	import _ "github.com/sameframe/sameframe/worker"
package worker

import (
	"fmt"
	"os"

	"github.com/sameframe/sameframe/internal/work/serve"
	"github.com/sameframe/sameframe/sim"
)

// Main answers replaycheck over standard input and output until the input ends.
// It calls game afresh for each replay. What the game prints goes to standard error.
func Main(game func() (*sim.Game, error)) {
	out := os.Stdout
	os.Stdout = os.Stderr
	if err := serve.Serve(game, os.Stdin, out); err != nil {
		fmt.Fprintln(os.Stderr, "worker:", err)
		os.Exit(2)
	}
}
