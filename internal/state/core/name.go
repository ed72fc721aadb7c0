package core

import (
	"fmt"

	"github.com/zeebo/xxh3"
)

// NameOf is the number that stands for text in state.
func NameOf(text string) uint32 {
	if text == "" {
		return 0
	}
	return uint32(xxh3.HashString(text))
}

// AddNames makes all of texts known, or none of them if two collide.
func (g *Game) AddNames(texts ...string) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	var added []uint32
	for _, text := range texts {
		name := NameOf(text)
		other, taken := g.names[name]
		if taken && other == text {
			continue
		}
		err := CheckText(text)
		if err != nil {
			err = fmt.Errorf("name %w", err)
		} else if taken {
			err = fmt.Errorf("names %q and %q collide, both being %#08x; rename one", other, text, name)
		}
		if err != nil {
			for _, name := range added {
				delete(g.names, name)
			}
			return err
		}
		g.names[name] = text
		added = append(added, name)
	}
	return nil
}

// Text returns the string that a name was made from.
func (g *Game) Text(name uint32) (string, bool) {
	g.mutex.RLock()
	defer g.mutex.RUnlock()
	text, ok := g.names[name]
	return text, ok
}

// Spell is Text for messages: an unknown name is written as its number.
func (g *Game) Spell(name uint32) string {
	if text, ok := g.Text(name); ok {
		return text
	}
	return fmt.Sprintf("%#08x", name)
}
