package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/zeebo/xxh3"
)

func TestChangedTextShowsItsFirstDifferingLine(t *testing.T) {
	long := strings.Repeat("é", 100)
	for _, tt := range []struct{ was, now, want string }{
		{"a\nb 1\nc 1\n", "a\nb 2\nc 2\n", `line 2 of data changed from "b 1" to "b 2"`},
		{"a 1\r\nb\r\n", "a 2\r\nb\r\n", `line 1 of data changed from "a 1" to "a 2"`},
		{"a\nb\n", "a\r\nb\r\n", `line 1 of data changed from "a\n" to "a\r\n"`},
		{"a\n", "a\nb\n", `line 2 of data changed from the end of the text to "b"`},
		{"a", "a\n", `line 1 of data changed from "a" to "a\n"`},
		{"", "\x1b[31m", `line 1 of data changed from the end of the text to "\x1b[31m"`},
		{"a", "\ufeffa", `line 1 of data changed from "a" to "\ufeffa"`},
		{long + "1" + long, long + "2" + long, `line 1 of data changed from …"` + long[:60] + "1" + long[:60] + `"… to …"` + long[:60] + "2" + long[:60] + `"…`},
	} {
		change := Change{Data, "data", spellDigest(xxh3.HashString(tt.was)), spellDigest(xxh3.HashString(tt.now))}

		got, ok := change.AtLine(tt.was, tt.now)
		_, forAnotherText := change.AtLine("other", tt.now)

		assert.True(t, ok)
		assert.Equal(t, tt.want, got.String())
		assert.False(t, forAnotherText)
	}
}
