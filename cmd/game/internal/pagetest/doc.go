// Package pagetest holds the tests that play the game's web page in Chromium, behind the lab's routers.
package pagetest
