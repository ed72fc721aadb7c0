// Package gltf reads glTF 2.0 models, in two halves.
//
// [Load] and [Parse] read the node tree, the clips and the skins without a
// float, so that game rules can depend on them, and [Rig] poses them.
// [File.Shapes] then reads the meshes, materials and pictures, for show.
package gltf

import (
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
)

// The limits past which a model is refused.
const (
	MaxNodes    = 4096
	MaxDepth    = 64
	MaxClips    = 4096
	MaxKeys     = 1 << 22
	MaxVertices = 1 << 20
	MaxReach    = 1 << 20 // units from the origin, and times scaled

	maxNumbers     = 50_000_000 // decoded from accessors, which a small file can use over and over
	maxBufferBytes = 256 << 20
)

// None is the index of a parent, mesh, skin, material, image or clip that is not there.
const None = -1

// File is a model's rig, and the source of the rest. It holds the file's
// bytes, so keep only its parts. It is not safe for concurrent use.
type File struct {
	Rig   *Rig
	Skins []Skin

	doc       *jsondoc.Doc
	dir       string
	read      func(path string) ([]byte, error)
	binary    []byte // a binary file's own buffer
	buffers   []buffer
	views     []view
	accessors []accessor
	loaded    map[string][]byte // buffers by path
	keyTimes  map[*accessor][]int64

	keys, numbers, bufferBytes int64 // counted against the limits
}

// Load reads a model from fsys, which is the asset root.
func Load(fsys fs.FS, name string) (*File, error) {
	read := func(path string) ([]byte, error) { return jsondoc.ReadFile(fsys, path) }
	data, err := read(name)
	if err != nil {
		return nil, err
	}
	return Parse(name, data, read)
}

// Parse reads a model from the contents of the file at the slash-separated
// path name. It and [File.Shapes] call read for each buffer that they need,
// with a path that is inside the asset root.
func Parse(name string, data []byte, read func(path string) ([]byte, error)) (*File, error) {
	label := say.Text(name)
	text, binary, err := unpack(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	doc, err := jsondoc.Parse(label, text)
	if err != nil {
		return nil, err
	}
	f := &File{
		Rig: &Rig{}, doc: doc, dir: path.Dir(name), read: read, binary: binary,
		loaded: map[string][]byte{}, keyTimes: map[*accessor][]int64{},
	}
	for _, step := range []func(jsondoc.Value){checkHeader, f.readAccessors, f.readNodes, f.readSkins, f.readClips, f.checkReach} {
		if step(doc.Root()); doc.Err() != nil {
			return nil, doc.Err()
		}
	}
	return f, nil
}

// Warnings says what has been left out so far, each with its file and place.
func (f *File) Warnings() []string { return f.doc.Warnings() }

func checkHeader(root jsondoc.Value) {
	version := root.Need(jsondoc.Object).Get("asset").Get("version")
	text := version.Label()
	if version.Kind() == jsondoc.Number {
		text = version.Number()
	}
	if !version.Exists() {
		version.Fail("is missing, so this is not a glTF model; export it as glTF 2.0")
	} else if major, _, _ := strings.Cut(strings.TrimSpace(text), "."); major != "2" {
		version.Fail("glTF %s is not supported; export it as glTF 2.0", version)
	}
	for _, extension := range root.Get("extensionsRequired").Items() {
		extension.Fail("the model requires the extension %s, and none is supported; export it without compression or extensions", extension)
	}
}

// index reads a required reference into a list of count things. On failure it gives [None].
func index(v jsondoc.Value, count int, noun string) int {
	n := v.Int64()
	if n < 0 || n >= int64(count) {
		v.Fail("there is no %s %d; the file has %d, numbered from 0", noun, n, count)
		return None
	}
	return int(n)
}

// optionalIndex gives [None] for a reference that is left out.
func optionalIndex(v jsondoc.Value, count int, noun string) int {
	if !v.Exists() {
		return None
	}
	return index(v, count, noun)
}

// within fails on a list with more than limit items.
func within(list jsondoc.Value, limit int, nouns string) bool {
	count := list.Len()
	if count > limit {
		list.Fail("has %d %s, above the limit of %d; split the model", count, nouns, limit)
	}
	return count <= limit
}

// names gives each node or clip a name of its own.
type names map[string]bool

func (taken names) add(name string, index int) string {
	for name == "" || taken[name] {
		name += "#" + strconv.Itoa(index)
	}
	taken[name] = true
	return name
}
