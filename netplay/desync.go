package netplay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/sameframe/sameframe/internal/files/atomicfile"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/netplay/internal/timeline"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// Hashes are those of one tick: sim.World.Hash and anim.Hash.
type Hashes struct{ State, Playback uint64 }

// Desync is the first tick on which this peer's world differs from another's.
// It is [ErrDesync] to errors.Is.
type Desync struct {
	// Tick is the first that differs. If the other peer vanished or began a rematch
	// before it could help to find that, Exact is false and Tick is the first in doubt.
	// Above 1,000 entities, a difference in playback alone can be older, as a row's is checked once in 64 ticks.
	Tick  sim.Tick
	Exact bool
	// Players are those at the other peer: none for a spectator, or a host that only serves.
	Players       []int
	Local, Remote Hashes
	// Fields are the differing values: Want here, and Got at the other peer.
	Fields []snapshot.Difference
	// Resimulated is false if the report is made of the very states that differed, as it
	// always is up to 1,000 entities. A larger world is run again from an earlier tick. If
	// that gives another state hash, or the tick is too long ago, its side has no
	// snapshot and its playback hash is 0.
	Resimulated bool
	// LocalSnapshot and RemoteSnapshot are the two worlds on Tick, and Replay is up to
	// 1,200 ticks that lead to the local one. Any may be nil if it was not to be had.
	LocalSnapshot, RemoteSnapshot, Replay []byte
	// Dir is where [Desync.Save] put them.
	Dir string

	// unrepeatable has "here" and "there" for the sides that came out differently when run again.
	unrepeatable []string
	saveErr      error
	withHost     bool
}

func (d *Desync) noteSource(source timeline.Source, side string) {
	d.Resimulated = d.Resimulated || source == timeline.Resimulated || source == timeline.Unrepeatable
	if source == timeline.Unrepeatable {
		d.unrepeatable = append(d.unrepeatable, side)
	}
}

// Error gives the whole report, on several lines.
func (d *Desync) Error() string {
	const mostFields = 12
	peer := "a spectator"
	if d.withHost {
		peer = "the host"
	} else if len(d.Players) > 0 {
		peer = "player " + strings.ReplaceAll(strings.Trim(fmt.Sprint(d.Players), "[]"), " ", " and ")
	}
	lines := []string{fmt.Sprintf("desync at tick %d with %s", d.Tick, peer)}
	if !d.Exact {
		lines[0] = fmt.Sprintf("desync at or soon after tick %d with %s, who left the match before it was traced", d.Tick, peer)
	}
	lines = append(lines, say.First(d.Fields, mostFields, func(f snapshot.Difference) string {
		line := fmt.Sprintf("%s: %s here, %s there", f.Path, f.Want, f.Got)
		if f.Entity != (sim.Entity{}) {
			line = fmt.Sprintf("entity %v %s", f.Entity, line)
		}
		return say.Text(line)
	})...)
	if d.Remote != (Hashes{}) {
		lines = append(lines, fmt.Sprintf("state hash %016x here, %016x there", d.Local.State, d.Remote.State))
	}
	if d.Local.Playback != 0 && d.Remote.Playback != 0 {
		lines = append(lines, fmt.Sprintf("playback hash %016x here, %016x there", d.Local.Playback, d.Remote.Playback))
	}
	if len(d.unrepeatable) > 0 {
		lines = append(lines, "re-simulating the tick gave another state "+strings.Join(d.unrepeatable, " and ")+
			": a system depends on more than the world and the inputs, or something wrote through a row pointer; try replaycheck vet")
	} else if d.Resimulated {
		lines = append(lines, "the world is too large to keep every tick, so this one was re-simulated and checked against its hash")
	}
	if d.Remote != (Hashes{}) && d.Remote == d.Local {
		lines = append(lines, "the worlds are alike, but the game's EndWhen ends the match on only one side")
	}
	if d.Exact && (d.LocalSnapshot == nil || d.RemoteSnapshot == nil) {
		lines = append(lines, "the fields are unknown, as one side's state could not be had")
	}
	if d.saveErr != nil {
		lines = append(lines, "not saved: "+d.saveErr.Error())
	} else if d.Dir != "" {
		lines = append(lines, "saved in "+say.Text(d.Dir))
	}
	return strings.Join(lines, "\n  ")
}

// Unwrap returns [ErrDesync].
func (d *Desync) Unwrap() error { return ErrDesync }

// Save makes a new folder in dir, and sets Dir to it. It writes report.txt,
// local.replay, local.snapshot and remote.snapshot there.
func (d *Desync) Save(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(dir, fmt.Sprintf("desync-tick-%d-", d.Tick))
	if err != nil {
		return err
	}
	write := func(name string, data []byte) {
		if data != nil {
			err = errors.Join(err, atomicfile.Write(filepath.Join(dir, name), data))
		}
	}
	d.Dir, d.saveErr = "", nil
	write("report.txt", []byte(d.Error()+"\n"))
	write("local.replay", d.Replay)
	write("local.snapshot", d.LocalSnapshot)
	write("remote.snapshot", d.RemoteSnapshot)
	d.Dir = dir
	return err
}
