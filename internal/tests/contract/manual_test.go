package contract_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// files returns the text of every file with that extension, outside test data.
func files(t *testing.T, extension string) map[string]string {
	texts := map[string]string{}
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == ".git" || entry.Name() == "testdata") {
			return fs.SkipDir
		}
		if err == nil && filepath.Ext(path) == extension {
			var text []byte
			text, err = os.ReadFile(path)
			texts[path] = string(text)
		}
		return err
	}))
	return texts
}

func codeLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.Join(strings.Fields(line), " "); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func containsInOrder(source, snippet []string) bool {
	for _, line := range source {
		if len(snippet) > 0 && line == snippet[0] {
			snippet = snippet[1:]
		}
	}
	return len(snippet) == 0
}

// A snippet may leave lines out, but what it shows must stand in code that compiles.
func TestEveryGoSnippetComesFromRealCode(t *testing.T) {
	var sources [][]string
	for _, text := range files(t, ".go") {
		sources = append(sources, codeLines(text))
	}
	for page, text := range files(t, ".md") {
		// The tutorial has a test that builds its code and runs its commands.
		if filepath.Base(page) == "tutorial.md" {
			continue
		}
		for _, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text, -1) {
			found := false
			for _, source := range sources {
				found = found || containsInOrder(source, codeLines(block[1]))
			}
			if !found {
				t.Errorf("%s: no Go file has these lines; put them in an Example:\n%s", page, block[1])
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	pages := files(t, ".md")
	for page, text := range pages {
		for _, link := range regexp.MustCompile(`\]\(([^):#\s]+)[)#]`).FindAllStringSubmatch(text, -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			assert.NoError(t, err, page)
		}
		if filepath.Base(filepath.Dir(page)) == "docs" {
			assert.True(t, strings.Contains(pages[filepath.Join(root, "README.md")], "(docs/"+filepath.Base(page)+")"), "the README does not list %s", page)
		}
	}
}
