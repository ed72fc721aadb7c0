//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
	"github.com/sameframe/sameframe/internal/tests/ratio"
)

// talkative is a game that only tells what it was built from.
const talkative = `package game

import (
	"embed"
	"fmt"
	"io/fs"

	"example.com/lib"
	"github.com/sameframe/sameframe/sim"
)

//go:embed data
var data embed.FS

var linked, added = "plain", "none"

func Game() (*sim.Game, error) {
	files, _ := fs.Glob(data, "data/*")
	text, _ := data.ReadFile("data/a")
	return nil, fmt.Errorf("source=1 linked=%s added=%s files=%d text=%s lib=%s;", linked, added, len(files), text, lib.Name)
}
`

// newTalkativeUser has that game, a cache of their own, and a log of each link.
func newTalkativeUser(t *testing.T) *user {
	u := newUser(t)
	u = u.with("XDG_CACHE_HOME="+u.path("cache"), "GOFLAGS=-toolexec="+filepath.Join(u.bin, "tool"))
	u.mock("tool", `case "$1 $2" in */link\ -V=full) echo "$("$@")$LINKER"; exit;; */link\ *) echo >>'`+u.path("links")+`';; esac; exec "$@"`)
	u.write(u.path("game/game.go"), talkative)
	u.write(u.path("game/data/a"), "1")
	u.write(u.path("game/go.sum"), u.read(inRepository("go.sum")))
	_, required, _ := strings.Cut(u.read(inRepository("go.mod")), "\n")
	u.write(u.path("game/go.mod"), fmt.Sprintf("module example.com/game\n%s\nrequire %s v0.0.0\nreplace %[2]s => %q\n"+
		"require example.com/lib v0.0.0\nreplace example.com/lib => ../lib1\n", required, gobuild.Module, root))
	for _, name := range []string{"1", "2", "3"} {
		u.write(u.path("lib"+name+"/go.mod"), "module example.com/lib\n")
		u.write(u.path("lib"+name+"/lib.go"), "package lib\n\nconst Name = \""+name+"\"\n")
	}
	return u
}

func (u *user) says() string {
	u.Helper()
	return u.exec(2, binary, "record", "--game", "./game", "a.replay").stderr
}

func (u *user) links() int { return len(u.read(u.path("links"))) }

// edit keeps the file's time, as an edit within one tick of a coarse clock does.
func (u *user) edit(name, old, with string) {
	u.Helper()
	info, err := os.Stat(u.path(name))
	require.NoError(u, err)
	require.Contains(u, u.read(u.path(name)), old)
	u.write(u.path(name), strings.Replace(u.read(u.path(name)), old, with, 1))
	require.NoError(u, os.Chtimes(u.path(name), info.ModTime(), info.ModTime()))
}

