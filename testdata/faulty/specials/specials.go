// Package specials is faulty on purpose, in five branches that ordinary play seldom
// reaches. Each computes x*y+z in floats, which some architectures fuse.
package specials

import "github.com/sameframe/sameframe/sim"

// The buttons.
const (
	Left sim.Input = 1 << iota
	Right
	Up
	Down
	Punch
	Kick

	directions = Left | Right | Up | Down
)

const (
	stageWidth, reach       = 600, 40
	maxHealth, maxMeter     = 200, 100
	chargeTicks, motionTime = 90, 45
	// A punch's hit links into the next only if that is pressed as the recovery ends.
	recoveryTicks, stunTicks = 14, 16
	wrestler, ninja          = 5, 2
)

// Fighter is one player's state.
type Fighter struct {
	Player, Character uint8
	X, Health, Meter  int16
	Recovery, Stun    int16
	Combo, Charge     int16
	Held              sim.Input
	// Stick holds the latest directions, newest first, and Ages how long each lasted.
	Stick, Ages [12]uint8
	// Each rare branch adds to a bonus of its own.
	MotionBonus, ChargeBonus, ComboBonus, DesperationBonus, PairingBonus int16
	// Tenths and Ten keep the compiler from working out the sum itself.
	Tenths, Ten int16
}

// Game defines the faulty rules.
func Game() (*sim.Game, error) {
	g := sim.NewGame(sim.Config{Name: "specials", Version: "1", Rate: 60, Players: 2, Buttons: []string{"left", "right", "up", "down", "punch", "kick"}})
	fighters := sim.NewSingleton[[2]Fighter](g, "fighters")
	for number, name := range []string{"boxer", "monk", "ninja", "robot", "soldier", "wrestler", "dancer", "knight"} {
		g.Choice(name, []byte{byte(number)})
	}
	g.Setup(func(w *sim.World, m sim.Match) error {
		for player, choice := range m.Choices[:min(m.Players, 2)] {
			f := &fighters.Get(w)[player]
			f.Player = uint8(player)
			if len(choice) > 0 {
				f.Character = choice[0]
			}
		}
		newRound(fighters.Get(w))
		return nil
	})
	g.System("fight", func(w *sim.World) {
		pair := fighters.Get(w)
		for player := range min(w.Players(), 2) {
			pair[player].act(w.Input(player)&^sim.Disconnected, &pair[1-player])
		}
		if pair[0].Health <= 0 || pair[1].Health <= 0 {
			newRound(pair)
		}
	})
	return g, g.Err()
}

func newRound(pair *[2]Fighter) {
	for i, f := range pair {
		pair[i] = Fighter{Player: f.Player, Character: f.Character, X: int16(stageWidth/2 - 60 + 120*i), Health: maxHealth, Tenths: 1, Ten: 10}
	}
}

// bonus is 1 where the sum is rounded twice, and 2 where it is fused.
func (f *Fighter) bonus() int16 {
	if float64(f.Tenths)/10*float64(f.Ten)+float64(-f.Tenths) > 0 {
		return 2
	}
	return 1
}

func (f *Fighter) act(in sim.Input, foe *Fighter) {
	pressed := in &^ f.Held
	f.Held = in
	f.remember(uint8(in & directions))
	charged := f.Charge >= chargeTicks
	if in&Down != 0 && f.Stun == 0 {
		f.Charge = min(f.Charge+1, chargeTicks)
	} else {
		f.Charge = 0
	}
	if f.Stun > 0 {
		f.Stun--
		return
	}
	if f.Recovery > 0 {
		f.Recovery--
		// Mashing only makes it longer.
		if pressed&Punch != 0 {
			f.Recovery += 4
		}
		return
	}
	switch cornered := foe.X == 0 || foe.X == stageWidth; {
	case charged && pressed&Up != 0 && in&Kick != 0:
		f.ChargeBonus += f.bonus()
	case pressed&Kick != 0 && f.Meter == maxMeter && cornered && f.Health <= 20:
		f.DesperationBonus += f.bonus()
		f.Meter = 0
	case pressed&Punch != 0 && f.madeMotion():
		f.MotionBonus += f.bonus()
	case pressed&Punch != 0:
		f.punch(foe)
	case pressed&Kick != 0:
		f.throw(foe)
	case in&(Left|Right|Down) == Left:
		f.X = max(f.X-2, 0)
	case in&(Left|Right|Down) == Right:
		f.X = min(f.X+2, stageWidth)
	}
}

func (f *Fighter) remember(direction uint8) {
	if direction != f.Stick[0] {
		copy(f.Stick[1:], f.Stick[:])
		copy(f.Ages[1:], f.Ages[:])
		f.Stick[0], f.Ages[0] = direction, 0
	}
	f.Ages[0] = min(f.Ages[0], motionTime) + 1
}

// madeMotion reads the stick backwards from the button, as fighting games do.
func (f *Fighter) madeMotion() bool {
	motion := [...]sim.Input{Down | Left, Right, Down | Right, Down, Down | Left, Left, Up, Down | Right}
	ticks := 0
	for i := range motion {
		if sim.Input(f.Stick[i]) != motion[len(motion)-1-i] {
			return false
		}
		ticks += int(f.Ages[i])
	}
	return ticks <= motionTime
}

func (f *Fighter) near(foe *Fighter) bool { return max(f.X-foe.X, foe.X-f.X) <= reach }

func (f *Fighter) punch(foe *Fighter) {
	f.Recovery, f.Meter = recoveryTicks, min(f.Meter+2, maxMeter)
	if !f.near(foe) {
		return
	}
	if foe.Stun == 0 {
		f.Combo = 0
	}
	f.Combo++
	foe.Health, foe.Stun = foe.Health-6, stunTicks
	if f.Combo == 12 {
		f.ComboBonus += f.bonus()
	}
}

// throw costs the meter, and catches only a foe who crouches.
func (f *Fighter) throw(foe *Fighter) {
	f.Recovery, f.Meter = 2*recoveryTicks, 0
	if !f.near(foe) || foe.Charge < 20 {
		return
	}
	foe.Health -= 10
	if f.Character == wrestler && foe.Character == ninja {
		f.PairingBonus += f.bonus()
	}
}
