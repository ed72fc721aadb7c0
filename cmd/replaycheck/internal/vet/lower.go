package vet

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// lowerer reduces one function to the ops that move pointers and functions.
type lowerer struct {
	*summarizer
	out   *function
	slots map[ssa.Value]slot
	// at is the latest position seen, since not every instruction has one.
	at position
}

func (s *summarizer) lower(fn *ssa.Function) *function {
	l := &lowerer{summarizer: s, out: &function{Symbol: s.refer(fn)}, slots: map[ssa.Value]slot{}}
	wrapper := isWrapper(fn)
	if !wrapper {
		l.at = positionOf(s.fset, fn.Pos())
	}
	switch syntax := fn.Syntax().(type) {
	case *ast.FuncDecl:
		if !wrapper {
			l.out.Title, l.out.Declared, l.out.Hazards = l.out.Symbol.String(), true, s.hazards(syntax.Body)
		}
	case *ast.FuncLit:
		l.out.Title, l.out.Hazards = "func at "+positionOf(s.fset, syntax.Pos()).short(), s.hazards(syntax.Body)
	case nil:
		l.out.Declared = fn.Name() == "init" && !wrapper
	}
	l.out.Result = l.fresh()
	for _, p := range fn.Params {
		l.out.Params = append(l.out.Params, l.slot(p))
	}
	for _, v := range fn.FreeVars {
		l.out.Captured = append(l.out.Captured, l.slot(v))
	}
	for _, block := range fn.Blocks {
		for _, instruction := range block.Instrs {
			if pos := instruction.Pos(); pos.IsValid() && !wrapper {
				l.at = positionOf(s.fset, cmp.Or(s.callStarts[pos], pos))
			}
			l.instruction(instruction)
		}
	}
	return l.out
}

func (l *lowerer) fresh() slot {
	l.out.Slots++
	return slot(l.out.Slots)
}

func (l *lowerer) slot(v ssa.Value) slot {
	if _, isConstant := v.(*ssa.Const); isConstant || !l.canPoint(v.Type()) {
		return 0
	}
	if known, ok := l.slots[v]; ok {
		return known
	}
	s := l.fresh()
	l.slots[v] = s
	switch v := v.(type) {
	case *ssa.Global:
		l.emit(op{Code: opGlobal, Dst: s, Callee: symbol{Package: v.Object().Pkg().Path(), Name: v.Name()}})
	case *ssa.Function:
		l.emit(op{Code: opClosure, Dst: s, Callee: l.refer(v)})
	}
	return s
}

func (l *lowerer) slotsOf(values []ssa.Value) []slot {
	slots := make([]slot, len(values))
	for i, v := range values {
		slots[i] = l.slot(v)
	}
	return slots
}

func (l *lowerer) emit(o op) {
	switch o.Code {
	case opMove, opAddress, opLoad, opStore, opUnbox:
		if o.Dst == 0 || o.Src == 0 {
			return
		}
	default:
		o.At = l.at
	}
	l.out.Ops = append(l.out.Ops, o)
}

func (l *lowerer) move(dst, src ssa.Value) {
	l.emit(op{Code: opMove, Dst: l.slot(dst), Src: l.slot(src)})
}

func (l *lowerer) write(address slot, to path, value slot) {
	l.emit(op{Code: opWrite, Dst: address})
	l.emit(op{Code: opStore, Dst: address, To: to, Src: value})
}

func (l *lowerer) allocate(dst slot) { l.emit(op{Code: opNew, Dst: dst}) }

func firstIf(tuple bool) path {
	if tuple {
		return part(0)
	}
	return ""
}

