package meet

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/netplay/internal/wire"
)

const sampleCode = "7GQ2-M9XK-04TD-WB6E"

func TestLinksAsPeoplePasteThem(t *testing.T) {
	const secure = "wss://play.example/meet"
	for link, want := range map[string]string{
		"https://play.example/#" + sampleCode:                                         secure,
		"https://play.example#" + sampleCode:                                          secure,
		"play.example/#" + sampleCode:                                                 secure,
		"HTTPS://play.example/#7gq2m9xko4tdwb6e":                                      secure,
		"\ufeff <https://play.example/#" + sampleCode + ">.\r\n":                      secure,
		"“https://play.example/#" + sampleCode + "”":                                  secure,
		"Join me! https://play.example/#" + sampleCode + " now":                       secure,
		"https://play.example/#7GQ2%20M9XK%2004TD%20WB6E":                             secure,
		"https://play.example/#7GQ2 M9XK 04TD WB6E":                                   secure,
		"https://play.example/#7GQ2–M9XK–04TD–WB6E":                                   secure,
		"https://play.example/%23" + sampleCode:                                       secure,
		"https://play.example/index.html?from=chat#" + sampleCode:                     secure,
		"wss://play.example/#" + sampleCode:                                           secure,
		"https://play.example/duel/#" + sampleCode:                                    "wss://play.example/duel/meet",
		"http://[::1]:7080/#" + sampleCode:                                            "ws://[::1]:7080/meet",
		"192.0.2.7:7080/#" + sampleCode:                                               "ws://192.0.2.7:7080/meet",
		"localhost:7080#" + sampleCode:                                                "ws://localhost:7080/meet",
		"https://pages.example/#" + sampleCode + "&server=https%3A%2F%2Fplay.example": secure,
		"pages.example#" + sampleCode + "&server=play.example":                        secure,
		"https://pages.example/#" + sampleCode + "&server=https://play.example/":      secure,
		"https://a.example/#" + sampleCode + "&server=https%3A%2F%2Fb.example%2Fc":    "wss://b.example/c/meet",
		sampleCode:       "wss://default.example/meet",
		"#" + sampleCode: "wss://default.example/meet",
	} {
		in, err := parseLink(link, &Options{Server: "default.example"})

		require.NoError(t, err, link)
		assert.Equal(t, want, in.socketURL(), link)
		assert.Equal(t, sampleCode, in.code.String(), link)
	}
}

func TestALinkIsFoundInMarkup(t *testing.T) {
	for link, want := range map[string]string{
		"https://play.example/#" + sampleCode:                                            "wss://play.example/meet",
		"http://[::1]:7080/#" + sampleCode:                                               "ws://[::1]:7080/meet",
		"https://pages.example/#" + sampleCode + "&server=https%3A%2F%2Fplay.example%2F": "wss://play.example/meet",
	} {
		for _, around := range []string{
			"[LINK]", "[join me](LINK)", "[LINK](LINK)", "[https://other.example](LINK)", "**LINK**", "||LINK||",
			"<LINK|join>", `<a href="LINK">join</a>`, "link:LINK", "LINK: come", "LINK。", "ここ：LINKで待つ",
		} {
			text := strings.ReplaceAll(around, "LINK", link)

			in, err := parseLink(text, &Options{})

			if assert.NoError(t, err, text) {
				assert.Equal(t, want, in.socketURL(), text)
				assert.Equal(t, link, in.link(), text)
			}
		}
	}
}

func TestABadLinkSaysWhatIsWrong(t *testing.T) {
	for link, want := range map[string]string{
		"":                      "should end in 16 letters and digits",
		"https://play.example/": "should end in 16 letters and digits",
		"https://play.example/#7GQ2-M9XK-04TD-WB":     "should end in 16 letters and digits",
		"https://play.example/#correct horse battery": "should end in 16 letters and digits",
		"https://play.example/#7GQ2-M9XK-04TD-WB6F":   "mistyped",
		sampleCode:                                  "no server",
		"ftp://play.example/#" + sampleCode:         "is not a URL",
		"::1:7080/#" + sampleCode:                   "is not a URL",
		"ws://::/#" + sampleCode:                    "is not a URL",
		"https://me:pw@play.example/#" + sampleCode: "is not a URL",
	} {
		_, err := Enter(link, Options{})

		require.ErrorIs(t, err, ErrBadLink, link)
		assert.ErrorContains(t, err, want, link)
	}
}

func TestTheCheckFindsEveryWrongCharacterAndEverySwap(t *testing.T) {
	for range 20 {
		right := newCode()
		for i := range right {
			for _, character := range wire.Alphabet {
				typed := right[:i] + code(character) + right[i+1:]
				require.Equal(t, typed == right, typed.checks(), "%v for %v", typed, right)
			}
			for j := range i {
				typed := []byte(right)
				typed[i], typed[j] = typed[j], typed[i]
				require.Equal(t, code(typed) == right, code(typed).checks(), "%s for %v", typed, right)
			}
		}
	}
}

func TestALinkNamesItsServerOnlyIfThePageDoesNot(t *testing.T) {
	for want, o := range map[string]Options{
		"https://play.example/#CODE":                                                 {Server: "https://play.example"},
		"https://play.example/duel/#CODE":                                            {Server: "https://play.example/duel"},
		"https://play.example/duel.html#CODE":                                        {Server: "https://play.example", Page: "https://play.example/duel.html"},
		"https://pages.example/me/?v=2#CODE&server=http%3A%2F%2F192.0.2.7%3A7080%2F": {Server: "192.0.2.7:7080", Page: "https://pages.example/me/?v=2"},
	} {
		in, err := o.invite(must(parseCode(sampleCode)))
		require.NoError(t, err)
		assert.Equal(t, strings.Replace(want, "CODE", sampleCode, 1), in.link())

		entered, err := parseLink(in.link(), &Options{})
		require.NoError(t, err)
		assert.Equal(t, in.socketURL(), entered.socketURL())
		assert.Equal(t, in.link(), entered.link(), "a guest can pass it on")
	}
}

// The values are from another implementation of HKDF-SHA256.
func TestKeysComeFromTheCodeAsDocumented(t *testing.T) {
	c := must(parseCode(sampleCode))

	assert.Equal(t, "8b2659d98347374c2dfbe4a67494b9f3", hex.EncodeToString(c.derive("room")))
	assert.Equal(t, "90dd02b10c4bbada54854fce7af18ab1", hex.EncodeToString(c.derive("signals")))
}
