package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/work/botmatch"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// Soak is the soak verb.
type Soak struct {
	Players   int           `placeholder:"N" help:"The player count, one to a peer. The default is the game's."`
	Ticks     int           `default:"3000" placeholder:"N" help:"The length of each match. The default is 3000."`
	Seeds     int           `default:"20" placeholder:"N" help:"How many matches to play. The default is 20."`
	FirstSeed uint64        `default:"1" placeholder:"S" help:"The seed of the first match, to repeat one that failed."`
	RTT       time.Duration `name:"rtt" default:"100ms" placeholder:"D" help:"The round trip. The default is 100ms."`
	Jitter    time.Duration `placeholder:"D" help:"The most that a packet is early or late, each way."`
	Loss      float64       `placeholder:"F" help:"The fraction of packets lost, such as 0.1."`
	Jobs      int           `placeholder:"N" help:"How many matches run at once. The default is the number of processors."`
	Lineup
	OneTarget
}

// Help implements kong.HelpProvider.
func (*Soak) Help() string {
	return `Every peer must match an offline run of the same inputs, while a guest leaves and returns. The clock is virtual, so it runs as fast as it can.

    replaycheck soak --game . --players 4 --seeds 200 --rtt 150ms --jitter 30ms --loss 0.1`
}

// Run runs the verb.
func (s *Soak) Run(e *Env) error {
	prepare := func(t *target.Target) error {
		if err := s.needWorker(e, t, protocol.Soak); err != nil {
			return err
		}
		return s.compareStartups(e, t)
	}
	return netplay(e, s.OneTarget, prepare, protocol.Soak, botmatch.SoakOptions{
		Pins:    s.pins(),
		Players: s.Players, Ticks: s.Ticks, Seeds: s.Seeds, FirstSeed: s.FirstSeed, Jobs: s.Jobs, RTT: s.RTT, Jitter: s.Jitter, Loss: s.Loss,
	})
}

// Peer is the peer verb.
type Peer struct {
	Host    string `xor:"role" required:"" placeholder:"ADDR" help:"Host a match on this UDP address, such as :7000."`
	Join    string `xor:"role" required:"" placeholder:"ADDR" help:"Join the host at this address."`
	Serve   string `xor:"role" required:"" placeholder:"ADDR" help:"Host with no player here, as a server does. It plays until the game's EndWhen, if it has one and --ticks is not given."`
	Code    string `placeholder:"CODE" help:"The join code: 16 characters or more. A host that is given none makes one and prints it."`
	Ticks   int    `placeholder:"N" help:"The length of the host's match: 600 by default. A guest plays to the host's end, or leaves after N."`
	Players int    `placeholder:"N" help:"The host's player count. The default is the game's."`
	Seed    uint64 `default:"1" placeholder:"S" help:"Seeds the bot, and the host's match."`
	Record  string `placeholder:"FILE" help:"Record the match."`
	Lineup
	OneTarget
}

// Help implements kong.HelpProvider.
func (*Peer) Help() string {
	return `It plays in real time. On two machines:

    replaycheck peer --host :7000 --code a-long-shared-secret --record host.replay
    replaycheck peer --join HOST:7000 --code a-long-shared-secret --record guest.replay`
}

// Run runs the verb.
func (p *Peer) Run(e *Env) error {
	o := botmatch.PeerOptions{Host: p.Host, Serve: p.Serve, Join: p.Join, Code: p.Code, Record: p.Record, Ticks: p.Ticks, Players: p.Players, Seed: p.Seed, Pins: p.pins()}
	if o.Host != "" && o.Ticks == 0 {
		o.Ticks = botmatch.DefaultTicks
	}
	return netplay(e, p.OneTarget, func(t *target.Target) error { return p.needWorker(e, t, protocol.Peer) }, protocol.Peer, o)
}

func netplay[Options any](e *Env, on OneTarget, prepare func(*target.Target) error, op protocol.Op, options Options) error {
	// The worker itself opens the socket and writes the recording.
	if specs, _ := target.Parse(on.Targets); len(specs) == 1 && (specs[0].Arch == "wasm" || specs[0].Remote != nil) {
		return fmt.Errorf("%s cannot run on wasm or over ssh; use this machine or an emulated one, such as linux/arm64", op)
	}
	encoded, err := json.Marshal(options)
	if err != nil {
		return err
	}
	return on.with(e, true, func(t *target.Target) error {
		if err := prepare(t); err != nil {
			return err
		}
		// What the game kept outside its worlds so far must not reach the matches, so they get a new worker.
		t.Close()
		reply, err := t.Do(e.Context, target.Call{Request: protocol.Request{Op: op, Options: encoded}, Output: e.Stdout})
		if err != nil {
			return err
		}
		if strings.HasSuffix(reply.Error, "--host ADDR or --join ADDR") {
			// The flags were checked here, so only a worker that knows no --serve says this.
			err = errors.New("the game's version of sameframe cannot peer with --serve; upgrade it in the game's go.mod")
		} else if reply.Error != "" {
			err = errors.New(reply.Error)
		}
		return verdict(reply.Finding, err)
	})
}
