package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// summary is all that the solver needs of a package. Its fields are exported for gob.
type summary struct {
	Path    string
	Imports []string
	// Borrowed marks a package of another module, which the user cannot edit.
	Borrowed  bool
	Functions []*function
	// TypeArgMethods are what a call on a type parameter may run.
	TypeArgMethods []method
	Silenced       []position
	BadComments    []finding
}

type function struct {
	Symbol symbol
	// Title names it in a trail. A wrapper that the compiler makes has none.
	Title    string
	Declared bool
	// Slots counts the values that can hold a pointer or a function.
	Slots            int
	Params, Captured []slot
	Result           slot
	Ops              []op
	// Hazards are findings if a step runs the function.
	Hazards []finding
}

// slot numbers a function's values from 1. Slot 0 stands for any that points to nothing.
type slot int

// path leads into a struct or tuple, as in "2/0/". The elements of an array share one.
type path string

const (
	mapKey   path = "k/"
	mapValue path = "v/"
)

type opcode uint8

const (
	opMove      opcode = iota // Dst.To = Src.From
	opAddress                 // Dst = &Src.From
	opLoad                    // Dst.To = (*Src).From
	opStore                   // (*Dst).To = Src
	opWrite                   // *Dst changes
	opNew                     // Dst = new, described by Text
	opGlobal                  // Dst = &Callee
	opClosure                 // Dst = Callee, capturing Args
	opBox                     // Dst = any(Src), of type Text, with Methods
	opUnbox                   // Dst.To = Src.(Text)
	opCall                    // Dst = Callee(Args)
	opCallValue               // Dst = Src(Args)
	opInvoke                  // Dst = Src.Callee(Args), on an interface
	opGeneric                 // Dst = Src.Callee(Args), on a type parameter
	opIterator                // Dst = an iterator that yields Src
	opCollector               // Dst = a yield function that adds to Src
)

type op struct {
	Code     opcode
	Dst, Src slot
	From, To path
	Args     []slot
	Callee   symbol
	// Text is also a call's first string, if it is constant, which names a system.
	Text string
	// PassesText marks a call whose first string comes from the function's own caller.
	PassesText bool
	Methods    []method
	At         position
}

// method is a member of a type's method set.
type method struct {
	Symbol symbol
	// Abstract marks the method of an interface, embedded or not.
	Abstract bool
	// Generic marks the method of a type parameter.
	Generic bool
	// Route leads from a value to the receiver, through embedded fields.
	Route []op
}

// summarizer holds what the functions of one package share while they are lowered.
type summarizer struct {
	*summary
	fset    *token.FileSet
	info    *types.Info
	pkg     *types.Package
	queue   []*ssa.Function
	queued  map[*ssa.Function]bool
	carries map[types.Type]bool
	// bare holds the package's fixed.Num constants that were declared as plain numbers.
	bare map[types.Object]bool
	// callStarts maps a call's bracket, which is where SSA places it, to its start.
	callStarts map[token.Pos]token.Pos
}

func summarize(fset *token.FileSet, pkg *types.Package, files []*ast.File, info *types.Info) *summary {
	s := &summarizer{
		summary: &summary{Path: pkg.Path()}, fset: fset, info: info, pkg: pkg,
		queued: map[*ssa.Function]bool{}, carries: map[types.Type]bool{}, bare: map[types.Object]bool{},
		callStarts: map[token.Pos]token.Pos{},
	}
	program := ssa.NewProgram(fset, 0)
	for _, imported := range pkg.Imports() {
		program.CreatePackage(imported, nil, nil, true)
		s.Imports = append(s.Imports, imported.Path())
	}
	built := program.CreatePackage(pkg, files, info, false)
	built.Build()

	s.enqueue(built.Func("init"))
	for _, file := range files {
		if s.inTest(file.Pos()) {
			continue
		}
		s.readSilences(fset, file)
		s.readBareConstants(file)
		s.readTypeArguments(file)
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				s.callStarts[call.Lparen] = call.Pos()
			}
		}
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				s.enqueue(program.FuncValue(info.Defs[decl.Name].(*types.Func)))
			}
		}
	}
	// Lowering a function queues its closures.
	for len(s.Functions) < len(s.queue) {
		s.Functions = append(s.Functions, s.lower(s.queue[len(s.Functions)]))
	}
	return s.summary
}

