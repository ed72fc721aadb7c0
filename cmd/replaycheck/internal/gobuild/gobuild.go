// Package gobuild builds a worker around a user's game, for any target, without
// writing into the user's tree.
package gobuild

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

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
	// GoRoot is the toolchain's folder.
	GoRoot string

	importPath string
	// dir is where the go command runs, with env and flags.
	dir        string
	env, flags []string
	scratch    string
	// main is a file that exists only in the overlay.
	main string
	// tags are the user's own, which a -tags flag would otherwise override.
	tags []string

	mutex  sync.Mutex
	builds map[string]func() (string, error)
}

// Locate finds a game by its folder or import path. scratch is an empty folder for temporary files.
func Locate(ctx context.Context, game, scratch string) (*Source, error) {
	dir, pattern, err := split(game)
	if err != nil {
		return nil, err
	}
	return locate(ctx, dir, pattern, scratch, nil)
}

// split returns the folder to run the go command in, and the game's name there.
func split(game string) (dir, pattern string, err error) {
	if _, err := exec.LookPath("go"); err != nil {
		return "", "", errors.New("building from source needs Go, and there is no go command on PATH; install it from https://go.dev/dl")
	}
	dir, pattern = ".", game
	if info, err := os.Stat(game); err == nil && info.IsDir() {
		dir, pattern = game, "."
	} else if err == nil || filepath.IsAbs(game) || strings.HasPrefix(game, ".") || strings.HasPrefix(game, "-") {
		return "", "", fmt.Errorf("--game %s is not a folder; give the folder or import path of the package with the Game function", game)
	}
	if dir, err = filepath.Abs(dir); err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	return dir, pattern, err
}

func locate(ctx context.Context, dir, pattern, scratch string, old *export) (*Source, error) {
	env, err := readEnv(ctx, dir)
	if err != nil {
		return nil, err
	}
	s := &Source{GoRoot: env.GOROOT, dir: old.move(dir), scratch: scratch, tags: env.tags(), builds: map[string]func() (string, error){}}
	work := filepath.Join(scratch, "go.work")
	modules, err := env.mirror(work, old.move)
	if err != nil {
		return nil, err
	}
	if err := old.mendReplacements(modules); err != nil {
		return nil, err
	}
	s.flags = []string{"-mod=readonly"}
	if exists(old.move(env.root()), "vendor", filepath.FromSlash(Module), "worker") {
		s.flags = []string{"-mod=vendor"}
	} else if env.GOWORK != "" || s.resolves(ctx, pattern, Module+"/worker") != nil {
		// A workspace reads the whole module graph, which may need the network, so it comes second.
		s.env = []string{"GOWORK=" + work}
	}
	home, err := s.find(ctx, pattern)
	if err != nil {
		return nil, s.hint(err, env)
	}
	if home == "" {
		home = modules[0]
	}
	if err := s.writeOverlay(home); err != nil {
		return nil, err
	}
	if err := s.resolves(ctx, Module+"/worker"); err != nil {
		return nil, s.hint(err, env)
	}
	return s, nil
}

// resolves returns an error unless the go command finds all that the packages import.
func (s *Source) resolves(ctx context.Context, packages ...string) error {
	_, err := s.goCommand(ctx, nil, "list", append([]string{"-deps", "--"}, packages...)...)
	return err
}

func (s *Source) hint(err error, env goEnv) error {
	if _, failed := errors.AsType[*commandError](err); failed && s.env != nil && exists(env.root(), "vendor") {
		return fmt.Errorf("%w\nto build from the vendor folder, add this to the game and vendor again: import _ %q", err, Module+"/worker")
	}
	return err
}

