package gobuild

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
)

// site is where and how a game's worker is built.
type site struct {
	ImportPath string
	// Home is a folder in the user's modules, from which the game can be imported even if it is internal.
	Home string
	// Workspace is true if the build needs the go.work in scratch.
	Workspace bool
	// Cgo is true if a package outside the standard library uses C.
	Cgo bool
}

// main is the worker's own source, which exists only in the overlay.
func (at site) main() string { return filepath.Join(at.Home, "replaycheck_worker", "main.go") }

func (s *Source) findSite(ctx context.Context) (site, error) {
	at := site{Workspace: !s.vendored && s.env.GOWORK != ""}
	unresolved := s.resolve(ctx, &at)
	if unresolved != nil && !s.vendored && !at.Workspace {
		// A workspace reads the whole module graph, which may need the network, so it comes second.
		at.Workspace = true
		unresolved = s.resolve(ctx, &at)
	}
	if err := s.find(ctx, &at); err != nil {
		return at, s.hint(err, at)
	}
	if unresolved != nil {
		// What only the game lacks is left for its build to report.
		if _, err := s.goCommand(ctx, at, nil, "list", "-deps", Module+"/worker"); err != nil {
			return at, s.hint(err, at)
		}
	}
	return at, nil
}

// resolve returns an error unless the go command finds all that the game and a worker import.
func (s *Source) resolve(ctx context.Context, at *site) error {
	out, err := s.goCommand(ctx, *at, nil, "list", "-deps", "-f={{if and (or .CgoFiles .SwigFiles .SwigCXXFiles) (not .Standard)}}C{{end}}", "--", s.pattern, Module+"/worker")
	at.Cgo = bytes.Contains(out, []byte("C"))
	return err
}

func (s *Source) hint(err error, at site) error {
	if _, failed := errors.AsType[*commandError](err); failed && at.Workspace && exists(s.env.root(), "vendor") {
		return fmt.Errorf("%w\nto build from the vendor folder, add this to the game and vendor again: import _ %q", err, Module+"/worker")
	}
	return err
}

// find checks the game's package, and fills in its import path and home.
func (s *Source) find(ctx context.Context, at *site) error {
	out, err := s.goCommand(ctx, *at, nil, "list", "-e", "-json=ImportPath,Name,Dir,Deps,Module,Error", "--", s.pattern)
	if err != nil {
		return err
	}
	var p struct {
		ImportPath, Name, Dir string
		Deps                  []string
		Module                struct{ Main bool }
		Error                 *struct{ Err string }
	}
	switch err := json.Unmarshal(out, &p); {
	case err != nil:
		return fmt.Errorf("--game %s is not exactly one package; name the one with the Game function", s.pattern)
	case p.Name == "" && p.Error != nil:
		return &commandError{"cannot find the game's package: " + p.Error.Err}
	case p.Name == "main":
		return fmt.Errorf("%s is package main, which cannot be imported; move the Game function and the rules to a package of their own", p.ImportPath)
	case slices.Contains(p.Deps, "github.com/hajimehoshi/ebiten/v2"):
		return fmt.Errorf("%s imports Ebitengine, which cannot start without a display; move the Game function and the rules to a package that draws nothing", p.ImportPath)
	}
	at.ImportPath, at.Home = p.ImportPath, p.Dir
	if !p.Module.Main {
		at.Home = s.modules[0]
	}
	return nil
}
