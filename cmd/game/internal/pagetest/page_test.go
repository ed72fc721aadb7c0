package pagetest

import (
	"bytes"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/tests/natlab"
	"github.com/sameframe/sameframe/replay"
	"github.com/sameframe/sameframe/sim"
)

const hiddenTime = 15 * time.Second

// recorded is what a replay holds.
type recorded struct {
	// hashes has each tick's, and pressed all that each player ever held.
	hashes  []uint64
	pressed [2]sim.Input
}

// verified waits for a replay, which has another name until it is whole, and verifies it.
func verified(t *testing.T, path string) (r recorded) {
	t.Helper()
	var data []byte
	until(t, path, func() bool {
		data, _ = os.ReadFile(path)
		return len(data) > 0
	})
	d, err := duel.New()
	require.NoError(t, err)
	summary, err := replay.Verify(d.Game, bytes.NewReader(data), replay.Options{})
	require.NoError(t, err)
	require.Empty(t, summary.Changes)
	player, err := replay.NewPlayer(d.Game, bytes.NewReader(data))
	require.NoError(t, err)
	for player.Step() == nil {
		w := player.World()
		r.hashes, r.pressed = append(r.hashes, w.Hash()), [2]sim.Input{r.pressed[0] | w.Input(0), r.pressed[1] | w.Input(1)}
	}
	return r
}

// assertAgree compares two peers' replays as far as both go.
func assertAgree(t *testing.T, here, there recorded) {
	t.Helper()
	shared := min(len(here.hashes), len(there.hashes))
	require.NotZero(t, shared)
	assert.Equal(t, here.hashes[:shared], there.hashes[:shared])
}

// download takes the replay from the menu that follows a match.
func (p *page) download() recorded {
	p.t.Helper()
	p.press("Enter")
	r := verified(p.t, filepath.Join(p.downloads, p.says(`Downloaded (\S+)\n`)[0]))
	assert.NotContains(p.t, p.printed(), "exception")
	return r
}

// play holds a key for long enough to be confirmed. One that was down in the lobby would not count.
func (p *page) play(key string) {
	p.says("Path: ")
	p.awaitFrames(1)
	p.key("keyDown", key)
	p.awaitFrames(8)
	p.key("keyUp", key)
}

func (p *page) leaveMatch() { p.press("Escape", "ArrowDown", "Enter") }

// Every step waits for what it needs, and no match ends by itself, so a busy machine only makes this longer.
func TestThePagePlaysBehindRouters(t *testing.T) {
	natlab.Need(t, "chromium")
	lab := natlab.New(t)
	meet, site := build(t)
	lab.Site("cone", natlab.Cone)
	lab.Site("symmetric", natlab.Symmetric)
	lab.Site("native", natlab.Cone)
	start(t, lab, natlab.Public, meet, "serve", "--listen", natlab.PublicIP+":7080", "--web", site).says("listening on")
	// The second will be the guest of a hidden tab, and would give up on one that stood still.
	cone, symmetric := openChromium(t, lab, "cone", patience), openChromium(t, lab, "symmetric", hiddenTime-time.Second)

	// The steps share the two browsers, since starting the game is much of the cost.
	playNativePeers(t, lab, meet, map[string]*page{"direct": cone, "relay": symmetric})
	playAPageWithTheHostHidden(t, lab, cone, symmetric)
	useTouchAndAGamepad(t, symmetric)
}

// playNativePeers has each page open a bot's link, and play by the path that it is listed under.
func playNativePeers(t *testing.T, lab *natlab.Lab, meet string, pages map[string]*page) {
	dir := t.TempDir()
	for path, p := range pages {
		bot := start(t, lab, "native", meet, "bot", "--open", server, "--ticks", "100000", "--record", filepath.Join(dir, path),
			"--timeout", patience.String(), "--connect-timeout", patience.String())
		p.open(bot.says(`^(http://\S+)\n`)[0])
	}
	for path, p := range pages {
		p.says("Path: " + path + "\n")
		p.play("j")
		p.leaveMatch()
		here, there := p.download(), verified(t, filepath.Join(dir, path))
		assertAgree(t, here, there)
		assert.Equal(t, duel.Light, there.pressed[1]&^sim.Disconnected)
	}
	assert.NotContains(t, pages["relay"].printed(), "Path: direct")
}

