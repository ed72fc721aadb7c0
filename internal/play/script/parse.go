package script

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sameframe/sameframe/internal/files/text"
	"github.com/sameframe/sameframe/internal/play/lineup"
	"github.com/sameframe/sameframe/internal/say"
	"github.com/sameframe/sameframe/sim"
)

const disconnected = "disconnected"

// Parse reads a script for a game. Errors name the file and the line.
func Parse(file string, data []byte, game sim.Config, declared lineup.Declared) (Script, error) {
	if len(data) > MaxSize {
		return Script{}, fmt.Errorf("%s: it has more than the limit of %d bytes", file, MaxSize)
	}
	p := parser{
		Script: Script{Match: sim.Match{Players: game.Players}}, buttons: game.Buttons, declared: declared, set: map[string]bool{},
		punctuation: strings.NewReplacer("|", " | ", "+", " ", ",", " then ", ";", " then "),
	}
	number := 0
	for line := range strings.Lines(string(text.DecodeLines(data))) {
		number++
		line, _, _ = strings.Cut(line, "#")
		if err := p.line(line); err != nil {
			return Script{}, fmt.Errorf("%s:%d: %w", file, number, err)
		}
	}
	if len(p.Runs) == 0 {
		return Script{}, fmt.Errorf("%s: it has no inputs; write a line such as \"30 ticks of right, then punch\"", file)
	}
	return p.Script, nil
}

type parser struct {
	Script
	buttons     []string
	declared    lineup.Declared
	punctuation *strings.Replacer
	ticks       int
	// set holds the settings seen so far.
	set map[string]bool
}

func (p *parser) line(line string) error {
	if len(line) > maxLine {
		return fmt.Errorf("it has more than the limit of %d bytes; break it into several lines", maxLine)
	}
	if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
		return errors.New("it holds a NUL or a byte that is not UTF-8; save it as UTF-8 text")
	}
	if key, value, ok := strings.Cut(line, "="); ok {
		return p.setting(strings.Fields(strings.ToLower(key)), strings.TrimSpace(value))
	}
	for at := 1; at+1 < len(line); at++ {
		if line[at] == ',' && isDigit(line[at-1]) && isDigit(line[at+1]) {
			return errors.New("a comma between digits is ambiguous; write 1000 without one, and put a space after one that ends a step")
		}
	}
	var step []string
	for word := range strings.FieldsSeq(p.punctuation.Replace(line) + " then") {
		if !strings.EqualFold(word, "then") {
			step = append(step, word)
		} else if len(step) > 0 {
			if err := p.step(step); err != nil {
				return err
			}
			step = step[:0]
		}
	}
	return nil
}

func (p *parser) setting(key []string, value string) (err error) {
	if len(p.Runs) > 0 {
		return errors.New("a setting follows the inputs; move it to the top")
	}
	name := strings.Join(key, " ")
	if p.set[name] {
		return fmt.Errorf("%s is set twice; keep one", name)
	}
	switch p.set[name] = true; {
	case name == "seed":
		p.HasSeed = true
		if p.Match.Seed, err = strconv.ParseUint(value, 10, 64); err != nil {
			return fmt.Errorf("the seed is %q; use a whole number from 0", value)
		}
	case name == "players":
		if p.Match.Players, err = strconv.Atoi(value); err != nil || p.Match.Players < 1 || p.Match.Players > sim.MaxPlayers {
			return fmt.Errorf("players is %q; use 1 to %d", value, sim.MaxPlayers)
		}
		if len(p.Match.Choices) > p.Match.Players {
			return fmt.Errorf("players is %d, but player %d has a choice; they count from 0", p.Match.Players, len(p.Match.Choices)-1)
		}
	case name == "options":
		p.Match.Options, err = p.declared.Option(value)
	case len(key) == 2 && key[0] == "choice":
		player, bad := strconv.Atoi(key[1])
		if bad != nil || player < 0 || player >= p.Match.Players {
			return fmt.Errorf("there is no player %q; they are 0 to %d", key[1], p.Match.Players-1)
		}
		for len(p.Match.Choices) <= player {
			p.Match.Choices = append(p.Match.Choices, nil)
		}
		p.Match.Choices[player], err = p.declared.Choice(value)
	default:
		return fmt.Errorf("%q is no setting; they are seed, players, options and choice N", name)
	}
	return err
}

func (p *parser) step(words []string) error {
	ticks := 1
	if isNumber(words[0]) {
		var err error
		if ticks, err = strconv.Atoi(words[0]); err != nil || ticks < 1 || ticks > MaxTicks {
			return fmt.Errorf("%.40q is no number of ticks; use a whole number from 1 to %d", words[0], MaxTicks)
		}
		words = words[1:]
		for len(words) > 0 && isFiller(words[0]) {
			words = words[1:]
		}
	}
	if p.ticks += ticks; p.ticks > MaxTicks {
		return fmt.Errorf("the script is longer than the limit of %d ticks", MaxTicks)
	}
	inputs, player := make([]sim.Input, p.Match.Players), 0
	for _, word := range words {
		if word != "|" {
			input, err := p.button(word)
			if err != nil {
				return err
			}
			inputs[player] |= input
		} else if player++; player == len(inputs) {
			return fmt.Errorf("it has inputs for more than the match's %s; start the script with \"players = N\"", say.Count(len(inputs), "player"))
		}
	}
	if p.Runs = p.Runs.Append(ticks, inputs); len(p.Runs) > maxRuns {
		return fmt.Errorf("the inputs change more often than the limit of %d times", maxRuns)
	}
	return nil
}

func (p *parser) button(word string) (sim.Input, error) {
	if bit := slices.Index(p.buttons, word); bit >= 0 && isWord(word) {
		return 1 << bit, nil
	}
	var alike []string
	for _, name := range p.buttons {
		if strings.EqualFold(name, word) && isWord(name) {
			alike = append(alike, name)
		}
	}
	lower := strings.ToLower(word)
	switch {
	case len(alike) == 1:
		return 1 << slices.Index(p.buttons, alike[0]), nil
	case len(alike) > 1:
		return 0, fmt.Errorf("%q could be any of %s; match the letter case", word, say.Known(alike))
	case lower == "-" || lower == "nothing":
		return 0, nil
	case lower == disconnected:
		return sim.Disconnected, nil
	case strings.HasPrefix(lower, "0x"):
		if raw, err := strconv.ParseUint(lower[2:], 16, 64); err == nil {
			return sim.Input(raw), nil
		}
	}
	return 0, fmt.Errorf("%.40q is no button; the game's are %s, and a step reads \"30 ticks of BUTTON+BUTTON | BUTTON\", or \"30 nothing\"", word, say.Known(p.buttons))
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isNumber(word string) bool { return strings.Trim(word, "0123456789.-") == "" && word != "-" }

func isFiller(word string) bool {
	return slices.Contains([]string{"tick", "ticks", "of"}, strings.ToLower(word))
}

// isWord reports whether a button's name can stand in a script.
func isWord(name string) bool {
	lower := strings.ToLower(name)
	return name != "-" && lower != "then" && !isNumber(name) && !isFiller(name) && !strings.HasPrefix(lower, "0x") &&
		!strings.ContainsFunc(name, func(r rune) bool {
			return unicode.IsSpace(r) || !unicode.IsGraphic(r) || strings.ContainsRune("#=|+,;", r)
		})
}
