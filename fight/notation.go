package fight

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sameframe/sameframe/internal/say"
)

// maxSetting is a minute at 60 Hz.
const maxSetting = 3600

type settings struct {
	gap, charge, chord, hold int32
	strict                   bool
}

// parser reads one command's text.
type parser struct {
	text, rest string
	buttons    []string
	command
}

// parse compiles a command for a fighter who faces right. After a mistake it
// gives one that never matches.
func parse(text string, buttons []string) (command, error) {
	p := parser{text: text, rest: text, buttons: buttons}
	p.settings = settings{gap: 10, charge: 45, chord: 2, hold: math.MaxInt32}
	if err := p.read(); err != nil {
		return command{}, err
	}
	return p.command, nil
}

func (p *parser) read() error {
	p.skipSpace()
	if err := p.readMotion(); err != nil {
		return err
	}
	stillHeld := p.hasMotion && p.take("+")
	if stillHeld || p.rest != "" && !p.atSetting() {
		if err := p.readButtons(); err != nil {
			return err
		}
	}
	for p.rest != "" {
		if err := p.readSetting(); err != nil {
			return err
		}
	}

	switch {
	case p.trigger != 0:
		if !stillHeld {
			p.lead = p.gap + 1
		}
	case !p.hasMotion:
		return p.mistake("a direction or a button is missing")
	case p.circle || p.steps[0].kind == charge || bits.OnesCount16(uint16(p.steps[0].digits)) > 1:
		return p.mistake("a button is missing; a circle, a charge or a choice of directions cannot end a command")
	default:
		p.trigger = edges(p.steps[0].digits) >> 1 << firstEntry
	}
	return nil
}

func (p *parser) mistake(format string, args ...any) error {
	place := "at its end"
	if next, _ := utf8.DecodeRuneInString(p.rest); p.rest != "" {
		place = fmt.Sprintf("at character %d, %q", utf8.RuneCountInString(p.text)-utf8.RuneCountInString(p.rest)+1, next)
	}
	return fmt.Errorf("%s: %s", place, fmt.Sprintf(format, args...))
}

func (p *parser) skipSpace() { p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace) }

// take moves past a sign and the space after it, if it comes next.
func (p *parser) take(sign string) (taken bool) {
	if p.rest, taken = strings.CutPrefix(p.rest, sign); taken {
		p.skipSpace()
	}
	return taken
}

// digit returns the direction that comes next, or 0.
func (p *parser) digit() uint8 {
	if p.rest == "" || p.rest[0] < '1' || p.rest[0] > '9' {
		return 0
	}
	return p.rest[0] - '0'
}

func (p *parser) readMotion() error {
	if p.take("360") {
		p.circle, p.hasMotion, p.spendsMotion = true, true, true
		return nil
	}
	if p.take("[") {
		if err := p.readCharge(); err != nil {
			return err
		}
	}
	for ; p.digit() != 0; p.rest = p.rest[1:] {
		next := step{digits: 1 << p.digit()}
		for strings.HasPrefix(p.rest[1:], "/") {
			if p.rest = p.rest[2:]; p.digit() == 0 {
				return p.mistake("a direction must follow /, as in 1/2/3")
			}
			next.digits |= 1 << p.digit()
		}
		if last := len(p.steps) - 1; last >= 0 && p.steps[last] == next {
			if next.digits.has(neutral) {
				return p.mistake("neutral cannot be tapped twice")
			}
			p.steps = append(p.steps, step{digits: 1 << neutral})
		}
		if p.steps = append(p.steps, next); len(p.steps) > maxSteps {
			return p.mistake("a command has at most %d directions, counting the neutral between two taps", maxSteps)
		}
	}
	switch {
	case strings.HasPrefix(p.rest, "0"):
		return p.mistake("directions are 1 to 9, as on a numpad, and the only circle is 360")
	case strings.HasPrefix(p.rest, "["):
		return p.mistake("a charge must come first")
	}
	p.skipSpace()
	p.classify()
	return nil
}

