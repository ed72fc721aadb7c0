package explore

import (
	"github.com/zeebo/xxh3"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

const (
	// watchedClips is how many animated entities are looked at on every tick. The rest are on every crowdEvery'th.
	watchedClips = 64
	crowdEvery   = 16
)

// Counters are what an instrumented build of a game writes as it runs. Any other has none.
type Counters struct {
	// Blocks count runs of code.
	Blocks []uint32
	// Comparisons each hold the closest that two integers came, which is the highest number for equal ones.
	Comparisons []uint32
}

// sink takes features. A group is a family of them, such as one field's values.
type sink struct {
	see func(f Feature, group uint64)
	// beat takes a record that has just been broken.
	beat func(f Feature, group uint64)
}

// observer turns ticks into features. It reports a feature when it begins to hold,
// not on every tick that it does.
type observer struct {
	game     *sim.Game
	counters Counters
	sink
	// thorough looks at every entity's frame on every tick, and leaves out what needs learning.
	thorough bool
	// pairings is set if the game declares several.
	pairings bool

	world   *sim.World
	pairing uint64
	// repeated has, for each block, a bit for each of its counts since begin.
	repeated []uint64
	// closest is the record of each comparison.
	closest []uint32
	inputs  [sim.MaxPlayers]uint64
	shown   []Feature
	fields  *fields
	leads   leads
	onEvent func(kind int, data []byte)
}

func newObserver(g *sim.Game, counters Counters, thorough bool, to sink) *observer {
	game := (*core.Game)(g)
	o := &observer{
		game: g, counters: counters, sink: to, thorough: thorough, repeated: make([]uint64, len(counters.Blocks)),
		pairings: len(game.Choices()) > 1 || len(game.Options()) > 1, fields: newFields(game.Schema(), !thorough, to),
	}
	o.leads.of = make([]lead, len(counters.Blocks))
	o.closest = make([]uint32, len(counters.Comparisons))
	o.onEvent = func(kind int, _ []byte) { o.note(event, uint64(kind)) }
	return o
}

// note reports a feature that is a group of its own.
func (o *observer) note(k kind, index uint64) {
	f := newFeature(k, index)
	o.see(f, uint64(f))
}

func choiceFeature(data []byte) Feature { return newFeature(declared, xxh3.HashSeed(data, 1)) }

func optionFeature(data []byte) Feature { return newFeature(declared, xxh3.HashSeed(data, 2)) }

func frameFeature(clip anim.Clip, number int) Feature {
	return newFeature(frame, mix(uint64(clip.Sheet)<<32|uint64(clip.Tag), uint64(number)))
}

// begin follows a world from its present tick on. m is its match.
func (o *observer) begin(w *sim.World, m *sim.Match) {
	if o.world != w {
		o.world = w
		(*core.World)(w).WatchTransitions(func(index int) { o.note(transition, uint64(index)) })
	}
	clear(o.counters.Blocks)
	clear(o.counters.Comparisons)
	copy(o.inputs[:], (*core.World)(w).Inputs())
	clear(o.repeated)
	o.shown = o.shown[:0]
	o.leads.begin()
	o.pairing = uint64(optionFeature(m.Options))
	for _, choice := range m.Choices {
		o.pairing = mix(o.pairing, uint64(choiceFeature(choice)))
	}
	o.fields.begin((*core.World)(w), m, o.pairings)
}

// opening reports what a match shows before its first step.
func (o *observer) opening(m *sim.Match) {
	o.see(optionFeature(m.Options), 0)
	for _, choice := range m.Choices {
		o.see(choiceFeature(choice), 0)
	}
	o.see(newFeature(pairing, o.pairing), 0)
	o.frames()
}

// tick reports on the step just made.
func (o *observer) tick() {
	o.blocks()
	o.frames()
	(*core.World)(o.world).EachEvent(o.onEvent)
	o.fields.scan((*core.World)(o.world))
	if !o.thorough {
		o.comparisons()
		o.leads.report(o.fields, o.actor())
	}
}

// actor is the one player who pressed something on this tick, or else sim.MaxPlayers.
func (o *observer) actor() int {
	actor, count := 0, 0
	for player, input := range (*core.World)(o.world).Inputs() {
		if input&^o.inputs[player] != 0 {
			actor, count = player, count+1
		}
		o.inputs[player] = input
	}
	if count != 1 {
		return sim.MaxPlayers
	}
	return actor
}

// comparisons keeps the closest miss of each threshold in the code, from which a closer one is easier.
func (o *observer) comparisons() {
	for i, closeness := range o.counters.Comparisons {
		if closeness == 0 {
			continue
		}
		o.counters.Comparisons[i] = 0
		switch f := newFeature(nearMiss, uint64(i)); {
		case closeness > o.closest[i]:
			o.closest[i] = closeness
			o.beat(f, uint64(f))
		case closeness == o.closest[i]:
			o.see(f, uint64(f))
		}
	}
}

func (o *observer) blocks() {
	const exactCounts = 24
	for i, count := range o.counters.Blocks {
		if count == 0 {
			continue
		}
		o.counters.Blocks[i] = 0
		o.leads.run(i)
		level := min(uint64(count), exactCounts)
		for n := count / exactCounts; n > 1; n /= 2 {
			level++
		}
		before := o.repeated[i]
		if before>>level&1 != 0 {
			continue
		}
		o.repeated[i] |= 1 << level
		if before == 0 {
			o.note(block, uint64(i))
			if o.pairings {
				o.see(newFeature(pairingBlock, mix(o.pairing, uint64(i))), o.pairing)
			}
		}
		if count > 1 {
			o.see(newFeature(repeats, level<<32|uint64(i)), uint64(newFeature(repeats, uint64(i))))
		}
	}
}

func (o *observer) frames() {
	i, all := 0, o.thorough || o.world.Tick()%crowdEvery == 0
	last := Feature(0)
	for _, shown := range anim.All(o.world) {
		if i == watchedClips && !all {
			return
		}
		if i == len(o.shown) {
			o.shown = append(o.shown, 0)
		}
		if f := frameFeature(shown.Clip, shown.Frame); f != o.shown[i] {
			o.shown[i] = f
			if f != last {
				o.see(f, uint64(frameFeature(shown.Clip, 0)))
			}
			last = f
		}
		i++
	}
}
