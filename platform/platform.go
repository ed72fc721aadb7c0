// Package platform is what a game needs of the desktop or browser around it, by
// the same calls on both.
//
//   - Pass a link on: [Copy], [Paste].
//   - Hand the player a file, such as a replay: [Download].
//   - Keep settings between runs: [Save], [Load].
//
// It does not import Ebitengine. Use none of it in a game's rules.
package platform

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sameframe/sameframe/internal/files/store"
)

// Copy puts text on the clipboard. A browser allows that only just after a key
// press, click or touch. Under X11 the text lasts as long as the program.
func Copy(text string) error {
	if err := writeClipboard(text); err != nil {
		return fmt.Errorf("cannot copy: %w", err)
	}
	return nil
}

// Paste returns the text on the clipboard, which is empty if it holds none. It may
// wait, since a browser asks the player first, so call it on a goroutine of its own.
func Paste() (string, error) {
	text, err := readClipboard()
	if err != nil {
		return "", fmt.Errorf("cannot paste: %w", err)
	}
	return text, nil
}

// Download hands the player a file. A browser downloads it, and a desktop gets it in
// the Downloads folder, with a number added if the name is taken.
func Download(name string, data []byte) error {
	if name == "." || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
		return fmt.Errorf("cannot download %q: give a file's name with no folder", name)
	}
	if err := download(name, data); err != nil {
		return fmt.Errorf("cannot download %q: %w", name, err)
	}
	return nil
}

// Save keeps data under a name such as "mygame/settings.json", whole or not at all: in
// the user's configuration folder, or in a browser's local storage, which holds about
// 5 MB. An absolute path is used as it is.
func Save(name string, data []byte) error { return store.Save(name, data) }

// Load returns what [Save] kept, or an error that is [io/fs.ErrNotExist].
func Load(name string) ([]byte, error) { return store.Load(name) }
