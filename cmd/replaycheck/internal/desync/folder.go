// Package desync explains a folder that netplay saved, by playing its replay and
// setting the result against both peers' worlds. It asks a worker only what the
// first release's can answer, as the game may be built at a shipped revision.
package desync

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/fleet"
	"github.com/sameframe/sameframe/internal/files/text"
	"github.com/sameframe/sameframe/internal/format/replayfile"
	"github.com/sameframe/sameframe/internal/format/snapfile"
	"github.com/sameframe/sameframe/internal/play/capture"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/internal/state/schema"
	"github.com/sameframe/sameframe/sim"
)

// The files that netplay.Desync.Save writes.
const (
	reportFile = "report.txt"
	replayFile = "local.replay"
	localFile  = "local.snapshot"
	remoteFile = "remote.snapshot"
)

// Folder is a saved desync. The local peer is the one that saved it.
type Folder struct {
	path   string
	replay *fleet.File
	header *replayfile.Header
	tick   sim.Tick
	// local and remote are the peers' worlds on tick. remote has no snapshot if none arrived.
	local, remote capture.State
	// remoteName is as in "player 1", or "" if the report is missing.
	remoteName string
}

// Open reads a desync's folder, given it or a file in it.
func Open(path string) (*Folder, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	f := &Folder{path: filepath.Clean(path)}
	if !info.IsDir() {
		f.path = filepath.Dir(path)
	}
	if f.replay, err = fleet.OpenFile(f.file(replayFile)); errors.Is(err, fs.ErrNotExist) {
		return nil, f.lacksReplay()
	} else if err != nil {
		return nil, err
	}
	if err := f.read(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Close closes the replay.
func (f *Folder) Close() { f.replay.Close() }

func (f *Folder) file(name string) string { return filepath.Join(f.path, name) }

func (f *Folder) lacksReplay() error {
	if inside, _ := fs.Glob(os.DirFS(f.path), "*/"+replayFile); len(inside) > 0 {
		return fmt.Errorf("%s holds folders of desyncs; name one, such as %s", f.path, filepath.Dir(f.file(inside[0])))
	}
	if _, err := os.Stat(f.file(reportFile)); err == nil {
		return fmt.Errorf("%s has no %s, as happens when a peer leaves before the desync is traced; ask the other player for their folder", f.path, replayFile)
	}
	return fmt.Errorf("%s has no %s; name a folder that netplay saved under Options.DesyncDir", f.path, replayFile)
}

func (f *Folder) read() error {
	last, err := f.readReplay()
	if err != nil {
		return fmt.Errorf("%s: %w", f.file(replayFile), err)
	}
	if f.local, err = f.readSnapshot(localFile, last); err != nil {
		return err
	}
	if f.local.Snapshot == nil {
		if f.local.Snapshot, err = snapfile.Encode(last); err != nil {
			return err
		}
	}
	if f.remote, err = f.readSnapshot(remoteFile, last); err != nil {
		return err
	}
	// The report only gives the other peer a name, so one that cannot be read is no error.
	report, _ := f.readFile(reportFile, 4<<10)
	if match := regexp.MustCompile(`desync at tick \d+ with (a spectator|player \d+(?: and \d+)*)`).FindSubmatch(text.Decode(report)); match != nil {
		f.remoteName = string(match[1])
	}
	return nil
}

// readReplay returns the world with which the replay ends.
func (f *Folder) readReplay() (*core.Image, error) {
	r, err := replayfile.Open(f.replay.Reader())
	if err != nil {
		return nil, err
	}
	f.header = &r.Header
	var last *core.Image
	for err == nil {
		if last, err = r.Stored(); err == nil {
			_, err = r.Next()
		}
	}
	if f.tick = r.Tick(); !errors.Is(err, io.EOF) {
		return nil, err
	} else if last == nil {
		return nil, errors.New("it ends in a panic, not in a desync; use replaycheck verify")
	}
	return last, nil
}

// readSnapshot reads a peer's world, which must be of the same tick and game as last. It may be missing.
func (f *Folder) readSnapshot(name string, last *core.Image) (capture.State, error) {
	data, err := f.readFile(name, snapfile.MaxSize+1)
	if errors.Is(err, fs.ErrNotExist) {
		return capture.State{Tick: f.tick}, nil
	} else if err != nil {
		return capture.State{}, err
	}
	image, err := snapfile.Decode(data)
	switch {
	case err != nil:
		return capture.State{}, fmt.Errorf("%s: %w", f.file(name), err)
	case image.Game != last.Game || image.Tick != last.Tick || image.Match.Seed != last.Match.Seed || lost(last, image) != nil:
		return capture.State{}, fmt.Errorf("%s is not of the match and tick (%d) with which %s ends; keep each desync's files in a folder of their own", f.file(name), last.Tick, replayFile)
	}
	return capture.State{Tick: f.tick, Snapshot: data}, nil
}

func (f *Folder) readFile(name string, limit int64) ([]byte, error) {
	file, err := fleet.OpenFile(f.file(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file.Reader(), limit))
}

// lost returns the first table or field of was that now lacks, or nil.
func lost(was, now *core.Image) *schema.Change {
	for _, change := range schema.Compare(was.Schema(), now.Schema()) {
		if change.Kind == schema.Lost {
			return &change
		}
	}
	return nil
}
