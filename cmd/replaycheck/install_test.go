//go:build linux

package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/gobuild"
)

// release is this checkout as a version of the module, in a folder that serves as a proxy.
type release struct {
	module.Version
	proxy, zip string
}

func publish(t *testing.T) release {
	u := newUser(t)
	// A version named after its content can never stand for other code in a cache.
	var draft bytes.Buffer
	r := release{Version: module.Version{Path: gobuild.Module, Version: "v0.0.0"}, proxy: u.path("proxy")}
	require.NoError(t, zip.CreateFromDir(&draft, r.Version, root))
	u.write(u.path("draft.zip"), draft.String())
	require.NoError(t, zip.Unzip(u.path("tree"), r.Version, u.path("draft.zip")))
	r.Version.Version = fmt.Sprintf("v0.0.1-test.h%.6x", sha256.Sum256(draft.Bytes()))

	var final bytes.Buffer
	require.NoError(t, zip.CreateFromDir(&final, r.Version, u.path("tree")))
	versions := filepath.Join(r.proxy, r.Path, "@v")
	base := filepath.Join(versions, r.Version.Version)
	r.zip = base + ".zip"
	u.write(r.zip, final.String())
	u.write(base+".mod", u.read(inRepository("go.mod")))
	u.write(base+".info", fmt.Sprintf(`{"Version":%q}`, r.Version.Version))
	u.write(filepath.Join(versions, "list"), r.Version.Version+"\n")
	return r
}

// customer installs from a proxy into their own PATH. They share the module cache,
// since a new one would compile every dependency again, and take the release out of it afterwards.
func (r release) customer(t *testing.T, proxy string) *user {
	u := newUser(t)
	cache := strings.TrimSpace(u.exec(0, "go", "env", "GOMODCACHE").stdout)
	t.Cleanup(func() {
		unpacked, versions := filepath.Join(cache, r.String()), filepath.Join(cache, "cache", "download", r.Path, "@v")
		_ = filepath.WalkDir(unpacked, func(path string, _ os.DirEntry, _ error) error { return os.Chmod(path, 0o700) })
		files, _ := filepath.Glob(filepath.Join(versions, r.Version.Version+".*"))
		for _, path := range append(files, unpacked) {
			assert.NoError(t, os.RemoveAll(path))
		}
		if list, err := os.ReadFile(filepath.Join(versions, "list")); err == nil {
			u.write(filepath.Join(versions, "list"), strings.ReplaceAll(string(list), r.Version.Version+"\n", ""))
		}
	})
	return u.with("GOPROXY=file://"+proxy+",file://"+filepath.Join(cache, "cache", "download"), "GOBIN="+u.bin)
}

// fetchWithGit has the go command fetch the release from a local repository, and returns a proxy of what it got.
func (r release) fetchWithGit(t *testing.T) (proxy string) {
	u := newUser(t)
	require.NoError(t, zip.Unzip(u.path("repository"), r.Version, r.zip))
	u.in(u.path("repository")).exec(0, "sh", "-c", "git init -q && git add -f . && git commit -qm Release && git tag "+r.Version.Version)
	u.write(u.path("gitconfig"), fmt.Sprintf("[url \"file://%s\"]\ninsteadOf = https://%s\n[protocol]\nallow = never\n[protocol \"file\"]\nallow = always\n",
		u.path("repository"), r.Path))
	u.with("GOPROXY=direct", "GOMODCACHE="+u.path("cache"), "GIT_CONFIG_GLOBAL="+u.path("gitconfig")).exec(0, "go", "mod", "download", "-modcacherw", r.String())
	return u.path("cache/cache/download")
}

func (r release) checkInstallation(t *testing.T, proxy string) {
	u := r.customer(t, proxy)
	u.exec(0, "go", "install", r.Path+"/cmd/replaycheck@"+r.Version.Version)
	installed := filepath.Join(u.bin, "replaycheck")

	assert.Contains(t, u.exec(0, installed, "--version").stdout, "replaycheck "+r.Version.Version+",")
	assert.Contains(t, u.exec(0, installed, "verify", goldens()).stdout, "4 ok")
	u.write(u.path("brawl.go"), u.read(inRepository("testdata/brawl/brawl.go")))
	u.exec(0, "go", "mod", "init", "example.com/brawl")
	u.exec(0, "go", "get", r.String(), ".")
	before := u.read(u.path("go.mod")) + u.read(u.path("go.sum"))
	u.exec(0, installed, "record", "--game", ".", "a.replay")
	assert.Contains(t, u.exec(0, installed, "verify", "--game", ".", "a.replay").stdout, "1 ok")
	assert.Equal(t, before, u.read(u.path("go.mod"))+u.read(u.path("go.sum")))
}

