// Package scenedoc reads scene and box documents, without a float, for both the rules and drawing.
package scenedoc

import (
	"path"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/sim/fixed"
)

// The limits past which a document is refused.
const (
	MaxBoxes      = 1 << 16
	MaxDepth      = 64
	MaxComponents = 1 << 18
	MaxAssets     = 1 << 16
	MaxReach      = 1 << 20 // units from the origin, times scaled, and radians turned
)

const format = "nacatamalon-scene"

// Kind is what a document holds. It is also the member that may wrap the document in its file.
type Kind string

// The kinds.
const (
	SceneKind Kind = "scene"
	BoxKind   Kind = "box"
)

// KindOf tells a document's kind by its file's name.
func KindOf(name string) Kind {
	if strings.EqualFold(path.Ext(name), ".box") {
		return BoxKind
	}
	return SceneKind
}

// Document is a tree of boxes. Nothing changes it once it is loaded, so it is safe for concurrent use.
type Document struct {
	Path, Name string
	// Source is the whole document, and Root the box that is placed.
	Source, Root Value
	Assets       []Asset
	Boxes        []Box // parents first, in file order; none if the document is of another format
	Warnings     []string
}

// Handle is what scene.Scene is defined on. It lets our packages reach a
// document by conversion, while games see only what package scene exports.
type Handle struct{ document *Document }

// Handle returns a handle on d.
func (d *Document) Handle() *Handle { return &Handle{d} }

// Document returns the handle's document.
func (h *Handle) Document() *Document { return h.document }

// Asset is an entry of a document's assets.
type Asset struct {
	Key
	Value
}

// Key is how a component names an asset. Each type has keys of its own.
type Key struct{ Type, Name string }

// Box is one object of the tree.
type Box struct {
	Value
	Parent    int // -1 for the root
	Transform Transform
	// Visible and ScreenSpace take the boxes above into account.
	Visible, ScreenSpace bool
	Components           []Component
}

// Component is one thing that a box is or has.
type Component struct {
	Type string // in lower case
	Value
}

// Transform is as the file has it. Rotation is in radians about each axis.
type Transform struct{ At, Rotation, Scale fixed.Vec3 }

// Read reads a parsed file, and notes its warnings there.
func Read(path string, file *jsondoc.Doc, kind Kind) (*Document, error) {
	source := file.Root().Need(jsondoc.Object)
	if inner := source.Get(string(kind)); inner.Exists() {
		source = inner.Need(jsondoc.Object)
	}
	d := &Document{Path: path, Source: Value{source}}
	d.Name, d.Root = d.Source.Get("name").TextOr(""), d.Source.Get("root")
	if !d.Root.Exists() {
		d.Root = d.Source
	}
	if kind == BoxKind { // a box is saved as a scene whose root holds just that box
		for _, child := range d.Root.Get("children").Items() {
			d.Root = child
			break
		}
	}
	if found := d.Source.Get("format"); found.TextOr("") == format {
		if version := d.Source.Get("version"); version.NumOr(fixed.One) > fixed.One {
			version.Warn("version %s is newer than 1, so some of it may be left out", version.json)
		}
		d.readAssets()
		(&treeReader{Document: d}).readBox(d.Root, -1, 1, extent{stretch: fixed.One})
	} else if file.Err() == nil {
		source.Warn("the %s opens empty: its format is %s, not %q", kind, found.json, format)
	}
	if err := file.Err(); err != nil {
		return nil, err
	}
	d.Warnings = file.Warnings()
	return d, nil
}

func (d *Document) readAssets() {
	for i, v := range d.Source.Typed("assets", jsondoc.List).Items() {
		if i == MaxAssets {
			v.json.Fail("is past the limit of %d assets; split the scene", MaxAssets)
			return
		}
		key := Key{v.Get("type").Keyword(), v.Get("key").TextOr("")}
		if key.Type == "bitmap-font" {
			key.Type = "font"
		}
		d.Assets = append(d.Assets, Asset{key, v})
	}
}