func (l *lowerer) instruction(instruction ssa.Instruction) {
	switch v := instruction.(type) {
	case *ssa.Alloc:
		l.emit(op{Code: opNew, Dst: l.slot(v), Text: variableName(v)})
	case *ssa.MakeMap, *ssa.MakeSlice, *ssa.MakeChan:
		l.allocate(l.slot(v.(ssa.Value)))
	case *ssa.MakeClosure:
		l.emit(op{Code: opClosure, Dst: l.slot(v), Callee: l.refer(v.Fn.(*ssa.Function)), Args: l.slotsOf(v.Bindings)})
	case *ssa.MakeInterface:
		l.box(v, v.X)
	case *ssa.TypeAssert:
		o := op{Code: opUnbox, Dst: l.slot(v), To: firstIf(v.CommaOk), Src: l.slot(v.X), Text: typeName(v.AssertedType)}
		if types.IsInterface(v.AssertedType) && !isTypeParam(v.AssertedType) {
			o.Code = opMove
		}
		l.emit(o)
	case *ssa.ChangeType:
		if isTypeParam(v.X.Type()) && types.IsInterface(v.Type()) && !isTypeParam(v.Type()) {
			l.box(v, v.X)
		}
		l.move(v, v.X)
	case *ssa.ChangeInterface, *ssa.Convert, *ssa.MultiConvert, *ssa.SliceToArrayPointer, *ssa.Index, *ssa.IndexAddr:
		l.move(v.(ssa.Value), *v.Operands(nil)[0])
	case *ssa.Slice:
		if !isZero(v.Max) {
			l.move(v, v.X)
		}
	case *ssa.Phi:
		for _, edge := range v.Edges {
			l.move(v, edge)
		}
	case *ssa.Field:
		l.emit(op{Code: opMove, Dst: l.slot(v), Src: l.slot(v.X), From: part(v.Field)})
	case *ssa.Extract:
		if next, ok := v.Tuple.(*ssa.Next); ok {
			from := mapValue
			if v.Index == 1 {
				from = mapKey
			}
			l.emit(op{Code: opLoad, Dst: l.slot(v), Src: l.slot(next.Iter.(*ssa.Range).X), From: from})
		} else {
			l.emit(op{Code: opMove, Dst: l.slot(v), Src: l.slot(v.Tuple), From: part(v.Index)})
		}
	case *ssa.FieldAddr:
		l.emit(op{Code: opAddress, Dst: l.slot(v), Src: l.slot(v.X), From: part(v.Field)})
	case *ssa.UnOp:
		if (v.Op == token.MUL || v.Op == token.ARROW) && !isInitGuard(v.X) {
			l.emit(op{Code: opLoad, Dst: l.slot(v), To: firstIf(v.CommaOk), Src: l.slot(v.X)})
		}
	case *ssa.Lookup:
		l.emit(op{Code: opLoad, Dst: l.slot(v), To: firstIf(v.CommaOk), Src: l.slot(v.X), From: mapValue})
	case *ssa.Store:
		if !isInitGuard(v.Addr) {
			l.write(l.slot(v.Addr), "", l.slot(v.Val))
		}
	case *ssa.MapUpdate:
		l.write(l.slot(v.Map), mapValue, l.slot(v.Value))
		l.emit(op{Code: opStore, Dst: l.slot(v.Map), To: mapKey, Src: l.slot(v.Key)})
	case *ssa.Send:
		l.emit(op{Code: opStore, Dst: l.slot(v.Chan), Src: l.slot(v.X)})
	case *ssa.Return:
		for i, result := range v.Results {
			o := op{Code: opMove, Dst: l.out.Result, Src: l.slot(result)}
			if len(v.Results) > 1 {
				o.To = part(i)
			}
			l.emit(o)
		}
	case ssa.CallInstruction:
		l.call(v)
	}
}

func isInitGuard(v ssa.Value) bool {
	global, ok := v.(*ssa.Global)
	return ok && global.Object() == nil
}

func isZero(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value != nil && constant.Sign(c.Value) == 0
}

func variableName(v *ssa.Alloc) string {
	switch v.Comment {
	case "complit", "new", "slicelit", "makeslice", "varargs":
		return ""
	}
	return v.Comment
}

func (l *lowerer) box(dst, src ssa.Value) {
	l.emit(op{Code: opBox, Dst: l.slot(dst), Src: l.slot(src), Text: typeName(src.Type()), Methods: methodsOf(src.Type())})
}

func (l *lowerer) call(instruction ssa.CallInstruction) {
	call := instruction.Common()
	o := op{Args: l.slotsOf(call.Args)}
	o.Text, o.PassesText = firstString(call.Args)
	if result := instruction.Value(); result != nil {
		o.Dst = l.slot(result)
	}
	if call.IsInvoke() {
		o.Code, o.Src, o.Callee = opInvoke, l.slot(call.Value), symbolOf(call.Method)
		if isTypeParam(call.Value.Type()) {
			o.Code = opGeneric
		}
		l.emit(o)
		return
	}
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		l.builtin(callee.Name(), call.Args, o.Dst)
		return
	case *ssa.Function:
		o.Code, o.Callee = opCall, l.refer(callee)
		switch o.Callee.Package {
		case "slices", "maps", "cmp":
			l.collection(o, call)
		}
	default:
		o.Code, o.Src = opCallValue, l.slot(callee)
	}
	l.emit(o)
}

