package vet

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// lowerer reduces one function to the ops that move values.
type lowerer struct {
	*summarizer
	out     *function
	slots   map[ssa.Value]slot
	scalars int
	// at and pos are the latest position seen, since not every instruction has one.
	at       position
	pos      token.Pos
	block    *ssa.BasicBlock
	branches *branches
}

func (s *summarizer) lower(fn *ssa.Function) *function {
	l := &lowerer{summarizer: s, out: &function{Symbol: s.refer(fn)}, slots: map[ssa.Value]slot{}, block: fn.Blocks[0], branches: branchesOf(fn)}
	wrapper := isWrapper(fn)
	if !wrapper {
		l.at = positionOf(s.fset, fn.Pos())
		l.readSyntax(fn)
	}
	l.out.Result = l.fresh()
	for _, p := range fn.Params {
		l.out.Params = append(l.out.Params, l.slot(p))
		l.out.ParamTypes = append(l.out.ParamTypes, typeName(p.Type()))
	}
	for _, v := range fn.FreeVars {
		l.out.Captured = append(l.out.Captured, l.slot(v))
	}
	l.out.Blocks = l.branches.blocks()
	for _, l.block = range fn.Blocks {
		for _, instruction := range l.block.Instrs {
			if pos := placeOf(instruction); pos.IsValid() && !wrapper {
				l.pos, l.at = pos, positionOf(s.fset, cmp.Or(s.callStarts[pos], pos))
			}
			l.instruction(instruction)
		}
	}
	l.offer(fn)
	return l.out
}

func (l *lowerer) readSyntax(fn *ssa.Function) {
	results := fn.Signature.Results()
	l.out.Returns = results.Len() > 0 && !isError(results.At(0).Type())
	switch syntax := fn.Syntax().(type) {
	case *ast.FuncDecl:
		l.out.Title, l.out.Declared = l.out.Symbol.String(), true
		l.out.ReturnsGame = fn.Name() == "Game" && len(fn.Params) == 0 && l.out.Returns && typeName(results.At(0).Type()) == gameType
		l.scan(syntax.Body)
	case *ast.FuncLit:
		l.out.Title = "func at " + l.at.short()
		l.scan(syntax.Body)
	case *ast.RangeStmt:
		l.out.LoopBody = true
	case nil:
		if fn.Name() == "init" {
			l.out.Declared = true
			l.out.Order = l.mapOrderOf(l.variables, nil)
		}
	}
	if cursor, ok := l.cursors[fn.Syntax()]; ok {
		l.out.Order = l.mapOrderOf(slices.Collect(cursor.Children()), fn.Params)
	}
}

// placeOf gives a load, which often has no position, that of its first use.
func placeOf(instruction ssa.Instruction) token.Pos {
	switch v := instruction.(type) {
	case *ssa.Phi:
		return token.NoPos
	case *ssa.UnOp:
		if users := *v.Referrers(); !v.Pos().IsValid() && len(users) > 0 {
			return placeOf(users[0])
		}
	}
	return instruction.Pos()
}

func (l *lowerer) fresh() slot {
	l.out.Slots++
	return slot(l.out.Slots)
}

func (l *lowerer) scalar() slot {
	l.scalars++
	return slot(-l.scalars)
}

func (l *lowerer) slot(v ssa.Value) slot {
	if _, isConstant := v.(*ssa.Const); isConstant || v == nil {
		return l.machineConstant(v)
	}
	if known, ok := l.slots[v]; ok {
		return known
	}
	s := l.scalar()
	if l.canPoint(v.Type()) {
		s = l.fresh()
	}
	l.slots[v] = s
	switch v := v.(type) {
	case *ssa.Global:
		l.emit(op{Code: opGlobal, Dst: s, Callee: symbol{Package: v.Object().Pkg().Path(), Name: v.Name()}})
	case *ssa.Function:
		l.emit(op{Code: opClosure, Dst: s, Callee: l.refer(v), Numeric: numericOf(v)})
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
	}
	if o.Code != opMove && o.Code != opAddress && o.Code != opMix {
		o.At = cmp.Or(o.At, l.at)
	}
	o.Pos, o.Block = cmp.Or(o.Pos, l.pos), l.block.Index
	l.out.Ops = append(l.out.Ops, o)
}

func (l *lowerer) move(dst, src ssa.Value) {
	l.emit(op{Code: opMove, Dst: l.slot(dst), Src: l.slot(src)})
}

func (l *lowerer) mix(dst slot, from ...slot) {
	if from = slices.DeleteFunc(from, func(s slot) bool { return s == 0 }); len(from) > 0 {
		l.emit(op{Code: opMix, Dst: dst, Args: from})
	}
}

func (l *lowerer) write(address ssa.Value, value slot, how access) {
	l.emit(op{Code: opWrite, Dst: l.slot(address), Access: how})
	l.emit(op{Code: opStore, Dst: l.slot(address), Src: value, Access: how})
}