// inTest keeps tests out, whose systems write to captured variables in order to be watched.
func (s *summarizer) inTest(pos token.Pos) bool {
	return strings.HasSuffix(s.fset.Position(pos).Filename, "_test.go")
}

func (s *summarizer) enqueue(fn *ssa.Function) {
	if fn != nil && len(fn.Blocks) > 0 && !s.queued[fn] && !s.inTest(fn.Pos()) {
		s.queued[fn] = true
		s.queue = append(s.queue, fn)
	}
}

// refer names a function, and has it lowered if its code is here.
func (s *summarizer) refer(fn *ssa.Function) symbol {
	if origin := fn.Origin(); origin != nil {
		fn = origin
	}
	object, _ := fn.Object().(*types.Func)
	// A package may have many functions named init, which SSA numbers.
	if object != nil && !isWrapper(fn) && !strings.HasPrefix(fn.Name(), "init#") {
		return symbolOf(object)
	}
	s.enqueue(fn)
	return symbol{Package: s.Path, Name: fn.String()}
}

func isWrapper(fn *ssa.Function) bool {
	return strings.HasSuffix(fn.Name(), "$bound") || strings.HasSuffix(fn.Name(), "$thunk") || strings.HasPrefix(fn.Synthetic, "wrapper")
}

func symbolOf(fn *types.Func) symbol {
	s := symbol{Name: fn.Name()}
	if fn.Pkg() != nil {
		s.Package = fn.Pkg().Path()
	}
	if receiver := fn.Signature().Recv(); receiver != nil {
		t, _ := pointee(receiver.Type())
		s.Receiver = "interface"
		if named, ok := types.Unalias(t).(*types.Named); ok {
			s.Receiver = named.Obj().Name()
		}
	}
	return s
}

func (s *summarizer) readTypeArguments(file *ast.File) {
	for node := range ast.Preorder(file) {
		name, _ := node.(*ast.Ident)
		instance, ok := s.info.Instances[name]
		if !ok {
			continue
		}
		generic, ok := s.info.Uses[name].Type().(interface{ TypeParams() *types.TypeParamList })
		if !ok {
			continue
		}
		for i := range min(generic.TypeParams().Len(), instance.TypeArgs.Len()) {
			constraint, argument := generic.TypeParams().At(i).Underlying().(*types.Interface), instance.TypeArgs.At(i)
			if constraint.NumMethods() == 0 || isTypeParam(argument) {
				continue
			}
			for _, m := range methodsOf(argument) {
				if slices.ContainsFunc(slices.Collect(constraint.Methods()), func(f *types.Func) bool { return f.Name() == m.Symbol.Name }) {
					s.TypeArgMethods = append(s.TypeArgMethods, m)
				}
			}
		}
	}
}

func methodsOf(t types.Type) []method {
	var methods []method
	for selection := range types.NewMethodSet(t).Methods() {
		fn := selection.Obj().(*types.Func)
		receiver := fn.Signature().Recv().Type()
		m := method{Symbol: symbolOf(fn), Abstract: types.IsInterface(receiver), Generic: isTypeParam(t)}
		current, indirect := pointee(t)
		for _, index := range selection.Index()[:len(selection.Index())-1] {
			field, isPointer := pointee(current.Underlying().(*types.Struct).Field(index).Type())
			step := op{Code: opMove, From: part(index)}
			if indirect {
				step.Code = opAddress
				if isPointer {
					step.Code = opLoad
				}
			}
			m.Route = append(m.Route, step)
			current, indirect = field, indirect || isPointer
		}
		if _, wantsPointer := pointee(receiver); indirect && !wantsPointer {
			m.Route = append(m.Route, op{Code: opLoad})
		}
		methods = append(methods, m)
	}
	return methods
}
