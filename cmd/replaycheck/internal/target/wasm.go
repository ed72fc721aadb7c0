package target

import (
	"context"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
)

// WasmVerb is the hidden verb with which replaycheck runs a wasip1 worker. In a
// process of its own, a worker that loops forever can be ended like any other.
const WasmVerb = "run-wasm-worker"

// cacheLife is how long a compiled worker is kept. Every edit of a game adds one.
const cacheLife = 3 * 24 * time.Hour

// RunWasm runs a worker in wazero, on this process's standard streams.
func RunWasm(ctx context.Context, file string) error {
	binary, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	config := wazero.NewRuntimeConfig()
	// The cache only saves time, so a home folder that cannot be written is no error.
	if dir, err := os.UserCacheDir(); err == nil {
		dir = filepath.Join(dir, "sameframe", "wazero")
		prune(dir)
		if cache, err := wazero.NewCompilationCacheWithDir(dir); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	r := wazero.NewRuntimeWithConfig(ctx, config)
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, r); err != nil {
		return err
	}
	// Hidden behind plain interfaces, the streams block instead of being polled.
	module := wazero.NewModuleConfig().WithArgs("worker").
		WithStdin(struct{ io.Reader }{os.Stdin}).WithStdout(struct{ io.Writer }{os.Stdout}).WithStderr(struct{ io.Writer }{os.Stderr}).
		WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader)
	_, err = r.InstantiateWithConfig(ctx, binary, module)
	return err
}

func prune(dir string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > cacheLife {
				_ = os.Remove(path)
			}
		}
		return nil
	})
}
