// Package cover rewrites a game's source to count the blocks that run, and works
// out which of them a step can reach.
package cover

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/ast"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/sameframe/sameframe/internal/play/explore"
)

// Block is a run of statements that one counter counts. An operand of && or || has no statements.
type Block struct {
	// File is on disk, and Name is what Go's profiles call it.
	File, Name                                 string
	StartLine, StartColumn, EndLine, EndColumn int
	Statements                                 int
	// function is the one that it stands in.
	function *function
}

// Program is an instrumented game.
type Program struct {
	// Blocks are in the order of their counters.
	Blocks []Block
	// Overlay maps source files to the rewritten ones.
	Overlay map[string]string
	// Counters is the import path of a package that exists only in the overlay. Its arrays are the counters.
	Counters string

	comparisons int
	graph       *graph
	scratch     string
}

// Instrument rewrites a game's package, and those of the user's own that it imports, into scratch.
func Instrument(ctx context.Context, config packages.Config, game, scratch string) (*Program, error) {
	config.Context, config.Mode = ctx, packages.NeedName|packages.NeedFiles|packages.NeedImports|packages.NeedDeps|packages.NeedModule
	listed, err := packages.Load(&config, game)
	if err != nil {
		return nil, err
	}
	var own []string
	var home *packages.Module
	for p := range packages.Postorder(listed) {
		if isOwn(p) {
			own = append(own, p.PkgPath)
			if p.Module.Main {
				home = p.Module
			}
		}
	}
	if home == nil {
		// The go command replaces no file in the module cache.
		return nil, errors.New("the game's source is not in your own modules")
	}
	config.Mode = packages.LoadSyntax
	loaded, err := packages.Load(&config, own...)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(loaded, func(a, b *packages.Package) int { return cmp.Compare(a.PkgPath, b.PkgPath) })
	tool, err := coverTool(ctx, &config)
	if err != nil {
		return nil, err
	}
	p := &Program{Overlay: map[string]string{}, Counters: path.Join(home.Path, countersName), graph: newGraph(loaded), scratch: scratch}
	for _, pkg := range loaded {
		for _, file := range pkg.Syntax {
			// The files of a package that uses C are rewritten before they are parsed.
			if name := pkg.Fset.File(file.Pos()).Name(); slices.Contains(pkg.GoFiles, name) {
				if err := p.addFile(ctx, tool, pkg, file, name); err != nil {
					return nil, err
				}
			}
		}
	}
	return p, p.replace(filepath.Join(home.Dir, countersName, "counters.go"), fmt.Appendf(nil, countersSource, len(p.Blocks), p.comparisons))
}

func isOwn(p *packages.Package) bool {
	m := p.Module
	return m != nil && !explore.IsLibrary(p.PkgPath) && (m.Main || m.Replace != nil && m.Replace.Version == "" && m.Dir != "")
}

// coverTool finds the program behind "go tool cover", which is then run for each file.
func coverTool(ctx context.Context, config *packages.Config) (string, error) {
	command := exec.CommandContext(ctx, "go", "tool", "-n", "cover")
	command.Dir, command.Env = config.Dir, config.Env
	out, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go tool cover: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
}

func (p *Program) replace(name string, source []byte) error {
	p.Overlay[name] = filepath.Join(p.scratch, fmt.Sprintf("cover-%d.go", len(p.Overlay)))
	return os.WriteFile(p.Overlay[name], source, 0o600)
}

// addFile moves the counters that the cover tool gives one file into the array that all share.
func (p *Program) addFile(ctx context.Context, tool string, pkg *packages.Package, file *ast.File, name string) error {
	out, err := exec.CommandContext(ctx, tool, "-mode=count", "-var="+countersName, name).Output()
	if err != nil {
		return fmt.Errorf("go tool cover %s: %w", name, err)
	}
	// The tool writes a line of its own before the file, where a byte order mark is no longer allowed.
	source, table, _ := bytes.Cut(bytes.Replace(out, []byte("\uFEFF"), nil, 1), []byte("\nvar "+countersName+" = struct {"))
	first, block := len(p.Blocks), Block{File: name, Name: path.Join(pkg.PkgPath, filepath.Base(name))}
	statements := regexp.MustCompile(`(?m)^\t\t(\d+), // \d+$`).FindAllSubmatch(table, -1)
	for i, place := range regexp.MustCompile(`(?m)^\t\t(\d+), (\d+), (0x[0-9a-f]+), //`).FindAllSubmatch(table, -1) {
		block.StartLine, block.EndLine = number(place[1]), number(place[2])
		block.StartColumn, block.EndColumn = number(place[3])&0xffff, number(place[3])>>16
		block.Statements = number(statements[i][1])
		block.function = p.graph.functionAt(file, block.StartLine, block.StartColumn)
		p.Blocks = append(p.Blocks, block)
	}
	if len(p.Blocks) == first {
		return nil
	}
	source = regexp.MustCompile(countersName+`\.Count\[\d+`).ReplaceAllFunc(source, func(use []byte) []byte {
		array, index, _ := bytes.Cut(use, []byte("["))
		return fmt.Appendf(nil, "%s[%d", array, first+number(index))
	})
	if source, err = p.watchOperators(source, pkg, file, name); err != nil {
		return err
	}
	return p.replace(name, source)
}

func number(digits []byte) int {
	n, _ := strconv.ParseInt(string(digits), 0, 64)
	return int(n)
}

// Follows gives, for each block, the one after it in its function's source, or -1.
func (p *Program) Follows() []int {
	order := make([]int, len(p.Blocks))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(p.Blocks[i].StartLine, p.Blocks[j].StartLine), cmp.Compare(p.Blocks[i].StartColumn, p.Blocks[j].StartColumn))
	})
	follows, next := make([]int, len(order)), map[*function]int{}
	for _, i := range slices.Backward(order) {
		f := p.Blocks[i].function
		follows[i], next[f] = next[f]-1, i+1
	}
	return follows
}

// Steppable lists the indexes of the blocks with statements that a step can run. counts says
// which have run in one, which settles the calls that cannot be seen in the source.
func (p *Program) Steppable(counts []uint64) (indexes []int) {
	var ran []*function
	for i, count := range counts {
		if f := p.Blocks[i].function; count > 0 && f != nil {
			ran = append(ran, f)
		}
	}
	reached := p.graph.reach(ran)
	for i, b := range p.Blocks {
		if b.Statements > 0 && reached[b.function] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}
