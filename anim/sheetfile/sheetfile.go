package sheetfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/text"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
)

// Format is a kind of sheet file.
type Format string

// The formats.
const (
	Aseprite      Format = "aseprite"
	TexturePacker Format = "texturepacker"
	Atlas         Format = "atlas"
	TurtleBrains  Format = "turtlebrains"
)

// Options say how to import a sheet.
type Options struct {
	// Name is the sheet's name in snapshots and replays. If empty, it is the
	// image that the file names, which may be a path on the artist's disk.
	Name string
	// Rate is the game's ticks in a second. If set, [TimingWarnings] are added.
	Rate int
	// Snap rounds each frame to a whole number of ticks. It needs Rate.
	Snap bool
	// ImageSize returns the size of an .atlas or TurtleBrains file's image, which
	// those formats leave unsaid. It gets the path that is in [File.Images].
	// If nil, [Load] reads the image's header.
	ImageSize func(path string) (width, height int, err error)
}

// File is an imported sheet, with what else its file holds.
type File struct {
	Sheet    *anim.Sheet
	Format   Format
	Warnings []string
	// Images holds each page's image as a path from the asset root, or "" if the
	// file names none. In an Aseprite or TexturePacker sheet it is only a hint;
	// one that is absolute is taken to lie beside the sheet.
	Images []string
	// Cells is the number of frames that the file lists. The frames after them
	// are copies that spell out .atlas sequences and TurtleBrains animations.
	Cells int
	// TagData and SliceData are in the order of the sheet's tags and slices.
	// Like Layers, they come only from Aseprite.
	TagData, SliceData []UserData
	Layers             []Layer
}

// Load reads a sheet from fsys, which is the asset root.
func Load(fsys fs.FS, name string, options Options) (*File, error) {
	data, err := jsondoc.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	if options.ImageSize == nil {
		options.ImageSize = func(image string) (int, int, error) {
			if !fs.ValidPath(image) {
				return 0, 0, errors.New("it is outside the asset folder; move it inside")
			}
			return imagehead.Size(fsys.Open(image))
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
	label := say.Text(name)
	if err := options.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	if err := refuseLookalikes(name, data); err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	doc, err := jsondoc.Parse(label, data)
	if err != nil {
		return nil, err
	}
	im := &importer{doc: doc, dir: path.Dir(name), options: options}
	if im.read(doc.Root().Need(jsondoc.Object)); doc.Err() != nil {
		return nil, doc.Err()
	}
	im.Warnings = doc.Warnings()
	if err := im.build(label); err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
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

// refuseLookalikes names the files that are often handed over in place of a sheet.
func refuseLookalikes(name string, data []byte) error {
	switch {
	case len(data) > 6 && string(data[4:6]) == "\xe0\xa5":
		return errors.New("this is an Aseprite document; use File > Export Sprite Sheet with JSON Data, and load that")
	case bytes.HasPrefix(data, []byte("\x89PNG")):
		return errors.New("this is an image; load the JSON file that was exported with it")
	case strings.EqualFold(path.Ext(name), ".atlas") && !bytes.Contains(data, []byte("{")) && bytes.Contains(text.Decode(data), []byte("filter:")):
		return errors.New("this is a libGDX or Spine text atlas, which is not supported; export it as JSON")
	}
	return nil
}

// importer gathers one file's sheet. Mistakes go to doc.
type importer struct {
	File
	doc           *jsondoc.Doc
	dir           string
	options       Options
	definition    anim.SheetSpec
	propertyBytes int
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

func (im *importer) build(label string) (err error) {
	d := im.definition
	d.Name, d.Lenient = cmp.Or(im.options.Name, d.Pages[0].Image), true
	if d.Name == "" {
		return errors.New("the file names no image to call the sheet by; set Options.Name")
	}
	if im.options.Snap {
		snap(d.Frames, im.options.Rate)
	}
	if im.Sheet, err = anim.NewSheet(d); err != nil {
		return err
	}
	if im.options.Rate != 0 {
		for _, warning := range timingWarnings(im.Sheet, im.options.Rate) {
			im.Warnings = append(im.Warnings, label+": "+warning)
		}
	}
	return nil
}
