package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/files/atomicfile"
	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/internal/play/verify"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

const (
	defaultSeed  = 1
	defaultTicks = 3600
)

// Record is the record verb.
type Record struct {
	Out     string  `arg:"" help:"The replay to write."`
	Seed    *uint64 `placeholder:"S" help:"Seeds the match and the bots. The default is the script's, or 1."`
	Ticks   *int    `placeholder:"N" help:"How long to play. The default is the script's length, or 3600."`
	Players int     `placeholder:"N" help:"The player count. The default is the game's."`
	Script  string  `placeholder:"FILE" help:"Take the inputs from a text file instead of from bots."`
	Lineup
	OneTarget
}

// Help implements kong.HelpProvider.
func (*Record) Help() string {
	return `Bots hold and release the game's buttons; the same flags give the same inputs. A script reads like this, with "|" between players:

    30 ticks of right, then punch
    10 down+right | left
    60 nothing`
}

// Run runs the verb.
func (r *Record) Run(e *Env) error {
	if r.Ticks != nil && (*r.Ticks < 1 || *r.Ticks > script.MaxTicks) {
		return fmt.Errorf("--ticks is %d; use 1 to %d", *r.Ticks, script.MaxTicks)
	}
	return r.with(e, false, func(t *target.Target) error {
		request, err := r.request(e, t)
		if err != nil {
			return err
		}
		reply, err := t.Ask(e.Context, target.Call{Request: request})
		if err != nil {
			return err
		}
		recording := reply.Update.Recording
		if recording.Panic != nil {
			printPanic(e.Stdout, r.Out, recording.Panic)
		}
		if len(recording.Replay) > 0 {
			if err = atomicfile.Write(r.Out, recording.Replay); err == nil {
				fmt.Fprintf(e.Stdout, "wrote %s: %s, %d bytes\n", say.Text(r.Out), say.Count(recording.Ticks, "tick"), len(recording.Replay))
			}
		}
		return verdict(recording.Panic != nil, err)
	})
}

func (r *Record) request(e *Env, t *target.Target) (protocol.Request, error) {
	request := protocol.Request{Op: protocol.Record}
	if r.Players < 0 || r.Players > sim.MaxPlayers {
		return request, fmt.Errorf("--players is %d; use 1 to %d", r.Players, sim.MaxPlayers)
	}
	config, declared, err := describe(e, t)
	if err != nil {
		return request, err
	}
	config.Players = cmp.Or(r.Players, config.Players)
	s := script.Script{Match: sim.Match{Players: config.Players}}
	if r.Script != "" {
		if s, err = r.readScript(config, declared); err != nil {
			return request, err
		}
	}
	if r.Seed != nil {
		s.Match.Seed = *r.Seed
	} else if !s.HasSeed {
		s.Match.Seed = defaultSeed
	}
	sweep, err := declared.Sweep(s.Match.Players, r.pins())
	switch {
	case err != nil:
		return request, err
	case r.Script == "":
		s.Match = sweep.Single(s.Match.Seed)
		request.BotTicks = *cmp.Or(r.Ticks, new(defaultTicks))
	case r.Ticks != nil:
		request.Runs = s.Runs.Resize(*r.Ticks)
	default:
		request.Runs = s.Runs
	}
	request.Match = new(protocol.Match(sweep.Pin(s.Match)))
	return request, nil
}

func (r *Record) readScript(config sim.Config, declared lineup.Declared) (script.Script, error) {
	text, err := readAtMost(r.Script, script.MaxSize+1)
	if err != nil {
		return script.Script{}, err
	}
	s, err := script.Parse(r.Script, text, config, declared)
	if err == nil && r.Players > 0 && s.Match.Players != r.Players {
		err = fmt.Errorf("%s is for %s and --players is %d; leave one of them out", r.Script, say.Count(s.Match.Players, "player"), r.Players)
	}
	return s, err
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, limit))
	return data, errors.Join(err, file.Close())
}

func printPanic(out io.Writer, path string, f *verify.Finding) {
	if f.Invariant {
		fmt.Fprintf(out, "FAIL  %s  breaks an invariant at tick %d\n  invariant %q: %s\n", say.Text(path), f.Tick, f.System, say.Text(f.Message))
		return
	}
	fmt.Fprintf(out, "FAIL  %s  panics at tick %d\n  system %q: %s\n", say.Text(path), f.Tick, f.System, say.Text(f.Message))
	for _, frame := range report.GameFrames(f.Stack) {
		fmt.Fprintf(out, "  %s\n", say.Text(frame))
	}
}