// playAPageWithTheHostHidden starts where both have downloaded a replay.
func playAPageWithTheHostHidden(t *testing.T, lab *natlab.Lab, host, guest *page) {
	host.forget()
	host.press("Escape", "ArrowDown", "ArrowDown", "Enter", "Enter") // Online, Host a match.
	link := host.says(`(http://\S+#\S+)\n`)[0]
	host.press("ArrowDown", "Enter", "ArrowUp", "Enter") // Start when full, Copy the link.
	host.says("Copied")

	show := host.hide()
	guest.open(link) // It differs from the page's address only in its fragment.
	host.says("P2 joined")
	hidden := time.After(hiddenTime)
	guest.play("w")
	lab.KeepPorts("symmetric")
	lab.Renumber("symmetric")
	guest.says(`(?s)Path: relay.*Path: direct`)
	lab.Renumber("symmetric")
	guest.says(`(?s)Path: direct.*Path: relay.*Path: direct`)
	host.says("Match 1 is a draw") // The saved settings make its rounds one second long.
	<-hidden
	show()
	host.play("s")

	host.leaveMatch()
	guest.says("The match is over")
	guest.press("Enter") // Go to the title.
	here, there := host.download(), guest.download()
	assertAgree(t, here, there)
	assert.Equal(t, [2]sim.Input{duel.Down, duel.Up}, here.pressed, "nobody is disconnected either")

	// What the host copied is pasted into Online, Join or watch, and its room has closed.
	host.press("Escape", "ArrowDown", "ArrowDown", "Enter", "ArrowDown", "Enter")
	host.paste()
	host.press("ArrowDown", "ArrowDown", "Enter")
	host.says("The room is closed")
	host.open(server + "/healthz") // The game would slow the rest.
}

// useTouchAndAGamepad starts where a replay was downloaded.
func useTouchAndAGamepad(t *testing.T, p *page) {
	const height = 640
	p.resize(duel.Width, height, true)
	p.forget()
	p.eval(`pad = {index: 0, id: "pad", mapping: "standard", axes: [0, 0, 0, 0], buttons: Array.from({length: 17}, () => ({pressed: false, value: 0}))}`)
	p.eval(`navigator.getGamepads = () => [pad]`)
	// hold keeps one of the pad's buttons down until the menu's cursor has gone elsewhere.
	hold := func(button int) {
		before := p.cursor()
		p.eval(fmt.Sprintf(`pad.buttons[%d] = {pressed: true, value: 1}`, button))
		until(t, "the pad to work the menu", func() bool { return p.cursor() != before })
		p.eval(fmt.Sprintf(`pad.buttons[%d] = {pressed: false, value: 0}`, button))
	}
	until(t, "the upright layout", func() bool { return p.cursor().Dx() > duel.Width-60 && p.cursor().Dy() < 50 })

	const buttonB = 1
	hold(buttonB)
	first := p.cursor()
	p.tap(duel.Width/2, first.Min.Y+5) // Play the computer.
	p.says("Recording to ")
	p.awaitFrames(1)
	p.touch("touchStart", image.Pt(40, (duel.Height+height)/2+20))
	p.awaitFrames(4)
	p.touch("touchEnd")
	p.tap(duel.Width/2, duel.Height+30) // Menu.
	until(t, "the pause menu", func() bool { return p.cursor().Dx() > duel.Width*3/4 })
	p.press("ArrowUp", "Enter", "ArrowDown", "Enter") // Leave the match, Go to the title.
	assert.Equal(t, duel.Left, p.download().pressed[0])
}
