package pagetest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/tests/natlab"
)

// object is a JSON object of the DevTools protocol.
type object = map[string]any

// preamble runs before each page. It counts frames, and allows 8 a second, as drawing is in software
// and most of a test's cost. It also gives the game a --timeout, since a busy machine outlasts the default.
const preamble = `{
	globalThis.framesDrawn = 0;
	const request = requestAnimationFrame;
	requestAnimationFrame = (frame) => setTimeout(() => request((time) => { frame(time); framesDrawn++; }), 110);

	let patient;
	Object.defineProperty(globalThis, "Go", {
		get: () => patient,
		set: (Go) => { patient = class extends Go { argv = ["game", "menu", "--timeout=%v"]; }; },
	});
	localStorage["sameframe/settings.json"] ??= '{"seconds": 1}';
}`

// page is a Chromium with one tab under test, driven over a pipe, which crosses the lab's namespaces.
type page struct {
	t *testing.T
	// console has what the page printed, and each exception.
	console
	downloads       string
	target, session string

	commands *os.File
	lastID   int
	replies  chan message
}

type message struct {
	ID     int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  *struct{ Message string }
}

func openChromium(t *testing.T, lab *natlab.Lab, site string, timeout time.Duration) *page {
	t.Helper()
	dir := t.TempDir()
	p := &page{t: t, console: console{t: t}, downloads: filepath.Join(dir, "downloads"), replies: make(chan message, 1)}
	args := []string{
		"--headless", "--remote-debugging-pipe", "--user-data-dir=" + dir, "--no-first-run", "--no-proxy-server", "--mute-audio",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-extensions", "--disable-quic",
		"--disable-features=WebRtcHideLocalIpsWithMdns", "--use-angle=swiftshader", "--enable-unsafe-swiftshader",
		// In the lab every user is root, where Chromium does not start with its sandbox.
		"--no-sandbox",
	}
	command := lab.Command(site, natlab.Need(t, "chromium"), args...)
	theirCommands, commands, err := os.Pipe()
	require.NoError(t, err)
	messages, theirMessages, err := os.Pipe()
	require.NoError(t, err)
	command.ExtraFiles, p.commands = []*os.File{theirCommands, theirMessages}, commands
	require.NoError(t, command.Start())
	_, _ = theirCommands.Close(), theirMessages.Close()
	go p.listen(messages)
	t.Cleanup(func() {
		_ = commands.Close() // Chromium exits when its pipe ends.
		_ = command.Wait()
		if t.Failed() {
			t.Logf("the page at %s printed:\n%s", site, p.printed())
		}
	})

	p.call("", "Browser.setDownloadBehavior", object{"behavior": "allow", "downloadPath": p.downloads})
	p.target = p.newTab()
	p.session = decode[struct{ SessionID string }](t, p.call("", "Target.attachToTarget", object{"targetId": p.target, "flatten": true})).SessionID
	p.do("Runtime.enable", nil)
	p.do("Page.enable", nil)
	p.do("Page.addScriptToEvaluateOnNewDocument", object{"source": fmt.Sprintf(preamble, timeout)})
	p.resize(duel.Width, duel.Height, false)
	return p
}

func (p *page) listen(messages *os.File) {
	defer close(p.replies)
	defer func() { _ = messages.Close() }()
	for in := bufio.NewReader(messages); ; {
		text, err := in.ReadBytes(0)
		var m message
		if err != nil || json.Unmarshal(text[:len(text)-1], &m) != nil {
			return
		}
		var params struct{ Args []struct{ Value any } }
		switch {
		case m.ID != 0:
			p.replies <- m
		case m.Method == "Runtime.exceptionThrown":
			fmt.Fprintf(&p.console, "exception: %s\n", m.Params)
		case m.Method == "Runtime.consoleAPICalled" && json.Unmarshal(m.Params, &params) == nil && len(params.Args) > 0:
			fmt.Fprintln(&p.console, params.Args[0].Value)
		}
	}
}

