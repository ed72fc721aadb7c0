package gobuild

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
)

// Revision is a game as it was at a git commit.
type Revision struct {
	dir, pattern string
	repository   string
	commit       string
}

// FindRevision resolves a revision in the repository that holds the game. The game's folder need only exist in the revision.
func FindRevision(ctx context.Context, game, revision string) (*Revision, error) {
	gone := ""
	for isPath(game) && !exists(game) && filepath.Dir(game) != game {
		game, gone = filepath.Dir(game), filepath.Join(filepath.Base(game), gone)
		if !isPath(game) {
			game = "./" + game
		}
	}
	dir, pattern, err := split(game)
	if err != nil {
		return nil, err
	}
	top, err := run(ctx, dir, nil, "git", "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, fmt.Errorf("--against needs git and a repository that holds the game: %w", err)
	}
	commit, err := run(ctx, dir, nil, "git", "rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}")
	if err != nil {
		return nil, fmt.Errorf("--against %q is no commit in this repository; in a shallow clone, fetch it first", revision)
	}
	repository, err := filepath.EvalSymlinks(strings.TrimRight(string(top), "\r\n"))
	return &Revision{filepath.Join(dir, gone), pattern, repository, strings.TrimSpace(string(commit))}, err
}

// Locate writes the revision's files under scratch, through an index of its own,
// so the user's work tree, index and refs stay as they are.
func (r *Revision) Locate(ctx context.Context, scratch string) (*Source, error) {
	scratch, err := filepath.EvalSymlinks(scratch)
	if err != nil {
		return nil, err
	}
	old := &export{from: r.repository, to: filepath.Join(scratch, "tree")}
	index := []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
	for _, args := range [][]string{
		{"-c", "core.splitIndex=false", "read-tree", "--no-sparse-checkout", r.commit},
		{"checkout-index", "--all", "--prefix=" + filepath.ToSlash(old.to) + "/"},
	} {
		if _, err := run(ctx, r.repository, index, "git", args...); err != nil {
			return nil, err
		}
	}
	dir := r.formerDir(ctx, old)
	if old.move(dir) == dir {
		return nil, fmt.Errorf("%s is not in commit %.12s; give --game the folder that the game had then", r.dir, r.commit)
	}
	env, err := r.readEnv(ctx, old.move(dir), old)
	if err != nil {
		return nil, err
	}
	// A build ID covers the sources' folder, which is new each time, so nothing is cached.
	s, err := newSource(ctx, old.move(dir), r.pattern, scratch, env, old)
	if err == nil {
		_, err = s.survey()
	}
	return s, err
}

// formerDir is the game's folder under the name that it had in the revision: the
// one from which most of its Go files were moved, if it held none itself.
func (r *Revision) formerDir(ctx context.Context, old *export) string {
	then, _ := fs.Glob(os.DirFS(old.move(r.dir)), "*.go")
	if r.pattern != "." || old.move(r.dir) != r.dir && len(then) > 0 {
		return r.dir
	}
	out, _ := run(ctx, r.repository, nil, "git", "diff-tree", "-r", "-z", "--find-renames", "--diff-filter=R", "--name-status", r.commit, "HEAD", "--", "*.go")
	former, moved := r.dir, map[string]int{}
	folder := func(file string) string { return filepath.Dir(absolute(r.repository, file)) }
	// Each rename is a status, the old name and the new.
	for rename := range slices.Chunk(strings.Split(string(out), "\x00"), 3) {
		if len(rename) == 3 && folder(rename[2]) == r.dir {
			from := folder(rename[1])
			if moved[from]++; moved[from] > moved[former] {
				former = from
			}
		}
	}
	return former
}

// readEnv goes by the revision's own go.mod and go.work. Today's count only where git keeps none.
func (r *Revision) readEnv(ctx context.Context, dir string, old *export) (goEnv, error) {
	then, err := readEnv(ctx, dir)
	if err == nil && then.GOWORK != "" {
		return then, nil
	}
	here := old.origin(dir)
	for !exists(here) {
		here = filepath.Dir(here)
	}
	today, todayErr := readEnv(ctx, here)
	if err != nil {
		return today, todayErr
	}
	if todayErr == nil && today.GOWORK != "" {
		if _, untracked := run(ctx, r.repository, nil, "git", "ls-files", "--error-unmatch", "--", today.GOWORK); untracked != nil {
			then.GOWORK = today.GOWORK
		}
	}
	return then, nil
}

// export is a copy of a repository at a revision. The nil export is the work tree itself.
type export struct{ from, to string }

// move returns the copy of a folder, or the folder itself if the revision has
// none: it is outside the repository, untracked, or a submodule.
func (e *export) move(dir string) string {
	if e == nil {
		return dir
	}
	relative, err := filepath.Rel(e.from, dir)
	if err != nil || !filepath.IsLocal(relative) {
		return dir
	}
	if entries, _ := os.ReadDir(filepath.Join(e.to, relative)); len(entries) == 0 {
		return dir
	}
	return filepath.Join(e.to, relative)
}

// origin returns the folder of which dir is the copy, or dir itself if it is none.
func (e *export) origin(dir string) string {
	if e == nil {
		return dir
	}
	if relative, err := filepath.Rel(e.to, dir); err == nil && filepath.IsLocal(relative) {
		return filepath.Join(e.from, relative)
	}
	return dir
}

// resolve returns the folder that a go.mod or go.work in base means by path.
func (e *export) resolve(base, path string) string { return e.move(absolute(e.origin(base), path)) }

// mendReplacements points the copied modules' replace lines at the folders that they meant.
func (e *export) mendReplacements(modules []string) error {
	for _, dir := range modules {
		if e.origin(dir) == dir {
			continue
		}
		path := filepath.Join(dir, "go.mod")
		module, err := readModule(path)
		if err != nil {
			return err
		}
		for _, r := range module.Replace {
			meant := e.resolve(dir, r.New.Path)
			// A vendor folder already holds what was replaced, and insists on the old lines.
			if r.New.Version == "" && meant != absolute(dir, r.New.Path) && !exists(dir, "vendor", filepath.FromSlash(Module), "worker") {
				if err := module.AddReplace(r.Old.Path, r.Old.Version, meant, ""); err != nil {
					return err
				}
			}
		}
		if err := os.WriteFile(path, modfile.Format(module.Syntax), 0o600); err != nil {
			return err
		}
	}
	return nil
}
