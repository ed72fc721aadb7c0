package sheetfile_test

import (
	"embed"
	"fmt"
	"log"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/sim"
)

//go:embed testdata/hero.json
var art embed.FS

// The jab's frames last 83 and 33 ms, which snap to 5 and 2 ticks.
func Example() {
	g := sim.NewGame(sim.Config{Name: "example", Rate: 60, Players: 1})
	file, err := sheetfile.Load(art, "testdata/hero.json", sheetfile.Options{Name: "hero", Rate: 60, Snap: true})
	if err != nil {
		log.Fatal(err) // It names the file, the line and the field.
	}
	anim.Install(g, file.Sheet)

	jab, err := file.Sheet.Timeline("jab")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Format, int64(jab.Cycle()/(anim.Second/60)), "ticks")
	// Output: aseprite 7 ticks
}
