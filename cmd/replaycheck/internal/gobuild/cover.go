package gobuild

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/cover"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

const countingMainSource = `package main

import (
	counters %q
	game %q
	"` + Module + `/worker"
)

func main() { worker.MainWithCounters(game.Game, counters.Count[:], counters.Closeness[:]) }
`

// Instrument builds a worker that counts the game's blocks, and returns a source that has only that build.
func (s *Source) Instrument(ctx context.Context, p Platform) (*Source, *cover.Program, error) {
	at, err := s.survey()
	if err != nil {
		return nil, nil, err
	}
	env, flags := s.goSettings(at)
	flags = append(flags, "-tags", strings.Join(append(s.env.GOFLAGS.tags(), protocol.OfflineTag), ","))
	program, err := cover.Instrument(ctx, packages.Config{Dir: s.dir, Env: append(os.Environ(), env...), BuildFlags: flags}, at.ImportPath, s.scratch)
	if err != nil {
		return nil, nil, err
	}
	binary := s.binary("counting-worker", p)
	program.Overlay[at.main()] = binary + "-main.go"
	if err := os.WriteFile(binary+"-main.go", fmt.Appendf(nil, countingMainSource, program.Counters, at.ImportPath), 0o600); err != nil {
		return nil, nil, err
	}
	if err := s.compile(ctx, at, p, binary, program.Overlay); err != nil {
		if strings.Contains(err.Error(), "undefined: worker.MainWithCounters") {
			err = errors.New("the game's version of sameframe cannot explore or measure coverage; upgrade it in the game's go.mod")
		}
		return nil, nil, err
	}
	return &Source{env: s.env, builds: map[Platform]func() (string, error){p: func() (string, error) { return binary, nil }}}, program, nil
}
