package asset

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// slashed returns a path with forward slashes, and refuses one that is absolute or a URL.
func slashed(ref string) (string, error) {
	name := strings.ReplaceAll(ref, `\`, "/")
	first, _, _ := strings.Cut(name, "/")
	if strings.HasPrefix(name, "/") || strings.Contains(first, ":") {
		return "", fmt.Errorf("%q is %w; use a relative path, not an absolute one or a URL", ref, ErrOutside)
	}
	return name, nil
}

// resolve cleans a path from the root, and refuses one that leaves it.
func resolve(ref string) (string, error) {
	name, err := slashed(ref)
	if err != nil {
		return "", err
	}
	if name = path.Clean(name); !fs.ValidPath(name) {
		return "", fmt.Errorf("%q is %w; move the file inside it", ref, ErrOutside)
	}
	return name, nil
}

// folderFS is one folder of a file system. It follows no links, since one could lead out.
type folderFS struct {
	fsys fs.FS
	dir  string
}

func (f folderFS) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: ErrOutside}
	}
	at := f.dir
	for part := range strings.SplitSeq(name, "/") {
		at = path.Join(at, part)
		info, err := fs.Lstat(f.fsys, at)
		if err != nil {
			return nil, err
		}
		if info.Mode()&fs.ModeSymlink != 0 {
			return nil, fmt.Errorf("%q is a link, which may lead %w; put the file itself in the pack", at, ErrOutside)
		}
	}
	return f.fsys.Open(at)
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }
