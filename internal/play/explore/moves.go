package explore

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/play/script"
	"github.com/sameframe/sameframe/sim"
)

// hold is one player's buttons for some ticks.
type hold struct {
	input sim.Input
	ticks int
}

// lane is one player's part of a trial. Its last input is held until the longest lane ends.
type lane []hold

func (l lane) ticks() (total int) {
	for _, h := range l {
		total += h.ticks
	}
	return total
}

func (l lane) last() sim.Input {
	if len(l) == 0 {
		return 0
	}
	return l[len(l)-1].input
}

func (l lane) then(input sim.Input, ticks int) lane {
	switch {
	case ticks <= 0:
	case len(l) > 0 && l.last() == input:
		l[len(l)-1].ticks += ticks
	default:
		l = append(l, hold{input, ticks})
	}
	return l
}

func (l lane) first(ticks int) (cut lane) {
	for _, h := range l {
		cut, ticks = cut.then(h.input, min(h.ticks, ticks)), ticks-h.ticks
	}
	return cut
}

// level makes all lanes as long as the longest.
func level(lanes []lane) {
	longest := 0
	for _, l := range lanes {
		longest = max(longest, l.ticks())
	}
	for player, l := range lanes {
		lanes[player] = l.then(l.last(), longest-l.ticks())
	}
}

func lanesOf(runs script.Runs, players int) []lane {
	lanes := make([]lane, players)
	for _, run := range runs {
		for player, input := range run.Inputs[:min(players, len(run.Inputs))] {
			lanes[player] = lanes[player].then(input, run.Ticks)
		}
	}
	return lanes
}

// flatten joins lanes, which it uses up, into runs as a [Node] holds them.
func flatten(flat []uint64, lanes []lane) []uint64 {
	var row [sim.MaxPlayers]uint64
	for {
		ticks := 0
		for player, l := range lanes {
			if len(l) > 0 {
				row[player] = uint64(l[0].input)
				if ticks == 0 || l[0].ticks < ticks {
					ticks = l[0].ticks
				}
			}
		}
		if ticks == 0 {
			return flat
		}
		flat = append(append(flat, uint64(ticks)), row[:len(lanes)]...)
		for player, l := range lanes {
			if len(l) > 0 {
				l[0].ticks -= ticks
				if l[0].ticks == 0 {
					lanes[player] = l[1:]
				}
			}
		}
	}
}

// improviser makes up inputs as people give them.
type improviser struct {
	random  *rand.Rand
	buttons int
	// second is the ticks in one.
	second int
	// These are the buttons of those names, or zero.
	left, right, up, down sim.Input
	// edited is the tick of the trial on which the latest mutation begins, or -1.
	edited int
}

func newImproviser(config sim.Config, random *rand.Rand) improviser {
	h := improviser{random: random, buttons: len(config.Buttons), second: max(config.Rate, 30)}
	if h.buttons == 0 {
		h.buttons = 8
	}
	stick := map[string]*sim.Input{"left": &h.left, "right": &h.right, "up": &h.up, "down": &h.down}
	for bit, name := range config.Buttons {
		if direction := stick[strings.ToLower(name)]; direction != nil {
			*direction = 1 << bit
		}
	}
	return h
}

func (h *improviser) chance(percent int) bool { return h.random.IntN(100) < percent }

func (h *improviser) button() sim.Input { return 1 << h.random.IntN(h.buttons) }

func (h *improviser) chord(most int) (buttons sim.Input) {
	for range most {
		buttons |= h.button()
	}
	return buttons
}

// input is what to press after held.
func (h *improviser) input(held sim.Input) sim.Input {
	if h.left != 0 && h.down != 0 && h.chance(30) {
		// A stick gives diagonals as readily as straight directions.
		return [...]sim.Input{0, h.left, h.right}[h.random.IntN(3)] | [...]sim.Input{0, h.up, h.down}[h.random.IntN(3)]
	}
	switch roll := h.random.IntN(100); {
	case roll < 17:
		return 0
	case roll < 55:
		return h.button()
	case roll < 75:
		return h.chord(2)
	case roll < 97:
		return held&^sim.Disconnected ^ h.button()
	}
	return h.chord(4)
}

