package window

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// recording is a replay file that is made on the first write, so that a match that never starts leaves none.
type recording struct {
	game *game
	dir  string
	file *os.File
}

func (g *game) newRecording() (*recording, error) {
	dir, err := g.command.RecordDir, error(nil)
	if dir == "" {
		dir, err = dataDir()
		dir = filepath.Join(dir, "sameframe", "replays")
	}
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err != nil {
		return nil, cannotRecord(err)
	}
	r := &recording{game: g, dir: dir}
	g.closers = append(g.closers, r.close)
	return r, nil
}

func cannotRecord(err error) error {
	return fmt.Errorf("cannot record the match: %w; choose another folder with --record-dir", err)
}

func dataDir() (string, error) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return os.UserConfigDir()
	}
	if dir := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

func (r *recording) Write(data []byte) (int, error) {
	if r.file == nil {
		if err := r.create(); err != nil {
			return 0, cannotRecord(err)
		}
		r.game.print("Recording to %s", r.file.Name())
	}
	return r.file.Write(data)
}

func (r *recording) create() (err error) {
	stem := filepath.Join(r.dir, time.Now().Format("2006-01-02-150405-")+string(r.game.command.Mode))
	for name, n := stem, 2; ; name, n = fmt.Sprintf("%s-%d", stem, n), n+1 {
		if r.file, err = os.OpenFile(name+".replay", os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

func (r *recording) close() error {
	if r.file == nil {
		return nil
	}
	return cmp.Or(r.file.Sync(), r.file.Close())
}
