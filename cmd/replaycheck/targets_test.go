//go:build linux

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/cpuid/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
)

func TestGoldensVerifyOnEveryTarget(t *testing.T) {
	t.Parallel()
	needV3(t)
	need(t, "qemu-aarch64", "qemu-arm", "qemu-s390x", "qemu-riscv64", "qemu-ppc64le", "node")
	u := newUser(t).in(root)
	// This is what Go prints under Wine 8.
	u.mock("wine", `head -c 2 "$1" | grep -q MZ && echo 'fatal error: bcryptprimitives.dll not found' >&2; exit 2`)

	out := u.run(0, "verify", "--targets", "auto", "testdata/replays")

	all := "linux/amd64, linux/amd64/v3, linux/386, linux/arm64, linux/arm, linux/s390x, linux/riscv64, linux/ppc64le, wasip1/wasm, js/wasm\n"
	assert.Equal(t, len(u.list(goldens())), strings.Count(out.stdout, " ticks on "+all), out.stdout)
	knights := u.run(0, "verify", "--targets", "auto", "--game", "./examples/knights", "examples/knights/testdata")
	assert.Equal(t, len(u.list(inRepository("examples/knights/testdata"))), strings.Count(knights.stdout, " on "+all), knights.stdout)
	poses := u.run(0, "verify", "--targets", "auto", "--game", "./testdata/poses", "testdata/poses/poses.replay")
	assert.Contains(t, poses.stdout, " ticks on "+all)
	assert.Regexp(t, `^replaycheck: skipped windows/amd64: needs Wine 9 or later.*bcryptprimitives.dll.*\n$`, out.stderr)
	assert.Contains(t, u.run(2, "verify", "--targets", "windows/amd64", "testdata/replays").stderr, "needs Wine 9 or later")
}

// Type-checking every dependency from source finds what compiling would, in a tenth of the time.
func TestCompilesForMacOSAndWindows(t *testing.T) {
	t.Parallel()
	for _, env := range [][]string{{"GOOS=darwin", "GOARCH=arm64"}, {"GOOS=windows", "GOARCH=amd64"}} {
		loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, Env: slices.Concat(baseEnv, env, []string{"CGO_ENABLED=0"})}, ".")

		require.NoError(t, err)
		require.Len(t, loaded, 1)
		assert.Zero(t, packages.PrintErrors(loaded), env)
	}
}

func TestShrinkFindsTheRareSequence(t *testing.T) {
	t.Parallel()
	needAMD64(t)
	need(t, "qemu-aarch64")
	u, game := newUser(t), faulty("rare")
	u.run(0, "record", game, "--ticks", "4000", "bots.replay")
	bots := lines(u.run(0, "inspect", "--inputs", "bots.replay").stdout)
	special := "20 nothing, 9 kick | left, 7 - | -, 12 right | left, 5 punch | right, 8 - | kick, 9 left | -, 6 - | kick, 10 kick | punch"
	u.write(u.path("long.txt"), strings.Join(bots, "\n")+"\n"+special+"\n"+strings.Join(bots[2:], "\n"))
	u.run(0, "record", game, "--script", "long.txt", "--ticks", "5000", "long.replay")

	out := u.run(0, "shrink", game, "--targets", "native,linux/arm64", "long.replay", "short.replay")

	// Six presses, and a release between each of the two repeated buttons.
	assert.Contains(t, out.stdout, "8 of 5000 ticks")
	assert.Contains(t, out.stdout, "1 - | left\n1 - | -\n1 - | left\n1 - | right\n1 - | kick\n1 - | -\n1 - | kick\n1 - | punch\n")
	results := u.verifyJSON(1, game, "--targets", "native,linux/arm64", "bots.replay", "long.replay", "short.replay")
	assert.Equal(t, report.OK, results[1].Status)
	assert.EqualValues(t, 4077, results[3].Divergence.Tick)
	assert.Equal(t, 8, results[5].Ticks)
	assert.Equal(t, []report.Field{{Entity: "2.1", Path: "fighter.Damage", Want: "0", Got: "1"}}, results[5].Divergence.Fields)
}

