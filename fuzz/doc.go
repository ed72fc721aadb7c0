// Package fuzz holds the module's fuzz and property tests, and no code of its own.
//
// "go test" runs their seeds; scripts/fuzz.sh runs each target for long.
package fuzz