// The subtests share a version in the module cache, so they take turns.
func TestInstallation(t *testing.T) {
	t.Parallel()
	r := publish(t)
	assert.NotContains(t, newUser(t).read(inRepository("go.mod")), "replace")

	t.Run("from a module zip", func(t *testing.T) { r.checkInstallation(t, r.proxy) })
	t.Run("from a git URL", func(t *testing.T) {
		need(t, "git")
		r.checkInstallation(t, r.fetchWithGit(t))
	})
	t.Run("by the tutorial", func(t *testing.T) {
		needAMD64(t)
		u := r.customer(t, r.proxy)
		rules, window, _ := strings.Cut(u.read(inRepository("docs/tutorial.md")), "\n## A window\n")
		assert.Positive(t, followTutorial(t, u, rules))

		// The rest is by the route from a clone, whose packages are compiled already.
		cloner := newUser(t)
		start := regexp.MustCompile("(?s)```sh\nclone=\\S+\n(.*?)```").FindStringSubmatch(rules)[1]
		cloner.with("clone="+root, "GOBIN="+t.TempDir()).exec(0, "sh", "-ec", start)
		cloner.write(cloner.path("sumo.go"), u.read(u.path("sumo.go")))
		followTutorial(t, cloner, window)
		cloner.run(0, "verify", "--game=.", u.path("testdata"))

		need(t, "git")
		u.exec(0, "go", "get", "-tool", r.Path+"/cmd/replaycheck")
		u.exec(0, "go", "tool", "replaycheck", "record", "--game", ".", "testdata/bots.replay")
		u.exec(0, "sh", "-c", "git init -q && git add . && git commit -qm One")
		runWorkflow(t, u, "docs/replays.yml")
		u.exec(0, "git", "commit", "-qm", "Two", "--allow-empty")
		runWorkflow(t, u, "docs/replays.yml")

		step := regexp.MustCompile(`go tool replaycheck explore.*\n.*`).FindString(u.read(inRepository("docs/replays.yml")))
		u.exec(0, "sh", "-c", strings.NewReplacer("\n", " ", "60s", "1s", "auto", "native", "${{ github.run_number }}", "7").Replace(step))
		assert.Equal(t, []string{"explore.html", "explore.xml"}, u.list(u.path("reports")))
	})
}

func TestOwnWorkflow(t *testing.T) {
	t.Parallel()
	runWorkflow(t, newUser(t).in(root), ".github/workflows/ci.yml")
}

func TestWorkflowsUseActionsThatRunOnNode24(t *testing.T) {
	// The first major version of each whose action.yml says node24.
	first := map[string]int{"actions/checkout": 5, "actions/setup-go": 6, "actions/upload-artifact": 6}
	for _, file := range []string{"docs/replays.yml", ".github/workflows/ci.yml"} {
		uses := regexp.MustCompile(`uses: (\S+)@v(\d+)`).FindAllStringSubmatch(newUser(t).read(inRepository(file)), -1)
		require.NotEmpty(t, uses)
		for _, use := range uses {
			major, _ := strconv.Atoi(use[2])
			require.Contains(t, first, use[1])
			assert.GreaterOrEqual(t, major, first[use[1]], "%s in %s", use[1], file)
		}
	}
}

// runWorkflow runs a workflow's verify command for each of its two shards.
func runWorkflow(t *testing.T, u *user, file string) {
	step := regexp.MustCompile(`run: >-\n(.*\n.*)`).FindStringSubmatch(u.read(inRepository(file)))
	require.NotNil(t, step)
	for _, shard := range []string{"1/2", "2/2"} {
		reports := t.TempDir()
		command := strings.NewReplacer("\n", " ", "${{ matrix.shard }}", shard, "reports/", reports+"/").Replace(step[1])

		out := u.with("GITHUB_ACTIONS=true").exec(0, "sh", "-c", command)

		assert.Contains(t, out.stdout, " ok, 0 diverged, 0 not checked")
		assert.Equal(t, []string{"replays.html", "replays.xml"}, u.list(reports))
	}
}

// followTutorial saves each go block under the name before it, applies each diff
// block to that file, and runs each console block. A command must print the lines
// shown under it, where … is any text and ⋮ any lines, and must fail if and only if a finding is shown.
func followTutorial(t *testing.T, u *user, text string) (findings int) {
	blocks := regexp.MustCompile("(?s)(?:`([\\w./]+)`:\n\n)?```(\\w+)\n(.*?)```").FindAllStringSubmatch(text, -1)
	require.NotEmpty(t, blocks)
	wildcards := strings.NewReplacer("⋮\n", `(?:.*\n)*`, "…", ".*")
	for _, block := range blocks {
		switch file, body := u.path(block[1]), block[3]; block[2] {
		case "diff":
			side := func(drop string) string {
				return regexp.MustCompile(`(?m)^.`).ReplaceAllString(regexp.MustCompile(`(?m)^\`+drop+`.*\n`).ReplaceAllString(body, ""), "")
			}
			require.Contains(t, u.read(file), side("+"))
			u.write(file, strings.Replace(u.read(file), side("+"), side("-"), 1))
		case "console":
			for _, step := range strings.Split("\n"+body, "\n$ ")[1:] {
				command, shown, _ := strings.Cut(step, "\n")
				code := 0
				if strings.Contains(shown, "FAIL") || strings.Contains(command, " vet") && shown != "" {
					code, findings = 1, findings+1
				}
				printed := u.exec(code, "sh", "-c", command).stdout
				if shown = strings.TrimSpace(shown); shown != "" {
					assert.Regexp(t, "^"+wildcards.Replace(regexp.QuoteMeta(shown+"\n"))+"$", strings.TrimSpace(printed)+"\n", command)
				}
			}
		case "go", "text":
			u.write(file, body)
		}
	}
	return findings
}