func TestAStaleWorkerNeverRuns(t *testing.T) {
	t.Parallel()
	u := newTalkativeUser(t)
	const adds = "package game\n\nfunc init() { added = \"%s\" }\n"
	flags := func(flags string) { u = u.with("GOFLAGS=-toolexec=" + filepath.Join(u.bin, "tool") + " " + flags) }
	remove := func(name string) { require.NoError(t, os.Remove(u.path(name))) }
	require.Contains(t, u.says(), "source=1 linked=plain added=none files=1 text=1 lib=1;")
	require.Contains(t, u.says(), "source=1")
	require.Equal(t, 1, u.links(), "the second run links nothing")

	for _, step := range []struct {
		name   string
		change func()
		want   string
	}{
		{"an edit of the same size and time", func() { u.edit("game/game.go", "source=1", "source=2") }, "source=2"},
		{"an added file", func() { u.write(u.path("game/more.go"), fmt.Sprintf(adds, "file")) }, "added=file"},
		{"a removed file", func() { remove("game/more.go") }, "added=none"},
		{"an edit of an embedded file", func() { u.edit("game/data/a", "1", "2") }, "text=2"},
		{"an added embedded file", func() { u.write(u.path("game/data/b"), "") }, "files=2"},
		{"an edit of a replaced module", func() { u.edit("lib1/lib.go", `"1"`, `"9"`) }, "lib=9"},
		{"a broken source", func() { u.write(u.path("game/more.go"), "package game\nfunc") }, "does not compile"},
		{"an import of Ebitengine", func() {
			u.write(u.path("game/more.go"), "package game\nimport _ \"github.com/hajimehoshi/ebiten/v2\"\nfunc")
		}, "imports Ebitengine"},
		{"a wrong go.sum", func() {
			remove("game/more.go")
			u.write(u.path("game/go.sum"), strings.ReplaceAll(u.read(inRepository("go.sum")), " h1:", " h1:A"))
		}, "checksum mismatch"},
		{"go.mod", func() {
			u.write(u.path("game/go.sum"), u.read(inRepository("go.sum")))
			u.edit("game/go.mod", "lib1", "lib2")
		}, "lib=2"},
		{"a renamed module", func() { u.edit("game/go.mod", "example.com/game", "example.com/name") }, "lib=2"},
		{"go.work", func() { u.write(u.path("go.work"), "go 1.26.0\nuse ./game\nuse ./lib3\n") }, "lib=3"},
		{"GOWORK", func() { u = u.with("GOWORK=off") }, "lib=2"},
		{"a go env setting", func() {
			u.write(u.path("game/more.go"), "//go:build !cgo\n\n"+fmt.Sprintf(adds, "pure"))
			u.with("CGO_ENABLED=1").says()
			u = u.with("CGO_ENABLED=0")
		}, "added=pure"},
		{"tags", func() {
			u.write(u.path("game/more.go"), "//go:build a && b\n\n"+fmt.Sprintf(adds, "tags"))
			flags("'-tags=a b'")
		}, "added=tags"},
		{"linker flags", func() { flags("-ldflags=-X=example.com/name.linked=one") }, "linked=one"},
		{"quoted ones, for a pattern", func() {
			flags(`"--ldflags=all=-X 'example.com/name.linked=t w o'" -ldflags=fmt=-X=example.com/name.linked=no`)
		}, "linked=t w o"},
		{"the user's overlay", func() {
			u.write(u.path("other.go"), fmt.Sprintf(adds, "overlay"))
			u.write(u.path("overlay.json"), fmt.Sprintf(`{"Replace": {%q: %q}}`, u.path("game/more.go"), u.path("other.go")))
			flags("-overlay=" + u.path("overlay.json"))
		}, "added=overlay"},
	} {
		step.change()
		require.Contains(t, u.says(), step.want, step.name)
	}

	before := u.links()
	u.says()
	require.Equal(t, before, u.links())
	u.with("LINKER= X:newer").says()
	assert.Equal(t, before+1, u.links(), "another toolchain")
}

func TestTheWorkerCacheIsNeverInTheWay(t *testing.T) {
	t.Parallel()
	u := newTalkativeUser(t)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() { assert.Contains(t, u.says(), "source=1") })
	}
	group.Wait()
	before := u.links()
	assert.Contains(t, u.says(), "source=1")
	require.Equal(t, before, u.links(), "concurrent runs leave a sound entry")

	// The go command reads only the build ID, so it would keep a worker that is damaged like this.
	entries, _ := filepath.Glob(u.path("cache/sameframe/workers/*"))
	require.Len(t, entries, 2)
	for _, entry := range entries {
		u.write(entry, strings.ReplaceAll(u.read(entry), "source=1", "source=X"))
	}
	assert.Contains(t, u.says(), "source=1")
	assert.Contains(t, u.says(), "source=1")
	assert.Equal(t, before+1, u.links(), "it heals")

	assert.Contains(t, u.with("XDG_CACHE_HOME="+u.path("links")).says(), "source=1", "a file where the folder should be")
	assert.Contains(t, u.with("SAMEFRAME_CACHE=off").says(), "source=1")
	assert.Equal(t, before+3, u.links())
}

func TestAWorkerWithCIsLinkedEachTime(t *testing.T) {
	t.Parallel()
	need(t, "gcc")
	u := newTalkativeUser(t).with("CGO_ENABLED=1")
	u.write(u.path("game/c.go"), "package game\n\nimport \"C\"\n")

	assert.Contains(t, u.says(), "source=1")

	assert.NoDirExists(t, u.path("cache/sameframe/workers"))
}

func BenchmarkRatioCachedWorker(b *testing.B) {
	u := newUser(b)
	args := []string{"verify", "--game", inRepository("examples/duel"), "a.replay"}
	u.run(0, "record", "a.replay")
	ratio.Faster(b, 3, func() { u.run(0, args...) }, func() { u.with("SAMEFRAME_CACHE=off").run(0, args...) })
}
