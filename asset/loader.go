package asset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/sniff"
	"github.com/sameframe/sameframe/internal/files/text"
	"github.com/sameframe/sameframe/internal/say"
)

// DefaultMaxPixels is 8192 by 4096, which decodes to 128 MiB.
const DefaultMaxPixels = 1 << 25

// Options configure a [Loader]. The zero value is ready to use.
type Options struct {
	// Warn receives each warning and each failure once, before its handle
	// settles. Calls come from any goroutine, and may overlap.
	Warn func(message string)
	// MaxPixels is the largest image that is decoded, and the most pixels in all
	// the frames of an .aseprite file; 0 means [DefaultMaxPixels].
	MaxPixels int
	// Sheets are the import options of every sheet. The loader sets Name, ImageSize and ReadFile.
	Sheets sheetfile.Options
}

// An Option changes one request.
type Option func(*request)

type request struct {
	key   string
	model modelRequest
}

// Key caches the asset under key rather than its path. A different file under
// a taken key gets the first one's handle, and a warning.
func Key(key string) Option { return func(r *request) { r.key = key } }

// Loader loads and caches the assets of one file system, and counts what it was
// asked for. It is safe for concurrent use. Paths are slash-separated, from the
// file system's root. Nothing is read twice: to see edited files, make a new Loader.
type Loader struct {
	*library
	scene *Tracker
}

// library is what the scenes of one Loader share.
type library struct {
	*shared
	fsys  fs.FS
	label string // starts each message; it names the pack, inside one

	cacheMu sync.Mutex
	cache   map[cacheKey]cached
}

// shared is what a library shares with its packs.
type shared struct {
	options Options
	slots   chan struct{} // bounds the files being read and decoded, and so memory

	logMu sync.Mutex
	log   []string
}

type cacheKey struct{ kind, key string }

type cached struct {
	handle  Asset
	clashes map[string]bool // the other files that were asked for under this key
}

// NewLoader returns a loader of the files in fsys, which is the asset root.
func NewLoader(fsys fs.FS, options Options) *Loader {
	if options.MaxPixels <= 0 {
		options.MaxPixels = DefaultMaxPixels
	}
	s := &shared{options: options, slots: make(chan struct{}, min(max(runtime.GOMAXPROCS(0), 2), 8))}
	return s.newLoader(fsys, "")
}

func (s *shared) newLoader(fsys fs.FS, label string) *Loader {
	return (&Loader{library: &library{shared: s, fsys: fsys, label: label, cache: map[cacheKey]cached{}}}).Scene()
}

// Scene returns a loader with the same cache and its own, empty progress.
func (l *Loader) Scene() *Loader { return &Loader{library: l.library, scene: &Tracker{deep: true}} }

// Progress counts everything this loader was asked for, cache hits included,
// each once. What an asset goes on to load (a sheet's pictures, an effect's
// children, a pack's files) joins the count as that asset becomes ready.
func (l *Loader) Progress() Progress { return l.scene.Progress() }

// Wait blocks until [Loader.Progress] is done, and returns the failures joined, or until ctx ends.
func (l *Loader) Wait(ctx context.Context) error { return l.scene.Wait(ctx) }

// Warnings returns every warning and failure so far, of all scenes and packs.
func (l *Loader) Warnings() []string {
	l.logMu.Lock()
	defer l.logMu.Unlock()
	return slices.Clone(l.log)
}

// Load loads a file as the kind that its extension tells; .json is a sheet,
// and pack.json its pack. It suits preloading from a list of paths.
func (l *Loader) Load(name string, options ...Option) Asset {
	if path.Base(name) == manifestName {
		return l.Pack(path.Dir(name), options...)
	}
	if a := l.loadByExtension(name, options); a != nil {
		return a
	}
	if ext := extension(name); ext == ".xml" || ext == ".plist" {
		return l.Sheet(name, options...) // which says what to export instead
	}
	return load(l, "unknown", name, options, func(j *job) (none struct{}, _ error) {
		data, _ := j.read() // the refusal stands even if it cannot be read
		return none, cmp.Or(sniff.Refuse(data, "a file of this name", "convert it, or load it as its kind"),
			fmt.Errorf("this kind of file is %w", ErrUnsupported))
	})
}

