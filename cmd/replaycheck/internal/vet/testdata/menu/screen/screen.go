// Package screen is a menu that does not import the rules.
package screen

import "github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/menu/options"

func Click() {
	options.Easy = !options.Easy // want code outside definition writes to package variable options.Easy, and a step depends on it at menu.go
	options.Music = !options.Music
}
