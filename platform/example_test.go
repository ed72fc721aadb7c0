package platform_test

import (
	"errors"
	"io/fs"
	"log"

	"github.com/sameframe/sameframe/platform"
)

// A player's name is remembered, on a desktop and in a browser.
func Example() {
	name, err := platform.Load("mygame/name.txt")
	if errors.Is(err, fs.ErrNotExist) {
		name = []byte("newcomer")
		err = platform.Save("mygame/name.txt", name)
	}
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("welcome, %s", name)
}

// The game goes on drawing while a browser asks the player.
func ExamplePaste() {
	pasted := make(chan string, 1)
	go func() {
		text, err := platform.Paste()
		if err != nil {
			log.Print(err)
		}
		pasted <- text
	}()

	// Then, in each frame:
	select {
	case link := <-pasted:
		log.Print("joining ", link)
	default:
	}
}
