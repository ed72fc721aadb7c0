package worker_test

import (
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/worker"
)

// This is the whole of the program that replaycheck builds for each target.
func Example() {
	worker.Main(duel.Game)
}
