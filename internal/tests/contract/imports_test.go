package contract_test

import (
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

const ebitengine = "github.com/hajimehoshi/ebiten/v2"

// layers gives each entry's line in the table of docs/architecture.md.
func layers(t *testing.T) map[string]int {
	text, err := os.ReadFile(root + "/docs/architecture.md")
	require.NoError(t, err)
	_, table, _ := strings.Cut(string(text), "| Package |")
	table, _, _ = strings.Cut(table, "\n\n")
	layer := map[string]int{}
	for i, line := range strings.Split(table, "\n")[1:] {
		for _, name := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
			layer[name[1]] = i
		}
	}
	return layer
}

// entryOf is the name under which the table lists a package: its group's for a
// shared internal package, and its owner's for a private one.
func entryOf(name string) string {
	if rest, shared := strings.CutPrefix(name, "internal/"); shared {
		group, _, _ := strings.Cut(rest, "/")
		return "internal/" + group
	}
	owner, _, _ := strings.Cut(name, "/internal/")
	return owner
}

func reach(p *packages.Package) map[string]*packages.Package {
	reached := map[string]*packages.Package{}
	packages.Visit([]*packages.Package{p}, nil, func(dependency *packages.Package) { reached[dependency.PkgPath] = dependency })
	delete(reached, p.PkgPath)
	return reached
}

func TestImportOrder(t *testing.T) {
	layer := layers(t)
	for _, p := range load(t, packages.NeedImports|packages.NeedDeps) {
		name := strings.TrimPrefix(p.PkgPath, module)
		entry := entryOf(name)
		own, listed := layer[entry]
		require.True(t, listed, "add %s to the table in docs/architecture.md", entry)
		for imported := range p.Imports {
			if other, ours := strings.CutPrefix(imported, module); ours && entryOf(other) != entry && layer[entryOf(other)] >= own {
				t.Errorf("%s imports %s, which is not on an earlier line", name, other)
			}
		}
		if name != "internal/state/layout" {
			assert.NotContains(t, p.Imports, "unsafe", name)
		}
		if entry == "netplay" || entry == "netplay/ggpo" || entry == "render" {
			assert.NotContains(t, p.Imports, module+"internal/play/verify", "%s has no replay to verify", name)
		}
		if name == "netplay/internal/timeline" {
			for _, network := range []string{"conn", "wire"} {
				assert.NotContains(t, reach(p), module+"netplay/internal/"+network, "a timeline knows of no network")
			}
		}
		windowed := name == "render" || name == "cmd/game" || path.Base(name) == "window"
		assert.Equal(t, windowed, reach(p)[ebitengine] != nil, "whether %s depends on Ebitengine", name)
	}
}

func TestAnOnlineGameLinksFourOutsideModules(t *testing.T) {
	modules := map[string]bool{}
	for _, p := range load(t, packages.NeedImports|packages.NeedDeps|packages.NeedModule) {
		if p.PkgPath != module+"netplay" {
			continue
		}
		for _, dependency := range reach(p) {
			if m := dependency.Module; m != nil && !m.Main {
				modules[m.Path] = true
			}
		}
	}
	assert.Equal(t, []string{
		"github.com/klauspost/cpuid/v2", "github.com/vmihailenco/msgpack/v5", "github.com/vmihailenco/tagparser/v2", "github.com/zeebo/xxh3",
	}, slices.Sorted(maps.Keys(modules)))
}
