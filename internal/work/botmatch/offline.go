package botmatch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/play/step"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// offline runs the host's confirmed inputs in a game of its own, with no session, and holds every peer to that.
type offline struct {
	world  *sim.World
	inputs []sim.Input
	// excused is the guest who left on purpose, or 0.
	excused int
	// seen is the hashes of the first peer to confirm each recent tick. It spans more than a peer may lag.
	seen [8192]sighting
	err  error
}

type sighting struct {
	tick   sim.Tick
	hashes netplay.Hashes
}

func newOffline(g *sim.Game, match sim.Match) (*offline, error) {
	w, err := g.NewWorld(match)
	return &offline{world: w, inputs: make([]sim.Input, match.Players)}, err
}

// see takes each tick that a player confirms.
func (r *offline) see(player int, live *sim.World) {
	if r.err != nil {
		return
	}
	now := sighting{live.Tick(), hashesOf(live)}
	if player == 0 {
		r.err = r.follow(live, now.hashes)
	}
	if first := &r.seen[int(now.tick)%len(r.seen)]; first.tick != now.tick {
		*first = now
	} else if *first != now && r.err == nil {
		r.err = fmt.Errorf("%w at tick %d: player %d differs from another peer, and their sessions did not say so", netplay.ErrDesync, now.tick, player)
	}
}

func (r *offline) follow(live *sim.World, hashes netplay.Hashes) error {
	for player := range r.inputs {
		r.inputs[player] = live.Input(player)
		if r.inputs[player] == sim.Disconnected && player != r.excused {
			return fmt.Errorf("player %d timed out before tick %d; the network is too bad to play on", player, live.Tick())
		}
	}
	if failure := step.Try(r.world, r.inputs); failure != nil {
		return fmt.Errorf("the offline run: %w", failure)
	}
	if hashesOf(r.world) == hashes {
		return nil
	}
	lines := []string{fmt.Sprintf("at tick %d between an offline run and the host", live.Tick())}
	want, wantErr := capture.Take(r.world)
	got, gotErr := capture.Take(live)
	if errors.Join(wantErr, gotErr) == nil {
		fields, _ := capture.Compare(want, got)
		lines = append(lines, say.First(fields, 12, snapshot.Difference.String)...)
	}
	return fmt.Errorf("%w %s", netplay.ErrDesync, strings.Join(lines, "\n  "))
}
