// Package contract holds the tests of what the module promises across releases:
// its exported API and flags, its old files, its import order and its manual.
package contract
