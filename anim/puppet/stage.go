package puppet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

const systemName = "puppet.pose"

// Stage is a game's handle on its puppets, as a [sim.Table] is on its rows. It
// holds only definitions, and serves every world of the game.
type Stage struct {
	game       *sim.Game
	tickLength anim.Time
	bodies     *sim.Table[body]
	// running has a row only for a puppet that has callbacks.
	running *sim.Table[callbackList]

	roles     []*role
	byRig     map[sim.Name]*role
	callbacks map[sim.Name]*Callback
}

// role is a rig as installed in one game.
type role struct {
	*Rig
	animations map[sim.Name]*Animation
	angleRows  listTable[fixed.Num]
	trackRows  listTable[playback]
}

// NewStage adds puppets to a game. A game has one stage.
//
// It adds the system "puppet.pose" at this place in the order. What earlier
// systems ask of a puppet shows in its pose on the same tick, and later systems
// see that pose. What later systems ask shows on the next tick.
func NewStage(g *sim.Game) *Stage {
	s := &Stage{
		game:       g,
		tickLength: anim.Second / anim.Time(max(g.Config().Rate, 1)),
		bodies:     sim.NewTable[body](g, "puppet"),
		running:    sim.NewTable[callbackList](g, "puppet.callbacks"),
		byRig:      map[sim.Name]*role{},
		callbacks:  map[sim.Name]*Callback{},
	}
	g.System(systemName, s.update)
	s.core().AddRestoreCheck(s.checkRestored)
	return s
}

func (s *Stage) core() *core.Game { return (*core.Game)(s.game) }

func (s *Stage) fail(format string, args ...any) {
	s.core().Fail(fmt.Errorf("puppet: "+format, args...))
}

func nameOf(text string) sim.Name { return sim.Name(core.NameOf(text)) }

// Install adds a rig to the game, with animations that its puppets may play. A
// later call with the same rig adds more. Each is declared with [sim.Game.Data],
// and mistakes are collected by [sim.Game.Err].
func (s *Stage) Install(rig *Rig, animations ...*Animation) {
	s.core().MustBeOpen("install a rig")
	if rig == nil || slices.Contains(animations, nil) {
		s.core().Fail(errors.New("puppet: Install was given a nil rig or animation; check the error that came with it"))
		return
	}
	r := s.byRig[s.game.Name(rig.name)]
	if r == nil {
		r = s.addRole(rig)
	} else if r.Rig != rig {
		s.fail("two rigs are named %q; give each its own name, and load each once", rig.name)
		return
	}
	for _, a := range animations {
		switch name := s.game.Name(a.name); {
		case a.rig != rig:
			s.fail("%s", a.wrongRig(rig))
		case r.animations[name] != nil:
			s.fail("rig %q has two animations named %q; give each its own name, and install each once", rig.name, a.name)
		default:
			r.animations[name] = a
			s.game.Data("puppet animation "+rig.name+"/"+a.name, a.content())
		}
	}
}

func (s *Stage) addRole(rig *Rig) *role {
	r := &role{
		Rig:        rig,
		animations: map[sim.Name]*Animation{},
		angleRows:  newListTable[fixed.Num](s.game, "puppet."+rig.name+".angles", len(rig.ids)),
		trackRows:  newListTable[playback](s.game, "puppet."+rig.name+".tracks", len(rig.tracks)),
	}
	s.game.Data("puppet rig "+rig.name, rig.content())
	s.roles, s.byRig[nameOf(rig.name)] = append(s.roles, r), r
	return r
}

func (a *Animation) wrongRig(rig *Rig) string {
	if a.rig.name == rig.name {
		return fmt.Sprintf("animation %q was built for another copy of rig %q; load the rig once", a.name, rig.name)
	}
	return fmt.Sprintf("animation %q was built for rig %q, not %q", a.name, a.rig.name, rig.name)
}

// update poses every puppet, in the order they were made.
func (s *Stage) update(w *sim.World) {
	for e, b := range s.bodies.All(w) {
		r := s.byRig[b.Rig]
		angles, tracks := r.angleRows.get(w, e), r.trackRows.get(w, e)
		copy(angles, r.rest)
		if b.Looking {
			root := origin(b.Position)
			for _, j := range r.lookers {
				j.aim(&root, b.Target, angles)
			}
		}
		for i := range r.tracks {
			if p := &tracks[i]; p.Animation != 0 {
				a := r.animations[p.Animation]
				if p.Started != w.Tick() {
					p.advance(s.tickLength, a.duration)
				}
				for c := range a.curves {
					angles[a.curves[c].slot] = a.curves[c].sample(p.Time)
				}
			}
		}
		if list := s.running.Get(w, e); list != nil {
			s.runCallbacks(w, e, *list)
		}
	}
}
