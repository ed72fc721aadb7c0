package jsondoc

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/sameframe/sameframe/internal/files/text"
)

// Parse checks data's syntax and indexes it. The name is used in messages.
func Parse(name string, data []byte) (*Doc, error) { return parse(name, data, false) }

// ParseNotFinite is [Parse] for a tool that prints floats unchecked, and so may write a [NotFinite] value.
func ParseNotFinite(name string, data []byte) (*Doc, error) { return parse(name, data, true) }

func parse(name string, data []byte, notFinite bool) (*Doc, error) {
	if len(data) > MaxSize {
		return nil, tooLarge(name)
	}
	data = text.Decode(data)
	// Every node but the root follows one of these, so the index is allocated once.
	most := 1
	for _, c := range []byte(",:[{") {
		most += bytes.Count(data, []byte{c})
	}
	p := parser{Doc: &Doc{name: name, data: data, nodes: make([]node, 0, min(most, MaxValues))}, notFinite: notFinite}
	if p.skipSpace(); p.at == len(data) {
		return nil, p.fail("the file is empty; want JSON")
	}
	if err := p.value(0); err != nil {
		return nil, err
	}
	if p.skipSpace(); p.at < len(data) {
		return nil, p.unexpected("the end of the file")
	}
	return p.Doc, nil
}

type parser struct {
	*Doc
	at        int
	notFinite bool
}

func (p *parser) fail(format string, args ...any) error {
	return p.errorAt(p.at, "", fmt.Errorf(format, args...))
}

func (p *parser) unexpected(want string) error {
	if p.at >= len(p.data) {
		return p.fail("the file ends early; want %s", want)
	}
	r, _ := utf8.DecodeRune(p.data[p.at:])
	hint := ""
	switch r {
	case 0:
		hint = " (save the file as UTF-8)"
	case '/', '#':
		hint = " (JSON has no comments)"
	case '\'', '“', '”':
		hint = " (JSON strings take straight double quotes)"
	}
	return p.fail("not valid JSON: found %q, want %s%s", r, want, hint)
}

// peek returns 0 at the end of the file.
func (p *parser) peek() byte {
	if p.at < len(p.data) {
		return p.data[p.at]
	}
	return 0
}

func (p *parser) skipSpace() {
	for c := p.peek(); c == ' ' || c == '\n' || c == '\r' || c == '\t'; c = p.peek() {
		p.at++
	}
}

func (p *parser) value(depth int) (err error) {
	if len(p.nodes) == MaxValues {
		return p.fail("the file holds more than the limit of %d values; split it", MaxValues)
	}
	index := len(p.nodes)
	p.nodes = append(p.nodes, node{start: uint32(p.at)})
	switch c := p.peek(); {
	case c == '{' || c == '[':
		err = p.container(depth)
		p.nodes[index].end = uint32(len(p.nodes))
		return err
	case c == '"':
		err = p.quoted()
	case p.notFinite && startsNotFinite(p.data[p.at:]):
		err = p.notFiniteWord()
	case c == '-' || isDigit(c):
		err = p.number()
	default:
		err = p.word()
	}
	p.nodes[index].end = uint32(p.at)
	return err
}

func (p *parser) container(depth int) error {
	if depth == MaxDepth {
		return p.fail("lists and objects nest deeper than the limit of %d", MaxDepth)
	}
	closer := byte(']')
	if p.peek() == '{' {
		closer = '}'
	}
	p.at++
	for p.skipSpace(); p.peek() != closer; {
		if closer == '}' {
			if err := p.key(); err != nil {
				return err
			}
		}
		if err := p.value(depth + 1); err != nil {
			return err
		}
		if p.skipSpace(); p.peek() == closer {
			break
		}
		if p.peek() != ',' {
			return p.unexpected(fmt.Sprintf("',' or %q", closer))
		}
		comma := p.at
		p.at++
		if p.skipSpace(); p.peek() == closer {
			p.at = comma
			return p.fail("not valid JSON: remove this comma before %q", closer)
		}
	}
	p.at++
	return nil
}