// tempo is the longest hold of some way of playing, from mashing to charging.
func (h *improviser) tempo() int {
	return [...]int{1, 2, 4, 4, 8, 8, h.second / 4, h.second / 2, h.second, 2 * h.second}[h.random.IntN(10)]
}

func (h *improviser) duration(tempo int) int {
	if h.chance(20) {
		tempo = h.tempo()
	}
	return 1 + h.random.IntN(tempo)
}

// play adds about that many ticks to a lane whose player was holding held.
func (h *improviser) play(l lane, held sim.Input, ticks int) lane {
	tempo := h.tempo()
	for first := true; ticks > 0; first = false {
		if !first || h.chance(65) {
			held = h.input(held)
		}
		length := h.duration(tempo)
		l, ticks = l.then(held, length), ticks-length
	}
	return l.then(h.input(held), 1+h.random.IntN(3))
}

// improvise adds up to a second or so, mostly for one player. before is what was played up to the lanes.
func (h *improviser) improvise(lanes, before []lane) {
	level(lanes)
	ticks := 4 + h.random.IntN([...]int{h.second / 4, h.second, h.second}[h.random.IntN(3)])
	actor, together := h.actor(before), h.chance(20)
	for player, l := range lanes {
		held := before[player].last()
		if len(l) > 0 {
			held = l.last()
		}
		switch {
		case held == sim.Disconnected && h.chance(50), held != sim.Disconnected && h.random.IntN(150) == 0:
			l = l.then(held, h.random.IntN(ticks)).then(sim.Disconnected, 1+h.random.IntN(h.second))
		case player == actor || together:
			l = h.play(l, held, ticks)
		case h.chance(50):
			l = l.then(held, 1)
		default:
			l = l.then(0, 1)
		}
		lanes[player] = l
	}
	if h.random.IntN(200) == 0 {
		// Some rules wait for a second player to leave on the same tick.
		level(lanes)
		for player, l := range lanes {
			lanes[player] = l.then(sim.Disconnected, 2)
		}
	}
}

// actor is mostly the player who has been busiest.
func (h *improviser) actor(lanes []lane) int {
	actor := h.random.IntN(len(lanes))
	if h.chance(70) {
		for player, l := range lanes {
			if len(l) > len(lanes[actor]) {
				actor = player
			}
		}
	}
	return actor
}

// mutate changes one hold of a macro: just before the last back ticks, or else near its end. A rule
// that reads a motion backwards from the button rewards only a change before the part that fits.
func (h *improviser) mutate(lanes []lane, back int) {
	player := h.actor(lanes)
	l := lanes[player]
	if len(l) == 0 {
		return
	}
	i := len(l) - 1 - h.random.IntN(min(len(l), 2<<h.random.IntN(4)))
	if back > 0 {
		// An earlier hold may fit by chance.
		i = min(max(len(l.first(l.ticks()-back))-[...]int{0, 0, 0, 1, 1, 2}[h.random.IntN(6)], 0), len(l)-1)
	}
	h.edited = l[:i].ticks()
	switch roll := h.random.IntN(100); {
	case roll < 25:
		l[i].input = h.input(l[i].input)
	case roll < 65:
		l = slices.Insert(l, i, hold{h.input(l[i].input), h.duration(1 + h.random.IntN(3))})
	case roll < 75:
		l = slices.Delete(l, i, i+1)
	case roll < 85:
		l[i].ticks = max(1, l[i].ticks+h.random.IntN(7)-3)
	case roll < 93:
		l[i].ticks = h.duration(h.tempo())
	default:
		// Hurrying leaves a motion more of its window.
		for j := range l[i:] {
			l[i+j].ticks = 1
		}
	}
	lanes[player] = l
}

// swap gives a macro to other players, who mostly face the other way.
func (h *improviser) swap(lanes []lane) {
	h.random.Shuffle(len(lanes), func(i, j int) { lanes[i], lanes[j] = lanes[j], lanes[i] })
	if h.chance(40) {
		return
	}
	for _, l := range lanes {
		for i := range l {
			if sideways := l[i].input & (h.left | h.right); sideways == h.left || sideways == h.right && sideways != 0 {
				l[i].input ^= h.left | h.right
			}
		}
	}
}
