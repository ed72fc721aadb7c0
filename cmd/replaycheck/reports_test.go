//go:build linux

package main

import (
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sameframe/sameframe/cmd/replaycheck/internal/report"
)

// drifted has a replay that parts on tick 30, one that ends before that, and a damaged one.
const drifted = "r/" + markup + ",é.replay"

func newDriftingUser(t *testing.T) *user {
	u := newUser(t)
	u.write(u.path("inputs.txt"), "20 nothing, 5 right, 5 0x2")
	u.run(0, "record", moody(), "--script", "inputs.txt", drifted)
	u.run(0, "record", moody(), "--ticks", "29", "r/good.replay")
	u.write(u.path("r/x"+markup+".replay"), "junk")
	return u.with("MOOD=drift")
}

func TestReportsKeepNamesAsText(t *testing.T) {
	t.Parallel()
	u := newDriftingUser(t)
	out := u.with("GITHUB_ACTIONS=true", "GITHUB_WORKSPACE="+u.dir).run(1, "verify", moody(), "--junit", "out/r.xml", "--html", "out/r.html", u.path("r"))

	t.Run("text", func(t *testing.T) {
		assert.Regexp(t, `entity 1.1  <b>&".X +5 in the recording, 105 on `, out.stdout)
		look := regexp.MustCompile(`look: replaycheck (.*)`).FindStringSubmatch(out.stdout)
		require.NotNil(t, look)
		assert.Regexp(t, `<b>&".X +105`, u.exec(0, "sh", "-c", binary+" "+look[1]).stdout)
	})
	t.Run("annotations", func(t *testing.T) {
		token, _ := strings.CutPrefix(lines(out.stdout)[0], "::stop-commands::")
		_, commands, resumed := strings.Cut(out.stdout, "\n::"+token+"::\n")
		require.True(t, resumed)
		require.Len(t, lines(commands), 2)
		assert.Regexp(t, `^::error file=r/<b>&"%2Cé.replay,title=parts at tick 30 of 30 \(0%3A00.50\)::.*%0A.*<b>&".X`, lines(commands)[0])
		assert.Regexp(t, `^::error file=r/x<b>&".replay,title=not checked::.*damaged`, lines(commands)[1])
	})
	t.Run("JUnit", func(t *testing.T) {
		var junit struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
			Cases    []struct {
				Name    string `xml:"name,attr"`
				Class   string `xml:"classname,attr"`
				Failure string `xml:"failure"`
				Error   string `xml:"error"`
			} `xml:"testsuite>testcase"`
		}
		require.NoError(t, xml.Unmarshal([]byte(u.read(u.path("out/r.xml"))), &junit))
		require.Len(t, junit.Cases, 3)
		assert.Equal(t, []int{3, 1, 1}, []int{junit.Tests, junit.Failures, junit.Errors})
		assert.Equal(t, []string{u.path(drifted), native}, []string{junit.Cases[0].Name, junit.Cases[0].Class})
		assert.Contains(t, junit.Cases[0].Failure, markup+".X")
		assert.Empty(t, junit.Cases[1].Failure+junit.Cases[1].Error)
		assert.Contains(t, junit.Cases[2].Error, markup+".replay: the replay is damaged")
	})
	t.Run("JSON", func(t *testing.T) {
		results := u.with("GITHUB_ACTIONS=true").verifyJSON(1, moody(), "r")
		require.Len(t, results, 3)
		assert.Equal(t, drifted, results[0].Replay)
		assert.Equal(t, markup, results[0].Divergence.System)
		assert.Contains(t, results[0].Divergence.Fields, report.Field{Entity: "1.1", Path: markup + ".X", Want: "5", Got: "105"})
		assert.Contains(t, results[2].Message, "damaged")
	})
	t.Run("HTML", func(t *testing.T) {
		page := u.read(u.path("out/r.html"))
		assert.NotRegexp(t, `<b>|<script|src=|href="[^#]|url\(|@import`, page)
		dom := openInChromium(t, u, u.path("out/r.html"))
		const escaped = `&lt;b&gt;&amp;"`
		for _, want := range []string{
			`<td class="diverged"><a href="#finding-1">tick 30</a></td>`, `<section id="finding-1">`, `<td class="ok">ok</td>`,
			`<td class="error"><a href="#error-1">not checked</a></td>`, `<pre id="error-1">`,
			`<td>1.1</td><td>` + escaped + `.X</td><td>5</td><td class="differs">105</td>`,
			// The timeline starts on tick 6.
			`<th scope="row">right</th>` + strings.Repeat("<td></td>", 15) + `<td colspan="5" class="held"`,
			`<th scope="row">` + escaped + `</th>` + strings.Repeat("<td></td>", 20) + `<td colspan="5" class="held"`,
			`>` + escaped + "/" + escaped + `</td>`, `class="now">30</th>`,
		} {
			assert.Contains(t, dom, want)
		}
		assert.NotContains(t, regexp.MustCompile(`title="[^"]*"`).ReplaceAllString(dom, ""), "<b>")
		assert.Greater(t, countPixels(t, u.path("page.png"), color.RGBA{0x4b, 0x83, 0xd6, 0xff}), 10*26*8, "ten ticks of held buttons are drawn")
	})
}

// openInChromium returns the page as the browser understood it, and leaves its picture in page.png.
func openInChromium(t *testing.T, u *user, file string) string {
	need(t, "chromium")
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + t.TempDir(), "--window-size=1300,1400",
		"--screenshot=" + u.path("page.png"), "--dump-dom", "file://" + file,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	// Chromium's socket does not fit under a test's long temporary path.
	return u.with("TMPDIR="+os.TempDir()).exec(0, "chromium", args...).stdout
}

func countPixels(t *testing.T, path string, want color.RGBA) (count int) {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	picture, err := png.Decode(strings.NewReader(string(data)))
	require.NoError(t, err)
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if color.RGBAModel.Convert(picture.At(x, y)) == want {
				count++
			}
		}
	}
	return count
}

func TestShardsCoverEachFileOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run(0, "record", "--ticks", "10", "a.replay")
	u.copies(u.path("a.replay"), "many", 7)

	var checked []string
	for shard, size := range []int{3, 2, 2} {
		results := u.verifyJSON(0, "--shard", fmt.Sprintf("%d/3", shard+1), "many")
		assert.Len(t, results, size)
		for _, r := range results {
			checked = append(checked, strings.TrimPrefix(r.Replay, "many/"))
		}
	}

	assert.ElementsMatch(t, u.list(u.path("many")), checked)
}

func TestEveryVerbHasHelpAndEveryFlagIsDocumented(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	manual := u.read(inRepository("docs/replaycheck.md")) + u.read(inRepository("docs/explore.md"))
	verbs := regexp.MustCompile(`(?m)^  ([a-z]+)  +[A-Z]`).FindAllStringSubmatch(u.run(0, "--help").stdout, -1)
	require.Len(t, verbs, 13)
	for _, verb := range verbs {
		help := u.run(0, verb[1], "--help").stdout
		assert.Regexp(t, `^Usage: replaycheck `+verb[1]+` .*\n\n[A-Z]`, help)
		assert.True(t, strings.Contains(manual, "`"+verb[1]+" ") || strings.Contains(manual, "`"+verb[1]+"`"), verb[1])
		for _, flag := range regexp.MustCompile(`(?m)^ {6}(--[a-z-]+)`).FindAllStringSubmatch(help, -1) {
			assert.True(t, strings.Contains(manual, "`"+flag[1]), "%s %s is not in the manual", verb[1], flag[1])
		}
	}
}
