package asset

import (
	"encoding/json"
	"slices"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/scenedoc"
	"github.com/sameframe/sameframe/scene"
)

// Export is a document that a pack offers: a box (a reusable object tree) or a scene.
type Export struct {
	Name, Path string

	content *exportContent
}

type exportContent struct {
	document *scenedoc.Document
	assets   map[scenedoc.Key]Asset
}

// Document returns a copy of the export's JSON. [Pack.Resolve] reads the asset paths in it.
func (e Export) Document() json.RawMessage {
	if e.content == nil {
		return json.RawMessage{}
	}
	return e.content.document.Source.JSON()
}

// Root returns a copy of the object tree to place: a scene's root, or for a box
// the root's first child, if it has one.
func (e Export) Root() json.RawMessage {
	if e.content == nil {
		return json.RawMessage{}
	}
	return e.content.document.Root.JSON()
}

// Scene returns the tree as data. Game rules must not wait for a pack: they read the file with [scene.Load].
func (e Export) Scene() *scene.Scene {
	if e.content == nil {
		return nil
	}
	return (*scene.Scene)(e.content.document.Handle())
}

// Asset returns what the document's assets list under a type, such as
// "texture", and a key, or nil. It may still be loading. A geometry is a handle
// of a [*Geometry], or of the [*Model] that it is a part of.
func (e Export) Asset(kind, key string) Asset {
	if e.content == nil {
		return nil
	}
	return e.content.assets[scenedoc.Key{Type: kind, Name: key}]
}

// exportReader reads the exports of one pack.
type exportReader struct {
	pack *Pack
	// manifest is the pack's own load, and files reads inside its folder.
	manifest, files *job
	// byBase has the place in Pack.Files of the first file with each last segment.
	byBase map[string]int
	shapes shapeCache
}

func (r *exportReader) readAll(list jsondoc.Value, kind scenedoc.Kind) (exports []Export) {
	seen := map[string]bool{}
	for _, entry := range looseItems(packList(list)) {
		name := entry.Label()
		if name == "" || seen[name] {
			continue
		}
		seen[name] = true
		bases := []string{name + ".box"}
		if kind == scenedoc.SceneKind {
			bases = []string{name + ".scene.json", name + ".scene"}
		}
		file := r.firstOf(bases)
		if file == "" {
			entry.Warn("%s %q is left out: files lists no %q", kind, name, bases[0])
		} else if content, err := r.read(file, kind); err != nil {
			entry.Warn("%s %q is left out: %v", kind, name, err)
		} else {
			exports = append(exports, Export{name, file, content})
		}
	}
	return exports
}

func (r *exportReader) firstOf(bases []string) string {
	var places []int
	for _, base := range bases {
		if place, listed := r.byBase[base]; listed {
			places = append(places, place)
		}
	}
	if places == nil {
		return ""
	}
	return r.pack.Files[slices.Min(places)]
}

func (r *exportReader) read(name string, kind scenedoc.Kind) (*exportContent, error) {
	file, err := r.files.readJSON(name)
	if err != nil {
		return nil, err
	}
	document, err := scenedoc.Read(name, file, kind)
	if err != nil {
		return nil, err
	}
	content := &exportContent{document, r.loadAssets(document.Assets)}
	content.checkComponents()
	for _, warning := range file.Warnings() {
		if len(r.manifest.warnings) < 10*jsondoc.MaxWarnings {
			r.manifest.warnings = append(r.manifest.warnings, r.pack.Loader.label[len(r.manifest.loader.label):]+warning)
		}
	}
	return content, nil
}
