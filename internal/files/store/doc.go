// Package store keeps a player's small files between runs: in their configuration
// folder, or in a browser's local storage. A name is a path from there, such as
// "mygame/controls.json". One that was never saved gives [io/fs.ErrNotExist].
package store
