// Package options knows nothing of sameframe.
package options

var Easy, Music bool

var lives int64 = 3

func Lives() int64 { return lives }

func SetLives(n int64) { lives = n } // want code outside definition writes to package variable options.lives
