package knights

import (
	"encoding/json"
	"fmt"
	"io/fs"

	"github.com/sameframe/sameframe/anim/model"
	"github.com/sameframe/sameframe/fight"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

// Characters lists the names that a player may choose from.
func Characters() []string { return []string{"paladin", "raider"} }

// character is read from NAME.json, and NAME.glb has its skeleton and clips.
type character struct {
	WalkSpeed fixed.Num
	Volumes   []model.Volume
	// Moves are in the order in which their commands are tried.
	Moves []move

	model        *model.Model
	commands     *fight.Commands
	hit, hurt    sim.Name
	travel, hand model.Node
}

// The kinds of move that the rules treat apart from a normal.
const (
	low      = "low"      // Must be blocked crouching.
	overhead = "overhead" // Comes from the air, and must be blocked standing.
	special  = "special"  // May cancel a normal that has landed.
	super    = "super"    // May cancel a special too, and takes a full meter.
	grab     = "grab"     // Cannot be blocked.
)

type move struct {
	Clip, Command, Kind string
	// Hitbox is live for so many Ticks from each of Starts, and can hit once each time.
	Hitbox       model.Volume
	Starts       []int
	Ticks        int
	Damage, Stun int16
	// Launches knocks the target down with the last hit.
	Launches bool
}

func loadCharacter(g *sim.Game, name string) (c character, err error) {
	text, err := fs.ReadFile(Files(), name+".json")
	if err == nil {
		err = json.Unmarshal(text, &c)
	}
	if err != nil {
		return c, fmt.Errorf("%s.json: %w", name, err)
	}
	// Written out again, it is the same however the file was spaced or its lines were ended.
	text, _ = json.MarshalIndent(c, "", " ")
	var commands []string
	for _, m := range c.Moves {
		commands = append(commands, m.Command)
		for _, start := range m.Starts {
			m.Hitbox.Name, m.Hitbox.Clip, m.Hitbox.From, m.Hitbox.Ticks = "hit", m.Clip, start, m.Ticks
			c.Volumes = append(c.Volumes, m.Hitbox)
		}
	}
	if c.model, err = model.Load(Files(), name+".glb", model.Options{Name: name, Volumes: c.Volumes}); err != nil {
		return c, err
	}
	model.Install(g, c.model)
	g.Choice(name, []byte(name))
	g.Data(name+".json", text)
	c.commands = fight.NewCommands(g, name, commands...)
	c.hit, c.hurt = c.model.MustVolumeID("hit"), c.model.MustVolumeID("hurt")
	c.travel, c.hand = c.model.MustNode("travel"), c.model.MustNode("hand.L")
	return c, nil
}
