package text_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/sameframe/sameframe/internal/files/text"
)

func TestDecode(t *testing.T) {
	tests := []struct{ name, file, want string }{
		{"empty", "", ""},
		{"only a mark", "\xff\xfe", ""},
		{"UTF-8", "é😀\r\n", "é😀\n"},
		{"marked UTF-8", "\xef\xbb\xbfé😀\r\n", "é😀\n"},
		{"UTF-16LE", "\xff\xfe\xe9\x00\x3d\xd8\x00\xde\r\x00\n\x00", "é😀\n"},
		{"UTF-16BE", "\xfe\xff\x00\xe9\xd8\x3d\xde\x00\x00\r\x00\n", "é😀\n"},
		{"UTF-16 cut in a character", "\xff\xfea\x00b", "a\ufffd"},
		{"Latin-1 is left for the reader", "caf\xe9", "caf\xe9"},
		{"Latin-1 after a mark", "\xef\xbb\xbfcaf\xe9", "caf\xe9"},
		{"a lone CR", "a\rb\r\r\n", "a\rb\r\n"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			assert.Equal(t, tt.want, string(text.Decode([]byte(tt.file))))
		})
	}
}

func TestDecodeLinesEndsALineAtALoneCR(t *testing.T) {
	assert.Equal(t, "a\nb\nc\nd\n\n", string(text.DecodeLines([]byte("a\rb\r\nc\nd\r\r\n"))))
}
