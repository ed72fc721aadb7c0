package asset

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/scenedoc"
	"github.com/sameframe/sameframe/internal/say"
)

const (
	manifestName = "pack.json"
	packFormat   = "nacatamalon-pack"
	// maxPackEntries bounds each list in a manifest.
	maxPackEntries = 1 << 16
)

// Pack is a folder of assets with a pack.json. Nothing in it can name a file outside that folder.
type Pack struct {
	Name, Version string
	Files         []string // from the pack's folder
	// Loader loads from the pack's folder. Each of Files that is a known kind of
	// asset has been asked for already, and may still be loading.
	Loader *Loader
	// Assets holds those requests, by their path in Files.
	Assets        map[string]Asset
	Boxes, Scenes []Export
	Actions       []Action // the input actions that the pack needs
}

// Action is a named input with what triggers it.
type Action struct {
	Name     string
	Bindings []Binding
}

// Binding is one trigger of an action.
type Binding struct {
	Type      string // key, button, axis or touch
	Name      string // of the key, the gamepad button, the gamepad axis or the on-screen box
	Direction int    // -1 or 1 for an axis, else 0
}

// Resolve turns an asset path in one of the pack's documents into a path for
// its Loader. A leading packs/<name>/ is removed and .. stops at the pack's
// folder. An absolute path or a URL is refused with [ErrOutside].
func (p *Pack) Resolve(ref string) (string, error) {
	name, err := slashed(ref)
	if err != nil {
		return "", err
	}
	name = path.Clean("/" + name)[1:]
	if parts := strings.SplitN(name, "/", 3); len(parts) == 3 && parts[0] == "packs" {
		name = parts[2]
	}
	return path.Clean(name), nil
}

// AddActions returns the game's actions, followed by those of the pack whose names the game lacks.
func (p *Pack) AddActions(game []Action) []Action {
	all := slices.Clone(game)
	for _, action := range p.Actions {
		if !slices.ContainsFunc(game, func(a Action) bool { return a.Name == action.Name }) {
			all = append(all, Action{Name: action.Name, Bindings: slices.Clone(action.Bindings)})
		}
	}
	return all
}

// Pack loads the pack in a folder. It is ready once its manifest and exports
// are read; its files and the exports' assets load on, and one that fails leaves the rest alone.
func (l *Loader) Pack(folder string, options ...Option) *Handle[*Pack] {
	if path.Base(folder) != manifestName {
		folder = path.Join(folder, manifestName)
	}
	return load(l, "pack", folder, options, func(j *job) (*Pack, error) {
		dir := path.Dir(j.path)
		inside := l.newLoader(folderFS{l.fsys, dir}, l.label+"pack "+say.Text(dir)+": ")
		files := &job{loader: inside}
		data, err := files.readFile(manifestName)
		if err != nil {
			return nil, fmt.Errorf("%s%w", strings.TrimSuffix(j.name, manifestName), err)
		}
		doc, err := jsondoc.Parse(j.name, data)
		if err != nil {
			return nil, err
		}
		root := doc.Root().Need(jsondoc.Object)
		if format := root.Get("format"); format.Label() != packFormat {
			format.Want(fmt.Sprintf("%q", packFormat))
		}
		pack := &Pack{
			Name: root.Get("name").Label(), Version: root.Get("packVersion").Label(),
			Loader: inside, Assets: map[string]Asset{},
			Actions: readActions(member(root.Get("requires"), "actions")),
		}
		exports := exportReader{pack: pack, manifest: j, files: files, byBase: pack.readFiles(root.Get("files"))}
		pack.Boxes = exports.readAll(member(root.Get("exports"), "boxes"), scenedoc.BoxKind)
		pack.Scenes = exports.readAll(member(root.Get("exports"), "scenes"), scenedoc.SceneKind)
		if err := j.finish(doc); err != nil {
			return nil, err
		}
		for _, name := range pack.Files {
			if a := pack.request(files, name); a != nil {
				pack.Assets[name], j.follows = a, append(j.follows, a)
			}
		}
		return pack, nil
	})
}

func packList(v jsondoc.Value) jsondoc.Value {
	if v.Len() > maxPackEntries {
		v.Fail("has more than the limit of %d entries; split the pack", maxPackEntries)
	}
	return v
}

// readFiles fills Files, and returns the place of the first of them with each last segment.
func (p *Pack) readFiles(list jsondoc.Value) map[string]int {
	byBase, seen := map[string]int{}, map[string]bool{}
	for _, entry := range looseItems(packList(list)) {
		if entry.Label() == "" {
			continue
		}
		name, err := resolve(entry.Text())
		if err != nil {
			entry.Warn("left out: %v", err)
		} else if !seen[name] {
			seen[name], p.Files = true, append(p.Files, name)
			if _, taken := byBase[path.Base(name)]; !taken {
				byBase[path.Base(name)] = len(p.Files) - 1
			}
		}
	}
	return byBase
}

// request starts loading a file, or returns nil if it is no asset. JSON is told by its content.
func (p *Pack) request(files *job, name string) Asset {
	if isModel(name) {
		return p.Loader.Load(name)
	}
	if extension(name) != ".json" {
		return p.Loader.loadByExtension(name, nil)
	}
	if strings.HasSuffix(name, ".scene.json") {
		return nil
	}
	doc, err := files.readJSON(name)
	if err != nil {
		return load(p.Loader, "unknown", name, nil, func(*job) (struct{}, error) { return struct{}{}, err })
	}
	has := func(key string) bool { return member(doc.Root(), key).Exists() }
	switch {
	case has("chars") && has("glyphHeight"):
		return p.Loader.Font(name, strings.TrimSuffix(name, path.Ext(name))+".png")
	case has("frames") && has("meta"), has("textures") && has("meta"), has("texture") && has("sprites"),
		member(doc.Root(), "kind").Keyword() == "atlas":
		return p.Loader.Sheet(name)
	}
	return nil
}

func readActions(list jsondoc.Value) (actions []Action) {
	seen := map[string]bool{}
	for _, entry := range looseItems(packList(list)) {
		action := Action{Name: strings.TrimSpace(member(entry, "name").Label())}
		if action.Name == "" || seen[action.Name] {
			entry.Warn("dropped an action with no name, or a repeated one")
			continue
		}
		seen[action.Name] = true
		for _, v := range looseItems(packList(entry.Get("bindings"))) {
			if binding, known := readBinding(v); known {
				action.Bindings = append(action.Bindings, binding)
			} else {
				v.Warn("dropped an unknown binding")
			}
		}
		actions = append(actions, action)
	}
	return actions
}

func readBinding(v jsondoc.Value) (b Binding, known bool) {
	switch b.Type = member(v, "type").Keyword(); b.Type {
	case "key", "button":
		b.Name = v.Get(b.Type).Label()
	case "touch":
		b.Name = v.Get("box").Label()
	case "axis":
		if dir := looseFloat(v.Get("dir"), 0); dir == 1 || dir == -1 {
			b.Name, b.Direction = v.Get("axis").Label(), int(dir)
		}
	}
	return b, b.Name != ""
}
