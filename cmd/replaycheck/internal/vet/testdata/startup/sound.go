package startup

import (
	"embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/cmd/replaycheck/internal/vet/testdata/startup/config"
	"github.com/sameframe/sameframe/sim"
)

//go:embed rules.txt
var builtIn embed.FS

var (
	verbose = flag.Bool("v", false, "")
	path    = flag.String("rules", "", "")
	squares = sync.OnceValue(func() []int64 { return []int64{0, 1, 4} })
)

type settings struct {
	Speed, Volume int64
	started       time.Time
}

func (s settings) value() int64 { return s.Speed }

func load(folder fs.FS) int64 {
	text, _ := fs.ReadFile(folder, "rules.txt")
	return config.Number(string(text))
}

func loadSkin() (skin []byte, err error) {
	file, err := os.Open("skin")
	if err != nil {
		return nil, fmt.Errorf("skin: %w", err)
	}
	defer file.Close()
	return skin, json.NewDecoder(file).Decode(&skin)
}

func checked() (int64, error) {
	if os.Getenv("HOME") == "" {
		return 0, errors.New("no home")
	}
	return 3, nil
}

var table []int64

func Apart(g *sim.Game) error {
	began := time.Now()
	if _, err := loadSkin(); err != nil {
		return err
	}
	three, err := checked()
	if err != nil {
		log.Fatal(err)
	}
	s := settings{Speed: load(builtIn), Volume: load(os.DirFS(".")), started: began}
	add(g, s.value)
	add(g, func() int64 { return s.Speed + three + squares()[1] })
	var total int64
	for i := range int64(4) {
		if *verbose || runtime.GOOS == "js" {
			log.Print(i, config.Logged, time.Since(began))
		}
		total += i
		table = append(table, total)
	}
	drawn, root := rand.New(rand.NewPCG(1, 2)).Int64(), int64(math.Round(math.Sqrt(float64(total))*256))
	add(g, func() int64 { return total + table[0] + drawn + root })
	g.System("log", func(w *sim.World) {
		if *verbose {
			log.Print(w.Tick(), s.Volume)
		}
		w.Spawn()
	})
	g.Invariant("checked", func(w *sim.World) error {
		return fmt.Errorf("%v at %v", math.Sqrt(float64(w.Tick())), time.Now())
	})
	return nil
}

func readDeclared(g *sim.Game, name string) []byte {
	text, _ := os.ReadFile(name)
	g.Data(name, text)
	return text
}

func Declared(g *sim.Game) {
	var t tuning
	_ = json.Unmarshal(readDeclared(g, *path), &t)
	add(g, func() int64 { return t.Speed })

	best := config.Number(os.Getenv("BEST"))
	g.Data("best", strconv.AppendInt(nil, best, 10))
	add(g, func() int64 { return best })

	var sines [8]int64
	for i := range sines {
		sines[i] = int64(math.Sin(float64(i)) * 256)
	}
	g.Data("sines", fmt.Append(nil, sines))
	add(g, func() int64 { return sines[1] })

	sheet := sheetfile.MustLoadSheet(os.DirFS("art"), "hero.json", sheetfile.Options{})
	anim.Install(g, sheet)
	idle := sheet.MustClip("idle")
	g.System("play", func(w *sim.World) { anim.Play(w, w.Spawn(), idle) })
}

var origin = time.Unix(0, 0)

func AnyZone(g *sim.Game) {
	utc := time.Unix(9, 0).UTC()
	add(g, func() int64 { return int64(time.Unix(5, 0).Add(time.Hour).UTC().Hour() + utc.Day()) })
	add(g, func() int64 { return int64(time.Unix(5, 0).Sub(origin)) + origin.Unix() })
	add(g, func() int64 { return int64(origin.In(time.FixedZone("game", 3600)).Hour()) })
	add(g, func() int64 { return int64(time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC).Weekday()) })
}
