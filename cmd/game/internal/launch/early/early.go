// Package early answers --help, --version, a bad flag and a missing display
// before Ebitengine starts, since that panics in its init without a display.
//
// Go initialises packages in the order of their paths as soon as their imports
// allow. This one comes first only while it imports less than Ebitengine does,
// which a test of the binary checks.
package early

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
)

func init() {
	launch.MustParse()
	if problem := displayProblem(os.Getenv("DISPLAY")); problem != "" {
		fmt.Fprintf(os.Stderr, "game: there is no display to open a window on: %s; run it on a desktop or under xvfb-run, or use replaycheck, which needs none\n", problem)
		os.Exit(launch.ExitFailed)
	}
}

// displayProblem looks for a local X server without connecting, because a server
// resets when its only client leaves. In doubt it finds no problem.
func displayProblem(display string) string {
	if runtime.GOOS != "linux" {
		return ""
	}
	if display == "" {
		return "DISPLAY is not set"
	}
	number, local := strings.CutPrefix(display, ":")
	number, _, _ = strings.Cut(number, ".")
	socket := "/tmp/.X11-unix/X" + number
	if _, err := os.Stat(socket); err == nil || !local {
		return ""
	}
	if open, err := os.ReadFile("/proc/net/unix"); err != nil || slices.Contains(strings.Fields(string(open)), "@"+socket) {
		return ""
	}
	return fmt.Sprintf("DISPLAY is %q, where no X server runs", display)
}