func needV3(t *testing.T) {
	t.Helper()
	if cpuid.CPU.X64Level() < 3 {
		t.Skip("this processor is not of amd64's level v3")
	}
}

func targetsOf(results []report.Result) (names []string) {
	for _, r := range results {
		names = append(names, r.Target+" "+string(r.Status))
	}
	return names
}

func TestLevelV3FusesMultiplyAdd(t *testing.T) {
	t.Parallel()
	needV3(t)
	u, game := newUser(t), faulty("fma")
	u.run(0, "record", game, "--ticks", "60", "v1.replay")

	results := u.verifyJSON(1, game, "--targets", "native,linux/amd64/v1,Linux/AMD64/V3", "v1.replay")

	require.Equal(t, []string{"linux/amd64 ok", "linux/amd64/v3 diverged"}, targetsOf(results))
	assert.EqualValues(t, 50, results[1].Divergence.Tick)
	assert.Equal(t, []report.Field{{Entity: "1.1", Path: "fighter.Damage", Want: "3", Got: "4"}}, results[1].Divergence.Fields)

	// The user's own level is native's, whether from the environment or from go env -w.
	u.write(u.path("go.env"), "GOAMD64=v3\n")
	for _, setting := range []string{"GOAMD64=v3", "GOENV=" + u.path("go.env")} {
		results = u.with(setting).verifyJSON(1, game, "--targets", "native,linux/amd64,linux/amd64/v3", "v1.replay")
		assert.Equal(t, []string{"linux/amd64/v3 diverged", "linux/amd64 ok"}, targetsOf(results), setting)
	}
	u.with("GOAMD64=v3").run(0, "record", game, "--ticks", "60", "v3.replay")
	assert.Contains(t, u.run(0, "inspect", "v3.replay").stdout, "on linux/amd64/v3 with")
	assert.Contains(t, u.run(0, "inspect", "--json", "v3.replay").stdout, `"level": "v3"`)
	assert.Contains(t, u.run(1, "verify", game, "v3.replay").stdout, "(made on linux/amd64/v3): none     differ: linux/amd64\n")

	assert.Contains(t, u.run(2, "verify", "--targets", "linux/amd64/v5", "v1.replay").stderr, "v1, v2, v3 and v4")
	assert.Contains(t, u.run(2, "verify", "--targets", "linux/arm/v7", "v1.replay").stderr, "only amd64 takes a level")
}

func TestAnOldProcessorSkipsLevelV3(t *testing.T) {
	t.Parallel()
	needAMD64(t)
	need(t, "qemu-x86_64")
	// With nothing on PATH, the other targets are skipped too, and nothing is built.
	u := newUser(t).with("PATH=")
	u.run(0, "record", "--ticks", "10", "a.replay")
	const reason = "linux/amd64/v3: needs a processor of level v3, with AVX2 and FMA"

	out := u.exec(0, "qemu-x86_64", "-cpu", "Nehalem", binary, "verify", "--targets", "auto", "a.replay")

	assert.Contains(t, out.stderr, "skipped "+reason)
	assert.Contains(t, u.exec(2, "qemu-x86_64", "-cpu", "Nehalem", binary, "verify", "--targets", "linux/amd64/v3", "a.replay").stderr, reason)
}

func TestADamagedWasmCacheHeals(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	u := newUser(t).with("XDG_CACHE_HOME=" + cache)
	u.run(0, "record", moody(), "--ticks", "60", "a.replay")
	verify := func() os.FileInfo {
		u.run(0, "verify", moody(), "--targets", "wasip1/wasm", "a.replay")
		files, _ := filepath.Glob(filepath.Join(cache, "sameframe", "wazero", "*"))
		require.Len(t, files, 1)
		info, err := os.Stat(files[0])
		require.NoError(t, err)
		return info
	}
	entry := filepath.Join(cache, "sameframe", "wazero", verify().Name())
	// Here lie the functions' offsets, which wazero's own checksum leaves out.
	damaged := []byte(u.read(entry))
	clear(damaged[1000:20_000])
	u.write(entry, string(damaged))

	healed := verify()

	assert.False(t, u.read(entry) == string(damaged), "the entry is still damaged")
	assert.True(t, os.SameFile(healed, verify()), "a sound entry is used, and not written again")
}
