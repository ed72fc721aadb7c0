package gobuild

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"
)

// Revision is a game as it was at a git commit.
type Revision struct {
	dir, pattern string
	repository   string
	commit       string
}

// FindRevision resolves a revision in the repository that holds the game.
func FindRevision(ctx context.Context, game, revision string) (*Revision, error) {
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
	return &Revision{dir, pattern, repository, strings.TrimSpace(string(commit))}, err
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
	if old.move(r.dir) == r.dir {
		return nil, fmt.Errorf("%s is not in commit %.12s", r.dir, r.commit)
	}
	return locate(ctx, r.dir, r.pattern, scratch, old)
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

// mendReplacements points the copied modules' replace lines at the folders that they meant.
func (e *export) mendReplacements(modules []string) error {
	if e == nil {
		return nil
	}
	for _, dir := range modules {
		relative, err := filepath.Rel(e.to, dir)
		if err != nil || !filepath.IsLocal(relative) {
			continue
		}
		path := filepath.Join(dir, "go.mod")
		module, err := readModule(path)
		if err != nil {
			return err
		}
		for _, r := range module.Replace {
			meant := e.move(absolute(filepath.Join(e.from, relative), r.New.Path))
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