func (p *parser) key() error {
	if p.peek() != '"' {
		return p.unexpected("a member name in double quotes")
	}
	if err := p.value(0); err != nil {
		return err
	}
	if p.skipSpace(); p.peek() != ':' {
		return p.unexpected("':'")
	}
	p.at++
	p.skipSpace()
	return nil
}

func (p *parser) word() error {
	for _, word := range [...]string{"true", "false", "null"} {
		if bytes.HasPrefix(p.data[p.at:], []byte(word)) {
			p.at += len(word)
			return nil
		}
	}
	return p.unexpected("a value")
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (p *parser) digits() error {
	if !isDigit(p.peek()) {
		return p.unexpected("a digit")
	}
	for isDigit(p.peek()) {
		p.at++
	}
	return nil
}

func (p *parser) number() error {
	if p.peek() == '-' {
		p.at++
	}
	if p.peek() == '0' {
		if p.at++; isDigit(p.peek()) {
			return p.fail("not valid JSON: remove the number's leading zero")
		}
	} else if err := p.digits(); err != nil {
		return err
	}
	if p.peek() == '.' {
		p.at++
		if err := p.digits(); err != nil {
			return err
		}
	}
	if p.peek()|0x20 != 'e' {
		return nil
	}
	if p.at++; p.peek() == '+' || p.peek() == '-' {
		p.at++
	}
	return p.digits()
}

const escapes, escaped = `"\/bfnrt`, "\"\\/\b\f\n\r\t"

func (p *parser) quoted() error {
	start := p.at
	for p.at++; p.at < len(p.data); {
		switch c := p.data[p.at]; {
		case c == '"':
			p.at++
			return nil
		case c == '\\':
			if _, ok := hexEscape(p.data[p.at:]); ok {
				p.at += 6
			} else if p.at+1 == len(p.data) || strings.IndexByte(escapes, p.data[p.at+1]) >= 0 {
				p.at += 2
			} else {
				return p.fail(`not valid JSON: unknown escape; write a backslash as \\`)
			}
		case c >= utf8.RuneSelf:
			r, size := utf8.DecodeRune(p.data[p.at:])
			if r == utf8.RuneError && size == 1 {
				return p.fail("byte 0x%02X is not UTF-8; save the file as UTF-8", c)
			}
			p.at += size
		case c < ' ' && c != '\n' && c != '\r' && c != '\t':
			return p.fail("not valid JSON: control character %q in a string", c)
		default:
			p.at++
		}
	}
	p.at = start
	return p.fail("the file ends early, in the string that starts here")
}

// hexEscape reads a \uXXXX at the start of b.
func hexEscape(b []byte) (rune, bool) {
	if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
		return 0, false
	}
	code, err := strconv.ParseUint(string(b[2:6]), 16, 16)
	return rune(code), err == nil
}

// unquoted returns the contents of string node i, which may be part of the file.
func (d *Doc) unquoted(i uint32) []byte {
	raw := d.data[d.nodes[i].start+1 : d.nodes[i].end-1]
	if bytes.IndexByte(raw, '\\') < 0 {
		return raw
	}
	out := make([]byte, 0, len(raw))
	for len(raw) > 0 {
		r, isHex := hexEscape(raw)
		switch {
		case isHex:
			raw = raw[6:]
			if low, ok := hexEscape(raw); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
				r, raw = utf16.DecodeRune(r, low), raw[6:]
			}
			out = utf8.AppendRune(out, r)
		case raw[0] == '\\':
			out, raw = append(out, escaped[strings.IndexByte(escapes, raw[1])]), raw[2:]
		default:
			out, raw = append(out, raw[0]), raw[1:]
		}
	}
	return out
}

func (d *Doc) text(i uint32) string { return string(d.unquoted(i)) }
