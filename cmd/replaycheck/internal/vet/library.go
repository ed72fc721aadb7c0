package vet

import (
	"slices"
	"strings"

	gomodule "golang.org/x/mod/module"
)

const (
	module     = "github.com/sameframe/sameframe"
	fixedPath  = module + "/sim/fixed"
	ebitenPath = "github.com/hajimehoshi/ebiten"
	looseFiles = "command-line-arguments"
	roleSetup  = "set-up"
)

const (
	floatAdvice = "; use fixed.Num and its methods"
	mapAdvice   = " visits a map in an order that changes from run to run; use a slice, a sim.Table or slices.Sorted(maps.Keys(m))"
	stepAdvice  = "; do the work in order, in the system itself"
	randAdvice  = "; use w.Rand()"
)

func within(path, parent string) bool { return path == parent || strings.HasPrefix(path, parent+"/") }

// opaque reports whether a package is judged by what is known of its API, and not by its code.
func opaque(path, modulePath string) bool {
	switch {
	case within(path, module):
		return !within(path, module+"/examples") && !strings.Contains(path, "/testdata/")
	case within(path, ebitenPath), within(path, "github.com/ebitengine"):
		return true
	}
	first, _, _ := strings.Cut(path, "/")
	return modulePath == "std" || modulePath == "" && path != looseFiles && !strings.Contains(first, ".")
}

// symbol names a function across packages.
type symbol struct{ Package, Receiver, Name string }

func (s symbol) String() string {
	name, _, _ := gomodule.SplitPathVersion(s.Package)
	name = name[strings.LastIndex(name, "/")+1:]
	if s.Receiver != "" {
		name += "." + s.Receiver
	}
	return name + "." + s.Name
}

func (s symbol) is(names ...string) bool { return slices.Contains(names, s.Name) }

func (s symbol) starts(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s.Name, prefix) })
}

// registers says what a step will run the call's last argument as, if it will.
func (s symbol) registers() string {
	switch s {
	case symbol{module + "/sim", "Game", "System"}:
		return "system"
	case symbol{module + "/sim", "Game", "Setup"}:
		return roleSetup
	case symbol{module + "/anim/puppet", "Stage", "NewCallback"}:
		return "callback"
	}
	return ""
}

// hazard says what is wrong with any call of an opaque function in a step.
func (s symbol) hazard() (kind, string) {
	name, plain := s.String(), s.Receiver == ""
	switch p := s.Package; {
	case p == "math", p == "math/cmplx", p == fixedPath && s.is("Float64"):
		return kindFloat, name + " works in floats, whose results differ between machines" + floatAdvice
	case p == "time" && plain && s.is("Now", "Since", "Until", "Sleep", "After", "AfterFunc", "Tick", "NewTimer", "NewTicker"),
		p == "context" && s.starts("WithTimeout", "WithDeadline"):
		return kindClock, name + " uses this machine's clock; count ticks with w.Tick()"
	case within(p, "math/rand") && plain && !s.starts("New"), p == "crypto/rand", p == "hash/maphash":
		return kindRandom, name + " is randomness from outside the world" + randAdvice
	case p == "reflect" && s.is("MapKeys", "MapRange"), p == "sync" && s.is("Range"):
		return kindMapOrder, name + mapAdvice
	case p == "sync" && s.is("Go"), p == "reflect" && s.is("Select"):
		return kindConcurrent, name + " leaves the order of work to the scheduler" + stepAdvice
	case p == "os" && plain && s.starts("Get", "LookupEnv", "Environ", "Hostname", "Read", "Open", "Stat"),
		p == "runtime" && s.starts("Num", "GOMAXPROCS", "ReadMemStats"):
		return kindMachine, name + " depends on this machine; pass settings in sim.Match, and declare files with Game.Data"
	case within(p, ebitenPath) && (strings.HasSuffix(p, "/inpututil") || plain && s.starts("Is", "Cursor", "Wheel", "Touch", "Append", "Gamepad", "StandardGamepad", "Actual", "Window")):
		return kindMachine, name + " reads this machine's window or controls; use w.Input and w.Tick"
	}
	return "", ""
}

// written returns the argument that an opaque function writes through, counting
// the receiver first, or -1.
func (s symbol) written() int {
	var first bool
	switch method := s.Receiver != ""; s.Package {
	case "slices":
		first = s.is("Sort", "SortFunc", "SortStableFunc", "Reverse", "Insert", "Replace") || s.starts("Delete", "Compact")
	case "sort":
		first = s.is("Sort", "Stable", "Slice", "SliceStable", "Ints", "Strings", "Float64s", "Swap")
	case "maps":
		first = s.is("Copy", "DeleteFunc", "Insert")
	case "sync":
		first = s.starts("Store", "LoadOr", "LoadAnd", "Delete", "Swap", "CompareAnd", "Clear", "Put", "Get", "Do")
	case "sync/atomic":
		first = !s.starts("Load")
	case "bytes", "strings", "bufio":
		first = method && s.starts("Write", "Read", "Reset", "Truncate", "Next", "Seek", "Scan") && !s.is("ReadAt")
	case "container/list", "container/ring":
		first = s.starts("Push", "Insert", "Remove", "MoveTo", "MoveAfter", "MoveBefore", "Init", "Link", "Unlink")
	case "math/big":
		first = method && (s.starts("Set") || s.is("Add", "Sub", "Mul", "Div", "Quo", "Rem", "Mod", "Neg", "Abs", "Exp", "Lsh", "Rsh", "Sqrt"))
	case "math/rand", "math/rand/v2", module + "/sim":
		first = s.drawsRandom()
	case "encoding/binary":
		if method && s.starts("Put") {
			return 1
		}
		first = s.starts("Put")
	case "encoding/json":
		if s.is("Unmarshal", "Decode") {
			return 1
		}
	}
	if first {
		return 0
	}
	return -1
}

func (s symbol) drawsRandom() bool {
	return within(s.Package, "math/rand") && s.Receiver != "" || s.Package == module+"/sim" && s.Receiver == "Rand"
}

// invokes lists the methods that an opaque function calls on its interface arguments.
func (s symbol) invokes() []string {
	switch s.Package {
	case "sort", "container/heap":
		return []string{"Len", "Less", "Swap", "Push", "Pop"}
	}
	return nil
}
