package cli

import (
	"cmp"
	"fmt"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/work/protocol"
	"github.com/sameframe/sameframe/sim"
)

// Lineup is the flags that pin a match's choices and options.
type Lineup struct {
	Choice  []string `sep:"none" placeholder:"NAME" help:"A player's choice, by its declared name or in hexadecimal. Give it once for each player, in order."`
	Options *string  `placeholder:"NAME" help:"The match's options, by their declared name or in hexadecimal."`
}

func (l Lineup) pins() lineup.Pins { return lineup.Pins{Choices: l.Choice, Options: l.Options} }

// needWorker refuses a worker that would pass over these flags in silence.
func (l Lineup) needWorker(e *Env, t *target.Target, op protocol.Op) error {
	if l.Choice == nil && l.Options == nil {
		return nil
	}
	reply, err := t.Ask(e.Context, target.Call{Request: protocol.Request{Op: protocol.Describe}})
	if err == nil && reply.Declared == nil {
		err = fmt.Errorf("the game's version of sameframe cannot %s with --choice or --options; upgrade it in the game's go.mod", op)
	}
	return err
}

func describe(e *Env, t *target.Target) (sim.Config, lineup.Declared, error) {
	reply, err := t.Ask(e.Context, target.Call{Request: protocol.Request{Op: protocol.Describe}})
	if err != nil {
		return sim.Config{}, lineup.Declared{}, err
	}
	return sim.Config(*reply.Game), *cmp.Or(reply.Declared, &lineup.Declared{}), nil
}
