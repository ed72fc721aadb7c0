package sheetfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/ase"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
)

// Format is a kind of sheet file.
type Format string

// The formats.
const (
	Aseprite      Format = "aseprite" // an .aseprite file, or its JSON export
	TexturePacker Format = "texturepacker"
	Atlas         Format = "atlas"
	TurtleBrains  Format = "turtlebrains"
)

// Options say how to import a sheet.
type Options struct {
	// Name is the sheet's name in snapshots and replays. If empty, it is the
	// image that the file names, which may be a path on the artist's disk. For
	// hero.aseprite it is hero.png, as in that file's export.
	Name string
	// Rate is the game's ticks in a second. If set, [TimingWarnings] are added.
	Rate int
	// Snap rounds each frame to a whole number of ticks. It needs Rate.
	Snap bool
	// ImageSize returns the size of an image, where the file leaves it unsaid. It
	// gets the path that is in [File.Images]. If nil, [Load] reads the image's header.
	ImageSize func(path string) (width, height int, err error)

	// Each of the next four reads more of a file, which changes the sheet that
	// replays and peers compare. Without it, a file that has such a part warns.

	// NestedTags plays the repeats and direction of a tag that lies inside
	// another as part of the outer one, as Aseprite does.
	NestedTags bool
	// Animations makes a tag of each of TexturePacker's animations.
	Animations bool
	// Multipack adds the pages in TexturePacker's related_multi_packs.
	Multipack bool
	// Pivots makes a slice named "pivot" of each frame's pivot or anchor.
	Pivots bool

	// ReadFile reads the other files of a multipack, by their paths from the asset
	// root. If nil, [Load] reads them from its file system.
	ReadFile func(path string) ([]byte, error)
}

// File is an imported sheet, with what else its file holds.
type File struct {
	Sheet    *anim.Sheet
	Format   Format
	Warnings []string
	// Images holds each page's image as a path from the asset root, or "" if the
	// file names none. In an Aseprite or TexturePacker sheet it is only a hint;
	// one that is absolute is taken to lie beside the sheet, and an embedded image
	// is its data: URI. An .aseprite file is its own first image, and any others
	// are its path with #2, #3 and so on.
	Images []string
	// Cells is the number of frames that the file lists. The frames after them
	// are copies that spell out sequences, animations and nested tags.
	Cells int
	// TagData and SliceData are in the order of the sheet's tags and slices.
	// Like Layers, they come only from Aseprite.
	TagData, SliceData []UserData
	Layers             []Layer

	path string
}

var errOutside = errors.New("it is outside the asset folder; move it inside")

// Load reads a sheet from fsys, which is the asset root.
func Load(fsys fs.FS, name string, options Options) (*File, error) {
	data, err := jsondoc.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	if options.ImageSize == nil {
		options.ImageSize = func(image string) (int, int, error) {
			if !fs.ValidPath(image) {
				return 0, 0, errOutside
			}
			return imagehead.Size(fsys.Open(image))
		}
	}
	if options.ReadFile == nil {
		options.ReadFile = func(name string) ([]byte, error) {
			if !fs.ValidPath(name) {
				return nil, errOutside
			}
			return jsondoc.ReadFile(fsys, name)
		}
	}
	return Parse(name, data, options)
}

// MustLoadSheet is [Load] for an embedded sheet: it returns only the sheet, and panics on an error.
func MustLoadSheet(fsys fs.FS, name string, options Options) *anim.Sheet {
	file, err := Load(fsys, name, options)
	if err != nil {
		panic(fmt.Errorf("sheetfile: %w", err))
	}
	return file.Sheet
}

// Parse reads a sheet from the contents of the file at the slash-separated path name.
func Parse(name string, data []byte, options Options) (*File, error) {
	im := &importer{
		File: File{path: name}, notes: notes{label: say.Text(name)},
		dir: path.Dir(name), options: options, tagNames: map[string]bool{},
	}
	if err := options.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", im.label, err)
	}
	if ase.Is(data) {
		im.readSprite(data)
	} else {
		im.readJSON(data)
	}
	if im.err != nil {
		return nil, im.err
	}
	if err := im.build(); err != nil {
		return nil, fmt.Errorf("%s: %w", im.label, err)
	}
	file := im.File // a copy, so that the parsed text can be freed
	return &file, nil
}

func (o Options) check() error {
	if o.Rate != 0 {
		return core.CheckRate(o.Rate)
	}
	if o.Snap {
		return errors.New("snapping needs the tick rate; set Options.Rate to the game's")
	}
	return nil
}

// importer gathers one file's sheet. A mistake goes to its place in doc, or else to notes.
type importer struct {
	File
	notes
	doc           *jsondoc.Doc
	dir           string
	options       Options
	definition    anim.SheetSpec
	propertyBytes int
	// written holds every tag in the file, also those that are left out of the sheet.
	written  []anim.Tag
	tagNames map[string]bool
	// copies counts the frames and slice keys that were written out.
	copies int
}

func (im *importer) readJSON(data []byte) {
	if im.doc, im.err = jsondoc.ParseNotFinite(im.label, data); im.err != nil {
		if foreign := refuseForeign(data); foreign != nil {
			im.err = fmt.Errorf("%s: %w", im.label, foreign)
		} else if ase.HasExtension(im.path) {
			im.err = fmt.Errorf("%s: %w", im.label, ase.ErrNotSprite)
		}
		return
	}
	im.read(im.doc.Root().Need(jsondoc.Object))
	if im.doc.Err() != nil {
		if foreign := refuseForeignJSON(im.doc.Root()); foreign != nil {
			im.err = fmt.Errorf("%s: %w", im.label, foreign)
			return
		}
	}
	im.err, im.Warnings = cmp.Or(im.doc.Err(), im.err), im.doc.Warnings()
}

func (im *importer) read(root jsondoc.Value) {
	has := func(key string) bool { return root.Get(key).Exists() }
	switch {
	case root.Get("kind").Keyword() == "atlas":
		im.readAtlas(root)
	case has("frames") || has("textures") || has("meta") && !has("texture"):
		im.readAseprite(root)
	case has("grid") || has("packed"):
		im.readAtlas(root)
	case has("sprites") || has("texture") && !has("kind"):
		im.readTurtleBrains(root)
	default:
		root.Fail(`not a sprite sheet: want "frames" (Aseprite, TexturePacker), "textures" (TexturePacker), ` +
			`"kind": "atlas" or "sprites" (TurtleBrains)`)
	}
}

func (im *importer) build() (err error) {
	d := im.definition
	d.Name, d.Lenient = cmp.Or(im.options.Name, d.Name, d.Pages[0].Image), true
	if d.Name == "" {
		return errors.New("the file names no image to call the sheet by; set Options.Name")
	}
	im.Warnings = append(im.Warnings, im.listed()...)
	if im.options.Snap {
		snap(d.Frames, im.options.Rate)
	}
	if im.Sheet, err = anim.NewSheet(d); err != nil {
		return err
	}
	if im.options.Rate != 0 {
		for _, warning := range timingWarnings(im.Sheet, im.options.Rate) {
			im.Warnings = append(im.Warnings, im.label+": "+warning)
		}
	}
	return nil
}
