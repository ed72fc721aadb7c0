package netplay

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/atomicfile"
	"github.com/sameframe/sameframe/internal/core"
	"github.com/sameframe/sameframe/internal/replayfile"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/verify"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/snapshot"
)

// Hashes are those of one tick: sim.World.Hash and anim.Hash.
type Hashes struct{ State, Playback uint64 }

// Desync is the first tick on which this peer's world differs from another's.
// It is made of the very states that differed, and is [ErrDesync] to errors.Is.
type Desync struct {
	// Tick is the first that differs. If the other peer vanished before it could
	// help to find that, Exact is false and Tick is the first in doubt.
	Tick  sim.Tick
	Exact bool
	// Players are those at the other peer: none for a spectator.
	Players       []int
	Local, Remote Hashes
	// Fields are the differing values: Want here, and Got at the other peer.
	Fields []snapshot.Difference
	// LocalSnapshot and RemoteSnapshot are the two worlds on Tick, and Replay leads
	// up to the local one from the tick before. Any may be nil if it was not to be had.
	LocalSnapshot, RemoteSnapshot, Replay []byte
	// Dir is where [Desync.Save] put them.
	Dir string

	saveErr error
}

// Error gives the whole report, on several lines.
func (d *Desync) Error() string {
	const mostFields = 12
	peer := "a spectator"
	if len(d.Players) > 0 {
		peer = "player " + strings.ReplaceAll(strings.Trim(fmt.Sprint(d.Players), "[]"), " ", " and ")
	}
	lines := []string{fmt.Sprintf("desync at tick %d with %s", d.Tick, peer)}
	if !d.Exact {
		lines[0] = fmt.Sprintf("desync at or soon after tick %d with %s, who left before it was traced", d.Tick, peer)
	}
	for _, f := range d.Fields[:min(len(d.Fields), mostFields)] {
		line := fmt.Sprintf("%s: %s here, %s there", f.Path, f.Want, f.Got)
		if f.Entity != (sim.Entity{}) {
			line = fmt.Sprintf("entity %v %s", f.Entity, line)
		}
		lines = append(lines, say.Text(line))
	}
	if more := len(d.Fields) - mostFields; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	if d.Remote != (Hashes{}) {
		lines = append(lines,
			fmt.Sprintf("state hash %016x here, %016x there", d.Local.State, d.Remote.State),
			fmt.Sprintf("playback hash %016x here, %016x there", d.Local.Playback, d.Remote.Playback))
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

// inquiry is the exchange after two digests differ: each side lists its digests,
// finds the first that differs, and sends its state for that tick.
type inquiry struct {
	report Desync
	local  verify.Capture
	// over is set when no more is to be learned, and settled when that has been acted on.
	over, settled bool
}

func (s *machine) inquire(l *link) {
	m := s.match
	first := max(l.agreed+1, m.tick-mostBehind)
	l.inquiry, l.since = &inquiry{report: Desync{Tick: first, Players: slices.Collect(l.players.All())}}, s.clock.now
	// Those who only watch must not stop the players.
	m.parted = m.parted || s.role != host || l.seated
	list := &digestsMessage{First: first}
	for tick := first; tick <= m.tick; tick++ {
		list.Digests = append(list.Digests, m.checks.at(tick).digest)
	}
	l.post(list)
}

func (s *machine) handleDigests(l *link, list *digestsMessage) bool {
	m := s.match
	if l.phase != admitted || l.inquiry != nil && l.inquiry.report.Exact || list.First < 0 || list.First > m.last {
		return l.phase == dismissed
	}
	for i, digest := range list.Digests {
		tick := list.First + sim.Tick(i)
		if tick <= l.agreed || tick > m.tick || digest == m.checks.at(tick).digest {
			continue
		}
		if l.inquiry == nil {
			s.inquire(l)
		}
		s.testify(l, tick)
		return true
	}
	return false
}

// testify sends this peer's side of the first differing tick.
func (s *machine) testify(l *link, tick sim.Tick) {
	m, q := s.match, l.inquiry
	q.report.Tick, q.report.Exact, q.report.Local = tick, true, m.checks.at(tick).Hashes
	if w := m.copyAt(tick); w != nil {
		// A state that cannot be saved is left out of the report, which says so.
		q.local, _ = verify.Take(w)
		q.report.LocalSnapshot, q.report.Replay = q.local.Snapshot, m.replayTo(tick)
	}
	state := &stateMessage{Tick: tick, Hashes: q.report.Local, Capture: q.local}
	if l.tryPost(state) != nil {
		state.Capture = verify.Capture{}
		l.post(state)
	}
}

// replayTo records a tick from the kept copies, without running it again.
func (m *match) replayTo(tick sim.Tick) []byte {
	after, before := m.copyAt(tick), m.copyAt(tick-1)
	if before == nil {
		before = after
	}
	var file bytes.Buffer
	w := before.Clone()
	r, err := replayfile.NewWriter(&file, w)
	if err != nil {
		return nil
	}
	if before != after {
		(*core.World)(w).CopyFrom((*core.World)(after))
		err = r.RecordHashed(m.checks.at(tick).State, m.checks.at(tick).Playback)
	}
	if errors.Join(err, r.Close()) != nil {
		return nil
	}
	return file.Bytes()
}

func (s *machine) handleState(l *link, state *stateMessage) bool {
	q := l.inquiry
	if !q.report.Exact || q.over || state.Tick != q.report.Tick {
		return false
	}
	q.over, q.report.Remote = true, state.Hashes
	if len(state.Capture.Snapshot) == 0 {
		return true
	}
	q.report.RemoteSnapshot = state.Capture.Snapshot
	if q.local.Snapshot != nil {
		var err error
		if q.report.Fields, err = verify.Compare(q.local, state.Capture); err != nil {
			q.report.RemoteSnapshot = nil
		}
	}
	return true
}

// settleDesyncs acts on the inquiries that are over.
func (s *machine) settleDesyncs() {
	for _, l := range s.links {
		q := l.inquiry
		if q == nil || q.settled || !q.over && s.busy(l) {
			continue
		}
		q.settled = true
		if dir := s.options.DesyncDir; dir != "" {
			q.report.saveErr = q.report.Save(dir)
		}
		told := fmt.Errorf("%w at tick %d between the host and players %v", ErrDesync, q.report.Tick, q.report.Players)
		switch {
		case s.role == host && !l.seated:
			s.dismiss(l, &q.report)
		case s.ending != nil:
		case s.role == host:
			s.abort(&q.report, told)
		default:
			s.ending = &q.report
		}
	}
}
