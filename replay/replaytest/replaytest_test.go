package replaytest_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/tests/testgame"
	"github.com/sameframe/sameframe/replay/replaytest"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
	"github.com/sameframe/sameframe/testdata/brawl"
)

// A helper's failure fails its test, so those are watched in a child process that plays a user's package.
const childVariable, dirVariable = "REPLAYTEST_CHILD", "REPLAYTEST_DIR"

// childGame has the fault that the parent names.
func childGame(t testing.TB) func() (*sim.Game, error) {
	fault := os.Getenv(childVariable)
	if fault == "" {
		t.Skip("runs only as a child of the other tests")
	}
	return func() (*sim.Game, error) {
		var steps uint64
		cache := map[sim.Tick]uint64{}
		return testgame.New(t, testgame.Options{Define: func(g *testgame.Game) {
			if strings.HasPrefix(fault, "added") {
				added := sim.NewSingleton[int64](g.Game, "added")
				g.System("add", func(w *sim.World) { *added.Get(w) = map[string]int64{"added per process": int64(os.Getpid())}[fault] })
			}
			g.Choice("first", []byte{1})
			g.Choice("second", []byte{2})
			g.Invariant("sound", func(w *sim.World) error {
				if fault == "invariant" && w.Tick() == 200 {
					return errors.New("too late")
				}
				return nil
			})
			g.System("fault", func(w *sim.World) {
				switch steps++; {
				case fault == "changed" && w.Tick() == 20:
					*g.Score.Get(w)++
				case fault == "per process":
					*g.Score.Get(w) = uint64(os.Getpid())
				case fault == "memo":
					if _, ok := cache[w.Tick()]; !ok {
						cache[w.Tick()] = uint64(w.Input(1))
					}
					*g.Score.Get(w) += cache[w.Tick()]
				case fault == "outside":
					*g.Score.Get(w) += steps - uint64(w.Tick())
				case fault == "panic" && w.Input(1) == testgame.Right|testgame.Punch:
					panic("both at once")
				case fault == "leaver" && w.Input(1) == sim.Disconnected:
					panic("gone")
				case fault == "mirror" && w.Input(0) != 0 && string(bytes.Join(w.Match().Choices, nil)) == "\x02\x02":
					panic("two of the second")
				}
			})
		}}).Game, nil
	}
}

func TestChildVerify(t *testing.T)   { replaytest.Verify(t, childGame(t), os.Getenv(dirVariable)) }
func TestChildRollback(t *testing.T) { replaytest.Rollback(t, childGame(t), os.Getenv(dirVariable), 8) }
func TestChildExplore(t *testing.T)  { replaytest.Explore(t, childGame(t), 20_000) }
func FuzzChild(f *testing.F)         { replaytest.Fuzz(f, childGame(f)) }

func FuzzChildCheck(f *testing.F) {
	replaytest.Fuzz(f, childGame(f), func(w *sim.World) error {
		if w.Tick() == 9 {
			return errors.New("out of bounds")
		}
		return nil
	})
}

func TestChildGolden(t *testing.T) {
	replaytest.Golden(t, childGame(t), filepath.Join(os.Getenv(dirVariable), "bugs", "one.replay"), "30 ticks of right, then punch"+os.Getenv("MORE"))
}

func TestAUsersWorkflow(t *testing.T) {
	dir := t.TempDir()
	const update = "SAMEFRAME_UPDATE=1"
	steps := []struct {
		test, fault, env string
		passes           bool
		want             string
	}{
		{"TestChildVerify", "none", "", false, "no *.replay file is in this folder"},
		{"TestChildGolden", "none", "", false, "record it with: SAMEFRAME_UPDATE=1 go test"},
		{"TestChildGolden", "none", update, true, "recorded "},
		{"TestChildGolden", "none", "", true, "PASS"},
		{"TestChildGolden", "none", "MORE=+right", false, "not a recording of this script"},
		{"TestChildVerify", "none", "", true, "--- PASS: TestChildVerify/bugs/one"},
		{"TestChildRollback", "none", "", true, "--- PASS: TestChildRollback/bugs/one"},
		{"TestChildVerify", "outside", "", true, "PASS"},
		{"TestChildRollback", "outside", "", false, "tick 1 came out differently after a rollback"},
		{"TestChildVerify", "memo", "", true, "PASS"},
		{"TestChildRollback", "memo", "", false, "came out differently after a rollback from a wrong guess"},
		{"TestChildVerify", "added", "", true, `cannot vouch for "added"`},
		{"TestChildVerify", "added per process", "", false, "the game differs from itself at tick 1"},
		{"TestChildGolden", "per process", "", false, "the game differs from itself at tick 1"},
		{"TestChildGolden", "per process", update, false, "the game differs from itself at tick 1"},
		{"TestChildVerify", "per process", update, false, "the game differs from itself at tick 1"},
		{"TestChildVerify", "changed", "", false, "parts from the recording at tick 20"},
		{"TestChildVerify", "changed", update, true, "score differs in 1 replay"},
		{"TestChildVerify", "changed", "", true, "PASS"},
		{"TestChildGolden", "none", "", false, "score: want 1, got 0"},
		{"TestChildRollback", "none", update, true, "it differs from tick 20"},
		{"FuzzChild", "none", "", true, "PASS"},
		{"FuzzChild", "panic", "", false, "| right+punch\n"},
		{"FuzzChild", "outside", "", false, "came out differently after a rollback"},
		{"FuzzChild", "leaver", "", false, "| disconnected\n"},
		{"FuzzChild", "mirror", "", false, `# with choices "second", "second"`},
		{"FuzzChild", "invariant", "", false, `invariant "sound" is broken on tick 200: too late`},
		{"TestChildExplore", "none", "", true, "PASS"},
		{"TestChildExplore", "panic", "", false, " 1 - | right+punch\n"},
		{"TestChildExplore", "leaver", "", false, " 1 - | disconnected\n"},
		{"TestChildExplore", "mirror", "", false, `# with choices "second", "second"`},
		{"TestChildExplore", "invariant", "", false, " 200 - | -\n"},
		{"TestChildExplore", "outside", "", false, "came out differently after a rollback"},
		{"FuzzChildCheck", "none", "", false, "tick 9: out of bounds"},
	}
	for i, step := range steps {
		cmd := exec.Command(os.Args[0], "-test.v", "-test.run=^"+step.test+"$")
		cmd.Env = append(os.Environ(), "SAMEFRAME_UPDATE=", "GORACE=atexit_sleep_ms=0", childVariable+"="+step.fault, dirVariable+"="+dir, step.env)

		out, err := cmd.CombinedOutput()

		require.Equal(t, step.passes, err == nil, "step %d:\n%s", i, out)
		require.Contains(t, string(out), step.want, "step %d", i)
		require.NotContains(t, string(out), "could not be compared", "step %d", i)
		if strings.Contains(step.want, "differs from itself") || strings.Contains(step.want, "rollback") {
			require.NotContains(t, string(out), "record it again", "step %d", i)
		}
	}
}

func TestScriptReturnsTheWorld(t *testing.T) {
	g := testgame.New(t, testgame.Options{})

	w := replaytest.Script(t, g.Game, "30 ticks of right, then 2 nothing | right")

	var xs []fixed.Num
	for _, f := range g.Fighters.All(w) {
		xs = append(xs, f.X)
	}
	assert.Equal(t, sim.Tick(32), w.Tick())
	assert.Equal(t, []fixed.Num{fixed.Int(-45), fixed.Int(-3)}, xs)
}

func FuzzBrawl(f *testing.F) { replaytest.Fuzz(f, brawl.Game) }
