// Package say words the parts that messages have in common.
package say

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const longestList = 24

// Known lists names for an error about one that is not among them.
func Known(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	quoted := make([]string, min(len(names), longestList))
	for i := range quoted {
		quoted[i] = strconv.Quote(names[i])
	}
	list := strings.Join(quoted, ", ")
	if len(names) > longestList {
		list += " " + More(len(names)-longestList)
	}
	return list
}

// First words at most so many items, and then counts the rest with [More].
func First[T any](items []T, most int, word func(T) string) []string {
	var lines []string
	for _, item := range items[:min(len(items), most)] {
		lines = append(lines, word(item))
	}
	if len(items) > most {
		lines = append(lines, More(len(items)-most))
	}
	return lines
}

// More ends a list that leaves out n items.
func More(n int) string { return fmt.Sprintf("and %d more", n) }

// Count joins a number and a noun whose plural ends in s.
func Count[N ~int | ~int32 | ~int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Text makes someone else's text safe for one line of a terminal by escaping
// whatever is not printable.
func Text(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, unprintable) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unprintable(r) {
			quoted := strconv.QuoteRuneToASCII(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Lines is [Text] for a message that has line breaks and tabs of its own.
func Lines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Text(strings.ReplaceAll(line, "\t", "    "))
	}
	return strings.Join(lines, "\n")
}

// Quote makes a path one word for a shell.
func Quote(word string) string {
	if strings.HasPrefix(word, "-") {
		word = "./" + word
	}
	switch {
	case regexp.MustCompile(`^[\pL\pN_./:@+-]+$`).MatchString(word):
		return word
	case !strings.ContainsAny(word, "\"$`!%") && !strings.HasSuffix(word, `\`) && !strings.Contains(word, `\\`):
		// Double quotes mean the same to Unix shells, PowerShell and cmd.
		return `"` + word + `"`
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Clock writes a tick as a time, such as "0:00.83".
func Clock[Tick ~int32](tick Tick, rate int) string {
	hundredths := int64(tick) * 100 / int64(max(rate, 1))
	return fmt.Sprintf("%d:%02d.%02d", hundredths/6000, hundredths/100%60, hundredths%100)
}

func unprintable(r rune) bool { return !unicode.IsGraphic(r) }
