package render

import (
	"fmt"
	"maps"
	"math/bits"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/sameframe/sameframe/sim"
)

// AnySeat stands for every seat and gamepad at once: one person who is alone at the machine.
const AnySeat = -1

// Controls reads the keyboard and gamepads for the people at this machine. Each
// has a seat, with its bindings and at most one gamepad. A new pad takes the seat
// that it had before, or else the first free one, and keeps it until it is unplugged.
type Controls struct {
	buttons []string
	seats   []seat
	// anyone is what is held and tapped for AnySeat.
	anyone  buttonState
	devices devices
	pressed Control
}

type seat struct {
	bindings, defaults Bindings
	// pad is the seat's gamepad while hasPad is set, and its last one after.
	pad    gamepad
	hasPad bool
	buttonState
}

// buttonState keeps a press that may be over before the next tick.
type buttonState struct{ held, tapped sim.Input }

func (b *buttonState) set(held sim.Input) { b.held, b.tapped = held, b.tapped|held&^b.held }

// NewControls returns controls with a seat for each set of default bindings.
// buttons names the bits of an input in a saved file: the game's Config.Buttons,
// then any that only the window uses. It panics if a bound bit has no name.
func NewControls(buttons []string, seats ...Bindings) *Controls {
	if len(seats) == 0 {
		panic("render: NewControls needs the bindings of at least one seat")
	}
	c := &Controls{buttons: slices.Clone(buttons)}
	for _, defaults := range seats {
		for control, held := range defaults {
			c.mustName(control, held)
		}
		c.seats = append(c.seats, seat{defaults: maps.Clone(defaults)})
	}
	c.Reset()
	return c
}

func (c *Controls) mustName(control Control, held sim.Input) {
	if bit := bits.Len64(uint64(held)) - 1; bit >= len(c.buttons) {
		panic(fmt.Sprintf("render: %v is bound to bit %d, and only %d buttons have names; give NewControls one for each", control, bit, len(c.buttons)))
	}
}

// Update reads the devices. Call it once a frame, in [Runner.OnFrame].
func (c *Controls) Update() { c.update(readDevices()) }

func (c *Controls) update(now devices) {
	c.pressed = firstNew(now.keys, c.devices.keys)
	for _, pad := range now.pads {
		if before, known := c.devices.pad(pad.id); known && c.pressed == (Control{}) {
			c.pressed = firstNew(pad.down, before.down)
		}
	}
	c.devices = now
	anyone := sim.Input(0)
	for _, spare := range c.seatPads() {
		anyone |= c.seats[0].bindings.held(spare.down)
	}
	for i := range c.seats {
		s := &c.seats[i]
		s.set(s.bindings.held(now.keys) | s.bindings.held(s.pad.down))
		anyone |= s.held
	}
	c.anyone.set(anyone)
}

func firstNew(now, before []Control) Control {
	for _, control := range now {
		if !slices.Contains(before, control) {
			return control
		}
	}
	return Control{}
}

// seatPads gives each seat its pad's state, and returns the pads that have no seat.
func (c *Controls) seatPads() (spare []gamepad) {
	spare = slices.Clone(c.devices.pads)
	give := func(fits func(s *seat, pad gamepad) bool) {
		for i := range c.seats {
			s := &c.seats[i]
			if at := slices.IndexFunc(spare, func(pad gamepad) bool { return fits(s, pad) }); at >= 0 {
				s.pad, s.hasPad = spare[at], true
				spare = slices.Delete(spare, at, at+1)
			}
		}
	}
	for i := range c.seats {
		s := &c.seats[i]
		if pad, plugged := c.devices.pad(s.pad.id); !plugged || pad.model != s.pad.model {
			s.hasPad, s.pad.down = false, nil
		}
	}
	give(func(s *seat, pad gamepad) bool { return s.hasPad && pad.id == s.pad.id })
	give(func(s *seat, pad gamepad) bool { return !s.hasPad && s.pad.model != "" && pad.model == s.pad.model })
	give(func(s *seat, _ gamepad) bool { return !s.hasPad })
	return spare
}

// Input returns what a seat, or [AnySeat], holds, and what it has pressed and let go
// since the last call. Call it once a tick, in [Runner.Input].
func (c *Controls) Input(seat int) sim.Input {
	state := &c.anyone
	if seat != AnySeat {
		state = &c.seat(seat).buttonState
	}
	input := state.held | state.tapped
	state.tapped = 0
	return input
}

func (c *Controls) seat(index int) *seat {
	if index < 0 || index >= len(c.seats) {
		panic(fmt.Sprintf("render: there is no seat %d; NewControls was given seats 0 to %d", index, len(c.seats)-1))
	}
	return &c.seats[index]
}

// Pad returns a seat's gamepad, if it has one.
func (c *Controls) Pad(seat int) (ebiten.GamepadID, bool) {
	s := c.seat(seat)
	return s.pad.id, s.hasPad
}

// Pressed returns a control that went down in this frame, on any device: the answer to "press a key".
func (c *Controls) Pressed() (Control, bool) { return c.pressed, c.pressed != Control{} }

// Bindings returns a seat's bindings. Changes to the map take effect, until Reset or Load.
func (c *Controls) Bindings(seat int) Bindings { return c.seat(seat).bindings }

// Rebind makes a control hold these buttons for a seat, in place of their keys if it
// is a key, and likewise for a pad's buttons and for sticks. What the control held
// before gets those in exchange, so that nothing is left unbound. That goes for a key
// of another seat too.
func (c *Controls) Rebind(seat int, buttons sim.Input, control Control) {
	c.mustName(control, buttons)
	own := c.seat(seat).bindings
	if own[control] == buttons {
		return
	}
	replaced := slices.DeleteFunc(own.Of(buttons), func(old Control) bool { return old.kind != control.kind })
	for _, old := range replaced {
		delete(own, old)
	}
	for i, s := range c.seats {
		if before, bound := s.bindings[control]; bound && (i == seat || !control.OnPad()) {
			delete(s.bindings, control)
			for _, old := range replaced {
				s.bindings[old] = before
			}
		}
	}
	own[control] = buttons
}

// Reset gives every seat its default bindings.
func (c *Controls) Reset() {
	for i := range c.seats {
		c.seats[i].bindings = Bindings{}
		maps.Copy(c.seats[i].bindings, c.seats[i].defaults)
	}
}
