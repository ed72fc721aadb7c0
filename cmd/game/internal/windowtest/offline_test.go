package windowtest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/sim/fixed"
)

func TestAnswersWithoutADisplay(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		name, args, display, want string
		code                      int
	}{
		{"help", "--help", "", "Usage: game", 0},
		{"a mode's help", "host --help", "", "--listen", 0},
		{"version", "--version", "", "built with go", 0},
		{"a bad flag", "--speed", "", "unknown flag --speed", 2},
		{"no display", "", "", "DISPLAY is not set", 1},
		{"a dead display", "", ":59000", "no X server runs", 1},
	} {
		t.Run(tt.name, func(t *testing.T) {
			command := exec.Command(gameBinary(t), strings.Fields(tt.args)...)
			command.Env = append(os.Environ(), "DISPLAY="+tt.display)

			out, _ := command.CombinedOutput()

			assert.Contains(t, string(out), tt.want)
			assert.Equal(t, tt.code, command.ProcessState.ExitCode())
		})
	}
}

func TestKeysMoveAFighterAndLandAHit(t *testing.T) {
	t.Parallel()
	w := open(t, "local")
	w.until("the match", w.showsClock)

	w.hold("d", "P1 to walk up to P2", w.recorded(func(_ *duel.Bout, first, second *duel.Fighter) bool {
		return second.At.X-first.At.X < 40*fixed.One
	}))
	w.hold("h", "P1's heavy to do its 14", w.recorded(func(_ *duel.Bout, _, second *duel.Fighter) bool { return second.Health == 86 }))
	w.hold("i", "P2's fireball to do its 12", w.recorded(func(_ *duel.Bout, first, _ *duel.Fighter) bool { return first.Health == 88 }))

	assert.Equal(t, 0, w.quit())
	w.verified()
	assert.Contains(t, w.log(), "Recording to "+filepath.Join(w.dir, "sameframe", "replays"))
}

func TestTheComputerFightsInSilence(t *testing.T) {
	t.Parallel()
	for name, args := range map[string]string{"by default": "", "under lag": "--lag 200ms --view predicted"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			w := open(t, append(strings.Fields(args), "--record-dir", dir)...)
			w.says("playing without sound")

			w.until("the computer to land a hit", w.recorded(func(_ *duel.Bout, first, _ *duel.Fighter) bool { return first.Health < duel.MaxHealth }))
			require.NoError(t, w.process.Process.Signal(os.Interrupt))
			w.until("the exit", w.hasExited)

			assert.Equal(t, 0, w.process.ProcessState.ExitCode())
			assert.Contains(t, w.log(), "Recording to "+dir)
			w.verified()
		})
	}
}

func TestReplayControls(t *testing.T) {
	t.Parallel()
	// The seek bar starts at x = 62 and is 236 long, so a tick of these 59 takes 4 pixels.
	const ticks, left, top = 59, 62, 197
	w := open(t, "replay", write(t, t.TempDir(), "idle.replay", idleReplay(t, 2, ticks)))
	knob := func() int { return slices.Index(w.row(top)[left-1:left+240], 0xffffff) }
	at := func(tick int) func() bool { return func() bool { return knob() == 4*tick } }

	w.until("it to play to the end", at(ticks))
	w.hold("comma", "steps back", func() bool { return knob() > 0 && knob() < 4*ticks })
	w.hold("Home", "the start", at(0))
	w.xdotool("mousemove", "184", "201", "mousedown", "1")
	w.until("a seek to the pointer", at(30))
	w.xdotool("mouseup", "1")
	w.hold("period", "steps forward", func() bool { return knob() > 4*30 })
	w.hold("Left", "a skip back", at(0))
	w.hold("space", "it to play again", at(ticks))

	assert.Equal(t, 0, w.quit())
}

func TestADamagedReplayIsExplained(t *testing.T) {
	t.Parallel()
	whole := idleReplay(t, 2, 20*duel.Rate)

	cut := open(t, "replay", write(t, t.TempDir(), "cut.replay", whole[:len(whole)*3/4]))
	cut.alerts(`(?s)Part of the replay is lost: .*cut.replay.*damaged.*it plays as far as 0:\d\d`)
	assert.Equal(t, 1, cut.quit())

	other := open(t, "replay", write(t, t.TempDir(), "notes.replay", []byte("these are somebody's notes")))
	other.until("the exit", other.hasExited)
	assert.Regexp(t, `cannot play .*notes.replay.*is no replay`, other.log())
	assert.Equal(t, 1, other.process.ProcessState.ExitCode())
}

func TestTrainingReloadsEverythingOrNothing(t *testing.T) {
	t.Parallel()
	plain := func(width, height int) []byte {
		var out bytes.Buffer
		require.NoError(t, png.Encode(&out, image.NewPaletted(image.Rect(0, 0, width, height), color.Palette{color.RGBA{G: 255, A: 255}})))
		return out.Bytes()
	}
	dir := filepath.Join(t.TempDir(), "art")
	w := open(t, "--assets", dir)
	w.until("the match", w.showsClock)
	// A card dims the screen, so this goes by hue.
	greenSky := func() bool { corner := w.row(0)[0]; return corner>>8&0xff > 0x80 && corner>>16 < 0x20 }
	kept := map[string][]byte{}
	for _, name := range []string{"fighter.json", "fighter.png"} {
		data, err := os.ReadFile(filepath.Join(dir, name))
		require.NoError(t, err)
		kept[name] = data
	}

	write(t, dir, "fighter.json", kept["fighter.json"][:500])
	write(t, dir, "sky.png", plain(duel.Width, duel.Height))
	w.alerts(`Kept the old files: .*fighter.json`)
	write(t, dir, "fighter.png", kept["fighter.png"][:500])
	write(t, dir, "fighter.json", kept["fighter.json"])
	w.alerts(`Kept the old files: .*fighter.png`)
	write(t, dir, "fighter.png", plain(64, 64))
	w.alerts(`Kept the old files: .*1280x896, but got 64x64`)
	assert.False(t, greenSky(), "a sound picture came in beside a broken file")

	write(t, dir, "fighter.png", kept["fighter.png"])
	w.until("the new sky", func() bool { return greenSky() && !w.showsAlert() })

	assert.Equal(t, 0, w.quit())
	assert.NotContains(t, w.log(), "Recording")
}

func TestThoseWhoWaitAreListed(t *testing.T) {
	t.Parallel()
	w := open(t, "replay", write(t, t.TempDir(), "three.replay", idleReplay(t, 3, 1)))

	// Nothing else of this gold is on the floor.
	w.until("the queue", func() bool { return slices.Contains(w.row(duel.Height-35), 0xffd040) })

	assert.Equal(t, 0, w.quit())
}
