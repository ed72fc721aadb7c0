package vet

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// maxOfferDepth is how many fields and pointers lead from an exported value to one that is offered.
const maxOfferDepth = 4

// offer marks what an exported function or variable hands to code that is not checked,
// which may pass it back to any function that nothing else calls.
func (l *lowerer) offer(fn *ssa.Function) {
	if !l.out.Declared {
		return
	}
	if fn.Syntax() == nil {
		for _, name := range l.pkg.Scope().Names() {
			if global := fn.Pkg.Var(name); global != nil && global.Object().Exported() {
				l.offerValue(opOffer, l.slot(global), global.Type(), 0)
			}
		}
		return
	}
	if fn.Object() == nil || !fn.Object().Exported() {
		return
	}
	// What a plain constructor makes for the rules stays with the rules.
	code := opOffer
	if l.out.has(func(o op) bool { return o.Code == opNew }) && !l.out.has(op.touchesGame) {
		code = opOfferResult
	}
	results := fn.Signature.Results()
	for i := range results.Len() {
		o := op{Code: opMove, Dst: l.fresh(), Src: l.out.Result}
		if results.Len() > 1 {
			o.From = part(i)
		}
		l.emit(o)
		l.offerValue(code, o.Dst, results.At(i).Type(), 0)
	}
}

func (l *lowerer) offerValue(offer opcode, value slot, t types.Type, depth int) {
	name := typeName(t)
	if depth > maxOfferDepth || !l.canPoint(t) || isGameHandle(t) {
		return
	}
	if name != "" {
		l.emit(op{Code: offer, Src: value, Text: name})
	}
	next := func(code opcode, from path, t types.Type) {
		if l.canPoint(t) {
			o := op{Code: code, Dst: l.fresh(), Src: value, From: from}
			l.emit(o)
			l.offerValue(offer, o.Dst, t, depth+1)
		}
	}
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		fields, ok := u.Elem().Underlying().(*types.Struct)
		if !ok {
			next(opLoad, "", u.Elem())
			break
		}
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() || field.Embedded() {
				next(opAddress, part(i), types.NewPointer(field.Type()))
			}
		}
	case *types.Slice:
		next(opMove, "", types.NewPointer(u.Elem()))
	case *types.Map:
		next(opLoad, mapValue, u.Elem())
	}
}
