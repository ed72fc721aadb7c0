package vet

import (
	"slices"
	"strings"

	gomodule "golang.org/x/mod/module"
)

const (
	module     = "github.com/sameframe/sameframe"
	simPath    = module + "/sim"
	gameType   = "*" + simPath + ".Game"
	fixedPath  = module + "/sim/fixed"
	ebitenPath = "github.com/hajimehoshi/ebiten"
	looseFiles = "command-line-arguments"
	roleSetup  = "set-up"
)

const (
	floatAdvice     = "; use fixed.Num and its methods"
	mapAdvice       = " visits a map in an order that changes from run to run; use a slice, a sim.Table or slices.Sorted(maps.Keys(m))"
	stepAdvice      = "; do the work in order, in the system itself"
	randAdvice      = "; use w.Rand()"
	machineAdvice   = " depends on this machine; pass settings in sim.Match, and use types of a fixed size"
	floatArithmetic = "float arithmetic rounds differently on each machine" + floatAdvice
	zoneAdvice      = " gives a time in this machine's zone; call UTC on it"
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
	case symbol{module + "/sim", "Game", "EndWhen"}:
		return "rule of EndWhen"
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
	case within(p, "math/rand") && (s.Receiver == "Zipf" || s.is("NormFloat64", "ExpFloat64")):
		return kindFloat, name + " works in floats, whose results differ between machines" + randAdvice
	case within(p, "math/rand") && s.is("Int", "Uint"),
		p == "math/bits" && s.is("LeadingZeros", "TrailingZeros", "Reverse", "ReverseBytes", "RotateLeft", "Add", "Sub", "Mul", "Div", "Rem"):
		return kindMachine, name + " depends on the width of int; use the function for 32 or 64 bits"
	case p == "time" && s.is("LoadLocation"):
		return kindMachine, name + " reads this machine's table of time zones; use time.UTC or time.FixedZone"
	case p == "reflect" && s.is("MapKeys", "MapRange"), p == "sync" && s.is("Range"):
		return kindMapOrder, name + mapAdvice
	case p == "sync" && s.is("Go"), p == "reflect" && s.is("Select"):
		return kindConcurrent, name + " leaves the order of work to the scheduler" + stepAdvice
	case p == "os" && plain && s.starts("Get", "LookupEnv", "Environ", "ExpandEnv", "Hostname", "Read", "Open", "Stat", "Lstat", "DirFS", "User", "Executable"),
		p == "os" && s.is("TempDir", "MkdirTemp", "CreateTemp", "NewFile"), s.isTemplate() && s.is("ParseFiles", "ParseGlob"),
		within(p, ebitenPath) && s.is("OpenFile", "NewImageFromFile", "NewImageFromURL"),
		p == "runtime" && s.starts("Num", "GOMAXPROCS", "ReadMemStats", "Version", "Caller"),
		p == "path/filepath" && s.starts("Glob", "Walk", "Abs", "EvalSymlinks"), p == "io/ioutil" && s.is("ReadFile", "ReadDir"),
		p == "archive/zip" && s.is("OpenReader"), p == "runtime/debug" && s.starts("Read"), p == "fmt" && s.starts("Scan"),
		p == "net" && s.starts("Dial", "Listen", "Lookup", "Interface"), p == "database/sql" && s.starts("Open"),
		p == "net/http" && s.Receiver != "Header" && s.is("Get", "Head", "Post", "PostForm", "Do"),
		p == "flag", p == "os/exec", p == "os/user", p == "syscall/js", p == "syscall" && plain:
		return kindMachine, name + " depends on this machine; pass settings in sim.Match, and declare files with Game.Data"
	case within(p, ebitenPath) && (strings.HasSuffix(p, "/inpututil") || plain && s.starts("Is", "Cursor", "Wheel", "Touch", "Append", "Gamepad", "StandardGamepad", "Actual", "Window", "Current", "Monitor", "ScreenSize", "DeviceScale")):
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
	case "io/fs":
		return []string{"Open", "ReadFile", "ReadDir"}
	case "flag":
		return []string{"Set"}
	}
	return nil
}

// varies is hazard for a call at definition, where floats are harmless if every machine rounds them alike.
func (s symbol) varies() (kind, string) {
	kind, message := s.hazard()
	exact := s.Package == fixedPath || s.Package == "math" && (s.starts("Float", "Is", "Round") ||
		s.is("Abs", "Ceil", "Floor", "Trunc", "Sqrt", "Min", "Max", "Mod", "Modf", "Inf", "NaN", "Copysign", "Signbit", "Ldexp", "Frexp", "FMA", "Pow10"))
	switch {
	case exact, kind == kindConcurrent:
		return "", ""
	case s.decodes() && strings.HasSuffix(s.Name, "File"):
		return kindMachine, s.String() + " depends on this machine; declare files with Game.Data"
	}
	return kind, message
}

