// Package jsondoc reads the JSON files that people and their tools save.
//
// Unlike encoding/json it keeps member order, repeated keys, the text of each
// number and the place of each value, and it forgives a byte order mark,
// marked UTF-16, and raw newlines or tabs in strings.
//
// Accessors never stop a reader: they note the first mistake in the [Doc] and
// return a zero value, so a reader checks [Doc.Err] once, or before it does
// work whose size depends on what it read.
//
//	doc, err := jsondoc.Parse("hero.json", data)
//	...
//	for _, tag := range doc.Root().Get("meta").Get("frameTags").Items() {
//		name, repeat := tag.Get("name").Text(), tag.Get("repeat").IntOr(0)
//		if repeat < 0 {
//			tag.Get("repeat").Fail("tag %q repeats %d times; use 0 or more", name, repeat)
//		}
//	}
//	return doc.Err() // hero.json:12:9: meta.frameTags[2].repeat: tag "jab" repeats ...
package jsondoc

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sameframe/sameframe/internal/say"
)

// The limits past which a file is refused.
const (
	MaxSize   = 64 << 20  // bytes
	MaxValues = 5_000_000 // values and keys
	MaxDepth  = 200       // nested lists and objects
)

// MaxWarnings is how many warnings a Doc spells out; the rest are counted.
const MaxWarnings = 100

// Doc is a parsed file, with the first error and the warnings its reader found.
// It is not safe for concurrent use.
type Doc struct {
	name     string
	data     []byte
	nodes    []node
	err      error
	warnings []string
	unlisted int
}

// node is a value or a key. Nodes lie in file order, each container before its contents.
type node struct {
	start uint32 // offset of the first byte, which also tells the kind
	end   uint32 // for a container the index of the node after it, else the offset after it
}

// Error is a mistake at one place in a file.
type Error struct {
	File         string
	Line, Column int    // from 1; columns count characters
	Path         string // such as meta.frameTags[2].to; empty for the root and for syntax errors
	Err          error
}

func (e *Error) Error() string {
	place := fmt.Sprintf("%s:%d:%d: ", e.File, e.Line, e.Column)
	if e.Path != "" {
		place += e.Path + ": "
	}
	return place + e.Err.Error()
}

func (e *Error) Unwrap() error { return e.Err }

// ReadFile reads a file of fsys, refusing one above [MaxSize] without holding it all.
func ReadFile(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	return ReadAll(name, file)
}

// ReadAll is [ReadFile] for a file that is already open.
func ReadAll(name string, file fs.File) ([]byte, error) {
	var buf bytes.Buffer
	if info, err := file.Stat(); err == nil {
		if info.IsDir() {
			return nil, fmt.Errorf("%s: is a folder; name a file", name)
		}
		if info.Size() > MaxSize {
			return nil, tooLarge(name)
		}
		buf.Grow(int(max(info.Size(), 0)) + bytes.MinRead)
	}
	if _, err := buf.ReadFrom(io.LimitReader(file, MaxSize+1)); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if buf.Len() > MaxSize {
		return nil, tooLarge(name)
	}
	return buf.Bytes(), nil
}

func tooLarge(name string) error {
	return fmt.Errorf("%s: the file is larger than the limit of %d MiB; split it", name, MaxSize>>20)
}

// Root returns the top-level value.
func (d *Doc) Root() Value { return Value{doc: d} }

// Err returns the first mistake that an accessor or [Value.Fail] noted, or nil.
func (d *Doc) Err() error { return d.err }

// Warnings returns what [Value.Warn] noted, each with its file and place.
func (d *Doc) Warnings() []string {
	if d.unlisted == 0 {
		return d.warnings
	}
	return append(slices.Clip(d.warnings), fmt.Sprintf("%s: %s warnings", d.name, say.More(d.unlisted)))
}

// after returns the index of the node that follows node i and its contents.
func (d *Doc) after(i uint32) uint32 {
	n := d.nodes[i]
	if c := d.data[n.start]; c == '{' || c == '[' {
		return n.end
	}
	return i + 1
}

func (d *Doc) errorAt(offset int, path string, err error) *Error {
	before := d.data[:offset]
	line := bytes.Count(before, []byte{'\n'})
	if line == 0 {
		line = bytes.Count(before, []byte{'\r'})
	}
	column := utf8.RuneCount(before[bytes.LastIndexAny(before, "\r\n")+1:])
	return &Error{File: d.name, Line: line + 1, Column: column + 1, Path: path, Err: err}
}

// path walks down from the root, so that nodes need not store their parents.
func (d *Doc) path(target uint32) string {
	var path string
	for at := uint32(0); at != target; {
		child := at + 1
		if d.data[d.nodes[at].start] == '{' {
			for d.after(child+1) <= target {
				child = d.after(child + 1)
			}
			path, at = joinKey(path, d.text(child)), child+1
			continue
		}
		index := 0
		for ; d.after(child) <= target; index++ {
			child = d.after(child)
		}
		path, at = path+"["+strconv.Itoa(index)+"]", child
	}
	return path
}

func joinKey(path, key string) string {
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	switch {
	case key == "" || len(key) > 80 || strings.ContainsFunc(key, odd):
		return fmt.Sprintf("%s[%.80q]", path, key)
	case path == "":
		return key
	}
	return path + "." + key
}
