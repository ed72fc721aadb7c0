package window

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/sameframe/sameframe/cmd/game/internal/launch"
	"github.com/sameframe/sameframe/cmd/game/internal/library"
	"github.com/sameframe/sameframe/cmd/game/internal/menu"
	"github.com/sameframe/sameframe/examples/duel"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/platform"
	"github.com/sameframe/sameframe/replay"
)

// listLength is how many recordings a page of the list has.
const listLength = 7

// recording is a replay that is made on the first write, so that a match that never starts leaves none.
type recording struct {
	game *game
	kind launch.Mode
	// dir is where a desync is saved too. A browser has none.
	dir   string
	file  io.WriteCloser
	place string
}

// openLibrary finds the recordings, the first time that they are needed.
func (g *game) openLibrary() (err error) {
	switch {
	case g.library != nil:
	case inBrowser:
		g.library = library.NewStored("sameframe/recordings/")
	case g.command.RecordDir != "":
		g.library = library.Folder(g.command.RecordDir)
	default:
		var folder library.Folder
		if folder, err = library.DefaultFolder(); err == nil {
			g.library = folder
		}
	}
	return err
}

func (g *game) newRecording() (*recording, error) {
	err := g.openLibrary()
	folder, onDisk := g.library.(library.Folder)
	if onDisk {
		err = os.MkdirAll(string(folder), 0o755)
	}
	if err != nil {
		return nil, cannotRecord(err)
	}
	g.recording = &recording{game: g, kind: g.kind, dir: string(folder)}
	g.closers = append(g.closers, g.recording.close)
	return g.recording, nil
}

func cannotRecord(err error) error {
	return fmt.Errorf("cannot record the match: %w; choose another folder with --record-dir", err)
}

func (r *recording) Write(data []byte) (n int, err error) {
	if r.file == nil {
		if r.file, r.place, err = r.game.library.Create(library.Name(time.Now(), string(r.kind))); err != nil {
			return 0, cannotRecord(err)
		}
		r.game.print("Recording to %s", r.place)
	}
	return r.file.Write(data)
}

func (r *recording) close() error {
	if r.file == nil {
		return nil
	}
	return r.file.Close()
}

func (g *game) showRecordings() {
	var places []string
	err := g.openLibrary()
	if err == nil {
		places, err = g.library.List()
	}
	if err != nil {
		g.alert("No recordings", err.Error())
		return
	}
	at, pages, lengths := 0, (len(places)+listLength-1)/listLength, map[string]string{}
	g.menus.open(plainPage, "Recordings", medium, func() (rows []menu.Row) {
		if pages == 0 {
			rows = append(rows, menu.Row{Label: "There are none yet.\nEvery match but training is recorded.", Tone: menu.Faint})
		} else if pages > 1 {
			rows = append(rows, menu.Row{Label: "Page", Value: fmt.Sprint(at+1, " of ", pages), Adjust: func(step int) { at = menu.Cycle(at, step, 0, pages-1) }})
		}
		for _, place := range places[at*listLength : min(len(places), (at+1)*listLength)] {
			if lengths[place] == "" {
				lengths[place] = g.lengthOf(place)
			}
			choose := func() { g.watchRecording(place) }
			if inBrowser {
				choose = func() { g.showRecording("Recording", place) }
			}
			rows = append(rows, menu.Row{Label: describe(place), Value: lengths[place], Choose: choose})
		}
		// The last page is as tall as the others, so that its arrows stay under the pointer.
		for pages > 1 && len(rows) <= listLength {
			rows = append(rows, menu.Row{Choose: func() {}})
		}
		return append(rows, g.menus.backRow())
	})
}

func describe(place string) string { return printable(library.Describe(filepath.Base(place))) }

func (g *game) lengthOf(place string) string {
	file, err := g.library.Open(place)
	if err != nil {
		return "unreadable"
	}
	defer func() { _ = file.Close() }() // It is only read.
	player, err := replay.NewPlayer(g.duel.Game, file)
	if err != nil {
		return "unreadable"
	}
	seconds := int(player.End()-player.World().Tick()) / duel.Rate
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

func (g *game) watchRecording(place string) {
	g.start(launch.Replay, func() (mode, error) { return g.openReplay(g.library, place) })
}

// showRecording offers a recording in a browser, where it is no file until it is downloaded.
func (g *game) showRecording(title, place string) {
	rows := []menu.Row{
		{Label: describe(place), Value: g.lengthOf(place)},
		{Label: "Download the replay", Help: "This browser keeps your latest " + say.Count(library.Slots, "recording") + ".", Choose: func() {
			if err := g.download(place); err != nil {
				g.alert("Nothing was downloaded", err.Error())
			} else {
				g.mention("Downloaded %s", place)
			}
		}},
		{Label: "Watch it", Choose: func() { g.watchRecording(place) }},
		g.menus.backRow(),
	}
	g.menus.open(plainPage, title, 220, func() []menu.Row { return rows })
}

func (g *game) download(place string) error {
	file, err := g.library.Open(place)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // It is only read.
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	return platform.Download(place, data)
}
