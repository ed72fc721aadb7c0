package testgame

import (
	"encoding/binary"
	"unicode/utf16"
)

// UTF16 returns text as a file in UTF-16, with a byte order mark.
func UTF16(order binary.AppendByteOrder, text string) string {
	var file []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		file = order.AppendUint16(file, unit)
	}
	return string(file)
}
