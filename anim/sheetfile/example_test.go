package sheetfile_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/sameframe/sameframe/anim"
	"github.com/sameframe/sameframe/anim/sheetfile"
)

func Example() {
	// A game would use an embed.FS.
	files := fstest.MapFS{"hero.json": {Data: []byte(`{
		"frames": [
			{"frame": {"x": 0, "y": 0, "w": 32, "h": 32}, "duration": 83},
			{"frame": {"x": 32, "y": 0, "w": 32, "h": 32}, "duration": 33}
		],
		"meta": {"size": {"w": 64, "h": 32}, "frameTags": [{"name": "jab", "from": 0, "to": 1}]}
	}`)}}

	file, err := sheetfile.Load(files, "hero.json", sheetfile.Options{Name: "hero", Rate: 60, Snap: true})
	if err != nil {
		log.Fatal(err)
	}
	jab, err := file.Sheet.Timeline("jab")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Format, int64(jab.Cycle()/(anim.Second/60)), "ticks")
	// Output: aseprite 7 ticks
}
