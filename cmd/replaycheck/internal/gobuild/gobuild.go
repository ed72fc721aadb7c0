// Package gobuild builds a worker around a user's game, for any target, without
// writing into the user's tree.
package gobuild

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/diskcache"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// Module is this module's path.
const Module = "github.com/sameframe/sameframe"

const mainSource = `package main

import (
	game %q
	"` + Module + `/worker"
)

func main() { worker.Main(game.Game) }
`

// Source is a game's package, ready to build.
type Source struct {
	// Online includes netplay in the worker.
	Online bool

	// dir is where the go command runs, and pattern is the game's name there.
	dir, pattern string
	env          goEnv
	// modules are the folders of the user's own modules.
	modules  []string
	vendored bool
	scratch  string
	// survey asks the go command about the game, once.
	survey func() (site, error)

	cache diskcache.Cache
	// key names this game's entries in the cache, and remembered is an earlier run's survey, if any.
	key        string
	remembered site

	mutex  sync.Mutex
	builds map[Platform]func() (string, error)
}

// GoRoot is the toolchain's folder.
func (s *Source) GoRoot() string { return s.env.GOROOT }

// GOAMD64 is the user's own setting.
func (s *Source) GOAMD64() string { return s.env.GOAMD64 }

// Locate finds a game by its folder or import path. scratch is an empty folder for temporary files.
func Locate(ctx context.Context, game, scratch string) (*Source, error) {
	dir, pattern, err := split(game)
	if err != nil {
		return nil, err
	}
	env, err := readEnv(ctx, dir)
	if err != nil {
		return nil, err
	}
	s, err := newSource(ctx, dir, pattern, scratch, env, nil)
	if err == nil && !s.recall(diskcache.Open("workers")) {
		_, err = s.survey()
	}
	return s, err
}

// split returns the folder to run the go command in, and the game's name there.
func split(game string) (dir, pattern string, err error) {
	if _, err := exec.LookPath("go"); err != nil {
		return "", "", errors.New("building from source needs Go, and there is no go command on PATH; install it from https://go.dev/dl")
	}
	dir, pattern = ".", game
	if info, err := os.Stat(game); err == nil && info.IsDir() {
		dir, pattern = game, "."
	} else if err == nil || isPath(game) || strings.HasPrefix(game, "-") {
		return "", "", fmt.Errorf("--game %s is not a folder; give the folder or import path of the package with the Game function", game)
	}
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return dir, pattern, err
}

func isPath(game string) bool { return filepath.IsAbs(game) || strings.HasPrefix(game, ".") }

func newSource(ctx context.Context, dir, pattern, scratch string, env goEnv, old *export) (*Source, error) {
	s := &Source{dir: dir, pattern: pattern, env: env, scratch: scratch, builds: map[Platform]func() (string, error){}}
	s.vendored = exists(old.move(env.root()), "vendor", filepath.FromSlash(Module), "worker")
	s.survey = sync.OnceValues(func() (site, error) { return s.findSite(ctx) })
	var err error
	if s.modules, err = env.mirror(s.workFile(), old); err != nil {
		return nil, err
	}
	return s, old.mendReplacements(s.modules)
}

func (s *Source) workFile() string { return filepath.Join(s.scratch, "go.work") }

// Build compiles the worker for a platform, and returns its file. Targets of one platform share one build.
func (s *Source) Build(ctx context.Context, p Platform) (string, error) {
	s.mutex.Lock()
	if s.builds[p] == nil {
		s.builds[p] = sync.OnceValues(func() (string, error) {
			binary := s.binary("worker", p)
			return binary, s.buildCached(ctx, p, binary)
		})
	}
	build := s.builds[p]
	s.mutex.Unlock()
	return build()
}

// binary is where to put a program of that name.
func (s *Source) binary(name string, p Platform) string {
	path := filepath.Join(s.scratch, name+"-"+strings.ReplaceAll(p.String(), "/", "-"))
	if p.OS == "windows" {
		return path + ".exe"
	}
	return path
}

// compile runs go build, and has nothing to do with the cache. overlay maps
// more of the build's files, or new ones, to the files that stand in for them.
func (s *Source) compile(ctx context.Context, at site, p Platform, binary string, overlay map[string]string) error {
	files, err := s.env.GOFLAGS.overlay()
	if err != nil {
		return err
	}
	files[at.main()] = binary + ".go"
	maps.Copy(files, overlay)
	mapping, err := json.Marshal(map[string]map[string]string{"Replace": files})
	if err := errors.Join(err, os.WriteFile(binary+".go", fmt.Appendf(nil, mainSource, at.ImportPath), 0o600), os.WriteFile(binary+".json", mapping, 0o600)); err != nil {
		return err
	}
	args := append([]string{"-o", binary, "-overlay", binary + ".json", "-buildvcs=false"}, s.env.GOFLAGS.linking()...)
	if !s.Online {
		args = append(args, "-tags", strings.Join(append(s.env.GOFLAGS.tags(), protocol.OfflineTag), ","))
	}
	_, err = s.goCommand(ctx, at, p.env(), "build", append(args, at.main())...)
	switch {
	case err == nil || ctx.Err() != nil:
		return err
	case strings.Contains(err.Error(), "undefined: game.Game"):
		return fmt.Errorf("%s has no Game function; add: func Game() (*sim.Game, error)", at.ImportPath)
	case strings.Contains(err.Error(), "game.Game ("):
		return fmt.Errorf("%s.Game has the wrong type; it must be: func Game() (*sim.Game, error)", at.ImportPath)
	case strings.Contains(err.Error(), "unsupported GOOS/GOARCH"):
		return fmt.Errorf("%s is not a platform of Go's; \"go tool dist list\" names them", p)
	}
	// Without the platform's name, an error that every target has is printed once.
	return fmt.Errorf("%s does not compile; fix this first:\n%w", at.ImportPath, err)
}

func (s *Source) goCommand(ctx context.Context, at site, env []string, verb string, args ...string) ([]byte, error) {
	settings, flags := s.goSettings(at)
	return run(ctx, s.dir, slices.Concat(env, settings), "go", slices.Concat([]string{verb}, flags, args)...)
}

// goSettings is what every go command for this game needs.
func (s *Source) goSettings(at site) (env, flags []string) {
	// With its temporary files in scratch, an interrupted go command leaves none behind.
	env = []string{"GOTMPDIR=" + s.scratch}
	if at.Workspace {
		env = append(env, "GOWORK="+s.workFile())
	}
	flags = []string{"-mod=readonly"}
	if s.vendored {
		flags[0] = "-mod=vendor"
	}
	if overlay := s.env.GOFLAGS.last("overlay"); overlay != "" {
		overlay, _ = filepath.Abs(overlay)
		flags = append(flags, "-overlay", overlay)
	}
	return env, flags
}
