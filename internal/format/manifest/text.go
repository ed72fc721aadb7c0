package manifest

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
)

// AtLine rewords a change of data to show the first line that differs. It
// reports false unless the two texts are the ones that the change is about.
func (c Change) AtLine(was, now string) (Change, bool) {
	if c.Was != spellDigest(xxh3.HashString(was)) || c.Now != spellDigest(xxh3.HashString(now)) {
		return c, false
	}
	at := 0
	for at < min(len(was), len(now)) && was[at] == now[at] {
		at++
	}
	c.Subject = fmt.Sprintf("line %d of %s", 1+strings.Count(was[:at], "\n"), c.Subject)
	c.Was, c.Now = excerpt(was, at), excerpt(now, at)
	return c, true
}

// excerpt quotes the line that holds a byte, or that part of a long one. The line
// end shows only where it is the difference.
func excerpt(text string, at int) string {
	const around = 60
	start, end := strings.LastIndexByte(text[:at], '\n')+1, at+strings.IndexByte(text[at:]+"\n", '\n')
	if start == len(text) {
		return "the end of the text"
	}
	if end == at && end < len(text) || text[at:end] == "\r" && end < len(text) {
		end++
	} else if end > at+1 && text[end-1] == '\r' {
		end--
	}
	from, to := max(start, at-around), min(end, at+around)
	for from > start && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < end && !utf8.RuneStart(text[to]) {
		to++
	}
	quoted := strconv.Quote(text[from:to])
	if from > start {
		quoted = "…" + quoted
	}
	if to < end {
		quoted += "…"
	}
	return quoted
}
