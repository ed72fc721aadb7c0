package vet

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// access describes a load or a write, for a map loop that calls its function.
type access struct {
	// Place is the name of the variable or field.
	Place string
	// Merge is set for an update, and for its own load, if several give the same result in any order.
	Merge merge
	// Selectors are the parameters that pick the element: the pointer that leads to it, and its key.
	Selectors []slot
}

// merge names a family of updates that commute: an operator, "=" and a constant, or one of these.
type merge string

const (
	mergeDelete merge = "delete"
	// mergeAppend commutes once the slice is sorted.
	mergeAppend merge = "append"
	// mergeOwn is any write to an element that only one turn of the loop touches.
	mergeOwn merge = "own"
)

func mergeOf(operator token.Token, t types.Type) merge {
	switch {
	case operator == token.LAND || operator == token.LOR:
	case !isBasic(t, types.IsInteger):
		return ""
	case operator == token.SUB:
		operator = token.ADD
	case !slices.Contains([]token.Token{token.ADD, token.MUL, token.AND, token.OR, token.XOR, token.AND_NOT}, operator):
		return ""
	}
	return merge(operator.String())
}

func (l *lowerer) accessOf(address ssa.Value) access {
	var a access
	name := func(place string) {
		if a.Place == "" {
			a.Place = place
		}
	}
	for {
		switch v := address.(type) {
		case *ssa.FieldAddr:
			name(fieldName(v.X.Type(), v.Field))
			address = v.X
		case *ssa.Field:
			name(fieldName(v.X.Type(), v.Field))
			address = v.X
		case *ssa.IndexAddr:
			l.selectedBy(&a, v.Index)
			address = v.X
		case *ssa.Lookup:
			l.selectedBy(&a, v.Index)
			address = v.X
		case *ssa.Slice:
			address = v.X
		case *ssa.UnOp:
			address = v.X
		case *ssa.Alloc:
			name(v.Comment)
			return a
		case *ssa.Parameter, *ssa.Global, *ssa.FreeVar:
			name(v.Name())
			l.selectedBy(&a, v)
			return a
		default:
			return a
		}
	}
}

func (l *lowerer) selectedBy(a *access, v ssa.Value) {
	if _, ok := v.(*ssa.Parameter); ok {
		a.Selectors = append(a.Selectors, l.slot(v))
	}
}

func fieldName(t types.Type, index int) string {
	t, _ = pointee(t.Underlying())
	if fields, ok := t.Underlying().(*types.Struct); ok {
		return fields.Field(index).Name()
	}
	return ""
}

func (l *lowerer) storeOf(address, key, value ssa.Value) access {
	a := l.accessOf(address)
	l.selectedBy(&a, key)
	if c, ok := value.(*ssa.Const); ok {
		a.Merge = merge("=" + c.String())
	} else if old, how := updated(value); old != nil && loads(old, address, key) {
		a.Merge = how
	}
	return a
}

func (l *lowerer) loadOf(load, address, key ssa.Value) access {
	a := l.accessOf(address)
	l.selectedBy(&a, key)
	users := *load.Referrers()
	if len(users) != 1 {
		return a
	}
	// Fetching a map or a slice in order to reach one element reads no other.
	switch user := users[0].(type) {
	case *ssa.MapUpdate, *ssa.Lookup, *ssa.IndexAddr, *ssa.FieldAddr:
		if *user.Operands(nil)[0] == load {
			a.Merge = mergeOwn
		}
	case ssa.Value:
		old, how := updated(user)
		if old != load || len(*user.Referrers()) != 1 {
			break
		}
		switch store := (*user.Referrers())[0].(type) {
		case *ssa.Store:
			if loads(load, store.Addr, nil) {
				a.Merge = how
			}
		case *ssa.MapUpdate:
			if loads(load, store.Map, store.Key) {
				a.Merge = how
			}
		}
	}
	return a
}

// updated takes apart old + x, max(old, x) and append(old, x).
func updated(value ssa.Value) (old ssa.Value, how merge) {
	switch v := value.(type) {
	case *ssa.BinOp:
		return v.X, mergeOf(v.Op, v.Type())
	case *ssa.Call:
		if builtin, ok := v.Call.Value.(*ssa.Builtin); ok && slices.Contains([]string{"min", "max", "append"}, builtin.Name()) {
			return v.Call.Args[0], merge(builtin.Name())
		}
	}
	return nil, ""
}

func loads(value, address, key ssa.Value) bool {
	switch v := value.(type) {
	case *ssa.UnOp:
		return v.Op == token.MUL && sameValue(v.X, address)
	case *ssa.Lookup:
		return sameValue(v.X, address) && sameValue(v.Index, key)
	}
	return false
}

// sameValue sees through an address that is computed twice, as in x.n = x.n + 1.
func sameValue(a, b ssa.Value) bool {
	switch x := a.(type) {
	case *ssa.FieldAddr:
		y, ok := b.(*ssa.FieldAddr)
		return ok && x.Field == y.Field && sameValue(x.X, y.X)
	case *ssa.IndexAddr:
		y, ok := b.(*ssa.IndexAddr)
		return ok && sameValue(x.X, y.X) && sameValue(x.Index, y.Index)
	case *ssa.UnOp:
		y, ok := b.(*ssa.UnOp)
		return ok && x.Op == y.Op && sameValue(x.X, y.X)
	}
	return a == b
}
