package gobuild

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/mod/modfile"
)

// goEnv is what the go command knows of a folder.
type goEnv struct {
	GOMOD, GOWORK, GOROOT, GOAMD64 string
	GOFLAGS                        goFlags
}

func readEnv(ctx context.Context, dir string) (goEnv, error) {
	var env goEnv
	out, err := run(ctx, dir, []string{"GOARCH=" + runtime.GOARCH}, "go", "env", "-json", "GOMOD", "GOWORK", "GOROOT", "GOAMD64", "GOFLAGS")
	if err != nil {
		return env, err
	}
	if err := json.Unmarshal(out, &env); err != nil {
		return env, fmt.Errorf("go env: %w", err)
	}
	if env.GOWORK == "off" {
		env.GOWORK = ""
	}
	if env.GOMOD == os.DevNull {
		env.GOMOD = ""
	}
	if env.GOMOD == "" && env.GOWORK == "" {
		return env, fmt.Errorf("%s is not in a Go module; run replaycheck in the module that contains the game", dir)
	}
	return env, nil
}

// root is the folder of the workspace or module.
func (e goEnv) root() string {
	if e.GOWORK != "" {
		return filepath.Dir(e.GOWORK)
	}
	return filepath.Dir(e.GOMOD)
}

// mirror writes a go.work at path that selects the same modules as the user's
// own set-up, or their copies in old. In a workspace the go command
// finds what the worker needs without touching any go.mod, and keeps new
// checksums beside path. It returns the modules' folders.
func (e goEnv) mirror(path string, old *export) (modules []string, err error) {
	work, err := e.workFile()
	if err != nil {
		return nil, err
	}
	var uses []*modfile.Use
	for _, use := range work.Use {
		dir := old.resolve(e.root(), use.Path)
		uses, modules = append(uses, &modfile.Use{Path: dir}), append(modules, dir)
	}
	work.SetUse(uses)
	for _, r := range work.Replace {
		if r.New.Version == "" {
			if err := work.AddReplace(r.Old.Path, r.Old.Version, old.resolve(e.root(), r.New.Path), ""); err != nil {
				return nil, err
			}
		}
	}
	work.Cleanup()
	if sums, err := os.ReadFile(e.GOWORK + ".sum"); e.GOWORK != "" && err == nil {
		if err := os.WriteFile(path+".sum", sums, 0o600); err != nil {
			return nil, err
		}
	}
	return modules, os.WriteFile(path, modfile.Format(work.Syntax), 0o600)
}

// workFile is the user's go.work, or one that uses only their module.
func (e goEnv) workFile() (*modfile.WorkFile, error) {
	if e.GOWORK != "" {
		text, err := os.ReadFile(e.GOWORK)
		if err != nil {
			return nil, err
		}
		return modfile.ParseWork(e.GOWORK, text, nil)
	}
	module, err := readModule(e.GOMOD)
	if err != nil {
		return nil, err
	}
	work := &modfile.WorkFile{Syntax: &modfile.FileSyntax{}}
	errs := []error{work.AddUse(".", "")}
	if module.Go != nil {
		errs = append(errs, work.AddGoStmt(module.Go.Version))
	}
	if module.Toolchain != nil {
		errs = append(errs, work.AddToolchainStmt(module.Toolchain.Name))
	}
	for _, setting := range module.Godebug {
		errs = append(errs, work.AddGodebug(setting.Key, setting.Value))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return modfile.ParseWork("go.work", modfile.Format(work.Syntax), nil)
}

func readModule(path string) (*modfile.File, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return modfile.Parse(path, text, nil)
}

func absolute(base, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(base, filepath.FromSlash(path))
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}
