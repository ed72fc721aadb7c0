// Package botmatch plays netplay matches between bots: many on the simulated
// network, or one side of one on real UDP.
package botmatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/netplay/netsim"
	"github.com/sameframe/sameframe/sim"
)

// longestRTT leaves room for a handshake within the peers' timeout.
const longestRTT = 5 * time.Second

// SoakOptions are the flags of replaycheck soak.
type SoakOptions struct {
	// Players is 0 for the game's own count. Jobs is 0 for one for each processor.
	Players, Ticks, Seeds, Jobs int
	// FirstSeed is the seed of the first match; 0 is 1.
	FirstSeed uint64
	// Jitter is the most that a packet is early or late, each way.
	RTT, Jitter time.Duration
	Loss        float64
	Pins        lineup.Pins
}

func (o SoakOptions) conditions() netsim.Conditions {
	return netsim.Conditions{Latency: o.RTT / 2, Jitter: o.Jitter, Loss: o.Loss}
}

func (o SoakOptions) check() error {
	switch {
	case o.Players < 2 || o.Players > sim.MaxPlayers:
		return fmt.Errorf("--players is %d; use 2 to %d", o.Players, sim.MaxPlayers)
	case o.Ticks < 1 || o.Ticks > int(sim.MaxTick):
		return fmt.Errorf("--ticks is %d; use 1 to %d", o.Ticks, sim.MaxTick)
	case o.Seeds < 1:
		return fmt.Errorf("--seeds is %d; use 1 or more", o.Seeds)
	case o.Jobs < 0:
		return fmt.Errorf("--jobs is %d; use 1 or more", o.Jobs)
	case o.RTT < 0 || o.RTT > longestRTT || o.Jitter < 0 || o.Jitter > longestRTT:
		return fmt.Errorf("--rtt is %v and --jitter %v; use 0 to %v for each", o.RTT, o.Jitter, longestRTT)
	case !(o.Loss >= 0 && o.Loss < 1):
		return fmt.Errorf("--loss is %v; use a fraction from 0 to below 1, such as 0.1 for 10%%", o.Loss)
	}
	return nil
}

// Soak plays one match for each seed, in which a guest leaves and returns, and stops at
// the first that fails. A finding is a desync, a panic, a broken invariant, or a peer that differs from an offline run.
func Soak(ctx context.Context, newGame func() (*sim.Game, error), o SoakOptions, out io.Writer, progress func()) (finding bool, err error) {
	// One at a time, since a game's definition need not be safe for concurrent use.
	var mutex sync.Mutex
	define := func() (*sim.Game, error) {
		mutex.Lock()
		defer mutex.Unlock()
		return newGame()
	}
	alive := func() {
		mutex.Lock()
		defer mutex.Unlock()
		progress()
	}
	g, err := define()
	if err != nil {
		return false, err
	}
	o.Players, o.FirstSeed = cmp.Or(o.Players, max(g.Config().Players, 2)), cmp.Or(o.FirstSeed, 1)
	if err := o.check(); err != nil {
		return false, err
	}
	declared := lineup.Of(g)
	sweep, err := declared.Sweep(o.Players, o.Pins)
	if err != nil {
		return false, err
	}
	fmt.Fprintf(out, "soak  %s: %s, %s of %s, round trip %v, jitter %v, loss %.4g%%\n", say.Text(g.Config().Name),
		say.Count(o.Players, "player"), say.Count(o.Seeds, "seed"), say.Count(o.Ticks, "tick"), o.RTT, o.Jitter, 100*o.Loss)

	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()
	// Results are read in seed order, so the report does not depend on the number of jobs.
	var pending []chan outcome
	var total netplay.Stats
	jobs, started := min(cmp.Or(o.Jobs, runtime.GOMAXPROCS(0)), 256), 0
	for done := range o.Seeds {
		for ; started < o.Seeds && len(pending) < jobs; started++ {
			result, seed := make(chan outcome, 1), o.FirstSeed+uint64(started)
			pending = append(pending, result)
			running.Go(func() { result <- play(ctx, define, o, sweep.Match(seed), alive) })
		}
		result, seed := <-pending[0], o.FirstSeed+uint64(done)
		pending = pending[1:]
		if isFinding(result.err) {
			fmt.Fprintf(out, "FAIL  seed %d  %s\n", seed, say.Lines(result.err.Error()))
			if names := declared.Describe(sweep.Match(seed)); names != "" {
				fmt.Fprintf(out, "  with %s\n", say.Text(names))
			}
			return true, nil
		}
		if result.err != nil {
			return false, fmt.Errorf("seed %d: %w", seed, result.err)
		}
		addStats(&total, result.stats)
	}
	peerTicks := float64(o.Seeds) * float64(o.Ticks) * float64(o.Players)
	fmt.Fprintf(out, "ok    every peer matched an offline run on every tick\n")
	if o.Seeds < sweep.Len() {
		fmt.Fprintf(out, "      not every pair of choices and options was played; that takes --seeds %d\n", sweep.Len())
	}
	fmt.Fprintf(out, "      for each peer and 100 ticks: %.1f rollbacks, %.1f ticks run again, %.1f stalls; %.1f bytes a packet\n",
		100*float64(total.Rollbacks)/peerTicks, 100*float64(total.Resimulated)/peerTicks, 100*float64(total.Stalls)/peerTicks,
		float64(total.BytesSent)/float64(total.PacketsSent))
	return false, nil
}

func addStats(total *netplay.Stats, s netplay.Stats) {
	total.Rollbacks += s.Rollbacks
	total.Resimulated += s.Resimulated
	total.Stalls += s.Stalls
	total.BytesSent += s.BytesSent
	total.PacketsSent += s.PacketsSent
}

// isFinding tells a fault of the game from a check that could not be made.
func isFinding(err error) bool {
	_, panicked := errors.AsType[*sim.PanicError](err)
	return panicked || errors.Is(err, netplay.ErrDesync)
}
