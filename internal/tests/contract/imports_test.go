package contract_test

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

const ebitengine = "github.com/hajimehoshi/ebiten/v2"

// layers gives each package's line in the table of docs/architecture.md.
func layers(t *testing.T) map[string]int {
	text, err := os.ReadFile(root + "/docs/architecture.md")
	require.NoError(t, err)
	_, table, _ := strings.Cut(string(text), "| Package |")
	table, _, _ = strings.Cut(table, "\n\n")
	layer := map[string]int{}
	for i, line := range strings.Split(table, "\n")[1:] {
		for _, name := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
			layer[module+name[1]] = i
		}
	}
	return layer
}

func reach(p *packages.Package) map[string]bool {
	reached := map[string]bool{}
	packages.Visit([]*packages.Package{p}, nil, func(dependency *packages.Package) { reached[dependency.PkgPath] = dependency != p })
	return reached
}

func TestImportOrder(t *testing.T) {
	layer := layers(t)
	for _, p := range load(t, packages.NeedImports|packages.NeedDeps) {
		name := strings.TrimPrefix(p.PkgPath, module)
		if name != "internal/state/layout" {
			assert.NotContains(t, p.Imports, "unsafe", name)
		}
		if isInternal(p) {
			continue
		}
		own, listed := layer[p.PkgPath]
		require.True(t, listed, "add %s to the table in docs/architecture.md", name)
		// Going through an internal package is importing all the same.
		reached := reach(p)
		for other, line := range layer {
			if reached[other] && line >= own && other != path.Dir(p.PkgPath) {
				t.Errorf("%s depends on %s, which is not on an earlier line", name, other)
			}
		}
		windowed := name == "render" || name == "cmd/game" || path.Base(name) == "window"
		assert.Equal(t, windowed, reached[ebitengine], "whether %s depends on Ebitengine", name)
	}
}
