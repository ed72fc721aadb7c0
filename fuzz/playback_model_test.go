package fuzz_test

import (
	"math/big"
	"slices"

	"github.com/sameframe/sameframe/anim"
)

// naivePlayer is playback done the obvious way: it writes its sequence out in
// full, and advances an exact fraction on every tick. It shares no logic with package anim.
type naivePlayer struct {
	tag                 string
	speed, phase        *big.Rat
	loop, playing, done bool
	frozen              int
	// entered is the frames reached on this tick, and event what it reported.
	entered []int
	event   string
}

type naiveClip struct {
	frames    []int
	durations []*big.Rat
	cycle     *big.Rat
	finite    bool
}

func naiveClipOf(d anim.SheetSpec, name string) naiveClip {
	tag := anim.Tag{From: 1, To: len(d.Frames)}
	if i := slices.IndexFunc(d.Tags, func(t anim.Tag) bool { return t.Name == name }); i >= 0 {
		tag = d.Tags[i]
	}
	var leg []int
	for frame := tag.From; frame <= tag.To; frame++ {
		leg = append(leg, frame)
	}
	if tag.Direction == anim.Reverse || tag.Direction == anim.PingPongReverse {
		slices.Reverse(leg)
	}
	bounces := (tag.Direction == anim.PingPong || tag.Direction == anim.PingPongReverse) && len(leg) > 1
	c := naiveClip{frames: slices.Clone(leg), cycle: new(big.Rat), finite: tag.Repeat > 0}
	for pass := 2; pass <= tag.Repeat; pass++ {
		if !bounces {
			c.frames = append(c.frames, leg...)
			continue
		}
		slices.Reverse(leg)
		c.frames = append(c.frames, leg[1:]...)
	}
	if bounces && !c.finite {
		slices.Reverse(leg)
		c.frames = append(c.frames, leg[1:len(leg)-1]...)
	}
	for _, frame := range c.frames {
		duration := big.NewRat(int64(d.Frames[frame-1].Duration), 1)
		c.durations = append(c.durations, duration)
		c.cycle.Add(c.cycle, duration)
	}
	return c
}

func ratFloor(r *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom())) }

func (c naiveClip) wrap(t *big.Rat) *big.Rat {
	laps := ratFloor(new(big.Rat).Quo(t, c.cycle))
	return new(big.Rat).Sub(t, laps.Mul(laps, c.cycle))
}

func (c naiveClip) start(position int) *big.Rat {
	start := new(big.Rat)
	for _, duration := range c.durations[:position] {
		start.Add(start, duration)
	}
	return start
}

func (p *naivePlayer) jump(c naiveClip, position int) {
	p.phase, p.done, p.entered = c.start(position), false, []int{c.frames[position]}
}

func (p *naivePlayer) tick(c naiveClip, rate int) {
	p.entered, p.event = nil, ""
	if p.frozen > 0 {
		p.frozen--
		return
	}
	step := ratFloor(new(big.Rat).Mul(big.NewRat(int64(anim.Second), int64(rate)), p.speed))
	if !p.playing || step.Sign() <= 0 {
		return
	}
	loops := p.loop && !c.finite
	if p.done {
		p.jump(c, 0)
	}
	if loops {
		p.phase = c.wrap(p.phase)
	}
	before := p.phase
	p.phase = new(big.Rat).Add(before, step)
	for position, frame := range c.frames {
		start := c.start(position)
		if loops && start.Cmp(before) <= 0 {
			start.Add(start, c.cycle)
		}
		if start.Cmp(before) > 0 && start.Cmp(p.phase) <= 0 {
			p.entered = append(p.entered, frame)
		}
	}
	if p.phase.Cmp(c.cycle) >= 0 && loops {
		p.phase, p.event = c.wrap(p.phase), "looped"
	} else if p.phase.Cmp(c.cycle) >= 0 {
		p.phase, p.playing, p.done, p.event = c.cycle, false, true, "completed"
	}
}

func (p *naivePlayer) shows(c naiveClip) (position int, time anim.Time) {
	t := p.phase
	if !p.done && p.loop && !c.finite {
		t = c.wrap(t)
	} else if p.done || t.Cmp(c.cycle) > 0 {
		t = c.cycle
	}
	for position+1 < len(c.frames) && c.start(position+1).Cmp(t) <= 0 {
		position++
	}
	return position, anim.Time(t.Num().Int64())
}
