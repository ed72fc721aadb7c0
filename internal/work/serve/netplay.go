//go:build !sameframe_offline_worker

package serve

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/signal"

	"github.com/sameframe/sameframe/internal/work/botmatch"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// netplay runs a soak or a peer, until replaycheck closes the input or the user interrupts.
func (s *server) netplay(request *protocol.Request, reply *protocol.Reply) (err error) {
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()
	go func() {
		_, _ = io.Copy(io.Discard, s.in)
		cancel()
	}()
	if request.Op == protocol.Soak {
		reply.Finding, err = runWith(ctx, s, request.Options, botmatch.Soak)
	} else {
		reply.Finding, err = runWith(ctx, s, request.Options, botmatch.Peer)
	}
	return err
}

func runWith[Options any](ctx context.Context, s *server, encoded json.RawMessage,
	run func(context.Context, func() (*sim.Game, error), Options, io.Writer, func()) (bool, error),
) (finding bool, err error) {
	var options Options
	if err := json.Unmarshal(encoded, &options); err != nil {
		return false, err
	}
	return run(ctx, s.game, options, s, func() { s.pulse.beat(0) })
}
