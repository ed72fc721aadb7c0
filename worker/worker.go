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

	"github.com/sameframe/sameframe/internal/play/explore"
	"github.com/sameframe/sameframe/internal/work/serve"
	"github.com/sameframe/sameframe/sim"
)

// Main answers replaycheck over standard input and output until the input ends.
// It calls game afresh for each replay. What the game prints goes to standard error.
func Main(game func() (*sim.Game, error)) { MainWithCounters(game, nil, nil) }

// MainWithCounters is [Main] for a game that replaycheck has rewritten to count its blocks of code,
// and to note how close each of its comparisons came.
func MainWithCounters(game func() (*sim.Game, error), blocks, comparisons []uint32) {
	out := os.Stdout
	os.Stdout = os.Stderr
	if err := serve.Serve(game, explore.Counters{Blocks: blocks, Comparisons: comparisons}, os.Stdin, out); err != nil {
		fmt.Fprintln(os.Stderr, "worker:", err)
		os.Exit(2)
	}
}
