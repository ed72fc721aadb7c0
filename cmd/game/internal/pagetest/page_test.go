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

const (
	hiddenTime = 15 * time.Second
	// matchTicks is a drawn match of two rounds of one second, each with its opening and its verdict.
	matchTicks = 2 * (90 + 60 + 180)
	botTicks   = 300
)

// recorded is what a downloaded replay holds.
type recorded struct {
	// hashes has each tick's, and pressed all that each player ever held.
	hashes  []uint64
	pressed [2]sim.Input
}

// download takes the replay from the page that follows a match, and verifies it.
func (p *page) download() (r recorded) {
	t := p.t
	t.Helper()
	p.press("Enter")
	path := filepath.Join(p.downloads, p.says(`Downloaded (\S+)\n`)[0])
	var data []byte
	until(t, "the download", func() bool {
		data, _ = os.ReadFile(path) // It has another name until it is whole.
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
	assert.NotContains(t, p.printed(), "exception")
	return r
}

// play holds a key once the match is on the screen. One that was down in the lobby would not count.
func (p *page) play(key string) {
	p.says("Recording to ")
	p.key("keyDown", key)
}

func TestThePagePlaysBehindRouters(t *testing.T) {
	natlab.Need(t, "chromium")
	lab := natlab.New(t)
	meet, site := build(t)
	lab.Site("cone", natlab.Cone)
	lab.Site("symmetric", natlab.Symmetric)
	lab.Site("native", natlab.Cone)
	start(t, lab, natlab.Public, meet, "serve", "--listen", natlab.PublicIP+":7080", "--web", site).says("listening on")
	cone, symmetric := openChromium(t, lab, "cone"), openChromium(t, lab, "symmetric")

	// The steps share the two browsers, since starting the game is much of the cost.
	playAPageWithTheHostHidden(t, cone, symmetric)
	playNativePeers(t, lab, meet, map[string]*page{"direct": cone, "relay": symmetric})
	useTouchAndAGamepad(t, symmetric)
}

func playAPageWithTheHostHidden(t *testing.T, host, guest *page) {
	host.open(server + "/healthz")
	host.eval(`localStorage["sameframe/settings.json"] = '{"seconds": 1}'`)
	host.open(server)
	host.awaitMenu()
	host.press("ArrowDown", "ArrowDown", "Enter", "Enter") // Online, Host a match.
	link := host.says(`(http://\S+#\S+)\n`)[0]
	host.press("ArrowDown", "Enter", "ArrowUp", "Enter") // Start when full, Copy the link.
	host.says("Copied")

	show := host.hide()
	guest.open(link)
	host.says("P2 joined")
	guest.play("w")
	time.Sleep(hiddenTime)
	host.says("Match 1 is a draw")
	show()
	host.key("keyDown", "s")
	host.says("Match 2 is a draw")
	host.key("keyUp", "s")
	guest.key("keyUp", "w")

	host.press("Escape", "ArrowDown", "Enter") // Go to the title.
	guest.says("The match is over")
	guest.press("Enter")
	here, there := host.download(), guest.download()
	assert.Equal(t, [2]sim.Input{duel.Down, duel.Up}, here.pressed, "nobody is disconnected either")
	require.Greater(t, min(len(here.hashes), len(there.hashes)), matchTicks)
	assert.Equal(t, here.hashes[:matchTicks], there.hashes[:matchTicks])

	// What the host copied is pasted into Online, Join or watch, and its room has closed.
	host.press("Escape", "ArrowDown", "ArrowDown", "Enter", "ArrowDown", "Enter")
	host.paste()
	host.press("ArrowDown", "ArrowDown", "Enter")
	host.says("The room is closed")
}

func playNativePeers(t *testing.T, lab *natlab.Lab, meet string, pages map[string]*page) {
	bots := map[string]*console{}
	for path, p := range pages {
		bots[path] = start(t, lab, "native", meet, "bot", "--open", server, "--ticks", fmt.Sprint(botTicks), "--timeout", "1m")
		// The link differs from the page's address only in its fragment.
		p.open(bots[path].says(`^(http://\S+)\n`)[0])
		p.play("j")
	}
	for path, p := range pages {
		result := bots[path].says(`ok (\d+) ticks, hash (\w+), path (\w+)\n`)
		p.says("The match is over")
		p.key("keyUp", "j")
		p.press("Enter") // Go to the title.
		got := p.download()
		assert.Equal(t, []string{fmt.Sprint(len(got.hashes)), fmt.Sprintf("%016x", got.hashes[len(got.hashes)-1]), path}, result)
		assert.Equal(t, duel.Light, got.pressed[1])
	}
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
	p.touch("touchStart", image.Pt(40, (duel.Height+height)/2+20))
	time.Sleep(2 * time.Second)
	p.touch("touchEnd")
	p.tap(duel.Width/2, duel.Height+30)               // Menu.
	p.press("ArrowUp", "Enter", "ArrowDown", "Enter") // Leave the match, Go to the title.
	assert.Equal(t, duel.Left, p.download().pressed[0])
}
