package render_test

import (
	"context"
	"log"
	"os"

	"github.com/sameframe/sameframe/anim/sheetfile"
	"github.com/sameframe/sameframe/asset"
	"github.com/sameframe/sameframe/render"
)

func ExampleRenderer_Bind_merged() {
	art, moves := os.DirFS("art"), []string{"jab.aseprite", "kick.aseprite"}
	file, err := sheetfile.LoadMerged(art, moves, sheetfile.Options{Name: "hero", Rate: 60, Snap: true})
	if err != nil {
		log.Fatal(err)
	}
	hero, r, ctx := file.Sheet, render.New(render.Options{}), context.Background()

	loader := asset.NewLoader(art, asset.Options{})
	pictures, err := loader.MergedSheet("hero", moves...).Wait(ctx)
	if err == nil {
		err = r.Bind(hero, pictures.Pages...)
	}
	if err != nil {
		log.Fatal(err)
	}
}
