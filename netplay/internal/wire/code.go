package wire

import (
	"crypto/rand"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Alphabet is Crockford's base 32, which has no letter that reads as a digit.
const Alphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"

// codeLength characters of the alphabet are 80 bits.
const codeLength = 16

// NewCode returns a random join code, such as "7GQ2-M9XK-04TD-WB6E".
func NewCode() string {
	var code []byte
	for i, b := range NewNonce() {
		if i > 0 && i%4 == 0 {
			code = append(code, '-')
		}
		code = append(code, Alphabet[b%32])
	}
	return string(code)
}

// Nonce makes the keys of one connection unlike those of any other.
type Nonce [16]byte

// NewNonce returns a random nonce.
func NewNonce() (n Nonce) {
	_, _ = rand.Read(n[:]) // It never fails.
	return n
}

// Secret is a join code in the form that keys are derived from.
type Secret []byte

// NewSecret checks a join code. One in the shape of [NewCode] may be typed in
// either case, with any dashes and spaces, and with O, I or L for a digit.
func NewSecret(code string) (Secret, error) {
	code = strings.Trim(code, " \t\r\n\u00a0\ufeff")
	if n := utf8.RuneCountInString(code); n < codeLength {
		return nil, fmt.Errorf("the join code has %d characters; it needs at least %d", n, codeLength)
	}
	plain := strings.NewReplacer("-", "", " ", "", "O", "0", "I", "1", "L", "1").Replace(strings.ToUpper(code))
	if len(plain) == codeLength && strings.Trim(plain, Alphabet) == "" {
		code = plain
	}
	return Secret(code), nil
}
