package vet

import (
	"go/constant"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

func (l *lowerer) call(instruction ssa.CallInstruction) {
	call := instruction.Common()
	o := op{Args: l.slotsOf(call.Args)}
	o.Text, o.PassesText = firstString(call.Args)
	if result := instruction.Value(); result != nil {
		o.Dst, o.Results = l.slot(result), l.pointingResults(call.Signature())
	}
	_, o.Async = instruction.(*ssa.Go)
	o.OnGame = slices.ContainsFunc(call.Args, func(arg ssa.Value) bool { return isGameHandle(arg.Type()) })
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
		o.Code, o.Callee, o.Numeric = opCall, l.refer(callee), numericOf(callee)
		if l.standIn(&o, call) {
			return
		}
	default:
		o.Code, o.Src = opCallValue, l.slot(callee)
	}
	l.emit(o)
}

func (l *lowerer) pointingResults(signature *types.Signature) []path {
	var paths []path
	results := signature.Results()
	for i := range results.Len() {
		if t := results.At(i).Type(); l.canPoint(t) && !isError(t) {
			paths = append(paths, part(i))
		}
	}
	if results.Len() == 1 && len(paths) == 1 {
		return []path{""}
	}
	return paths
}

// standIn adds what a library function does with pointers, and reports whether that is all it does.
func (l *lowerer) standIn(o *op, call *ssa.CallCommon) bool {
	switch callee := o.Callee; {
	case callee.Package == "slices", callee.Package == "maps", callee.Package == "cmp":
		l.collection(*o, call)
		o.Results = nil
	case callee == symbol{"sync", "", "OnceFunc"}:
		l.emit(op{Code: opMove, Dst: o.Dst, Src: o.Args[0]})
		return true
	case callee.Package == "sync" && callee.starts("OnceValue"):
		// The value is kept for good, so it is as if made here.
		value := l.fresh()
		l.emit(op{Code: opCallValue, Dst: value, Src: o.Args[0], Results: l.pointingResults(call.Args[0].Type().Underlying().(*types.Signature))})
		l.emit(op{Code: opGetter, Dst: o.Dst, Src: value})
		return true
	case callee.Package == "sync/atomic" && (callee.Receiver == "Pointer" || callee.Receiver == "Value"):
		l.emit(op{Code: opLoad, Dst: o.Dst, Src: o.Args[0]})
		if len(o.Args) > 1 {
			l.emit(op{Code: opStore, Dst: o.Args[0], Src: o.Args[len(o.Args)-1]})
		}
	case callee.Package == "bytes" && callee.Receiver == "" && callee.starts("Trim", "NewBuffer"):
		l.emit(op{Code: opMove, Dst: o.Dst, Src: o.Args[0]})
	case callee.Package == "bytes" && callee.Receiver == "" && callee.is("Split", "SplitN", "SplitAfter", "Fields"):
		l.allocate(o.Dst)
		l.emit(op{Code: opStore, Dst: o.Dst, Src: o.Args[0]})
	}
	if o.Callee.starts("Append") && slices.Contains([]string{"slices", "strconv", "fmt", "encoding/binary", "unicode/utf8"}, o.Callee.Package) {
		if i := slices.IndexFunc(call.Args, func(arg ssa.Value) bool { return is[*types.Slice](arg.Type()) }); i >= 0 {
			l.appendTo(o.Dst, call.Args[i])
		}
	}
	return false
}

func (l *lowerer) appendTo(dst slot, base ssa.Value) {
	// Appending to s[:n] overwrites what s holds. Other appends touch only spare room.
	if slice, ok := base.(*ssa.Slice); ok && slice.High != nil && slice.Max == nil {
		l.emit(op{Code: opWrite, Dst: l.slot(slice), Access: l.accessOf(slice)})
	}
	l.emit(op{Code: opMove, Dst: dst, Src: l.slot(base)})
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
		l.appendTo(dst, args[0])
		l.mix(dst, l.slot(args[1]))
		grown := l.fresh()
		l.allocate(grown)
		l.emit(op{Code: opMove, Dst: dst, Src: grown})
		for _, arg := range args {
			l.emit(op{Code: opStore, Dst: grown, Src: l.elements(arg)})
		}
	case "copy":
		l.write(args[0], l.elements(args[1]), l.accessOf(args[0]))
		l.mix(dst, l.slotsOf(args)...)
	case "delete", "clear":
		how := l.accessOf(args[0])
		how.Merge = mergeDelete
		l.emit(op{Code: opWrite, Dst: l.slot(args[0]), Args: l.slotsOf(args[1:]), Access: how})
	case "ssa:wrapnilchk":
		l.emit(op{Code: opMove, Dst: dst, Src: l.slot(args[0])})
	default:
		l.mix(dst, l.slotsOf(args)...)
		if name == "len" && is[*types.Map](args[0].Type()) {
			l.mix(dst, l.keys(args[0], l.accessOf(args[0])))
		}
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
			yielded := l.scalar()
			l.emit(op{Code: opLoad, Dst: yielded, Src: yield})
			l.emit(op{Code: opMix, Dst: o.Dst, Args: []slot{yielded}})
		case is[*types.Signature](t):
			l.emit(op{Code: opCallValue, Src: src, Args: []slot{pool, pool}})
		default:
			l.emit(op{Code: opMove, Dst: pool, Src: src})
		}
	}
	if o.Callee.is("Copy") {
		l.emit(op{Code: opStore, Dst: o.Args[0], To: mapValue, Src: pool})
	}
	if len(o.Results) == 0 {
		return
	}
	if o.Callee.is("Grow", "Clip", "Insert", "Replace") || o.Callee.starts("Delete", "Compact") {
		l.emit(op{Code: opMove, Dst: o.Dst, Src: o.Args[0]})
	}
	switch t := call.Signature().Results().At(0).Type(); {
	case o.Callee.is("Or", "MinFunc", "MaxFunc"):
		l.emit(op{Code: opMove, Dst: o.Dst, Src: pool})
	case o.Callee.is("Chunk"):
		l.emit(op{Code: opIterator, Dst: o.Dst, Src: o.Args[0]})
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
