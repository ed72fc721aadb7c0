package cli

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/recheck"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

const startupTicks = 1200

// compareStartups plays one match in many processes, since a soak's peers all share one, and with it
// whatever the game works out at start-up. It leaves every other fault for the soak to report.
func (s *Soak) compareStartups(e *Env, t *target.Target) error {
	config, declared, err := describe(e, t)
	if err != nil {
		return err
	}
	players := cmp.Or(s.Players, max(config.Players, 2))
	// The bundled game runs in this very process.
	if e.Game.Package == "" || players < 2 || players > sim.MaxPlayers || s.Ticks < 1 {
		return nil
	}
	sweep, err := declared.Sweep(players, s.pins())
	if err != nil {
		return err
	}
	var calls []target.Call
	for n := range uint64(min(sweep.Len(), 4)) {
		match := protocol.Match(sweep.Match(s.FirstSeed + n))
		reply, err := t.Do(e.Context, target.Call{Request: protocol.Request{Op: protocol.Record, Match: &match, BotTicks: min(s.Ticks, startupTicks)}})
		if err != nil || reply.Error != "" || reply.Update.Panic != nil {
			return err
		}
		call := target.Call{Request: protocol.Request{Op: protocol.Verify, ReplaySize: int64(len(reply.Update.Replay))}, Replay: bytes.NewReader(reply.Update.Replay)}
		if reply, err = t.Do(e.Context, call); err != nil || differs(reply.Outcome) {
			return err
		}
		calls = append(calls, call)
	}
	var search recheck.Search
	turn := 0
	search.Run(func() bool {
		call := calls[turn%len(calls)]
		turn++
		var reply *protocol.Reply
		if reply, err = t.DoAfresh(e.Context, call); err == nil && differs(reply.Outcome) {
			printStartups(e, t, call, reply.Outcome)
			err = errFinding
		}
		return err != nil
	})
	return err
}

func differs(o *verify.Outcome) bool { return o != nil && (o.Finding != nil || len(o.Changes) > 0) }

func printStartups(e *Env, first *target.Target, call target.Call, o *verify.Outcome) {
	var lines []string
	for _, change := range o.Changes {
		lines = append(lines, fmt.Sprintf("%s is %s in one and %s in another", change.Subject, change.Was, change.Now))
	}
	if f := o.Finding; f != nil {
		lines = append(lines, fmt.Sprintf("the same inputs part at tick %d", f.Tick))
		call.Op, call.Tick = protocol.Inspect, f.Tick
		if reply, err := first.Ask(e.Context, call); err == nil && f.At != nil {
			fields, _ := capture.Compare(*reply.Capture, *f.At)
			lines = append(lines, say.First(fields, 12, snapshot.Difference.String)...)
		}
	}
	fmt.Fprintln(e.Stdout, "FAIL  the game differs from one process to the next, so two players would desync")
	for _, line := range append(lines, "look for map order, a clock, a file or outside randomness in what runs at start-up") {
		fmt.Fprintf(e.Stdout, "  %s\n", say.Text(line))
	}
}
