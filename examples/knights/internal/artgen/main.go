// Command artgen makes the knights' models: two skinned fighters with their
// clips, and the courtyard's props. Its one argument is the folder to write.
package main

import (
	"log"
	"os"
	"path/filepath"
)

func generators() map[string]func() ([]byte, error) {
	return map[string]func() ([]byte, error){
		"paladin.glb":         paladin().encode,
		"raider.glb":          raider().encode,
		"courtyard/props.glb": func() ([]byte, error) { return encodeProps(courtyard()) },
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: artgen FOLDER")
	}
	for name, generate := range generators() {
		data, err := generate()
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], name), data, 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
