package vet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sameframe/sameframe/internal/say"
)

const maxErrorsShown = 10

// Run checks the packages that the patterns name, with all that they import, and
// prints a line for each finding. It is an error if there is nothing to check.
func Run(ctx context.Context, patterns []string, stdout io.Writer) (finding bool, err error) {
	dir, err := os.Getwd()
	if err != nil {
		return false, err
	}
	return runIn(ctx, dir, patterns, stdout)
}

func runIn(ctx context.Context, dir string, patterns []string, stdout io.Writer) (bool, error) {
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	summaries, err := load(ctx, dir, patterns)
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if err != nil {
		return false, err
	}
	checked, err := check(ctx, summaries, maxFacts)
	if err != nil {
		return false, err
	}
	for _, f := range checked.findings {
		if relative, err := filepath.Rel(dir, f.At.File); err == nil && filepath.IsLocal(relative) {
			f.At.File = relative
		}
		if _, err := fmt.Fprintln(stdout, say.Text(fmt.Sprintf("%s:%d:%d: %s", f.At.File, f.At.Line, f.At.Column, f.text()))); err != nil {
			return true, err
		}
	}
	if checked.roots == 0 && len(checked.findings) == 0 {
		return false, fmt.Errorf("found no system or set-up in %q, so nothing was checked; "+
			"name the package that gives its functions to Game.System, or use ./... for all of them", strings.Join(patterns, " "))
	}
	if skipped := checked.depth.skipped(); skipped != "" {
		_, err = fmt.Fprintf(stdout, "note: %s; name only the packages that hold the game's rules\n", skipped)
	}
	return len(checked.findings) > 0, err
}

// load lists the packages first, so that only those whose code is followed get parsed.
func load(ctx context.Context, dir string, patterns []string) ([]*summary, error) {
	flags, err := readOnlyFlags(ctx, dir)
	if err != nil {
		return nil, err
	}
	config := &packages.Config{
		Context: ctx, Dir: dir, BuildFlags: flags,
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps | packages.NeedModule,
	}
	named, err := loadClean(config, patterns)
	if err != nil {
		return nil, err
	}
	if len(named) == 0 {
		return nil, fmt.Errorf("no package matches %q; run this in the game's module, and name a folder, or ./... for all of them", strings.Join(patterns, " "))
	}
	var followed []string
	for p := range packages.Postorder(named) {
		modulePath := ""
		if p.Module != nil {
			modulePath = p.Module.Path
		}
		if p.PkgPath == looseFiles {
			return nil, fmt.Errorf("%q names files; name the folder of their package instead", strings.Join(patterns, " "))
		}
		if !opaque(p.PkgPath, modulePath) && len(p.GoFiles) > 0 {
			followed = append(followed, p.PkgPath)
		}
	}
	if len(followed) == 0 {
		return nil, nil
	}
	config.Mode = packages.LoadSyntax | packages.NeedModule
	parsed, err := loadClean(config, followed)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(parsed, func(a, b *packages.Package) int { return strings.Compare(a.PkgPath, b.PkgPath) })
	summaries := make([]*summary, len(parsed))
	for i, p := range parsed {
		summaries[i] = summarize(p.Fset, p.Types, p.Syntax, p.TypesInfo)
		summaries[i].Borrowed = p.Module != nil && p.Module.Version != "" && (p.Module.Replace == nil || p.Module.Replace.Version != "")
	}
	return summaries, nil
}

func loadClean(config *packages.Config, patterns []string) ([]*packages.Package, error) {
	loaded, err := packages.Load(config, patterns...)
	if err != nil {
		return nil, fmt.Errorf("cannot list the packages: %s", say.Lines(strings.TrimSpace(err.Error())))
	}
	var problems []string
	for p := range packages.Postorder(loaded) {
		for _, problem := range p.Errors {
			// The compiler repeats what the type checker says.
			if problem.Kind != packages.ListError || len(p.TypeErrors) == 0 {
				problems = append(problems, strings.TrimPrefix(problem.Error(), "-: "))
			}
		}
	}
	if len(problems) > 0 {
		return nil, fmt.Errorf("cannot check packages that do not build; mend this first:\n%s",
			say.Lines(strings.Join(problems[:min(len(problems), maxErrorsShown)], "\n")))
	}
	return loaded, nil
}

// readOnlyFlags overrides -mod=mod, the one setting that lets go list edit go.mod.
// Any other is left alone, since it decides whether vendor/ is used.
func readOnlyFlags(ctx context.Context, dir string) ([]string, error) {
	command := exec.CommandContext(ctx, "go", "env", "GOFLAGS")
	command.Dir = dir
	flags, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, fmt.Errorf("go env failed: %s", say.Lines(strings.TrimSpace(string(exit.Stderr))))
	}
	if err != nil {
		return nil, fmt.Errorf("vet needs the go command; install Go and put it on PATH: %w", err)
	}
	if strings.Contains(string(flags), "-mod=mod") {
		return []string{"-mod=readonly"}, nil
	}
	return nil, nil
}