// keys stands for which keys a map has.
func (l *lowerer) keys(m ssa.Value, how access) slot {
	keys := l.scalar()
	l.emit(op{Code: opLoad, Dst: keys, Src: l.slot(m), From: mapKey, Access: how})
	return keys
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
		if made, ok := v.(*ssa.MakeSlice); ok {
			l.mix(l.slot(made), l.slot(made.Len))
		}
	case *ssa.If:
		l.out.Blocks[l.block.Index].Test = l.slot(v.Cond)
	case *ssa.BinOp:
		l.mix(l.slot(v), l.slot(v.X), l.slot(v.Y))
		l.fusedFloats(v)
	case *ssa.Next:
		source := v.Iter.(*ssa.Range).X
		if v.IsString {
			l.mix(l.slot(v), l.slot(source))
		} else {
			l.mix(l.slot(v), l.keys(source, l.accessOf(source)))
		}
	case *ssa.MakeClosure:
		l.emit(op{Code: opClosure, Dst: l.slot(v), Callee: l.refer(v.Fn.(*ssa.Function)), Args: l.slotsOf(v.Bindings), Numeric: numericOf(v.Fn.(*ssa.Function))})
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
		operands := v.Operands(nil)
		l.move(v.(ssa.Value), *operands[0])
		if len(operands) > 1 {
			l.mix(l.slot(v.(ssa.Value)), l.slot(*operands[1]))
		}
		if conversion, ok := v.(*ssa.Convert); ok && is[*types.Slice](conversion.X.Type()) {
			l.mix(l.slot(conversion), l.elements(conversion.X))
		} else if ok && is[*types.Slice](conversion.Type()) {
			l.allocate(l.slot(conversion))
		}
	case *ssa.Slice:
		if !isZero(v.Max) {
			l.move(v, v.X)
		}
		l.mix(l.slot(v), l.slot(v.Low), l.slot(v.High))
	case *ssa.Phi:
		for _, edge := range v.Edges {
			l.move(v, edge)
		}
		l.emit(op{Code: opPhi, Dst: l.slot(v), Args: l.slotsOf(l.branches.choosing(l.block)), Pos: v.Pos()})
	case *ssa.Field:
		l.emit(op{Code: opMove, Dst: l.slot(v), Src: l.slot(v.X), From: part(v.Field)})
	case *ssa.Extract:
		if next, ok := v.Tuple.(*ssa.Next); ok {
			l.mix(l.slot(v), l.slot(next))
			if source := next.Iter.(*ssa.Range).X; !next.IsString && v.Index > 0 {
				l.emit(op{Code: opLoad, Dst: l.slot(v), Src: l.slot(source), From: []path{mapKey, mapValue}[v.Index-1], Access: l.accessOf(source)})
			}
		} else {
			l.emit(op{Code: opMove, Dst: l.slot(v), Src: l.slot(v.Tuple), From: part(v.Index)})
		}
	case *ssa.FieldAddr:
		l.emit(op{Code: opAddress, Dst: l.slot(v), Src: l.slot(v.X), From: part(v.Field)})
	case *ssa.UnOp:
		if v.Op != token.MUL && v.Op != token.ARROW {
			l.mix(l.slot(v), l.slot(v.X))
		} else if !isInitGuard(v.X) {
			l.emit(op{Code: opLoad, Dst: l.slot(v), To: firstIf(v.CommaOk), Src: l.slot(v.X), Receives: v.Op == token.ARROW, Access: l.loadOf(v, v.X, nil)})
		}
	case *ssa.Lookup:
		l.emit(op{Code: opLoad, Dst: l.slot(v), To: firstIf(v.CommaOk), Src: l.slot(v.X), From: mapValue, Access: l.loadOf(v, v.X, v.Index)})
		l.mix(l.slot(v), l.slot(v.Index), l.keys(v.X, l.loadOf(v, v.X, v.Index)))
	case *ssa.Store:
		if !isInitGuard(v.Addr) {
			l.write(v.Addr, l.slot(v.Val), l.storeOf(v.Addr, nil, v.Val))
		}
	case *ssa.MapUpdate:
		how := l.storeOf(v.Map, v.Key, v.Value)
		l.emit(op{Code: opWrite, Dst: l.slot(v.Map), Args: []slot{l.slot(v.Key)}, Access: how})
		l.emit(op{Code: opStore, Dst: l.slot(v.Map), To: mapValue, Src: l.slot(v.Value), Access: how})
		l.emit(op{Code: opStore, Dst: l.slot(v.Map), To: mapKey, Src: l.slot(v.Key), Access: how})
	case *ssa.Send:
		l.emit(op{Code: opStore, Dst: l.slot(v.Chan), Src: l.slot(v.X)})
	case *ssa.Select:
		for _, state := range v.States {
			l.mix(l.slot(v), l.elements(state.Chan))
		}
	case *ssa.Return:
		for i, result := range v.Results {
			o := op{Code: opMove, Dst: l.out.Result, Src: l.slot(result)}
			if len(v.Results) > 1 {
				o.To = part(i)
			}
			l.emit(o)
			// What comes with an error is not used.
			if isError(result.Type()) || !fails(l.block) {
				l.emit(op{Code: opReturn, Dst: o.Dst, To: o.To})
			}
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
	// Whoever gets the interface may call its methods.
	if methods, ok := dst.Type().Underlying().(*types.Interface); ok && methods.NumMethods() > 0 {
		l.emit(op{Code: opOffer, Src: l.slot(src), Text: typeName(src.Type())})
	}
}
