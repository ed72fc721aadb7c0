package windowtest

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

// patience is how long a condition may take on a busy machine.
const patience = 90 * time.Second

var (
	buildDir string
	build    = sync.OnceValues(func() ([]byte, error) {
		// Looking at the sources makes go test's cache depend on them.
		for _, dir := range []string{"../..", "../../../../render", "../../../../asset"} {
			_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
				_, err := os.Stat(path)
				return err
			})
		}
		return exec.Command("go", "build", "-o", filepath.Join(buildDir, "game"), "../..").CombinedOutput()
	})
)

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "sameframe-game"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(buildDir) }()
	m.Run()
}

func need(t *testing.T, tools ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("drives the real binary, which is built without the race detector")
	}
	for _, tool := range tools {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("SAMEFRAME_REQUIRE_TOOLS") == "1" {
			t.Fatalf("%s is not installed, and SAMEFRAME_REQUIRE_TOOLS is set", tool)
		} else if err != nil {
			t.Skipf("%s is not installed", tool)
		}
	}
}

func gameBinary(t *testing.T) string {
	t.Helper()
	need(t, "Xvfb", "xdotool")
	out, err := build()
	require.NoError(t, err, "%s", out)
	return filepath.Join(buildDir, "game")
}

// window is the game, alone on a display of its size.
type window struct {
	t            *testing.T
	dir, display string
	process      *exec.Cmd
	exited       chan struct{}
}

func open(t *testing.T, args ...string) *window {
	t.Helper()
	return openWith(t, t.TempDir(), args...)
}

// openWith opens a window that keeps its settings in the folder config.
func openWith(t *testing.T, config string, args ...string) *window {
	t.Helper()
	w := &window{t: t, dir: t.TempDir(), exited: make(chan struct{})}
	w.process = exec.Command(gameBinary(t), append(args, "--scale", "1")...)
	w.startDisplay()
	log, err := os.Create(filepath.Join(w.dir, "log"))
	require.NoError(t, err)
	w.process.Stdout, w.process.Stderr = log, log
	// With no configuration, ALSA has no device, whatever the machine has.
	w.process.Env = append(os.Environ(), "DISPLAY="+w.display, "XDG_DATA_HOME="+w.dir, "XDG_CONFIG_HOME="+config, "ALSA_CONFIG_PATH="+os.DevNull, "LP_NUM_THREADS=0")
	require.NoError(t, w.process.Start())
	go func() {
		_, _ = w.process.Wait(), log.Close()
		close(w.exited)
	}()
	t.Cleanup(func() {
		_ = w.process.Process.Kill()
		<-w.exited
		if t.Failed() {
			t.Logf("game %s printed:\n%s", args, w.log())
		}
	})
	return w
}

func (w *window) startDisplay() {
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", duel.Width, duel.Height),
		"-fbdir", w.dir, "-noreset", "-nolisten", "tcp", "-nocursor")
	out, err := server.StdoutPipe()
	require.NoError(w.t, err)
	require.NoError(w.t, server.Start())
	w.t.Cleanup(func() { _, _ = server.Process.Signal(syscall.SIGTERM), server.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(w.t, err, "Xvfb did not start")
	w.display = ":" + strings.TrimSpace(number)
}

func (w *window) log() string {
	data, err := os.ReadFile(filepath.Join(w.dir, "log"))
	require.NoError(w.t, err)
	return string(data)
}

func (w *window) hasExited() bool {
	select {
	case <-w.exited:
		return true
	default:
		return false
	}
}

func (w *window) until(what string, holds func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		hopeless := w.hasExited() || time.Now().After(deadline)
		if holds() {
			return
		}
		require.False(w.t, hopeless, "waited in vain for %s", what)
	}
}

// says waits for a pattern to be printed, and returns its groups.
func (w *window) says(pattern string) (groups []string) {
	w.t.Helper()
	expression := regexp.MustCompile(pattern)
	w.until(pattern, func() bool {
		groups = expression.FindStringSubmatch(w.log())
		return groups != nil
	})
	return groups[1:]
}

func (w *window) xdotool(args ...string) {
	w.t.Helper()
	command := exec.Command("xdotool", args...)
	command.Env = append(os.Environ(), "DISPLAY="+w.display)
	out, err := command.CombinedOutput()
	require.NoError(w.t, err, "%s", out)
}

