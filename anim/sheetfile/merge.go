package sheetfile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/say"
)

// Merge makes one sheet of several, for a character that has a file for each
// move. Pages and frames follow one another in the order given.
//
// Each file also gives a tag of its own name over all its frames, "jab" for
// moves/jab.aseprite, unless some tag has that name. A tag name that several
// files use becomes "jab/active" and "kick/active", with a warning.
//
// A slice is live only on its own file's frames. Slices of one name become one
// if their text and properties agree, so that a pivot follows it through every move.
func Merge(name string, files ...*File) (*File, error) {
	m := merger{
		notes: notes{label: say.Text(name)}, definition: anim.SheetSpec{Name: name, Lenient: true},
		users: map[string]int{}, joined: map[sliceIdentity]int{}, firstOfName: map[string]int{},
	}
	if len(files) == 0 || slices.ContainsFunc(files, func(f *File) bool { return f == nil || f.Sheet == nil }) {
		return nil, fmt.Errorf("%s: merging needs one or more loaded files; check the errors of the calls that made them", m.label)
	}
	specs, titles := make([]anim.SheetSpec, len(files)), map[string]*File{}
	for i, file := range files {
		if other := titles[file.title()]; other != nil {
			return nil, fmt.Errorf("%s: %q and %q are both called %q; rename one", m.label, other.source(), file.source(), file.title())
		}
		specs[i], titles[file.title()] = file.Sheet.Spec(), file
		for _, tag := range specs[i].Tags {
			m.users[tag.Name]++
		}
	}
	for i, file := range files {
		m.add(file, specs[i])
	}
	for index := range m.ends {
		m.endSlice(index)
	}
	sheet, err := anim.NewSheet(m.definition)
	if err != nil {
		return nil, err
	}
	merged := m.File
	merged.Sheet, merged.Format, merged.Cells = sheet, files[0].Format, sheet.Len()
	merged.Warnings = append(merged.Warnings, m.listed()...)
	return &merged, nil
}

// LoadMerged loads each file with the options, and merges them under [Options.Name].
func LoadMerged(fsys fs.FS, names []string, options Options) (*File, error) {
	if options.Name == "" {
		return nil, errors.New("a merged sheet needs a name; set Options.Name")
	}
	files, failures := make([]*File, len(names)), make([]error, len(names))
	for i, name := range names {
		files[i], failures[i] = Load(fsys, name, options)
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	return Merge(options.Name, files...)
}

// source is the file's path, or the sheet's name for one that was made in code.
func (f *File) source() string { return cmp.Or(f.path, f.Sheet.Name()) }

func (f *File) title() string {
	name := path.Base(f.source())
	return cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
}

type merger struct {
	File
	notes
	definition  anim.SheetSpec
	users       map[string]int // the files that have a tag of each name
	joined      map[sliceIdentity]int
	firstOfName map[string]int
	ends        []int // for each slice, the frame after the last file that had it
}

// sliceIdentity tells which slices of different files are one.
type sliceIdentity struct {
	name, text, properties string
	ordinal                int // among those of its file that are otherwise the same
}

func (m *merger) add(file *File, d anim.SheetSpec) {
	all, before := &m.definition, len(m.definition.Frames)
	for _, frame := range d.Frames {
		frame.Page += len(all.Pages)
		all.Frames = append(all.Frames, frame)
	}
	all.Pages = append(all.Pages, d.Pages...)
	for i := range d.Pages {
		m.Images = append(m.Images, itemOrZero(file.Images, i))
	}
	m.addTags(file, d, before)
	m.addSlices(file, d, before)
	for _, layer := range file.Layers {
		layer.Cels = slices.Clone(layer.Cels)
		for i := range layer.Cels {
			layer.Cels[i].Frame += before
		}
		m.Layers = append(m.Layers, layer)
	}
	m.Warnings = append(m.Warnings, file.Warnings...)
}

func itemOrZero[T any](list []T, i int) (item T) {
	if i < len(list) {
		item = list[i]
	}
	return item
}

func (m *merger) addTags(file *File, d anim.SheetSpec, before int) {
	title, all := file.title(), &m.definition
	mergedName := func(tag string) string {
		if m.users[tag] > 1 && tag != title && file.Sheet.HasTag(tag) {
			return title + "/" + tag
		}
		return tag
	}
	if m.users[title] == 0 {
		whole := anim.Tag{Name: title, From: before + 1, To: before + cmp.Or(file.Cells, len(d.Frames))}
		all.Tags, m.TagData = append(all.Tags, whole), append(m.TagData, UserData{})
	} else if len(d.Tags) == 0 {
		m.Warn("no tag plays the frames of %q, as another file has a tag %q; rename one", file.source(), title)
	}
	for i, tag := range d.Tags {
		if name := mergedName(tag.Name); name != tag.Name {
			m.Warn("several files have a tag %.80q, so that of %q is %.160q", tag.Name, file.source(), name)
		}
		tag.Name, tag.Next, tag.From, tag.To = mergedName(tag.Name), mergedName(tag.Next), before+tag.From, before+tag.To
		all.Tags, m.TagData = append(all.Tags, tag), append(m.TagData, itemOrZero(file.TagData, i))
	}
}

func (m *merger) addSlices(file *File, d anim.SheetSpec, before int) {
	all, counts, named := &m.definition, map[sliceIdentity]int{}, map[string]bool{}
	for i, slice := range d.Slices {
		data := itemOrZero(file.SliceData, i)
		identity := sliceIdentity{name: slice.Name, text: slice.Data, properties: string(data.Properties)}
		counts[identity]++
		identity.ordinal = counts[identity]
		index, known := m.joined[identity]
		if !known {
			index, m.joined[identity] = len(all.Slices), len(all.Slices)
			all.Slices = append(all.Slices, anim.Slice{Name: slice.Name, Data: slice.Data})
			m.SliceData, m.ends = append(m.SliceData, data), append(m.ends, 0)
		}
		if first, known := m.firstOfName[slice.Name]; !known {
			m.firstOfName[slice.Name] = index
		} else if first != index && !named[slice.Name] && slices.ContainsFunc(slice.Keys, func(k anim.SliceKey) bool { return k.HasPivot }) {
			m.Warn("slice %.80q has other user data in %q, so a pivot does not follow it there; make the data the same", slice.Name, file.source())
		}
		named[slice.Name] = true
		keys := keysBefore(slice.Keys, len(d.Frames)+1)
		if len(keys) == 0 || before+keys[0].Frame > m.ends[index] {
			m.endSlice(index)
		}
		for _, key := range keys {
			key.Frame += before
			all.Slices[index].Keys = append(all.Slices[index].Keys, key)
		}
		m.ends[index] = before + len(d.Frames) + 1
	}
}

// endSlice hides a slice after the last file that had it.
func (m *merger) endSlice(index int) {
	if end, slice := m.ends[index], &m.definition.Slices[index]; end <= len(m.definition.Frames) {
		slice.Keys = showFrom(slice.Keys, end, anim.SliceKey{})
	}
}
