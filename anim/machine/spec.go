package machine

import "github.com/sameframe/sameframe/sim/fixed"

// Any in [Transition.From] stands for every state.
const Any = "*"

// Spec describes a machine for [New].
type Spec struct {
	// Name is what snapshots and reports call the machine.
	Name string
	// Sheet holds the states' clips. A game with one sheet may leave it empty.
	Sheet   string
	Initial string
	Params  []Param
	States  []StateSpec
	// Transitions are tried by falling priority, and ties in this order.
	Transitions []Transition
	// KeepTriggers lets a trigger wait until a transition that names it is taken.
	// Otherwise every update unsets all triggers.
	KeepTriggers bool
}

// StateSpec describes one state.
type StateSpec struct {
	Name string
	// Clip is a tag of Sheet, or of the machine's sheet if that is empty.
	Clip, Sheet string
	// Once holds the last frame instead of looping. A tag with a repeat count always does.
	Once bool
	// Speed is 1 if zero. A negative speed holds the clip still.
	Speed fixed.Num
	// SpeedParam names a number whose absolute value multiplies Speed.
	SpeedParam string
	Markers    []MarkerSpec
}

// MarkerSpec names a moment in a state's clip.
type MarkerSpec struct {
	// Position is a place in the clip's sequence, from 0. It is not a sheet frame.
	Position int
	Name     string
}

// Transition is a way from some states to another.
type Transition struct {
	// From lists states, or is just [Any].
	From []string
	To   string
	// When must all hold. It has at most one condition for each parameter.
	When []Condition
	// OnEnd waits until the clip has played through once, looping or not.
	OnEnd bool
	// ExitTime waits until [Machine.NormalizedTimeOf] has reached it. It may exceed 1.
	ExitTime fixed.Num
	// Priority is higher for transitions that are tried first.
	Priority int32
	// Self lets a transition from [Any] re-enter the current state.
	Self bool
}

type paramKind uint8

const (
	boolKind paramKind = iota
	numberKind
	triggerKind
)

func (k paramKind) String() string { return [...]string{"bool", "number", "trigger"}[k] }

// Param declares a parameter. Make one with [BoolParam], [NumberParam] or [TriggerParam].
type Param struct {
	name  string
	kind  paramKind
	start fixed.Num
}

// BoolParam declares a bool with its starting value.
func BoolParam(name string, start bool) Param { return Param{name, boolKind, numberOf(start)} }

// NumberParam declares a number with its starting value.
func NumberParam(name string, start fixed.Num) Param { return Param{name, numberKind, start} }

// TriggerParam declares a trigger: a bool that starts unset and that updates unset again.
func TriggerParam(name string) Param { return Param{name, triggerKind, 0} }

func numberOf(b bool) fixed.Num {
	if b {
		return fixed.One
	}
	return 0
}

// Condition is a test of one parameter. Make one with [Is] or [Compare].
type Condition struct {
	param   string
	numeric bool
	op      string
	value   fixed.Num
}

// Is holds while a bool has that value, or a trigger is set (true) or unset (false).
func Is(param string, value bool) Condition { return Condition{param, false, "==", numberOf(value)} }

// Compare holds while a number stands in that relation to value. The op is one
// of "==", "!=", ">", ">=", "<" and "<=".
func Compare(param, op string, value fixed.Num) Condition { return Condition{param, true, op, value} }
