// Artgen makes the duel's pictures, fonts, palettes and sounds, and writes them
// into the folder that it is given. Run it with go generate ./cmd/game/internal/art.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"maps"
	"os"
	"path/filepath"

	"github.com/sameframe/sameframe/internal/files/atomicfile"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: artgen FOLDER")
		os.Exit(2)
	}
	for name, data := range generate() {
		if err := atomicfile.Write(filepath.Join(os.Args[1], name), data); err != nil {
			fmt.Fprintln(os.Stderr, "artgen:", err)
			os.Exit(1)
		}
	}
}

// generate returns every file by its name.
func generate() map[string][]byte {
	files := map[string][]byte{
		"fighter.png":  encodePNG(fighterSheet()),
		"fireball.png": encodePNG(fireballSheet()),
		"portrait.png": encodePNG(portrait()),
		"sky.png":      encodePNG(sky()),
		"clouds.png":   encodePNG(clouds()),
		"stage.png":    encodePNG(stage()),
		"impact.png":   encodePNG(impactSheet()),
		"disc.png":     encodePNG(disc()),
		"panel.png":    encodePNG(panel()),
		"knockout.png": encodePNG(knockoutLUT()),
		"red.palette":  redCorner().palette("red"),
		"blue.palette": blueCorner().palette("blue"),
	}
	for _, more := range []map[string][]byte{refereeFiles(), fontFiles(), soundFiles()} {
		maps.Copy(files, more)
	}
	return files
}

func encodePNG(picture image.Image) []byte {
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, picture); err != nil {
		panic(err)
	}
	return out.Bytes()
}

func encodeJSON[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return append(data, '\n')
}
