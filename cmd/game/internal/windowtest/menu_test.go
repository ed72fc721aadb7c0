package windowtest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/netplay"
	"github.com/sameframe/sameframe/sim"
)

// menuRows returns the top of each row that can be chosen, and which has the cursor.
func (w *window) menuRows() (tops []int, cursor int) {
	const plain, selected = 0x2e2246, 0x8c2448
	inRow := false
	// A passing message, below these lines, has the cursor's colour.
	lines := w.screen()
	for y, line := range lines[:duel.Height-12] {
		count := map[uint32]int{}
		for _, pixel := range line {
			count[pixel]++
		}
		wasInRow := inRow
		if inRow = count[plain]+count[selected] >= 4; inRow && !wasInRow {
			if count[selected] > count[plain] {
				cursor = len(tops)
			}
			tops = append(tops, y)
		}
	}
	return tops, cursor
}

// click waits for a page with so many rows, and clicks one of them with the mouse.
func (w *window) click(row, rows int) {
	w.t.Helper()
	nudge := 0
	w.until("the cursor on row "+strconv.Itoa(row)+" of "+strconv.Itoa(rows), func() bool {
		tops, cursor := w.menuRows()
		if len(tops) != rows {
			return false
		}
		nudge++
		w.xdotool("mousemove", strconv.Itoa(duel.Width/2+nudge%2), strconv.Itoa(tops[row]+4))
		return cursor == row
	})
	w.xdotool("click", "1")
}

func (w *window) shows(rows int) func() bool {
	return func() bool {
		tops, _ := w.menuRows()
		return len(tops) == rows
	}
}

// The number of rows on each page.
const titleRows, settingsRows, controlsRows, onlineRows, joinRows, questionRows = 8, 8, 11, 5, 5, 3

func saved(config, name, want string) func() bool {
	return func() bool {
		data, _ := os.ReadFile(filepath.Join(config, "sameframe", name)) // It may not be there yet.
		return strings.Contains(strings.Join(strings.Fields(string(data)), ""), want)
	}
}

func TestAPlayerBindsAKeyPlaysAndWatchesTheRecording(t *testing.T) {
	t.Parallel()
	config := t.TempDir()
	first := openWith(t, config)
	first.click(5, titleRows)
	first.click(3, controlsRows)
	first.until("Z to be saved for up", func() bool {
		first.xdotool("key", "z")
		return saved(config, "controls.json", `"up":["Z","PadUp","StickUp"]`)()
	})
	first.click(controlsRows-1, controlsRows)
	first.click(6, titleRows)
	first.until("the settings", func() bool { tops, _ := first.menuRows(); return len(tops) > 0 && tops[0] < duel.Height/3 })
	first.click(2, settingsRows)
	first.until("the delay to be saved", saved(config, "settings.json", `"delay":3`))
	assert.Equal(t, 0, first.quit())

	w := openWith(t, config)
	w.click(1, titleRows)
	w.hold("z", "P1 to jump", w.recorded(func(_ *duel.Bout, first, _ *duel.Fighter) bool { return sim.Input(first.Pad[0]) == duel.Up }))
	w.xdotool("key", "Escape")
	w.click(0, questionRows)
	w.until("the match to go on", w.shows(0))
	w.xdotool("key", "Escape")
	w.click(1, questionRows)
	w.until("the title", w.shows(titleRows))
	w.verified()
	w.click(4, titleRows)
	w.click(0, 2)
	w.until("the recording to play", func() bool { return w.showsClock() && w.row(201)[62] == 0xffd040 })
	assert.Equal(t, 0, w.quit())
}

// serve starts a meet server on loopback.
func serve(t *testing.T) (url string, stop func()) {
	t.Helper()
	need(t)
	program := filepath.Join(t.TempDir(), "meet")
	built, err := exec.Command("go", "build", "-o", program, "../../../meet").CombinedOutput()
	require.NoError(t, err, "%s", built)
	server := exec.Command(program, "serve", "--listen", "127.0.0.1:0")
	out, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	stop = func() { _, _ = server.Process.Kill(), server.Wait() }
	t.Cleanup(stop)
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(strings.TrimPrefix(line, "listening on ")), stop
}

func TestEachFailureToJoinHasItsOwnMessage(t *testing.T) {
	t.Parallel()
	url, stopServer := serve(t)
	w := open(t, "--server", url, "--relay-only")
	showJoin := func() {
		w.click(2, titleRows)
		w.click(1, onlineRows)
		w.until("the link's field", func() bool { tops, _ := w.menuRows(); return len(tops) == joinRows && w.row(tops[0])[60] == 0x8c2448 })
	}
	// The field is first, and its text is gold.
	filled := func() bool {
		tops, _ := w.menuRows()
		return len(tops) == joinRows && slices.Contains(w.row(tops[0] + 7)[100:200], 0xffd040)
	}
	pasteAndJoin := func() {
		showJoin()
		// The cursor stays in the field until the click.
		tops, _ := w.menuRows()
		w.xdotool("mousemove", strconv.Itoa(duel.Width/2), strconv.Itoa(tops[1]+4), "click", "1")
		w.until("the link to be pasted", filled)
		w.click(2, joinRows)
	}

	w.click(2, titleRows)
	w.click(0, onlineRows)
	w.says(url + "/#")
	w.click(0, 3)
	w.says("Copied")
	w.click(2, 3)
	pasteAndJoin()
	w.alerts("The room is closed: ")
	w.click(0, 2)

	stopServer()
	pasteAndJoin()
	w.alerts("No answer from the server: ")
	w.click(1, 3)

	showJoin()
	w.xdotool("type", url+"/#NOT-A-CODE")
	w.xdotool("key", "Return")
	w.alerts("The link is not right: ")
	w.click(0, 1)
	w.click(4, joinRows)

	address, _ := headlessHost(t, newDuel(t))
	socket, host, err := netplay.Dial(address)
	require.NoError(t, err)
	guest, err := netplay.Join(newDuel(t).Game, socket, host, netplay.Options{Code: code, Timeout: patience})
	require.NoError(t, err)
	drive(t, socket, guest)
	w.until("the Online page", func() bool {
		tops, _ := w.menuRows()
		return len(tops) == onlineRows && w.row(tops[0])[43] != panelEdge
	})
	w.click(onlineRows-1, onlineRows)
	showJoin()
	w.xdotool("type", address+" "+code)
	w.xdotool("key", "Return")
	w.alerts("The match is full: ")
	w.click(0, 3)
	w.until("the match, as a spectator", func() bool { return w.showsClock() && w.shows(0)() })
	assert.Equal(t, 0, w.quit())
}