func (l *Loader) loadByExtension(name string, options []Option) Asset {
	switch extension(name) {
	case ".png", ".jpg", ".jpeg", ".gif":
		return l.Image(name, options...)
	case ".json", ".atlas", ".aseprite", ".ase":
		return l.Sheet(name, options...)
	case ".wav", ".ogg", ".oga":
		return l.Sound(name, options...)
	case ".palette", ".gpl", ".hex":
		return l.Palette(name, options...)
	case ".cube":
		return l.LUT(name, options...)
	case ".gltf", ".glb":
		return l.Model(name, options...)
	case ".particles":
		return l.Particles(name, options...)
	case ".kage", ".wgsl", ".glsl", ".shader":
		return l.Shader(name, options...)
	}
	return nil
}

func (s *shared) report(message string) {
	s.logMu.Lock()
	s.log = append(s.log, message)
	s.logMu.Unlock()
	if s.options.Warn != nil {
		s.options.Warn(message)
	}
}

// load returns the cached handle for a request, or starts build to fill a new one.
func load[T any](l *Loader, kind, name string, options []Option, build func(*job) (T, error)) *Handle[T] {
	if clean, err := resolve(name); err != nil {
		build = func(*job) (none T, _ error) { return none, err }
	} else if name = clean; isModel(name) && kind != modelKind {
		build = func(*job) (none T, _ error) { return none, errModel }
	}
	var r request
	for _, option := range options {
		option(&r)
	}
	key := cacheKey{kind, cmp.Or(r.key, name)}

	l.cacheMu.Lock()
	entry, hit := l.cache[key]
	if !hit {
		entry = cached{handle: newHandle[T](name), clashes: map[string]bool{}}
		l.cache[key] = entry
	}
	clash := entry.handle.Path() != name && !entry.clashes[name]
	if clash {
		entry.clashes[name] = true
	}
	l.cacheMu.Unlock()

	h := entry.handle.(*Handle[T])
	if clash {
		l.report(fmt.Sprintf("%s%s: not loaded, because the %s key %q is taken by %s; use another key",
			l.label, say.Text(name), kind, key.key, say.Text(h.path)))
	}
	l.scene.add(h)
	if !hit {
		go fill(l, h, build)
	}
	return h
}

// fill runs build and settles h.
func fill[T any](l *Loader, h *Handle[T], build func(*job) (T, error)) {
	j := &job{loader: l.Scene(), path: h.path, name: say.Text(h.path)}
	value, err := run(j, build)
	for _, warning := range j.warnings {
		h.warnings = append(h.warnings, l.label+warning)
		l.report(l.label + warning)
	}
	if err == nil {
		h.value, h.follows = value, j.follows
	} else {
		if !strings.HasPrefix(err.Error(), j.name+":") {
			err = fmt.Errorf("%s: %w", j.name, err)
		}
		if _, foreign := errors.AsType[*sniff.Unsupported](err); foreign {
			err = unsupported{err}
		}
		h.err = fmt.Errorf("%s%w", l.label, err)
		l.report(h.err.Error())
	}
	close(h.done)
}

// run keeps a panic, in the caller's file system or in a registered image decoder, from ending the game.
func run[T any](j *job, build func(*job) (T, error)) (value T, err error) {
	j.loader.slots <- struct{}{}
	defer func() {
		<-j.loader.slots
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic while loading: %v", cause)
		}
	}()
	return build(j)
}

// job is one load in progress. It holds one of the loader's slots, except while it waits.
type job struct {
	loader   *Loader
	path     string
	name     string // path, safe to print
	warnings []string
	follows  []Asset
}

func (j *job) warn(format string, args ...any) {
	if len(j.warnings) < 2*jsondoc.MaxWarnings {
		j.warnings = append(j.warnings, j.name+": "+fmt.Sprintf(format, args...))
	}
}

func (j *job) read() ([]byte, error) { return j.readFile(j.path) }

func (j *job) readFile(name string) ([]byte, error) {
	file, err := j.loader.fsys.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", say.Text(name), imagehead.Cause(err))
	}
	defer file.Close() //nolint:errcheck // only read
	return jsondoc.ReadAll(say.Text(name), file)
}

func (j *job) readText() ([]byte, error) {
	data, err := j.read()
	return text.DecodeLines(data), err
}

func (j *job) readJSON(name string) (*jsondoc.Doc, error) {
	data, err := j.readFile(name)
	if err != nil {
		return nil, err
	}
	return jsondoc.Parse(say.Text(name), data)
}

// finish takes over a document's warnings and returns its error.
func (j *job) finish(doc *jsondoc.Doc) error {
	j.warnings = append(j.warnings, doc.Warnings()...)
	return doc.Err()
}

// await waits for another load, and lends it the slot meanwhile.
func await[T any](j *job, h *Handle[T]) (T, error) {
	<-j.loader.slots
	<-h.done
	j.loader.slots <- struct{}{}
	return h.value, h.err
}
