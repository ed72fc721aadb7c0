// Package formats holds only tests: a second reader of replays and snapshots,
// written from docs/formats.md. It imports nothing of this module and no msgpack
// library, so it fails if the files and that page part.
package formats
