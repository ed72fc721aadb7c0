package jsondoc

import "bytes"

// startsNotFinite tells inf and nan, with or without a minus sign, from the values of JSON.
func startsNotFinite(data []byte) bool {
	if len(data) > 0 && data[0] == '-' {
		data = data[1:]
	}
	return len(data) >= 3 && data[0] > '9' && (bytes.EqualFold(data[:3], []byte("inf")) || bytes.EqualFold(data[:3], []byte("nan")))
}

// notFiniteWord takes the spellings of C++, Python and JavaScript.
func (p *parser) notFiniteWord() error {
	if p.peek() == '-' {
		p.at++
	}
	for _, word := range [...]string{"infinity", "inf", "nan(ind)", "nan(snan)", "nan"} {
		if rest := p.data[p.at:]; len(rest) >= len(word) && bytes.EqualFold(rest[:len(word)], []byte(word)) {
			p.at += len(word)
			return nil
		}
	}
	return p.unexpected("a value")
}

// AppendNotFinite appends any spelling of such a number as "inf", "-inf" or "nan",
// which are strings that JSON allows and that [strconv.ParseFloat] reads.
func AppendNotFinite(out, word []byte) []byte {
	switch {
	case bytes.ContainsAny(word, "aA"):
		return append(out, `"nan"`...)
	case word[0] == '-':
		return append(out, `"-inf"`...)
	}
	return append(out, `"inf"`...)
}