func (p *page) call(session, method string, params object) json.RawMessage {
	p.t.Helper()
	p.lastID++
	request := object{"id": p.lastID, "method": method, "params": params}
	if session != "" {
		request["sessionId"] = session
	}
	text, err := json.Marshal(request)
	require.NoError(p.t, err)
	_, err = p.commands.Write(append(text, 0))
	require.NoError(p.t, err)
	select {
	case reply, open := <-p.replies:
		require.True(p.t, open, "Chromium ended during %s", method)
		require.Nil(p.t, reply.Error, method)
		return reply.Result
	case <-time.After(patience):
		require.FailNow(p.t, "Chromium did not answer "+method)
		return nil
	}
}

func (p *page) do(method string, params object) json.RawMessage {
	p.t.Helper()
	return p.call(p.session, method, params)
}

func decode[T any](t *testing.T, data json.RawMessage) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal(data, &value))
	return value
}

func (p *page) newTab() string {
	return decode[struct{ TargetID string }](p.t, p.call("", "Target.createTarget", object{"url": "about:blank"})).TargetID
}

func (p *page) resize(width, height int, phone bool) {
	p.do("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": phone})
	p.do("Emulation.setTouchEmulationEnabled", object{"enabled": phone})
}

func (p *page) open(url string) {
	p.forget()
	p.do("Page.navigate", object{"url": url})
}

// eval returns an expression's value as text.
func (p *page) eval(expression string) string {
	p.t.Helper()
	result := p.do("Runtime.evaluate", object{"expression": "String(" + expression + ")"})
	return decode[struct{ Result struct{ Value string } }](p.t, result).Result.Value
}

// awaitFrames lets a page go on for a time that grows with the machine's load.
func (p *page) awaitFrames(count int) {
	p.t.Helper()
	passed := fmt.Sprintf("framesDrawn >= %s + %d", p.eval("framesDrawn"), count)
	until(p.t, "frames", func() bool { return p.eval(passed) == "true" })
}

// hide puts another tab in front, until show is called.
func (p *page) hide() (show func()) {
	p.call("", "Target.activateTarget", object{"targetId": p.newTab()})
	until(p.t, "the tab to be hidden", func() bool { return p.eval("document.hidden") == "true" })
	return func() {
		p.call("", "Target.activateTarget", object{"targetId": p.target})
		until(p.t, "the tab to be seen", func() bool { return p.eval("document.hidden") == "false" })
	}
}

// key sends "keyDown" or "keyUp" for a letter, or for a key such as "Enter".
func (p *page) key(event, name string) {
	code := name
	if len(name) == 1 {
		code = "Key" + strings.ToUpper(name)
	}
	p.do("Input.dispatchKeyEvent", object{"type": event, "key": name, "code": code})
}

// press taps keys. Each tap is over long before the next frame.
func (p *page) press(names ...string) {
	for _, name := range names {
		p.key("keyDown", name)
		p.key("keyUp", name)
	}
}

// paste presses Ctrl+V.
func (p *page) paste() {
	const control = 2
	p.key("keyDown", "ControlLeft")
	p.do("Input.dispatchKeyEvent", object{"type": "keyDown", "key": "v", "code": "KeyV", "modifiers": control, "windowsVirtualKeyCode": 'V'})
	p.key("keyUp", "v")
	p.key("keyUp", "ControlLeft")
}

func (p *page) touch(event string, points ...image.Point) {
	touches := []object{}
	for _, at := range points {
		touches = append(touches, object{"x": at.X, "y": at.Y})
	}
	p.do("Input.dispatchTouchEvent", object{"type": event, "touchPoints": touches})
}

func (p *page) tap(x, y int) {
	p.touch("touchStart", image.Pt(x, y))
	p.touch("touchEnd")
}

func (p *page) screenshot() image.Image {
	p.t.Helper()
	picture, err := png.Decode(bytes.NewReader(decode[struct{ Data []byte }](p.t, p.do("Page.captureScreenshot", nil)).Data))
	require.NoError(p.t, err)
	return picture
}

// cursor returns where a menu's chosen row is, which is empty while there is no menu.
func (p *page) cursor() (row image.Rectangle) {
	picture := p.screenshot()
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == (color.RGBA{0x8c, 0x24, 0x48, 0xff}) {
				row = row.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return row
}
