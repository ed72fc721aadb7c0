package sheetfile

import (
	"math"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

// turtleSequence is an animation that any sprite may use: either listed cells, or a run of them.
type turtleSequence struct {
	cell         anim.Size
	listed       []int32
	start, count int64
}

func (s turtleSequence) index(step int64) int64 {
	if s.listed != nil {
		return int64(s.listed[step])
	}
	return s.start + step
}

// readTurtleBrains gives each sprite a frame and a tag of its name, and each of
// its animations a tag named sprite/animation.
func (im *importer) readTurtleBrains(root jsondoc.Value) {
	im.Format = TurtleBrains
	if version := root.Get("version"); version.Exists() {
		checkVersion(version)
	}
	sprites := root.Get("sprites").Need(jsondoc.List)
	if sprites.Len() == 0 {
		sprites.Fail("the sheet has no sprites; add at least one")
	}
	tooMany(sprites, 0, maxListed, "sprites")
	sequences := readTurtleAnimations(root.Get("animations"))
	image := im.readTexture(root.Get("texture"), ".")

	d, seen := &im.definition, map[string]bool{}
	for i, v := range sprites.Items() {
		name := checkName(v.Get("name"), v.Get("name").Text())
		if seen[name] {
			v.Get("name").Fail("two sprites are named %q; rename one", name)
		}
		seen[name] = true
		at := readPoint(v)
		im.addCell(v, name, int64(at.X), int64(at.Y), readCellSize(v))
		d.Tags = append(d.Tags, anim.Tag{Name: name, From: i + 1, To: i + 1})
	}
	im.Cells = len(d.Frames)
	for i, v := range sprites.Items() {
		sprite, used := d.Frames[i], map[string]bool{}
		tooMany(v.Get("animations"), len(d.Tags), maxListed, "tags")
		for _, use := range v.Get("animations").Items() {
			name := use.Text()
			if sequence, defined := sequences[name]; !defined {
				use.Warn("sprite %q names the undefined animation %s, and loads without it", sprite.Name, use)
			} else if !used[name] {
				used[name] = true
				im.addTurtleAnimation(use, sprite, sequence, image)
			}
		}
	}
}

func (im *importer) addTurtleAnimation(use jsondoc.Value, sprite anim.Frame, s turtleSequence, image anim.Size) {
	if !im.room(use, s.count) {
		return
	}
	d := &im.definition
	tag := anim.Tag{Name: checkName(use, sprite.Name+"/"+use.Text()), From: len(d.Frames) + 1}
	// With no whole column, the first cell is refused for leaving the image.
	columns := int64(max((image.W-sprite.Rect.X)/s.cell.W, 1))
	for step := range s.count {
		i := s.index(step)
		x, y := int64(sprite.Rect.X)+i%columns*int64(s.cell.W), int64(sprite.Rect.Y)+i/columns*int64(s.cell.H)
		im.addCell(use, "", x, y, s.cell)
	}
	tag.To = len(d.Frames)
	d.Tags = append(d.Tags, tag)
}

func readCellSize(v jsondoc.Value) anim.Size {
	return anim.Size{W: length(v.Get("width"), 1), H: length(v.Get("height"), 1)}
}

func readTurtleAnimations(list jsondoc.Value) map[string]turtleSequence {
	if tooMany(list, 0, maxListed, "animations") {
		return nil
	}
	sequences := map[string]turtleSequence{}
	for _, v := range list.Items() {
		name := v.Get("name").Text()
		if _, repeated := sequences[name]; repeated {
			v.Get("name").Fail("two animations are named %.80q; rename one", name)
		}
		sequences[name] = readTurtleSequence(v.Get("sequence"))
	}
	return sequences
}

func readTurtleSequence(v jsondoc.Value) turtleSequence {
	s := turtleSequence{cell: readCellSize(v)}
	frames, start, count := v.Get("frames"), v.Get("start"), v.Get("count")
	switch {
	case frames.Exists() == (start.Exists() || count.Exists()):
		v.Fail(`a sequence takes either "frames", or "start" and "count"`)
	case frames.Exists():
		for _, index := range frames.Items() {
			s.listed = append(s.listed, int32(index.IntIn(0, math.MaxInt32)))
		}
		if s.count = int64(len(s.listed)); s.count == 0 {
			frames.Fail("the sequence has no frames; list at least one")
		}
	default:
		s.start, s.count = int64(start.IntIn(0, math.MaxInt32)), int64(count.IntIn(1, math.MaxInt32))
	}
	return s
}
