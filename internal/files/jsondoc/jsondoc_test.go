package jsondoc_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/internal/files/jsondoc"
)

func parse(t *testing.T, text string) *jsondoc.Doc {
	t.Helper()
	doc, err := jsondoc.Parse("a.json", []byte(text))
	require.NoError(t, err)
	return doc
}

func TestParseRefuses(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"empty", " \n", "a.json:2:1: the file is empty"},
		{"UTF-32", "\xff\xfe\x00\x001\x00\x00\x00", "save the file as UTF-8"},
		{"a place in UTF-16", "\xff\xfe[\x00\r\x00\n\x00\"\x00\xe9\x00\"\x00x\x00", "a.json:2:4: not valid JSON: found 'x'"},
		{"a place after lone CRs", "[1,\r 2,\r]", "a.json:2:3: not valid JSON"},
		{"Latin-1 after a mark", "\ufeff[\"caf\xe9\"]", "a.json:1:6: byte 0xE9 is not UTF-8"},
		{"UTF-16 without a mark", "\x00{\x00}", "save the file as UTF-8"},
		{"Latin-1", "[\"caf\xe9\"]", "a.json:1:6: byte 0xE9 is not UTF-8"},
		{"trailing comma", "[1,\r\n 2,\r\n]", "a.json:2:3: not valid JSON: remove this comma"},
		{"comment", "{// x\n}", "JSON has no comments"},
		{"cut", `{"é": [1`, "a.json:1:9: the file ends early"},
		{"cut in an escape", `["a\`, "a.json:1:2: the file ends early"},
		{"Windows path", `"C:\art"`, `write a backslash as \\`},
		{"two values", "{} {}", "want the end of the file"},
		{"leading zero", "[01]", "leading zero"},
		{"too deep", strings.Repeat("[", 201), "deeper than the limit of 200"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := jsondoc.Parse("a.json", []byte(tt.text))
			assert.ErrorContains(t, err, tt.want)
		})
	}
}

func TestStringsAreReadAsSaved(t *testing.T) {
	doc := parse(t, "\xef\xbb\xbf\"a\r\n\tb\\r\\n\\u00e9\\ud83d\\ude00\\ud83d\\\\\"")
	assert.Equal(t, "a\n\tb\r\né😀\ufffd\\", doc.Root().Text())
}

func TestALoneCRInAStringIsKept(t *testing.T) {
	assert.Equal(t, "a\rb", parse(t, "\"a\rb\"").Root().Text())
}

func TestRepeatedKeysAndLetterCase(t *testing.T) {
	root := parse(t, `{"b": 1, "a": 2, "b": 3, "B": 4, "Name": 5}`).Root()
	var entries, members, unknown string
	for key, v := range root.Entries() {
		entries += fmt.Sprint(key, v.Int())
	}
	for key, v := range root.Members() {
		members += fmt.Sprint(key, v.Int())
	}
	for key := range root.Unknown("b", "name") {
		unknown += key
	}
	assert.Equal(t, "b1a2b3B4Name5", entries)
	assert.Equal(t, "b3a2B4Name5", members)
	assert.Equal(t, "a", unknown)
	assert.Equal(t, []int{3, 5, 7, 5}, []int{root.Get("b").Int(), root.Get("name").Int(), root.Get("x").Get("y").IntOr(7), root.Len()})
}

func TestTheFirstErrorNamesItsPlace(t *testing.T) {
	doc := parse(t, "{\"meta\": {\"a b\": [[], {\"to\": 1},\n  {\"to\": 1.5}]}}")
	for i, tag := range doc.Root().Get("meta").Get("a b").Items() {
		if i > 0 {
			tag.Get("to").Int()
		}
	}
	doc.Root().Get("later").Text()
	assert.EqualError(t, doc.Err(), `a.json:2:10: meta["a b"][2].to: want a whole number, found 1.5`)

	doc = parse(t, `{"meta": {}}`)
	doc.Root().Get("meta").Get("size").Get("w").Int()
	assert.EqualError(t, doc.Err(), "a.json:1:10: meta.size: is missing; add it")

	doc = parse(t, `{"nome": 1}`)
	doc.Root().Only("name")
	assert.EqualError(t, doc.Err(), "a.json:1:10: nome: unknown member; want one of name")
}

func TestNumbersAreExact(t *testing.T) {
	for text, want := range map[string]int64{"0.1": 100, "0.0005": 1, "-0.0005": -1, "0.00049": 0, "1e2": 100_000, "9007199254740.993": 9007199254740993} {
		assert.Equal(t, want, parse(t, text).Root().Scaled(1000), text)
	}
	assert.Equal(t, 30, parse(t, "3.0e1").Root().Int())
	for _, text := range []string{"2147483648", "1e30", "1e999999999999999999999", `"1"`, "null"} {
		doc := parse(t, text)
		assert.Zero(t, doc.Root().Int(), text)
		assert.Error(t, doc.Err(), text)
	}
}

func TestWarningsAreBounded(t *testing.T) {
	doc := parse(t, "1")
	for range 105 {
		doc.Root().Warn("odd")
	}
	require.Len(t, doc.Warnings(), 101)
	assert.Equal(t, []string{"a.json:1:1: odd", "a.json: and 5 more warnings"}, doc.Warnings()[99:])
}

func TestAppendJSONIsStrict(t *testing.T) {
	root := parse(t, "{\"b\": [1.50, \"x\ny\", {}], \"a\": null}").Root()
	assert.Equal(t, `{"b":[1.50,"x\ny",{}],"a":null}`, string(root.AppendJSON(nil)))
}

func TestReadFileRefusesWhatIsTooLarge(t *testing.T) {
	_, err := jsondoc.ReadFile(fstest.MapFS{"big": {Data: make([]byte, jsondoc.MaxSize+1)}}, "big")
	assert.ErrorContains(t, err, "big: the file is larger than the limit of 64 MiB")
}

func TestAppendJSONEscapesOnlyWhatItMust(t *testing.T) {
	const text = `{"a<":["<&>é\"\\\b\f\n\r\t\u0001",1.50]}`
	doc, err := jsondoc.Parse("a.json", []byte(text))
	require.NoError(t, err)

	assert.Equal(t, text, string(doc.Root().AppendJSON(nil))) //nolint:testifylint // the spelling is the point
}
