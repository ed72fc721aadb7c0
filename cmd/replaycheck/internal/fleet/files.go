package fleet

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/target"
	"github.com/sameframe/sameframe/internal/play/replaydir"
	"github.com/sameframe/sameframe/internal/work/protocol"
)

// Find lists the replays at paths, each once. A folder is searched, with those
// inside it, for *.replay, and a wildcard is expanded. The error names every path that gave none.
func Find(paths []string) (files []string, err error) {
	seen := map[string]bool{}
	paths, err = expand(paths)
	for _, path := range paths {
		found, problem := replaydir.Search(path)
		err = errors.Join(err, problem)
		for _, file := range found {
			key, _ := filepath.Abs(file)
			if dir, err := filepath.EvalSymlinks(filepath.Dir(key)); err == nil {
				key = filepath.Join(dir, filepath.Base(key))
			}
			if !seen[key] {
				seen[key], files = true, append(files, file)
			}
		}
	}
	return files, err
}

// expand does what Windows' shells leave to the program. As there, only * and ? are
// wildcards, and a file's name matches in any letter case.
func expand(paths []string) (expanded []string, err error) {
	for _, path := range paths {
		if _, missing := os.Lstat(path); missing == nil || !strings.ContainsAny(path, "*?") {
			expanded = append(expanded, path)
			continue
		}
		dir, pattern := filepath.Split(strings.ReplaceAll(filepath.Clean(path), "[", "[[]"))
		candidates, _ := filepath.Glob(dir + "*")
		matches := slices.DeleteFunc(candidates, func(candidate string) bool {
			name := filepath.Base(candidate)
			match, _ := filepath.Match(strings.ToLower(pattern), strings.ToLower(name))
			return !match || strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".")
		})
		if len(matches) == 0 {
			err = errors.Join(err, fmt.Errorf("%s: no file matches this pattern", path))
		}
		expanded = append(expanded, matches...)
	}
	return expanded, err
}

func pathError(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// File is an open replay, which several workers may read at once.
type File struct {
	file *os.File
	size int64
}

// OpenFile opens a replay.
func OpenFile(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, pathError(path, err)
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: it is not a plain file; name one replay", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, pathError(path, err)
	}
	return &File{file, info.Size()}, nil
}

// Reader reads the file from its start.
func (f *File) Reader() *io.SectionReader { return io.NewSectionReader(f.file, 0, f.size) }

// Call is a request about this file.
func (f *File) Call(request protocol.Request) target.Call {
	request.ReplaySize = f.size
	return target.Call{Request: request, Replay: f.file}
}

// Close closes the file.
func (f *File) Close() { _ = f.file.Close() }
