package sheetfile

import (
	"cmp"
	"slices"

	"github.com/sameframe/sameframe/anim"
)

// maxNesting bounds the tags inside one another that are followed.
const maxNesting = 64

func isPingPong(t anim.Tag) bool { return t.Direction >= anim.PingPong }

func startsBackward(t anim.Tag) bool {
	return t.Direction == anim.Reverse || t.Direction == anim.PingPongReverse
}

// isPlain reports whether a tag inside another only labels its frames.
func isPlain(t anim.Tag) bool {
	return innerPasses(t) == 1 && (!startsBackward(t) || t.From == t.To)
}

// innerPasses is how often Aseprite plays a tag that it meets on its way.
func innerPasses(t anim.Tag) int {
	if t.Repeat == 0 && isPingPong(t) {
		return 2
	}
	return max(t.Repeat, 1)
}

// nestTags writes out each tag that has another's repeats or direction inside
// it, or warns that it does not. Of two tags over the same frames, the later is inside.
func (im *importer) nestTags() {
	tags := slices.Clone(im.written)
	slices.SortStableFunc(tags, func(a, b anim.Tag) int { return cmp.Or(a.From-b.From, b.To-a.To) })
	// A tag holds just those after it that end no later, so the one that ends soonest tells whether it holds any.
	soonest := make([]*anim.Tag, len(tags)+1)
	position := map[anim.Tag]int{}
	for i := len(tags) - 1; i >= 0; i-- {
		position[tags[i]], soonest[i] = i, soonest[i+1]
		if !isPlain(tags[i]) && (soonest[i] == nil || tags[i].To <= soonest[i].To) {
			soonest[i] = &tags[i]
		}
	}
	player := tagPlayer{tags: tags, budget: 16 * maxExpanded}
	for i, tag := range im.definition.Tags {
		switch inner := soonest[position[tag]+1]; {
		case inner == nil || inner.To > tag.To:
		case !im.options.NestedTags:
			im.Warn("tag %.80q plays without the repeats or direction of tag %.80q inside it, unlike in Aseprite; "+
				"set Options.NestedTags (--nested-tags) to play them", tag.Name, inner.Name)
		default:
			frames, repeat := player.outermost(position[tag])
			if player.budget < 0 {
				failExpanded(im)
				return
			}
			tag.From, tag.To = im.span(im, frames)
			tag.Direction, tag.Repeat = anim.Forward, repeat
			im.definition.Tags[i] = tag
		}
	}
}

// tagPlayer lists the frames that Aseprite plays for a tag.
type tagPlayer struct {
	tags   []anim.Tag // by first frame, the longer first
	frames []int
	budget int // the steps of work that are left; below 0, the result is void
}

// part is one frame, or one inner tag.
type part struct{ frame, tag int }

// outermost returns frames and a repeat that play a tag, when played forward.
func (p *tagPlayer) outermost(index int) (frames []int, repeat int) {
	tag, backward := p.tags[index], startsBackward(p.tags[index])
	p.frames = nil
	switch {
	case !isPingPong(tag):
		p.play(index, backward, 1, 0)
		return p.frames, tag.Repeat
	case tag.Repeat > 0:
		p.play(index, backward, tag.Repeat, 0)
		return p.frames, 1
	}
	// A loop turns at both ends, and shows what is at each once.
	p.play(index, backward, 1, 0)
	back := p.parts(index, !backward)
	if len(back) > 1 {
		back = back[1 : len(back)-1]
	}
	p.playParts(back, !backward, 0)
	return p.frames, 0
}

func (p *tagPlayer) play(index int, backward bool, passes, depth int) {
	if depth > maxNesting {
		p.budget = -1
	}
	for pass := 0; pass < passes && p.budget >= 0; pass++ {
		parts := p.parts(index, backward)
		turns := isPingPong(p.tags[index])
		if turns && pass > 0 && len(parts) > 1 {
			parts = parts[1:]
		}
		p.playParts(parts, backward, depth)
		backward = backward != turns
	}
}

func (p *tagPlayer) playParts(parts []part, backward bool, depth int) {
	for _, part := range parts {
		if part.frame == 0 {
			inner := p.tags[part.tag]
			p.play(part.tag, backward != startsBackward(inner), innerPasses(inner), depth+1)
		} else if p.frames = append(p.frames, part.frame); len(p.frames) > maxExpanded {
			p.budget = -1
		}
	}
}

// parts lists what one pass over a tag meets. Inner tags that overlap each play in full, one after the other.
func (p *tagPlayer) parts(index int, backward bool) (parts []part) {
	outer := p.tags[index]
	next := outer.From // the first frame that no part covers yet
	addFramesBefore := func(end int) {
		for ; next < end; next++ {
			parts = append(parts, part{frame: next})
		}
	}
	for i := index + 1; i < len(p.tags) && p.tags[i].From <= outer.To; i++ {
		p.budget--
		if inner := p.tags[i]; !isPlain(inner) && inner.To <= outer.To && inner.To >= next {
			addFramesBefore(inner.From)
			parts, next = append(parts, part{tag: i}), inner.To+1
		}
	}
	addFramesBefore(outer.To + 1)
	if p.budget -= len(parts); backward {
		slices.Reverse(parts)
	}
	return parts
}
