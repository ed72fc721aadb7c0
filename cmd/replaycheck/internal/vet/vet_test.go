package vet

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func abs(t *testing.T, path string) string {
	t.Helper()
	path, err := filepath.Abs(path)
	require.NoError(t, err)
	return path
}

func run(t *testing.T, dir string, patterns ...string) (output string, found bool, err error) {
	t.Helper()
	var stdout bytes.Buffer
	found, err = runIn(t.Context(), abs(t, dir), patterns, &stdout)
	return stdout.String(), found, err
}

func goVet(t *testing.T, tool, dir string, patterns ...string) (string, error) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", append([]string{"vet", "-vettool=" + tool}, patterns...)...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	return string(output), err
}

var findingLine = regexp.MustCompile(`(?m)([\w-]+)[/\\](\w+\.go:\d+):\d+: (.*)$`)

// requireWanted compares the output with the "// want PATTERN" comments in those folders of testdata.
func requireWanted(t *testing.T, output string, folders ...string) {
	t.Helper()
	wanted := map[string]string{}
	for _, folder := range folders {
		files, err := filepath.Glob(filepath.Join("testdata", folder, "*.go"))
		require.NoError(t, err)
		for _, file := range files {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			for i, line := range strings.Split(string(text), "\n") {
				if _, pattern, ok := strings.Cut(line, "// want "); ok {
					wanted[fmt.Sprintf("%s/%s:%d", filepath.Base(filepath.Dir(file)), filepath.Base(file), i+1)] = strings.TrimSpace(pattern)
				}
			}
		}
	}
	require.NotEmpty(t, wanted)
	var wrong []string
	for _, match := range findingLine.FindAllStringSubmatch(output, -1) {
		line := match[1] + "/" + match[2]
		if pattern, ok := wanted[line]; !ok || !regexp.MustCompile(pattern).MatchString(match[3]) {
			wrong = append(wrong, match[0])
		}
		delete(wanted, line)
	}
	assert.Empty(t, strings.Join(wrong, "\n"), "unexpected findings")
	assert.Empty(t, slices.Sorted(maps.Keys(wanted)), "missing findings")
}

func TestRunFindsExactlyTheMarkedLines(t *testing.T) {
	for pattern, folders := range map[string][]string{
		"./game":      {"game", "middle", "lib"},
		"./startup":   {"startup", "startup/*"},
		"./menu/...":  {"menu", "menu/*"},
		"./idioms":    {"idioms"},
		"./order":     {"order"},
		"./cases/...": {"cases/*"},
	} {
		t.Run(folders[0], func(t *testing.T) {
			output, found, err := run(t, "testdata", pattern)

			require.NoError(t, err)
			assert.True(t, found)
			requireWanted(t, output, folders...)
		})
	}
}

func TestGoVetAgreesWithRun(t *testing.T) {
	if testing.Short() {
		t.Skip("go vet runs the tool on every imported package")
	}
	tool := filepath.Join(t.TempDir(), "tool.exe")
	built, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", tool, "./testdata/tool").CombinedOutput()
	require.NoError(t, err, string(built))

	output, err := goVet(t, tool, "testdata", "./game", "./middle", "./lib", "./startup", "./order", "./cases/...")
	require.Error(t, err)
	requireWanted(t, output, "game", "middle", "lib", "startup", "startup/*", "order", "cases/*")
	assert.Contains(t, output, "lib.go:8:16: write to package variable")

	output, err = goVet(t, tool, "../../../..", "./testdata/brawl", "./examples/duel")
	require.NoError(t, err, output)
	assert.Empty(t, output)
}

func TestEveryFaultyGameIsFlagged(t *testing.T) {
	causes := map[string]string{
		"fma": "float arithmetic", "overflow": "converting a float",
		"maporder": "visits a map", "outside": "captured variable steps",
	}
	games, err := filepath.Glob("../../../../testdata/faulty/*")
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(games), len(causes))

	output, _, err := run(t, ".", games...)

	require.NoError(t, err)
	for _, game := range games {
		name := filepath.Base(game)
		assert.Regexp(t, name+`\.go:\d+:\d+: .*`+causes[name], output)
	}
}

func TestSoundGamesAreSilent(t *testing.T) {
	for _, game := range []string{"./examples/... ./cmd/game/...", "./testdata/brawl"} {
		t.Run(game, func(t *testing.T) {
			output, found, err := run(t, "../../../..", strings.Fields(game)...)

			require.NoError(t, err)
			assert.False(t, found)
			assert.Empty(t, output)
		})
	}
}

func TestTheFaultyCasesCanBeMended(t *testing.T) {
	for name, mend := range map[string]*strings.Replacer{
		"zone-unix":    strings.NewReplacer("0).Hour()", "0).UTC().Hour()"),
		"startup-file": strings.NewReplacer("best := bestScore()", `best := bestScore(); g.Data("best", strconv.AppendInt(nil, best, 10))`),
		"ui-setting":   strings.NewReplacer("func SetFastEffects(on bool) {", "func init() { on := true"),
		"map-firstn":   strings.NewReplacer("taken < 2", "worth < 100"),
	} {
		t.Run(name, func(t *testing.T) {
			source, err := os.ReadFile(filepath.Join("testdata/cases", name, "game.go"))
			require.NoError(t, err)

			output, found, err := run(t, userModule(t, mend.Replace(string(source))), ".")

			require.NoError(t, err)
			assert.False(t, found)
			assert.Empty(t, output)
		})
	}
}

