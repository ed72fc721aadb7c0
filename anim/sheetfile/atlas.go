package sheetfile

import (
	"math"
	"math/big"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

func (im *importer) readAtlas(root jsondoc.Value) {
	im.Format = Atlas
	if kind := root.Get("kind"); kind.Keyword() != "atlas" {
		kind.Want(`"atlas"`)
	}
	checkVersion(root.Get("format"))
	grid, packed := root.Get("grid"), root.Get("packed")
	if grid.Exists() == packed.Exists() {
		root.Fail(`an atlas takes exactly one of "grid" and "packed"`)
	}
	image := im.readTexture(root.Get("texture"), im.dir)
	if im.doc.Err() != nil {
		return
	}
	byName := map[string]int{}
	if grid.Exists() {
		im.readGrid(grid, image)
	} else if im.room(packed, int64(packed.Len())) {
		for name, v := range packed.Members() {
			byName[name] = len(im.definition.Frames)
			rect := readRect(v, 1)
			im.addCell(v, name, int64(rect.X), int64(rect.Y), anim.Size{W: rect.W, H: rect.H})
		}
	}
	if im.Cells = len(im.definition.Frames); im.Cells == 0 {
		packed.Fail("the atlas has no frames; add at least one")
	}
	im.readSequences(root.Get("sequences"), byName)
}

func (im *importer) readGrid(grid jsondoc.Value, image anim.Size) {
	margin, spacing := int64(grid.Get("margin").IntInOr(0, maxPixels, 0)), int64(grid.Get("spacing").IntInOr(0, maxPixels, 0))
	// axis returns the cell size and the cell count along one side of the image.
	axis := func(sizeKey, countKey string, side int32) (size, count int64) {
		size, count = int64(grid.Get(sizeKey).IntInOr(1, maxPixels, 0)), int64(grid.Get(countKey).IntInOr(1, maxPixels, 0))
		span := int64(side) - 2*margin + spacing
		switch {
		case size == 0 && count == 0:
			grid.Fail("give %s, %s or both", sizeKey, countKey)
		case count == 0:
			count = max(1, span/(size+spacing))
		case size == 0:
			if size = span/count - spacing; size < 1 || span%count != 0 {
				grid.Get(countKey).Fail("%d %s do not divide %d pixels, less margin and spacing, into whole cells; give %s too",
					count, countKey, side, sizeKey)
			}
		}
		return size, count
	}
	width, columns := axis("frameWidth", "columns", image.W)
	height, rows := axis("frameHeight", "rows", image.H)
	count := columns * rows
	if v := grid.Get("count"); v.Exists() {
		if count = v.Int64(); count < 1 || count > columns*rows {
			v.Fail("a count of %d does not fit the grid; use 1 to its %d cells", count, columns*rows)
		}
	}
	if !im.room(grid, count) {
		return
	}
	for i := range count {
		x, y := margin+i%columns*(width+spacing), margin+i/columns*(height+spacing)
		im.addCell(grid, "", x, y, anim.Size{W: int32(width), H: int32(height)})
	}
}

func (im *importer) readSequences(sequences jsondoc.Value, byName map[string]int) {
	if tooMany(sequences, 0, maxListed, "sequences") {
		return
	}
	known := map[string]bool{}
	for name, v := range sequences.Members() {
		known[name] = im.readSequence(checkName(v, name), v.Need(jsondoc.Object), byName)
	}
	for name, v := range sequences.Members() {
		if next := v.Get("next"); next.Label() != "" && !known[next.Label()] {
			next.Warn("there is no sequence %s, so %.80q stays on its last frame", next, name)
		}
	}
}

// readSequence copies a sequence's cells out under one forward tag, and reports whether it had any.
func (im *importer) readSequence(name string, v jsondoc.Value, byName map[string]int) bool {
	d := &im.definition
	cells, duration := im.readCellList(v.Get("frames"), byName), readFPS(v.Get("fps"))
	tag := anim.Tag{Name: name, From: len(d.Frames) + 1, Next: v.Get("next").TextOr("")}
	if !v.Get("loop").BoolOr(true) {
		tag.Repeat = 1
	}
	if extra := v.Get("repeat"); extra.Exists() {
		tag.Repeat = max(extra.IntIn(math.MinInt32, maxRepeat-1)+1, 0)
	}
	if len(cells) == 0 {
		v.Warn("sequence %.80q is left out, since none of its frames is known", name)
		return false
	}
	// A yoyo goes there and back in a lap, showing the ends once.
	steps, lap := int64(len(cells)), int64(len(cells))
	if v.Get("yoyo").BoolOr(false) && len(cells) > 1 {
		lap = 2*lap - 2
		if steps = lap; tag.Repeat > 0 {
			steps, tag.Repeat = 1+int64(tag.Repeat)*int64(len(cells)-1), 1
		}
	}
	if !im.room(v, steps) {
		return false
	}
	for step := range steps {
		along := step % lap
		if along >= int64(len(cells)) {
			along = lap - along
		}
		frame := d.Frames[cells[along]]
		frame.Duration = duration
		d.Frames = append(d.Frames, frame)
	}
	tag.To = len(d.Frames)
	d.Tags = append(d.Tags, tag)
	return true
}

func (im *importer) readCellList(list jsondoc.Value, byName map[string]int) (cells []int) {
	if list.Need(jsondoc.List).Len() == 0 {
		list.Fail("the sequence has no frames; list at least one")
	}
	im.room(list, int64(list.Len()))
	for _, v := range list.Items() {
		if v.Kind() != jsondoc.String {
			cells = append(cells, v.IntIn(0, im.Cells-1))
		} else if cell, known := byName[v.Text()]; known {
			cells = append(cells, cell)
		} else {
			v.Warn("dropped the unknown frame name %s", v)
		}
	}
	return cells
}

func readFPS(v jsondoc.Value) anim.Time {
	if !v.Exists() {
		return anim.Second / 12
	}
	if fps := v.Rat(); fps.Sign() > 0 {
		duration := jsondoc.Round(fps.Quo(big.NewRat(int64(anim.Second), 1), fps))
		if duration.Sign() > 0 && duration.Cmp(big.NewInt(int64(anim.MaxDuration))) <= 0 {
			return anim.Time(duration.Int64())
		}
	}
	v.Want("frames a second above 0, from one in ten minutes to a billion")
	return 0
}
