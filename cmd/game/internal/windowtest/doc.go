// Package windowtest holds the tests that drive the game's binary under Xvfb.
// They are apart from package window because importing that needs a display.
package windowtest
