package asset_test

import (
	"context"
	"fmt"
	"image"
	"log"
	"os"
	"testing/fstest"

	"github.com/sameframe/sameframe/asset"
)

func Example() {
	// A game would use an embed.FS or os.DirFS.
	files := fstest.MapFS{"dusk.palette": {Data: []byte(`{"colors": ["#201030", "#ffcc88"]}`)}}

	loader := asset.NewLoader(files, asset.Options{})
	dusk, stage := loader.Palette("dusk.palette"), loader.Image("stage.png")

	// A game would draw a loading bar from loader.Progress() rather than wait.
	fmt.Println(loader.Wait(context.Background()))
	fmt.Printf("%+v\n", loader.Progress())
	if palette, ready := dusk.Get(); ready {
		fmt.Println(len(palette.Colors), "colours; stage:", stage.State())
	}
	// Output:
	// stage.png: file does not exist
	// {Total:2 Loaded:2 Failed:1}
	// 2 colours; stage: error
}

// Drawing code asks on every frame, and never waits.
func ExampleHandle_Get() {
	files := os.DirFS("art")
	drawBar := func(fraction float64) { fmt.Printf("%.0f%%\n", 100*fraction) }
	draw := func(picture image.Image) { fmt.Println(picture.Bounds()) }

	loader := asset.NewLoader(files, asset.Options{Warn: func(m string) { log.Print(m) }})
	stage := loader.Image("stage.png")

	// In Draw:
	if p := loader.Progress(); !p.Done() {
		drawBar(p.Fraction())
	}
	if picture, ready := stage.Get(); ready {
		draw(picture)
	}
}

const flashKage = `
//kage:unit pixels
package main

// @shader sprite2d
// @uniform flash: f32 = 0
var Flash float

func Fragment(dst vec4, src vec2, color vec4) vec4 {
	c := imageSrc0At(src) * color
	return mix(c, vec4(c.a), Flash)
}
`

func ExampleLoader_Shader() {
	loader := asset.NewLoader(fstest.MapFS{"flash.kage": {Data: []byte(flashKage)}}, asset.Options{})
	shader, err := loader.Shader("flash.kage").Wait(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(shader.Family, shader.Knobs[0].Name)
	// Output: sprite2d flash
}