// userModule writes a module whose path has no dot, as the standard library's have none.
func userModule(t *testing.T, source string) string {
	t.Helper()
	ours, err := os.ReadFile("../../../../go.mod")
	require.NoError(t, err)
	sums, err := os.ReadFile("../../../../go.sum")
	require.NoError(t, err)
	dir := filepath.Join(t.TempDir(), "mon jeu é")
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "empty"), 0o755))
	mod := strings.Replace(string(ours), module, "mygame", 1) +
		fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", module, abs(t, "../../../.."))
	for name, text := range map[string]string{"go.mod": mod, "go.sum": string(sums), "game.go": source} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

const clockGame = `package game

import (
	"time"

	"github.com/sameframe/sameframe/sim"
)

func Define(g *sim.Game) {
	g.System("a\x1b", func(*sim.World) {
		//sameframe:ignore only logged
		time.Now()
		time.Now()
	})
}
`

func TestAUsersOwnModule(t *testing.T) {
	for name, source := range map[string]string{
		"clean":        clockGame,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clockGame, "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			output, found, err := run(t, userModule(t, source), "./...")

			require.NoError(t, err)
			assert.True(t, found)
			assert.Equal(t, `game.go:13:3: time.Now uses this machine's clock; count ticks with w.Tick() (in system "a\x1b")`+"\n", output)
		})
	}
}

func TestAnotherModulesFaultIsReportedAtTheCall(t *testing.T) {
	dir := userModule(t, `package game

import (
	"github.com/sameframe/sameframe/sim"
	"golang.org/x/sync/errgroup"
)

func Define(g *sim.Game) {
	work := func() error { return nil }
	g.System("a", func(*sim.World) {
		var group errgroup.Group
		group.Go(work) //sameframe:ignore the work is empty
		group.Go(work)
	})
}
`)

	output, _, err := run(t, dir, ".")

	require.NoError(t, err)
	assert.Regexp(t, `^game.go:13:3: in errgroup.Group.Go at errgroup.go:\d+: .*\(in system "a"\)\n$`, output)
}

func TestAnotherModuleAtDefinition(t *testing.T) {
	dir := userModule(t, `package game

import (
	"os"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/sameframe/sameframe/sim"
	"github.com/vmihailenco/msgpack/v5"
)

func Define(g *sim.Game, builtIn []byte) {
	var sound, faulty struct{ Spawns int }
	text, _ := os.ReadFile("a")
	msgpack.Unmarshal(text, &faulty)
	msgpack.Unmarshal(builtIn, &sound)
	parsed := txtar.Parse(builtIn)
	loaded, _ := txtar.ParseFile("b")
	g.System("a", func(w *sim.World) {
		for range sound.Spawns + faulty.Spawns + len(parsed.Files) + len(loaded.Files) {
			w.Spawn()
		}
	})
}
`)

	output, _, err := run(t, dir, ".")

	require.NoError(t, err)
	assert.Regexp(t, `^game.go:13:13: os.ReadFile .*\ngame.go:17:15: in txtar.ParseFile at archive.go:\d+: os.ReadFile .*\n$`, output)
}

func TestCheckingNothingIsAnError(t *testing.T) {
	const wrapperOnly = "package game\nimport \"" + module + "/sim\"\nfunc Add(g *sim.Game, f func(*sim.World)) { g.System(\"a\", f) }"
	tests := []struct{ name, source, pattern, want string }{
		{"no match", clockGame, "./empty/...", "no package matches"},
		{"no such folder", clockGame, "./missing", "missing"},
		{"a file", clockGame, "game.go", "name the folder"},
		{"a flag", clockGame, "-json", "-json"},
		{"type error", "package game\nvar x int = y", ".", "game.go:2:13: undefined: y"},
		{"syntax error", "package game\nfunc {", ".", "game.go:2"},
		{"no system", "package game", ".", "no system or set-up"},
		{"a wrapper that nothing calls", wrapperOnly, ".", "no system or set-up"},
		{"trusted packages only", clockGame, "time", "no system or set-up"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			output, found, err := run(t, userModule(t, tt.source), tt.pattern)

			require.ErrorContains(t, err, tt.want)
			assert.False(t, found)
			assert.Empty(t, output)
		})
	}
}

func TestModuleFilesAreLeftAlone(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=mod")
	dir := userModule(t, clockGame)
	untidy := fmt.Sprintf("module mygame\ngo 1.26.0\nreplace %s => %q\n", module, abs(t, "../../../.."))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "go.mod"), []byte(untidy), 0o644))
	require.NoError(t, os.Remove(filepath.Join(dir, "go.sum")))

	_, _, err := run(t, dir, ".")

	require.ErrorContains(t, err, "go get")
	after, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	require.NoError(t, err)
	assert.Equal(t, untidy, string(after))
	assert.NoFileExists(t, filepath.Join(dir, "go.sum"))
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	_, err := Run(ctx, []string{"./testdata/game"}, new(bytes.Buffer))

	require.ErrorIs(t, err, context.Canceled)
}

func TestIsVetTool(t *testing.T) {
	for args, want := range map[string]bool{
		"-V=full": true, "-flags": true, "/tmp/b001/vet.cfg": true, "-json /tmp/b001/vet.cfg": true,
		"": false, "vet ./...": false, "--version": false, "verify vet.cfg": false,
	} {
		assert.Equal(t, want, IsVetTool(strings.Fields(args)), args)
	}
}
