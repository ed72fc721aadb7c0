// Package startup holds definitions that differ between machines or runs. Their sound look-alikes are in sound.go.
package startup

import (
	"bufio"
	"bytes"
	crypto "crypto/rand"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/startup/config"
	"github.com/sameframe/sameframe/sim"
	"github.com/sameframe/sameframe/sim/fixed"
)

type state struct{ N int64 }

// add has a step add to the world what a function returns.
func add(g *sim.Game, value func() int64) {
	s := sim.NewSingleton[state](g, "s")
	g.System("add", func(w *sim.World) { s.Get(w).N += value() })
}

var (
	seed     = rand.Int64()                  // want rand.Int64 is randomness
	cheat    = flag.Bool("cheat", false, "") // want flag.Bool depends on this machine
	level    int64
	fromInit int64
	lazy     int64
	once     sync.Once
	fast     int64
)

func init() {
	flag.Int64Var(&level, "level", 1, "") // want flag.Int64Var
	fromInit = int64(os.Getpid())         // want os.Getpid
	if len(os.Args) > 1 {                 // want os.Args
		goFast()
	}
}

func goFast() { fast = 2 }

func Globals(g *sim.Game) {
	once.Do(func() { lazy = int64(runtime.NumCPU()) }) // want runtime.NumCPU
	add(g, func() int64 { return seed + level + fromInit + lazy + fast + config.Started })
	g.System("cheat", func(w *sim.World) {
		if *cheat {
			w.Spawn()
		}
	})
}

type tuning struct {
	Speed int64
	Moves map[string]*struct{ Damage int64 }
}

type rules struct {
	tuning
	lives int64
}

func (r rules) value() int64 { return r.lives }

type valuer interface{ value() int64 }

type coin struct{ side int64 }

func (c *coin) value() int64 { return c.side }

func Structs(g *sim.Game) error {
	text, err := os.ReadFile("tuning.json") // want os.ReadFile .*declare it with Game.Data .*system "add"
	if err != nil {
		return err
	}
	r := &rules{lives: config.Lives()}
	if err := json.Unmarshal(text, &r.tuning); err != nil {
		return err
	}
	add(g, func() int64 { return r.Moves["jab"].Damage })
	add(g, r.value)

	var built tuning
	_ = json.Unmarshal([]byte("{}"), &built)
	built.Moves["jab"].Damage = time.Now().Unix() // want time.Now
	add(g, func() int64 { return built.Moves["jab"].Damage })

	var v valuer = &coin{rand.Int64N(2)} // want rand.Int64N
	add(g, v.value)
	return nil
}

func Readers(g *sim.Game) {
	file, _ := os.Open("levels.txt") // want os.Open
	var levels []int64
	for lines := bufio.NewScanner(file); lines.Scan(); {
		levels = append(levels, 1)
	}
	add(g, func() int64 { return int64(len(levels)) })

	var key [8]byte
	crypto.Read(key[:]) // want rand.Read
	add(g, func() int64 { return int64(binary.BigEndian.Uint64(key[:])) })

	var scanned int64
	fmt.Sscan(os.Getenv("N"), &scanned) // want os.Getenv
	add(g, func() int64 { return scanned })

	host, _ := os.Hostname() // want os.Hostname
	hash := fnv.New64()
	hash.Write([]byte(host))
	sum := int64(hash.Sum64())
	add(g, func() int64 { return sum })

	var typed bytes.Buffer
	io.Copy(&typed, os.Stdin) // want os.Stdin
	add(g, func() int64 { return int64(typed.Len()) })

	deck := []int64{1, 2, 3}
	rand.Shuffle(3, func(i, j int) { deck[i], deck[j] = deck[j], deck[i] }) // want rand.Shuffle
	add(g, func() int64 { return deck[0] })

	drawn := rand.New(rand.NewPCG(uint64(time.Now().Unix()), 0)).Int64() // want time.Now
	add(g, func() int64 { return drawn })

	bonus := map[string]bool{}
	for name := range strings.SplitSeq(os.Getenv("BONUS"), ",") { // want os.Getenv
		bonus[name] = true
	}
	add(g, func() int64 { return int64(len(bonus)) })

	cached := sync.OnceValues(func() ([]byte, error) { return os.ReadFile("a") }) // want os.ReadFile
	add(g, func() int64 { text, _ := cached(); return int64(text[0]) })
}