// hold keeps a key down until it has had its effect, since a slow frame could miss a tap.
func (w *window) hold(key, what string, holds func() bool) {
	w.t.Helper()
	w.xdotool("keydown", key)
	w.until(what, holds)
	w.xdotool("keyup", key)
}

// quit holds Escape, and returns the exit code.
func (w *window) quit() int {
	w.t.Helper()
	w.hold("Escape", "the exit", w.hasExited)
	require.NotContains(w.t, w.log(), "goroutine ")
	return w.process.ProcessState.ExitCode()
}

func (w *window) row(y int) []uint32 { return w.screen()[y] }

// screen returns each line of pixels as 0xRRGGBB, from the XWD file that Xvfb draws in.
func (w *window) screen() (lines [duel.Height][]uint32) {
	data, err := os.ReadFile(filepath.Join(w.dir, "Xvfb_screen0"))
	require.NoError(w.t, err)
	field := func(i int) int { return int(binary.BigEndian.Uint32(data[4*i:])) }
	headerSize, stride, colormapSize := field(0), field(12), 12*field(19)
	for y := range lines {
		lines[y] = make([]uint32, duel.Width)
		for x := range lines[y] {
			lines[y][x] = binary.NativeEndian.Uint32(data[headerSize+colormapSize+y*stride+4*x:]) & 0xffffff
		}
	}
	return lines
}

const panelEdge = 0xe8b860

func (w *window) showsClock() bool { return w.row(15)[duel.Width/2-16] == panelEdge }

// showsAlert looks for the edge of the widest page.
func (w *window) showsAlert() bool { return w.row(duel.Height / 2)[17] == panelEdge }

func (w *window) alerts(pattern string) {
	w.t.Helper()
	w.says(pattern)
	w.until("the message on the screen", w.showsAlert)
}

func (w *window) recording() []byte {
	w.t.Helper()
	data, err := os.ReadFile(w.says(`Recording to (.*)\n`)[0])
	require.NoError(w.t, err)
	return data
}

// recorded returns a condition on the latest world that has reached the recording.
func (w *window) recorded(holds func(b *duel.Bout, first, second *duel.Fighter) bool) func() bool {
	d := newDuel(w.t)
	return func() bool {
		player, err := replay.NewPlayer(d.Game, bytes.NewReader(w.recording()))
		if err != nil {
			return false // The header is not whole yet.
		}
		require.NoError(w.t, player.Seek(player.End()))
		world := player.World()
		b := d.Bout.Get(world)
		return holds(b, d.Fighters.Get(world, b.Fighters[0]), d.Fighters.Get(world, b.Fighters[1]))
	}
}

// verified checks the finished recording, and returns the state hash of each tick.
func (w *window) verified() (hashes []uint64) {
	w.t.Helper()
	g := newDuel(w.t).Game
	summary, err := replay.Verify(g, bytes.NewReader(w.recording()), replay.Options{})
	require.NoError(w.t, err)
	require.Empty(w.t, summary.Changes)
	player, err := replay.NewPlayer(g, bytes.NewReader(w.recording()))
	require.NoError(w.t, err)
	for player.Step() == nil {
		hashes = append(hashes, player.World().Hash())
	}
	require.NotEmpty(w.t, hashes)
	return hashes
}

func newDuel(t *testing.T) *duel.Duel {
	t.Helper()
	d, err := duel.New()
	require.NoError(t, err)
	return d
}

// idleReplay records a match in which nobody moves.
func idleReplay(t *testing.T, players, ticks int) []byte {
	t.Helper()
	world, err := newDuel(t).Game.NewWorld(sim.Match{Players: players})
	require.NoError(t, err)
	var out bytes.Buffer
	recorder, err := replay.NewWriter(&out, world)
	require.NoError(t, err)
	for range ticks {
		world.Step(make([]sim.Input, players)...)
		require.NoError(t, recorder.Record())
	}
	require.NoError(t, recorder.Close())
	return out.Bytes()
}

func write(t *testing.T, dir, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.WriteFile(path, data, 0o644))
	return path
}
