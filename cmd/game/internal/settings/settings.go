// Package settings is what a player chooses once and the game remembers.
package settings

import (
	"encoding/json"
	"errors"
	"io/fs"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/store"
)

// The names under which things are saved.
const (
	File         = "sameframe/settings.json"
	ControlsFile = "sameframe/controls.json"
)

// The views.
const (
	Confirmed = "confirmed"
	Predicted = "predicted"
)

// The limits.
const (
	MaxName    = 16
	MaxDelay   = 60
	MaxSkill   = 100
	MaxSeconds = 99
)

// Settings are the choices. Each but Name has a flag of the same name.
type Settings struct {
	Name      string `json:"name"`
	Server    string `json:"server"`
	RelayOnly bool   `json:"relayOnly"`
	View      string `json:"view"`
	Delay     int    `json:"delay"`
	Skill     int    `json:"skill"`
	Seconds   int    `json:"seconds"`
	Mute      bool   `json:"mute"`
}

// Default returns the settings of a first run.
func Default() Settings { return Settings{View: Confirmed, Delay: 2, Skill: 60, Seconds: MaxSeconds} }

// Load returns what was saved under a name. With an error, or with nothing saved, it returns the defaults.
func Load(name string) (Settings, error) {
	s := Default()
	data, err := store.Load(name)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return s, err
	}
	doc, err := jsondoc.Parse(store.Place(name), data)
	if err != nil {
		return s, err
	}
	root := doc.Root().Need(jsondoc.Object).Only("name", "server", "relayOnly", "view", "delay", "skill", "seconds", "mute")
	s.Name, s.Server = Name(root.Get("name").TextOr("")), root.Get("server").TextOr("")
	s.RelayOnly, s.Mute = root.Get("relayOnly").BoolOr(false), root.Get("mute").BoolOr(false)
	s.Delay = root.Get("delay").IntInOr(0, MaxDelay, s.Delay)
	s.Skill = root.Get("skill").IntInOr(0, MaxSkill, s.Skill)
	s.Seconds = root.Get("seconds").IntInOr(1, MaxSeconds, s.Seconds)
	if view := root.Get("view"); view.Exists() {
		if s.View = view.Keyword(); s.View != Confirmed && s.View != Predicted {
			view.Want(`"confirmed" or "predicted"`)
		}
	}
	if err := doc.Err(); err != nil {
		return Default(), err
	}
	return s, nil
}

// Save keeps the settings under a name.
func (s Settings) Save(name string) error {
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	return store.Save(name, append(data, '\n'))
}

// Name cuts text down to a name that the game's font can show.
func Name(text string) string {
	var name []byte
	for _, char := range text {
		if char < ' ' || char > '~' {
			char = '?'
		}
		if name = append(name, byte(char)); len(name) == MaxName {
			break
		}
	}
	return string(name)
}