func difficulty() int64 {
	if _, err := os.Stat("hard"); err == nil { // want os.Stat
		return 2
	}
	return 1
}

func orDefault() int64 {
	_, err := os.ReadFile("unlocked") // want os.ReadFile
	if err != nil {
		return 0
	}
	return 5
}

const widest = math.MaxInt / 2

func Choices(g *sim.Game) {
	hard, unlocked, speed, slots, rounds := difficulty(), orDefault(), int64(1), [7]int64{}, int64(0)
	if runtime.GOOS == "js" { // want runtime.GOOS
		speed = 2
	}
	slots[time.Now().Weekday()] = 1 // want time.Now
	for range runtime.NumCPU() {    // want runtime.NumCPU
		rounds++
	}
	limit := int64(widest)                  // want widest, made from math.MaxInt
	size := int64(unsafe.Sizeof(&size0))    // want unsafe.Sizeof
	gravity := fixed.Int(len(os.Environ())) // want os.Environ
	add(g, func() int64 { return hard + unlocked + speed + slots[0] + rounds + limit + size + int64(gravity) })

	if os.Getenv("DEBUG") != "" { // want os.Getenv .*the game's systems depend on it
		g.System("debug", func(*sim.World) {})
	}
	rule := func(*sim.World) {}
	if time.Now().Month() == time.December { // want time.Now .*systems depend
		rule = func(w *sim.World) { w.Spawn() }
	}
	g.System("season", rule)
}

var size0 int

func Game() (*sim.Game, error) {
	if os.Getenv("EASY") != "" { // want os.Getenv
		return with(1), nil
	}
	return with(2), nil
}

func with(n int64) *sim.Game {
	g := sim.NewGame(sim.Config{})
	add(g, func() int64 { return n })
	return g
}

func Floats(g *sim.Game, scale float64) {
	var sines, ramp [8]int64
	for i := range sines {
		sines[i] = int64(math.Sin(float64(i)) * 1e15) // want math.Sin works in floats
		ramp[i] = int64(float64(i)*scale + 0.1)       // want float arithmetic
	}
	add(g, func() int64 { return sines[1] + ramp[1] })
}

func read(name string) []byte { return readOr(name, nil) }

func readOr(name string, otherwise []byte) []byte {
	if text, err := os.ReadFile(name); err == nil { // want os.ReadFile
		return text
	}
	return otherwise
}

func HalfDeclared(g *sim.Game) {
	a, b := read("a"), read("b")
	g.Data("a", a)
	add(g, func() int64 { return int64(a[0] + b[0]) })

	folder := os.DirFS(".") // want os.DirFS
	c, _ := fs.ReadFile(folder, "c")
	d, _ := fs.ReadFile(folder, "d")
	g.Data("c", c)
	add(g, func() int64 { return int64(c[0] + d[0]) })

	n, _ := strconv.Atoi(os.Getenv("N")) // want os.Getenv
	g.Data("n", []byte("n"))
	s := sim.NewSingleton[state](g, "s")
	g.Setup(func(w *sim.World, _ sim.Match) error {
		*s.Get(w) = state{slices.Max([]int64{int64(n)})}
		return nil
	})
}

var epoch = time.Unix(0, 0) // want time.Unix gives a time in this machine's zone.*call UTC

func at(seconds int64) time.Time { return time.UnixMilli(1000 * seconds) } // want time.UnixMilli

func Zones(g *sim.Game) {
	day := int64(time.Date(2020, 1, 1, 0, 0, 0, 0, time.Local).Unix()) // want time.Local
	add(g, func() int64 { return day + int64(epoch.Add(time.Hour).Day()+at(5).Hour()) })
	add(g, func() int64 { return int64(time.Time{}.Local().Hour()) })        // want time.Time.Local
	add(g, func() int64 { return int64(time.Time{}.In(time.Local).Hour()) }) // want time.Local
	add(g, func() int64 { return time.Unix(0, 0).AddDate(0, 6, 0).Unix() })  // want time.Unix
	add(g, func() int64 { return int64(len(fmt.Sprint(time.Unix(0, 0)))) })  // want time.Unix
}
