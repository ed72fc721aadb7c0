package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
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
	// LoopBody marks the body of a range over an iterator, which the compiler makes a function of.
	LoopBody bool
	// Returns is set if it has a result other than an error, and ReturnsGame if it has the shape that replaycheck calls.
	Returns, ReturnsGame bool
	// Slots counts the values that can hold a pointer or a function.
	Slots            int
	Params, Captured []slot
	// ParamTypes holds the typeName of each parameter.
	ParamTypes []string
	Result     slot
	Ops        []op
	Blocks     []block
	// Hazards are findings if a step runs the function.
	Hazards []finding
	// Arithmetic holds the type arguments with which its generic arithmetic is wrong.
	Arithmetic numeric
	Order      mapOrder
}

func (f *function) has(matches func(op) bool) bool { return slices.ContainsFunc(f.Ops, matches) }

// slot numbers a function's values: from 1 up those that can hold a pointer or a
// function, and from -1 down the others. Slot 0 stands for any constant.
type slot int

// path leads into a struct or tuple, as in "2/0/". The elements of an array share one.
type path string

const (
	mapKey   path = "k/"
	mapValue path = "v/"
)

type opcode uint8

const (
	opMove        opcode = iota // Dst.To = Src.From
	opAddress                   // Dst = &Src.From
	opLoad                      // Dst.To = (*Src).From
	opStore                     // (*Dst).To = Src
	opWrite                     // (*Dst).To changes, at the key in Args
	opNew                       // Dst = new, described by Text
	opGlobal                    // Dst = &Callee
	opClosure                   // Dst = Callee, capturing Args
	opBox                       // Dst = any(Src), of type Text, with Methods
	opUnbox                     // Dst.To = Src.(Text)
	opCall                      // Dst = Callee(Args)
	opCallValue                 // Dst = Src(Args)
	opInvoke                    // Dst = Src.Callee(Args), on an interface
	opGeneric                   // Dst = Src.Callee(Args), on a type parameter
	opIterator                  // Dst = an iterator that yields Src
	opCollector                 // Dst = a yield function that adds to Src
	opGetter                    // Dst = a function that returns Src
	opOffer                     // Src, of type Text, is handed to callers
	opOfferResult               // opOffer, if no checked code calls the function
	opMix                       // Dst is computed from Args
	opPhi                       // Dst is one of several values, as the tests in Args decide
	opReturn                    // Dst.To is returned if Block runs
	opVaries                    // Dst differs between machines, for the reason in Kind and Text
)

func (c opcode) calls() bool { return opCall <= c && c <= opGeneric }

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
	// Pos finds the op in the spans of its own function. That of a phi is its variable's.
	Pos   token.Pos
	Block int
	Kind  kind
	// Results are the parts of a call's result that can point, errors aside.
	Results []path
	// OnGame marks a call that is given a game or a world, and Async one in a go statement.
	OnGame, Async bool
	// Receives marks a load from a channel.
	Receives bool
	// Numeric describes the callee's type arguments.
	Numeric numeric
	Access  access
}

func (o op) touchesGame() bool { return o.OnGame || o.Callee.makesGame() }

// method is a member of a type's method set.
type method struct {
	Symbol symbol
	// Abstract marks the method of an interface, embedded or not.
	Abstract bool
	// Generic marks the method of a type parameter.
	Generic bool
	// Route leads from a value to the receiver, through embedded fields.
	Route   []op
	Numeric numeric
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
	// cursors finds the syntax of each function, and variables holds that of the package's variables.
	cursors   map[ast.Node]inspector.Cursor
	variables []inspector.Cursor
	// values holds what each variable or constant is declared as.
	values map[types.Object]ast.Expr
	// machineTypes holds the reason for each constant that markMachineConstants has marked.
	machineTypes     map[types.Type]finding
	machineConstants map[*types.Const]string
	loops            map[*ast.RangeStmt]*loop
}

func summarize(fset *token.FileSet, pkg *types.Package, files []*ast.File, info *types.Info) *summary {
	s := &summarizer{
		summary: &summary{Path: pkg.Path()}, fset: fset, info: info, pkg: pkg,
		queued: map[*ssa.Function]bool{}, carries: map[types.Type]bool{}, bare: map[types.Object]bool{},
		callStarts: map[token.Pos]token.Pos{}, cursors: map[ast.Node]inspector.Cursor{}, values: map[types.Object]ast.Expr{},
		machineTypes: map[types.Type]finding{}, machineConstants: map[*types.Const]string{}, loops: map[*ast.RangeStmt]*loop{},
	}
	s.index(files)
	program := ssa.NewProgram(fset, 0)
	for _, imported := range pkg.Imports() {
		program.CreatePackage(imported, nil, nil, true)
		s.Imports = append(s.Imports, imported.Path())
	}
	built := program.CreatePackage(pkg, files, s.markMachineConstants(files), false)
	built.Build()

	s.enqueue(built.Func("init"))
	for _, file := range files {
		if s.inTest(file.Pos()) {
			continue
		}
		s.readSilences(fset, file)
		s.readBareConstants(file)
		s.readTypeArguments(file)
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

func (s *summarizer) index(files []*ast.File) {
	for cursor := range inspector.New(files).Root().Preorder() {
		switch n := cursor.Node().(type) {
		case *ast.CallExpr:
			s.callStarts[n.Lparen] = n.Pos()
		case *ast.FuncDecl, *ast.FuncLit:
			s.cursors[n] = cursor
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				if name, ok := target.(*ast.Ident); ok && s.info.Defs[name] != nil && len(n.Rhs) == len(n.Lhs) {
					s.values[s.info.Defs[name]] = n.Rhs[i]
				}
			}
		case *ast.ValueSpec:
			if len(n.Values) == len(n.Names) {
				for i, name := range n.Names {
					s.values[s.info.Defs[name]] = n.Values[i]
				}
			}
			if _, topLevel := cursor.Parent().Parent().Node().(*ast.File); topLevel && !s.inTest(n.Pos()) {
				s.variables = append(s.variables, cursor)
			}
		}
	}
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
		m := method{Symbol: symbolOf(fn), Abstract: types.IsInterface(receiver), Generic: isTypeParam(t), Numeric: numericOfReceiver(receiver)}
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
