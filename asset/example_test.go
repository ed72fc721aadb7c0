package asset_test

import (
	"context"
	"fmt"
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