func firstString(args []ssa.Value) (text string, isParameter bool) {
	for _, arg := range args {
		if c, ok := arg.(*ssa.Const); ok && c.Value != nil && c.Value.Kind() == constant.String {
			return constant.StringVal(c.Value), false
		}
		if isBasic(arg.Type(), types.IsString) {
			_, isParameter = arg.(*ssa.Parameter)
			break
		}
	}
	return "", isParameter
}

func (l *lowerer) builtin(name string, args []ssa.Value, dst slot) {
	switch name {
	case "append":
		// Appending to s[:n] overwrites what s holds. Other appends touch only spare room.
		if slice, ok := args[0].(*ssa.Slice); ok && slice.High != nil && slice.Max == nil {
			l.emit(op{Code: opWrite, Dst: l.slot(slice)})
		}
		grown := l.fresh()
		l.allocate(grown)
		l.emit(op{Code: opMove, Dst: dst, Src: grown})
		l.emit(op{Code: opMove, Dst: dst, Src: l.slot(args[0])})
		for _, arg := range args {
			l.emit(op{Code: opStore, Dst: grown, Src: l.elements(arg)})
		}
	case "copy":
		l.write(l.slot(args[0]), "", l.elements(args[1]))
	case "delete", "clear":
		l.emit(op{Code: opWrite, Dst: l.slot(args[0])})
	case "ssa:wrapnilchk":
		l.emit(op{Code: opMove, Dst: dst, Src: l.slot(args[0])})
	}
}

func (l *lowerer) elements(slice ssa.Value) slot {
	elements := l.fresh()
	l.emit(op{Code: opLoad, Dst: elements, Src: l.slot(slice)})
	return elements
}

// collection stands in for the generic functions of slices, maps and cmp: the
// elements of any argument may reach any callback, and the result.
func (l *lowerer) collection(o op, call *ssa.CallCommon) {
	pool := l.fresh()
	for i, arg := range call.Args {
		switch t, src := arg.Type(), o.Args[i]; {
		case o.Callee.is("Concat"):
			l.emit(op{Code: opLoad, Dst: pool, Src: l.elements(arg)})
		case is[*types.Slice](t):
			l.emit(op{Code: opLoad, Dst: pool, Src: src})
		case is[*types.Map](t):
			l.emit(op{Code: opLoad, Dst: pool, Src: src, From: mapKey})
			if !o.Callee.is("Keys") {
				l.emit(op{Code: opLoad, Dst: pool, Src: src, From: mapValue})
			}
		case strings.HasPrefix(typeName(t), "iter.Seq"):
			yield := l.fresh()
			l.emit(op{Code: opCollector, Dst: yield, Src: pool})
			l.emit(op{Code: opCallValue, Src: src, Args: []slot{yield}})
		case is[*types.Signature](t):
			l.emit(op{Code: opCallValue, Src: src, Args: []slot{pool, pool}})
		default:
			l.emit(op{Code: opMove, Dst: pool, Src: src})
		}
	}
	if o.Callee.is("Copy") {
		l.emit(op{Code: opStore, Dst: o.Args[0], To: mapValue, Src: pool})
	}
	if o.Dst == 0 {
		return
	}
	switch t := call.Signature().Results().At(0).Type(); {
	case o.Callee.is("Or", "MinFunc", "MaxFunc"):
		l.emit(op{Code: opMove, Dst: o.Dst, Src: pool})
	case is[*types.Slice](t):
		l.allocate(o.Dst)
		l.emit(op{Code: opStore, Dst: o.Dst, Src: pool})
	case is[*types.Map](t):
		l.allocate(o.Dst)
		l.emit(op{Code: opStore, Dst: o.Dst, To: mapKey, Src: pool})
		l.emit(op{Code: opStore, Dst: o.Dst, To: mapValue, Src: pool})
	default:
		l.emit(op{Code: opIterator, Dst: o.Dst, Src: pool})
	}
}