// find checks the game's package, and returns its folder if that is in one of the user's own modules.
func (s *Source) find(ctx context.Context, pattern string) (home string, err error) {
	out, err := s.goCommand(ctx, nil, "list", "-e", "-json=ImportPath,Name,Dir,Deps,Module,Error", "--", pattern)
	if err != nil {
		return "", err
	}
	var p struct {
		ImportPath, Name, Dir string
		Deps                  []string
		Module                struct{ Main bool }
		Error                 *struct{ Err string }
	}
	switch err := json.Unmarshal(out, &p); {
	case err != nil:
		return "", fmt.Errorf("--game %s is not exactly one package; name the one with the Game function", pattern)
	case p.Name == "" && p.Error != nil:
		return "", &commandError{"cannot find the game's package: " + p.Error.Err}
	case p.Name == "main":
		return "", fmt.Errorf("%s is package main, which cannot be imported; move the Game function and the rules to a package of their own", p.ImportPath)
	case slices.Contains(p.Deps, "github.com/hajimehoshi/ebiten/v2"):
		return "", fmt.Errorf("%s imports Ebitengine, which cannot start without a display; move the Game function and the rules to a package that draws nothing", p.ImportPath)
	}
	if s.importPath = p.ImportPath; p.Module.Main {
		return p.Dir, nil
	}
	return "", nil
}

// writeOverlay puts the worker's main inside home, from where it may import internal packages.
func (s *Source) writeOverlay(home string) error {
	s.main = filepath.Join(home, "replaycheck_worker", "main.go")
	source, overlay := filepath.Join(s.scratch, "main.go"), filepath.Join(s.scratch, "overlay.json")
	mapping, err := json.Marshal(map[string]map[string]string{"Replace": {s.main: source}})
	s.flags = append(s.flags, "-overlay", overlay)
	return errors.Join(err, os.WriteFile(source, fmt.Appendf(nil, mainSource, s.importPath), 0o600), os.WriteFile(overlay, mapping, 0o600))
}

// Build compiles the worker for a platform, and returns its file. Targets of one platform share one build.
func (s *Source) Build(ctx context.Context, goos, goarch string) (string, error) {
	platform := goos + "/" + goarch
	s.mutex.Lock()
	if s.builds[platform] == nil {
		s.builds[platform] = sync.OnceValues(func() (string, error) { return s.build(ctx, goos, goarch) })
	}
	build := s.builds[platform]
	s.mutex.Unlock()
	return build()
}

func (s *Source) build(ctx context.Context, goos, goarch string) (string, error) {
	binary := filepath.Join(s.scratch, "worker-"+goos+"-"+goarch)
	if goos == "windows" {
		binary += ".exe"
	}
	env := []string{"GOOS=" + goos, "GOARCH=" + goarch}
	if goos != runtime.GOOS || goarch != runtime.GOARCH {
		env = append(env, "CGO_ENABLED=0")
	}
	args := []string{"-o", binary, "-buildvcs=false", "-ldflags=-s -w"}
	if !s.Online {
		args = append(args, "-tags", strings.Join(append(slices.Clip(s.tags), protocol.OfflineTag), ","))
	}
	_, err := s.goCommand(ctx, env, "build", append(args, s.main)...)
	switch {
	case err == nil || ctx.Err() != nil:
		return binary, err
	case strings.Contains(err.Error(), "undefined: game.Game"):
		return "", fmt.Errorf("%s has no Game function; add: func Game() (*sim.Game, error)", s.importPath)
	case strings.Contains(err.Error(), "game.Game ("):
		return "", fmt.Errorf("%s.Game has the wrong type; it must be: func Game() (*sim.Game, error)", s.importPath)
	case strings.Contains(err.Error(), "unsupported GOOS/GOARCH"):
		return "", fmt.Errorf("%s/%s is not a platform of Go's; \"go tool dist list\" names them", goos, goarch)
	}
	// Without the platform's name, an error that every target has is printed once.
	return "", fmt.Errorf("%s does not compile; fix this first:\n%w", s.importPath, err)
}

func (s *Source) goCommand(ctx context.Context, env []string, verb string, args ...string) ([]byte, error) {
	// With its temporary files in scratch, an interrupted go command leaves none behind.
	env = slices.Concat(s.env, env, []string{"GOTMPDIR=" + s.scratch})
	return run(ctx, s.dir, env, "go", slices.Concat([]string{verb}, s.flags, args)...)
}

// commandError is what a failed command printed.
type commandError struct{ text string }

func (e *commandError) Error() string { return e.text }

func run(ctx context.Context, dir string, env []string, name string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &stderr, time.Second
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil && stderr.Len() > 0:
		return nil, &commandError{strings.TrimSpace(stderr.String())}
	}
	return out, err
}
