package meet

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"github.com/sameframe/sameframe/internal/rooms/frame"
	"github.com/sameframe/sameframe/netplay/internal/wire"
)

// code is a join code without its dashes: 16 characters, of which one is a check.
type code string

func newCode() code {
	for {
		if c, err := parseCode(wire.NewCode()); err == nil {
			return c
		}
	}
}

// parseCode takes only generated codes, since a room's ID lets the server test guesses.
func parseCode(text string) (code, error) {
	// An editor may have put its own kind of dash.
	secret, err := wire.NewSecret(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Dash, r) {
			return '-'
		}
		return r
	}, text))
	c := code(secret)
	if err != nil || len(c) != 16 || strings.Trim(string(c), wire.Alphabet) != "" {
		return "", fmt.Errorf("%w: it should end in 16 letters and digits, as in #7GQ2-M9XK-04TD-WB6E; copy all of it again", ErrBadLink)
	}
	if !c.checks() {
		return "", fmt.Errorf("%w: a character of its code is mistyped; copy it again", ErrBadLink)
	}
	return c, nil
}

// checks evaluates the code as a polynomial over GF(32). Any one wrong character, and any two that are swapped, change the value.
func (c code) checks() bool {
	const modulus, wanted = 0b100101, 19
	value := 0
	for _, character := range c {
		if value <<= 1; value >= 32 {
			value ^= modulus
		}
		value ^= strings.IndexRune(wire.Alphabet, character)
	}
	return value == wanted
}

func (c code) String() string { return string(c[:4] + "-" + c[4:8] + "-" + c[8:12] + "-" + c[12:]) }

func (c code) derive(purpose string) []byte {
	return must(hkdf.Key(sha256.New, []byte(c), nil, "sameframe meet "+purpose, 16))
}

func (c code) room() frame.ID { return frame.ID(c.derive("room")) }

func (c code) signalKey() cipher.AEAD {
	return must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(c.derive("signals")))))
}

// must is for calls that fail only on a programmer's mistake, such as a wrong key length.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
