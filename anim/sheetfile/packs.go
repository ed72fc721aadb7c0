package sheetfile

import (
	"cmp"
	"path"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/imagehead"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/say"
)

// pack is one file of a sheet that TexturePacker spread over several.
type pack struct {
	*jsondoc.Doc
	path string
}

func related(root jsondoc.Value) jsondoc.Value {
	if list := root.Get("meta").Get("related_multi_packs"); list.Exists() {
		return list
	}
	return root.Get("meta").Get("relatedMultiPacks") // AssetPack's older spelling
}

// readMultipack adds the pages of the related files. It returns all that were read, this one first.
func (r *frameReader) readMultipack(root jsondoc.Value) []pack {
	packs := []pack{{r.doc, r.path}}
	if list := related(root); !r.options.Multipack {
		if list.Len() > 0 {
			list.Warn("the frames in %s are left out; set Options.Multipack (--multipack) to add them as pages", say.Count(list.Len(), "related file"))
		}
		return packs
	}
	seen, size := map[string]bool{path.Clean(r.path): true}, 0
	// Each file may list more, so packs grows as it is walked.
	for i := 0; i < len(packs); i++ {
		for _, v := range related(packs[i].Root()).Items() {
			ref, isRelative := relative(v.Text())
			name := path.Join(path.Dir(packs[i].path), ref)
			switch {
			case seen[name]:
			case !isRelative:
				v.Want("the relative path of a sheet")
			case len(r.definition.Pages) >= maxPages:
				v.Fail("more than the limit of %d pages; split the sheet", maxPages)
			default:
				seen[name] = true
				if doc := r.readPack(v, name, &size); doc != nil {
					packs = append(packs, pack{doc, name})
				}
			}
		}
		r.err = cmp.Or(r.err, packs[i].Err())
	}
	return packs
}

// readPack adds the pages of one related file, and its bytes to size. After a mistake it returns nil.
func (r *frameReader) readPack(at jsondoc.Value, name string, size *int) *jsondoc.Doc {
	if r.options.ReadFile == nil {
		at.Fail("a multipack needs its other files; use Load, or set Options.ReadFile")
		return nil
	}
	data, err := r.options.ReadFile(name)
	if err != nil {
		at.Fail("cannot read %q: %w", name, imagehead.Cause(err))
		return nil
	}
	if *size += len(data); *size > jsondoc.MaxSize {
		at.Fail("the related files come to more than the limit of %d MiB; split the sheet", jsondoc.MaxSize>>20)
		return nil
	}
	doc, err := jsondoc.ParseNotFinite(say.Text(name), data)
	if err == nil {
		r.readPages(doc.Root().Need(jsondoc.Object), name)
		err = doc.Err()
	}
	if err != nil {
		at.Fail("%w", err)
		return nil
	}
	return doc
}

// adopt takes over what a related file's reader noted.
func (im *importer) adopt(p pack) {
	im.err = cmp.Or(im.err, p.Err())
	for _, warning := range p.Warnings() {
		im.keep(warning)
	}
}

// readAnimations makes a tag of each list of frame names. In a multipack, a
// list may name the frames of any file, and several files may repeat it.
func (im *importer) readAnimations(packs []pack) {
	var byName map[string]int
	seen := map[string]bool{}
	for _, p := range packs {
		animations := p.Root().Get("animations")
		if animations.Kind() == jsondoc.List && animations.Len() > 0 {
			animations.Warn(`the animations are left out, as they are a list; write them as {"walk": ["frame name", ...]}, or as meta.frameTags`)
		}
		if animations.Kind() != jsondoc.Object || animations.Len() == 0 {
			continue
		}
		if !im.options.Animations {
			animations.Warn("the animations are left out; set Options.Animations (--animations) to get them as tags")
			return
		}
		if tooMany(animations, len(im.definition.Tags), maxListed, "animations") {
			return
		}
		if byName == nil {
			byName = map[string]int{}
			for cell := im.Cells - 1; cell >= 0; cell-- {
				byName[im.definition.Frames[cell].Name] = cell
			}
		}
		for name, list := range animations.Members() {
			if !seen[name] && im.claimTagName(list, name) {
				seen[name] = true
				im.readAnimation(checkName(list, name), list, byName)
			}
		}
	}
}

func (im *importer) readAnimation(name string, list jsondoc.Value, byName map[string]int) {
	var frames []int
	if list.Need(jsondoc.List).Len() > 0 {
		frames = im.readCellList(list, byName)
	}
	if len(frames) == 0 {
		list.Warn("animation %.80q is left out, since none of its frames is known", name)
		return
	}
	for i := range frames {
		frames[i]++
	}
	tag := anim.Tag{Name: name}
	tag.From, tag.To = im.span(list, frames)
	im.definition.Tags, im.TagData = append(im.definition.Tags, tag), append(im.TagData, UserData{})
}
