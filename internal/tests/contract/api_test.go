package contract_test

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"
)

const (
	module = "github.com/sameframe/sameframe/"
	root   = "../../.."
)

var update = flag.Bool("update", false, "add new names to the listings in api/")

func load(t *testing.T, mode packages.LoadMode) []*packages.Package {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the go command")
	}
	loaded, err := packages.Load(&packages.Config{Mode: mode | packages.NeedName, Dir: root}, "./...")
	require.NoError(t, err)
	require.Zero(t, packages.PrintErrors(loaded))
	return loaded
}

func isInternal(p *packages.Package) bool { return strings.Contains(p.PkgPath, "/internal/") }

// holdListing fails if a listed line is gone or a new one is unlisted. Updating only ever adds.
func holdListing(t *testing.T, name string, current []string) {
	t.Helper()
	path := filepath.Join(root, "api", name)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	for _, line := range listed {
		if !slices.Contains(current, line) {
			t.Errorf("api/%s promises this, and it is gone or changed; put it back:\n%s", name, line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(listed, current))))
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o666))
		return
	}
	assert.Empty(t, slices.DeleteFunc(all, func(line string) bool { return slices.Contains(listed, line) }),
		"these are new; if they are to be kept working for good, run: go test ./internal/tests/contract -update")
}

func TestExportedNamesStay(t *testing.T) {
	var lines []string
	for _, p := range load(t, packages.NeedTypes) {
		if p.Name == "main" || isInternal(p) {
			continue
		}
		l := lister{pkg: p.Types}
		for _, name := range p.Types.Scope().Names() {
			l.object(p.Types.Scope().Lookup(name))
		}
		lines = append(lines, l.lines...)
	}
	for _, line := range lines {
		assert.NotContains(t, line, "internal/", "an internal type shows in the API")
	}
	holdListing(t, "go.txt", lines)
}

// lister spells a package's API, a line for each thing that a program can depend on.
type lister struct {
	pkg   *types.Package
	lines []string
}

func (l *lister) add(format string, parts ...any) {
	l.lines = append(l.lines, strings.TrimPrefix(l.pkg.Path(), module)+": "+fmt.Sprintf(format, parts...))
}

// spell leaves out the names of parameters, which no caller depends on.
func (l *lister) spell(t types.Type) string {
	s, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, func(p *types.Package) string {
			if p == l.pkg {
				return ""
			}
			return strings.TrimPrefix(p.Path(), module)
		})
	}
	tuple := func(t *types.Tuple) (parts []string) {
		for v := range t.Variables() {
			parts = append(parts, l.spell(v.Type()))
		}
		return parts
	}
	params := tuple(s.Params())
	if s.Variadic() {
		params[len(params)-1] = "..." + params[len(params)-1][2:]
	}
	text := fmt.Sprintf("func%s(%s)", l.typeParams(s.TypeParams()), strings.Join(params, ", "))
	if results := tuple(s.Results()); len(results) > 1 {
		text += " (" + strings.Join(results, ", ") + ")"
	} else if len(results) == 1 {
		text += " " + results[0]
	}
	return text
}

func (l *lister) typeParams(list *types.TypeParamList) string {
	var parts []string
	for p := range list.TypeParams() {
		parts = append(parts, p.Obj().Name()+" "+l.spell(p.Constraint().Underlying()))
	}
	if parts == nil {
		return ""
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func (l *lister) object(o types.Object) {
	if !o.Exported() {
		return
	}
	switch o := o.(type) {
	case *types.Const:
		l.add("const %s %s = %s", o.Name(), l.spell(o.Type()), o.Val().ExactString())
	case *types.Var:
		l.add("var %s %s", o.Name(), l.spell(o.Type()))
	case *types.Func:
		l.add("func %s%s", o.Name(), strings.TrimPrefix(l.spell(o.Type()), "func"))
	case *types.TypeName:
		if named, ok := o.Type().(*types.Named); ok {
			l.named(named)
		} else {
			l.add("type %s = %s", o.Name(), l.spell(types.Unalias(o.Type())))
		}
	}
}

func (l *lister) named(t *types.Named) {
	name := t.Obj().Name()
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		l.add("type %s%s struct", name, l.typeParams(t.TypeParams()))
		for f := range underlying.Fields() {
			if f.Exported() {
				l.add("field %s.%s %s", name, f.Name(), l.spell(f.Type()))
			}
		}
		if types.Comparable(t) {
			l.add("type %s is comparable", name)
		}
	default:
		// An interface is one line, since adding a method would break those who implement it.
		l.add("type %s%s %s", name, l.typeParams(t.TypeParams()), l.spell(underlying))
	}
	byValue := types.NewMethodSet(t)
	for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if receiver := "*" + name; m.Obj().Exported() {
			if byValue.Lookup(l.pkg, m.Obj().Name()) != nil {
				receiver = name
			}
			l.add("method (%s) %s%s", receiver, m.Obj().Name(), strings.TrimPrefix(l.spell(m.Type()), "func"))
		}
	}
}

func TestVerbsAndFlagsStay(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the commands")
	}
	bin := t.TempDir()
	out, err := exec.Command("go", "build", "-o", bin, root+"/cmd/...").CombinedOutput()
	require.NoError(t, err, "%s", out)
	help := func(command string, args ...string) string {
		out, err := exec.Command(filepath.Join(bin, command), append(args, "--help")...).CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	var lines []string
	for _, command := range []string{"replaycheck", "game", "meet"} {
		_, verbs, _ := strings.Cut(help(command), "\nCommands:")
		for _, verb := range regexp.MustCompile(`(?m)^  ([a-z]+)\b`).FindAllStringSubmatch(verbs, -1) {
			for _, flag := range regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[\w\[\]-]+=?)`).FindAllStringSubmatch(help(command, verb[1]), -1) {
				lines = append(lines, command+" "+verb[1]+" "+flag[1])
			}
		}
	}
	holdListing(t, "flags.txt", lines)
}
