package cover

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

const gameMethod = "(*github.com/sameframe/sameframe/sim.Game)."

// function is a declared function or a literal, and what it may lead to.
type function struct {
	body *ast.BlockStmt
	// literals stand inside it, and named are the functions that it calls or takes the value of.
	literals []*function
	named    []*types.Func
	// indirect are the types of the function values that it calls.
	indirect []*types.Signature
}

// stored is a function whose value is kept, so that a call of any value of its type may run it.
type stored struct {
	signature *types.Signature
	literal   *function
	named     *types.Func
}

// graph is who may call whom. Where it cannot tell, it assumes a call, so coverage is never overstated.
type graph struct {
	fset     *token.FileSet
	declared map[string]*function
	// methods are by name alone, for calls through an interface.
	methods map[string][]*types.Func
	inFile  map[*ast.File][]*function
	stored  []stored
	// step stands for the game's step, which calls the systems.
	step function
}

func newGraph(loaded []*packages.Package) *graph {
	g := &graph{declared: map[string]*function{}, methods: map[string][]*types.Func{}, inFile: map[*ast.File][]*function{}}
	for _, p := range loaded {
		g.fset = p.Fset
		for _, file := range p.Syntax {
			w := walker{graph: g, info: p.TypesInfo, file: file}
			for _, decl := range file.Decls {
				w.declaration(decl)
			}
		}
	}
	return g
}

type walker struct {
	*graph
	info *types.Info
	file *ast.File
}

func (w *walker) newFunction(body *ast.BlockStmt) *function {
	f := &function{body: body}
	w.inFile[w.file] = append(w.inFile[w.file], f)
	w.walk(body, f, true)
	return f
}

func (w *walker) declaration(decl ast.Decl) {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok {
		w.walk(decl, &function{}, true)
		return
	}
	if object, ok := w.info.Defs[fn.Name].(*types.Func); ok && fn.Body != nil {
		w.declared[object.FullName()] = w.newFunction(fn.Body)
		if fn.Recv != nil {
			w.methods[object.Name()] = append(w.methods[object.Name()], object)
		}
	}
}

// walk adds what n leads to to in. If keep is set, a function that n itself is may be stored.
func (w *walker) walk(n ast.Node, in *function, keep bool) {
	ast.Inspect(n, func(child ast.Node) bool {
		kept := stored{}
		switch child := child.(type) {
		case *ast.CallExpr:
			w.call(child, in)
			return false
		case *ast.FuncLit:
			kept.signature, _ = w.info.TypeOf(child).(*types.Signature)
			kept.literal = w.newFunction(child.Body)
			in.literals = append(in.literals, kept.literal)
		case *ast.SelectorExpr:
			kept = w.reference(child, child.Sel, in)
			w.walk(child.X, in, true)
		case *ast.Ident:
			kept = w.reference(child, child, in)
		default:
			return true
		}
		if kept.signature != nil && keep {
			w.stored = append(w.stored, kept)
		}
		return false
	})
}

func (w *walker) reference(e ast.Expr, name *ast.Ident, in *function) stored {
	named, ok := w.info.Uses[name].(*types.Func)
	if !ok {
		return stored{}
	}
	in.named = append(in.named, named)
	signature, _ := w.info.TypeOf(e).(*types.Signature)
	return stored{signature: signature, named: named}
}

func (w *walker) call(call *ast.CallExpr, in *function) {
	callee, _ := typeutil.Callee(w.info, call).(*types.Func)
	w.walk(call.Fun, in, callee == nil && !w.isFunction(call.Fun))
	if callee == nil && !w.info.Types[call.Fun].IsType() && !w.isFunction(call.Fun) {
		w.callValue(call.Fun, in)
	}
	name := ""
	if callee != nil {
		name = callee.FullName()
	}
	for _, argument := range call.Args {
		switch {
		case name == gameMethod+"System" && w.isFunction(argument):
			w.walk(argument, &w.step, false)
		case name == gameMethod+"System":
			w.callValue(argument, &w.step)
			w.walk(argument, in, true)
		case name == gameMethod+"Setup" || name == gameMethod+"Invariant":
			w.walk(argument, &function{}, !w.isFunction(argument))
		default:
			w.walk(argument, in, true)
			if callee != nil && callee.Pkg() != nil && w.declared[name] == nil && !w.isFunction(argument) {
				// Code that is not followed, such as a sort, may call what it is given.
				w.callValue(argument, in)
			}
		}
	}
}

// isFunction reports whether e is a literal or names a function, rather than being a variable or a result.
func (w *walker) isFunction(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.FuncLit:
		return true
	case *ast.SelectorExpr:
		return w.isFunction(e.Sel)
	case *ast.Ident:
		_, ok := w.info.Uses[e].(*types.Func)
		return ok
	}
	return false
}

func (w *walker) callValue(e ast.Expr, in *function) {
	if t := w.info.TypeOf(e); t != nil {
		if signature, ok := t.Underlying().(*types.Signature); ok {
			in.indirect = append(in.indirect, signature)
		}
	}
}

// functionAt returns the innermost function around a place.
func (g *graph) functionAt(file *ast.File, line, column int) (found *function) {
	lines := g.fset.File(file.Pos())
	pos := lines.LineStart(min(line, lines.LineCount())) + token.Pos(column-1)
	for _, f := range g.inFile[file] {
		if f.body.Pos() <= pos && pos < f.body.End() && (found == nil || f.body.Pos() > found.body.Pos()) {
			found = f
		}
	}
	return found
}

// reach returns what the systems, and the functions that are known to run in a step, may lead to.
func (g *graph) reach(ran []*function) map[*function]bool {
	reached := map[*function]bool{}
	for queue := append(slices.Clone(ran), &g.step); len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		if f == nil || reached[f] {
			continue
		}
		reached[f] = true
		queue = append(queue, f.literals...)
		for _, named := range f.named {
			queue = append(queue, g.bodies(named)...)
		}
		for _, s := range g.stored {
			if slices.ContainsFunc(f.indirect, func(called *types.Signature) bool { return alike(called, s.signature) }) {
				queue = append(append(queue, s.literal), g.bodies(s.named)...)
			}
		}
	}
	return reached
}

// bodies returns a function's own, or those of every method that an interface's may stand for.
func (g *graph) bodies(named *types.Func) (bodies []*function) {
	if named == nil {
		return nil
	}
	if receiver := named.Signature().Recv(); receiver == nil || !types.IsInterface(receiver.Type()) {
		return []*function{g.declared[named.Origin().FullName()]}
	}
	for _, method := range g.methods[named.Name()] {
		if method.Signature().Params().Len() == named.Signature().Params().Len() {
			bodies = append(bodies, g.declared[method.FullName()])
		}
	}
	return bodies
}

func alike(a, b *types.Signature) bool {
	return types.Identical(a.Params(), b.Params()) && types.Identical(a.Results(), b.Results())
}
