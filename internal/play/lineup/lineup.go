// Package lineup turns a game's declared choices and options into matches, and
// reads and writes their names.
package lineup

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/internal/state/core"
	"github.com/sameframe/sameframe/sim"
)

// Declared is a game's choices and options.
type Declared struct {
	Choices []core.Named `json:"choices"`
	Options []core.Named `json:"options"`
}

// Of returns what a game declares.
func Of(g *sim.Game) Declared { return Declared{(*core.Game)(g).Choices(), (*core.Game)(g).Options()} }

// Choice reads a declared choice's name, or any bytes in hexadecimal.
func (d Declared) Choice(text string) ([]byte, error) { return read("choice", d.Choices, text) }

// Option is [Declared.Choice] for options.
func (d Declared) Option(text string) ([]byte, error) { return read("option", d.Options, text) }

func read(what string, declared []core.Named, text string) ([]byte, error) {
	text = strings.TrimSpace(text)
	var named []core.Named
	for _, entry := range declared {
		if entry.Name == text {
			named = []core.Named{entry}
			break
		}
		if strings.EqualFold(entry.Name, text) {
			named = append(named, entry)
		}
	}
	data, notHex := hex.DecodeString(strings.TrimPrefix(strings.Join(strings.Fields(text), ""), "0x"))
	switch other := nameOf(declared, data); {
	case len(named) > 1:
		return nil, fmt.Errorf("%q could be any of %s; match the letter case", text, say.Known(names(named)))
	case len(named) == 1 && notHex == nil && other != "" && !bytes.Equal(data, named[0].Bytes):
		return nil, fmt.Errorf("%q is the name of one %s and the bytes of %q; write 0x%x for the first, or that name", text, what, other, named[0].Bytes)
	case len(named) == 1:
		return named[0].Bytes, nil
	case notHex == nil:
		return data, nil
	case len(declared) == 0:
		return nil, fmt.Errorf("%.40q is not bytes; write pairs of hexadecimal digits, such as 01ff, or declare it as a name in the game", text)
	}
	return nil, fmt.Errorf("%.40q is no %s; the game's are %s, or write bytes in hexadecimal, such as 01ff", text, what, say.Known(names(declared)))
}

func names(entries []core.Named) (all []string) {
	for _, entry := range entries {
		all = append(all, entry.Name)
	}
	return all
}

func nameOf(declared []core.Named, data []byte) string {
	if i := slices.IndexFunc(declared, func(n core.Named) bool { return bytes.Equal(n.Bytes, data) }); i >= 0 {
		return declared[i].Name
	}
	return ""
}

// Describe names a match's choices and options, as in `choices "ryu", "ken" and options "dojo"`. It is "" if it has none.
func (d Declared) Describe(m sim.Match) string {
	spell := func(declared []core.Named, data []byte) string {
		if name := nameOf(declared, data); name != "" {
			return name
		}
		return hex.EncodeToString(data)
	}
	var choices, parts []string
	for _, choice := range m.Choices {
		choices = append(choices, spell(d.Choices, choice))
	}
	if strings.Join(choices, "") != "" {
		parts = append(parts, "choices "+say.Known(choices))
	}
	if options := spell(d.Options, m.Options); options != "" {
		parts = append(parts, fmt.Sprintf("options %q", options))
	}
	return strings.Join(parts, " and ")
}
