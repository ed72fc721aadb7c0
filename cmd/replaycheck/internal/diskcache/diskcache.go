// Package diskcache keeps what is slow to make in the user's cache folder. It
// only saves time, so an entry that is damaged or cannot be written is a miss.
package diskcache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/internal/files/atomicfile"
)

const (
	maxBytes = 512 << 20
	// maxIdle is how long an entry is kept after its last use.
	maxIdle = 3 * 24 * time.Hour
	sumSize = 16
)

// Cache is one folder of entries, which any number of processes may share. The zero Cache keeps nothing.
type Cache struct {
	dir      string
	maxBytes int64
}

// Open returns the cache of that name, or the zero Cache if SAMEFRAME_CACHE is "off".
func Open(name string) Cache {
	dir, err := os.UserCacheDir()
	if err != nil || os.Getenv("SAMEFRAME_CACHE") == "off" {
		return Cache{}
	}
	return Cache{filepath.Join(dir, "sameframe", name), maxBytes}
}

func (c Cache) path(key string) string {
	return filepath.Join(c.dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(key))))
}

// checksum covers the key too, so that one entry cannot pass for another.
func checksum(key string, data []byte) []byte {
	sum := xxh3.Hash128Seed(data, xxh3.HashString(key)).Bytes()
	return sum[:]
}

// Get returns exactly what was put under key, or nil.
func (c Cache) Get(key string) []byte {
	if c.dir == "" {
		return nil
	}
	path := c.path(key)
	if info, err := os.Lstat(path); err != nil {
		return nil
	} else if !info.Mode().IsRegular() || info.Size() > c.maxBytes {
		_ = os.RemoveAll(path)
		return nil
	}
	entry, err := os.ReadFile(path)
	if err != nil || len(entry) < sumSize || !bytes.Equal(entry[:sumSize], checksum(key, entry[sumSize:])) {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return entry[sumSize:]
}

// Put keeps data under key, and drops the entries that are stale or over the limit.
func (c Cache) Put(key string, data []byte) {
	if c.dir != "" && int64(sumSize+len(data)) <= c.maxBytes {
		_ = atomicfile.Write(c.path(key), append(checksum(key, data), data...))
		c.trim()
	}
}

func (c Cache) trim() {
	type file struct {
		path string
		fs.FileInfo
	}
	var files []file
	// The separator makes the walk follow a folder that is itself a link.
	_ = filepath.Walk(c.dir+string(filepath.Separator), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			files = append(files, file{path, info})
		}
		return nil
	})
	slices.SortFunc(files, func(a, b file) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, f := range files {
		if total += f.Size(); total > c.maxBytes || time.Since(f.ModTime()) > maxIdle {
			_ = os.Remove(f.path)
		}
	}
}