func (p *parser) readCharge() error {
	var charged digits
	switch digit := p.digit(); digit {
	case 0, neutral:
		return p.mistake("a charge is one direction other than neutral, as in [4]")
	case 2, 8:
		charged = 0b111 << (digit - 1)
	case 4, 6:
		charged = 0b1001001 << (digit - 3)
	default:
		charged = 1 << digit
	}
	if p.rest = p.rest[1:]; !p.take("]") {
		return p.mistake("a charge is one direction and a closing bracket, as in [4]")
	}
	p.steps = append(p.steps, step{charged, charge})
	return nil
}

// classify gives each step its kind from its neighbours, and puts the last first.
func (p *parser) classify() {
	steps := p.steps
	if len(steps) > 1 && steps[0].kind == plain {
		steps[0].kind = opening
	}
	for i := 1; i < len(steps)-1; i++ {
		if steps[i].digits == 1<<neutral {
			steps[i].kind = pause
			if steps[i-1].kind != charge && steps[i-1].digits == steps[i+1].digits {
				steps[i-1].kind = tap
			}
		}
	}
	p.hasMotion = len(steps) > 0
	p.spendsMotion = len(steps) > 1 || p.hasMotion && steps[0].kind == charge
	slices.Reverse(steps)
}

func (p *parser) readButtons() error {
	for more := true; more; more = p.take("+") {
		release := p.take("]")
		button := p.button()
		switch {
		case button < 0 && p.digit() != 0:
			return p.mistake("directions come first and have no spaces, as in 236; the buttons are %s", say.Known(p.buttons))
		case button < 0:
			return p.mistake("no button has this name; the buttons are %s", say.Known(p.buttons))
		case button >= maxButtons:
			return p.mistake("a command may use only the first %d of Config.Buttons; put this one earlier", maxButtons)
		}
		edge := edges(1) << button
		if release {
			edge <<= firstRelease
		}
		if p.trigger&edge != 0 {
			return p.mistake("this button is named twice")
		}
		p.trigger |= edge
		p.take(p.rest[:len(p.buttons[button])])
		if release && !p.take("[") {
			return p.mistake("a release ends with [, as in ]%s[", p.buttons[button])
		}
	}
	return nil
}

// button returns the button whose name comes next, or -1. Names may hold spaces,
// so the longest wins. Letter case counts only between two that are otherwise alike.
func (p *parser) button() int {
	best := -1
	for i, name := range p.buttons {
		if len(name) > len(p.rest) || !strings.EqualFold(name, p.rest[:len(name)]) {
			continue
		}
		if after, _ := utf8.DecodeRuneInString(p.rest[len(name):]); unicode.IsLetter(after) || unicode.IsDigit(after) {
			continue
		}
		if best < 0 || len(name) > len(p.buttons[best]) || len(name) == len(p.buttons[best]) && strings.HasPrefix(p.rest, name) {
			best = i
		}
	}
	return best
}

func (p *parser) word() string {
	if end := strings.IndexFunc(p.rest, unicode.IsSpace); end >= 0 {
		return p.rest[:end]
	}
	return p.rest
}

func (p *parser) atSetting() bool {
	return p.button() < 0 && strings.EqualFold(p.word(), "strict") || strings.Contains(p.word(), "=")
}

func (p *parser) readSetting() error {
	name, value, _ := strings.Cut(strings.ToLower(p.word()), "=")
	var setting *int32
	least := int64(0)
	switch name {
	case "gap":
		setting = &p.gap
	case "chord":
		setting = &p.chord
	case "charge":
		setting, least = &p.charge, 1
	case "hold":
		setting, least = &p.hold, 1
	default:
		if !strings.EqualFold(p.word(), "strict") {
			return p.mistake("only settings may follow: gap=N, charge=N, chord=N, hold=N and strict; join buttons with +")
		}
		p.strict = true
	}
	if setting != nil {
		ticks, err := strconv.ParseInt(value, 10, 32)
		if err != nil || ticks < least || ticks > maxSetting {
			return p.mistake("write %s=N with no spaces, where N is %d to %d ticks", name, least, maxSetting)
		}
		*setting = int32(ticks)
	}
	p.take(p.word())
	return nil
}
