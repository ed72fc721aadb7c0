package startup

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/sameframe/sameframe/sim"
)

func OtherWaysToTheMachine(g *sim.Game) {
	var level strings.Builder
	_ = template.Must(template.ParseFiles("level")).Execute(&level, nil) // want template.ParseFiles depends on this machine
	add(g, func() int64 { return int64(level.Len()) })

	inherited, _ := io.ReadAll(os.NewFile(3, "rules")) // want os.NewFile
	add(g, func() int64 { return int64(len(inherited)) })

	folder, _ := os.MkdirTemp("", "") // want os.MkdirTemp
	add(g, func() int64 { return int64(len(folder)) })

	name := "moves" + string(filepath.Separator) + "jab" // want filepath.Separator
	add(g, func() int64 { return int64(name[5]) })
	add(g, func() int64 { return os.PathSeparator }) // want os.PathSeparator
}

func SoundTemplateAndPath(g *sim.Game) {
	var level strings.Builder
	_ = template.Must(template.New("").Parse("{{.}}")).Execute(&level, 3)
	add(g, func() int64 { return int64(level.Len()) })

	rules, _ := os.ReadFile("data" + string(os.PathSeparator) + "rules")
	g.Data("rules", rules)
	add(g, func() int64 { return int64(len(rules)) })
}
