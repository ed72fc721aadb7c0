// Package replay reads and writes recorded matches.
//
// A replay holds a match's start, every tick's inputs, and both hashes of every
// tick. Predictions are never recorded, so it plays the same whatever the
// network did. Its header describes the game's state, sheets and data, so that a
// later build can say what has changed since.
//
// Record with [NewWriter], read the inputs with [Open], watch and seek with
// [NewPlayer], and use [Verify] to find the first tick on which this machine
// disagrees with the recording.
package replay
