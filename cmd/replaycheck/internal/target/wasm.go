package target

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/diskcache"
)

// WasmVerb is the hidden verb with which replaycheck runs a wasip1 worker. In a
// process of its own, a worker that loops forever can be ended like any other.
const WasmVerb = "run-wasm-worker"

// RunWasm runs a worker in wazero, on this process's standard streams.
func RunWasm(ctx context.Context, file string) error {
	binary, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	r, compiled, err := compileCached(ctx, binary, file+".compiled")
	if err != nil {
		r = wazero.NewRuntime(ctx)
		compiled, err = r.CompileModule(ctx, binary)
	}
	if err != nil {
		return err
	}
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, r); err != nil {
		return err
	}
	// Hidden behind plain interfaces, the streams block instead of being polled.
	module := wazero.NewModuleConfig().WithArgs("worker").
		WithStdin(struct{ io.Reader }{os.Stdin}).WithStdout(struct{ io.Writer }{os.Stdout}).WithStderr(struct{ io.Writer }{os.Stderr}).
		WithSysWalltime().WithSysNanotime().WithSysNanosleep().WithRandSource(rand.Reader)
	_, err = r.InstantiateModule(ctx, compiled, module)
	return err
}

// compileCached gives wazero a folder that lasts for this run, and keeps its file
// between runs itself: wazero checks only part of that file, and crashes on other damage.
func compileCached(ctx context.Context, binary []byte, dir string) (wazero.Runtime, wazero.CompiledModule, error) {
	// A target's first worker starts alone, so the others find the folder filled.
	first := os.Mkdir(dir, 0o700) == nil
	var kept diskcache.Cache
	if first {
		kept = diskcache.Open("wazero")
	}
	// An entry is the file's name in the folder, a line end and its content.
	key := fmt.Sprintf("%x", xxh3.Hash128(binary).Bytes())
	restored, content, found := bytes.Cut(kept.Get(key), []byte("\n"))
	if path := filepath.Join(dir, string(restored)); found {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
			return nil, nil, err
		}
	}
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, nil, err
	}
	r := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(cache))
	compiled, err := r.CompileModule(ctx, binary)
	if err != nil || !first {
		return r, compiled, err
	}
	// The name depends on wazero's version and on the processor, so a new file replaces the old.
	names, _ := fs.Glob(os.DirFS(dir), "*/*")
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == string(restored) }) {
		if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
			kept.Put(key, append([]byte(name+"\n"), content...))
		}
	}
	return r, compiled, nil
}
