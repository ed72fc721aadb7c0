package render

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
	"github.com/sameframe/sameframe/internal/files/store"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
)

// Save keeps the bindings under a name such as "mygame/controls.json": in the user's
// configuration folder, or in a browser's local storage. An absolute path is used as it is.
func (c *Controls) Save(name string) error {
	seats := make([]map[string][]string, len(c.seats))
	for i, s := range c.seats {
		seats[i] = map[string][]string{}
		// A button with no control is listed too, so that it does not get its default back.
		for _, held := range slices.Concat(slices.Collect(maps.Values(s.defaults)), slices.Collect(maps.Values(s.bindings))) {
			names := []string{}
			for _, control := range s.bindings.Of(held) {
				names = append(names, control.String())
			}
			seats[i][c.nameOf(held)] = names
		}
		delete(seats[i], "")
	}
	data, err := json.MarshalIndent(map[string][]map[string][]string{"seats": seats}, "", "  ")
	if err != nil {
		return err
	}
	return store.Save(name, append(data, '\n'))
}

// Load takes the bindings that [Controls.Save] kept, if there are any. A seat or a button
// that the file does not mention has its defaults. After an error, nothing has changed.
func (c *Controls) Load(name string) error {
	data, err := store.Load(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	doc, err := jsondoc.Parse(store.Place(name), data)
	if err != nil {
		return err
	}
	var saved []map[sim.Input][]Control
	for _, seat := range doc.Root().Need(jsondoc.Object).Only("seats").Get("seats").Need(jsondoc.List).Items() {
		saved = append(saved, c.readSeat(seat))
	}
	if err := doc.Err(); err != nil {
		return err
	}
	c.Reset()
	for i, buttons := range saved[:min(len(saved), len(c.seats))] {
		bindings := c.seats[i].bindings
		maps.DeleteFunc(bindings, func(_ Control, held sim.Input) bool {
			_, mentioned := buttons[held]
			return mentioned
		})
		own := Bindings{}
		for held, controls := range buttons {
			for _, control := range controls {
				own[control] |= held
			}
		}
		maps.Copy(bindings, own)
	}
	return nil
}

func (c *Controls) readSeat(seat jsondoc.Value) map[sim.Input][]Control {
	buttons := map[sim.Input][]Control{}
	for names, list := range seat.Need(jsondoc.Object).Members() {
		var held sim.Input
		for name := range strings.SplitSeq(names, "+") {
			bit := slices.Index(c.buttons, name)
			if bit < 0 {
				bit = slices.IndexFunc(c.buttons, func(button string) bool { return strings.EqualFold(button, strings.TrimSpace(name)) })
			}
			if bit < 0 {
				list.Fail("there is no button %q; the buttons are %s", name, say.Known(c.buttons))
				return nil
			}
			held |= 1 << bit
		}
		controls := buttons[held]
		for _, item := range list.Need(jsondoc.List).Items() {
			control, known := parseControl(item.Text())
			if !known {
				item.Want(`a key or a gamepad's control, such as "J", "ArrowUp", "Pad X" or "Stick Left"`)
			}
			controls = append(controls, control)
		}
		buttons[held] = controls
	}
	return buttons
}

func (c *Controls) nameOf(held sim.Input) string {
	var names []string
	for bit, name := range c.buttons {
		if held&(1<<bit) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, "+")
}