// reads reports whether a function gives the content of one file, of the many that its arguments may lead to.
func (s symbol) reads() bool {
	return (s.Package == "io/fs" || s.Package == "os") && s.starts("Read", "Open", "Stat", "Glob")
}

// decodes reports whether a function fills its argument by reflection, which cannot be followed.
func (s symbol) decodes() bool { return s.starts("Unmarshal", "Decode") }

// fills reports whether an opaque function may change what an argument points to,
// counting the receiver first. It covers more than written, which must not flag a log.
func (s symbol) fills(argument int) bool {
	method := s.Receiver != ""
	switch {
	case argument == s.written():
		return true
	case s.ours():
		return argument == 0 && s.Receiver == "Builder"
	case s.Package == "fmt" && s.starts("Fprint"), s.Package == "encoding/binary" && s.is("Write"), s.Package == "io" && s.starts("Copy", "Write"):
		return argument == 0
	case s.isTemplate() && s.starts("Execute"):
		return argument == 1
	case s.Package == "flag":
		return strings.HasSuffix(s.Name, "Var") && (argument == 1) == method && argument <= 1
	case s.Package == "fmt" && s.starts("Scan"), s.is("ReadMemStats"), !method && s.is("Read") && strings.Contains(s.Package, "rand"):
		return true
	case s.decodes() && !strings.HasSuffix(s.Name, "String"), s.starts("Sscan", "Fscan", "Scan"), s.is("Read", "ReadAt", "ReadFull", "ReadAtLeast"):
		return argument > 0 || method
	}
	return method && argument == 0 && s.starts("Write", "Set", "Seed", "Encode", "Next")
}

func (s symbol) isTemplate() bool {
	return s.Package == "text/template" || s.Package == "html/template"
}

func (s symbol) ours() bool { return within(s.Package, module) && s.Package != fixedPath }

// onlyReads reports whether a sameframe function leaves the world that it is given as it is.
func (s symbol) onlyReads() bool {
	return s.starts("Get", "Has", "Find", "Must", "Is") || strings.HasSuffix(s.Name, "Of") ||
		s.is("All", "Alive", "Len", "Tick", "Input", "Players", "Match", "Game", "Config", "Name", "Text", "Hash", "Rand", "Err",
			"Boxes", "SliceBoxes", "Contacts", "Suspended", "Entered", "Finished", "Frozen", "Playing", "Revision", "Sheets", "Parts", "Entity", "World")
}

// contains reports whether a method belongs to a library's container, and gives back what was put in.
func (s symbol) contains() bool {
	return s.Receiver != "" && (s.Package == "sync" && s.Receiver == "Map" || within(s.Package, "container") || s.Package == "bytes")
}

func (s symbol) makesGame() bool { return s == symbol{simPath, "", "NewGame"} }

func (s symbol) declaresData() bool { return s == symbol{simPath, "Game", "Data"} }

// plays reports whether a call shows that definition is over.
func (s symbol) plays() bool {
	return s.ours() && s.is("NewWorld", "Step", "Run", "Host", "Join", "Watch", "NewPlayer") || within(s.Package, ebitenPath) && s.starts("RunGame")
}

// callsLater reports whether an opaque function keeps the functions that it is given, to call them while the game is played.
func (s symbol) callsLater() bool {
	return s.ours() || s.is("AfterFunc") || within(s.Package, ebitenPath) || slices.Contains([]string{"net/http", "runtime", "syscall/js"}, s.Package)
}

// waits reports whether a call waits for goroutines.
func (s symbol) waits() bool { return s.Name == "Wait" }

// givesLocalTime reports whether a function returns a time in this machine's zone.
func (s symbol) givesLocalTime() bool {
	return s.Package == "time" && (s.Receiver == "" && s.starts("Unix") || s.is("Local"))
}

// ignoresZone reports whether a method of time.Time gives the same in every zone.
func (s symbol) ignoresZone() bool {
	return s.Package == "time" && s.Receiver == "Time" && (s.starts("Unix") || s.is("UTC", "In", "Sub", "Before", "After", "Equal", "Compare", "IsZero", "Second", "Nanosecond"))
}

// readsZone reports whether a function gives something else in another zone.
func (s symbol) readsZone() bool {
	return s.Package == "time" && (s.is("Date", "ParseInLocation") || s.Receiver == "Time" && !s.ignoresZone() && !s.is("Add", "Round", "Truncate", "Local"))
}
