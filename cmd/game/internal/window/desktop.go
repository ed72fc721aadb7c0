//go:build !js

package window

import "github.com/hajimehoshi/ebiten/v2"

func windowSize() (width, height int) {
	if ebiten.IsFullscreen() {
		return ebiten.Monitor().Size()
	}
	return ebiten.WindowSize()
}

func hasTouchScreen() bool { return false }

// askBeforeClosing leaves the close button to watchForQuit.
func askBeforeClosing(func() bool) { ebiten.SetWindowClosingHandled(true) }

// askForText has no dialog to open, since a desktop has a keyboard.
func askForText(_, value string) string { return value }
