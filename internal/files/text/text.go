// Package text turns the bytes of a file that someone saved into text.
package text

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns a copy of a file as UTF-8, with no byte order mark and with LF
// for CRLF, so that a checkout that converts line ends changes no meaning.
//
// A file is UTF-8 unless its mark says UTF-16. Bytes that are not UTF-8 stay as
// they are, so that a reader can refuse them at their place.
func Decode(file []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), file) // neither decoder fails
	return endLines(text, "\r\n")
}

// DecodeLines is [Decode] for a format made of lines, where a lone CR ends one
// too. JSON is not such a format: a lone CR in a string is part of the value.
func DecodeLines(file []byte) []byte { return endLines(Decode(file), "\r") }

func endLines(text []byte, end string) []byte {
	if !bytes.Contains(text, []byte(end)) {
		return text // spares a copy of a large file
	}
	return bytes.ReplaceAll(text, []byte(end), []byte("\n"))
}
