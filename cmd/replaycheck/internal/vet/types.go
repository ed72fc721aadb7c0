package vet

import (
	"go/types"
	"strconv"
)

func part(index int) path { return path(strconv.Itoa(index) + "/") }

func pointee(t types.Type) (element types.Type, isPointer bool) {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		return pointer.Elem(), true
	}
	return t, false
}

func isTypeParam(t types.Type) bool {
	_, ok := types.Unalias(t).(*types.TypeParam)
	return ok
}

// shapes lists the underlying types that t stands for: its own, or those that its constraint names.
func shapes(t types.Type) []types.Type {
	if t == nil {
		return nil
	}
	var all []types.Type
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			all = append(all, shapes(embedded)...)
		}
	case *types.Union:
		for term := range u.Terms() {
			all = append(all, shapes(term.Type())...)
		}
	default:
		all = append(all, u)
	}
	return all
}

func is[Shape types.Type](t types.Type) bool {
	all := shapes(t)
	for _, shape := range all {
		if _, ok := shape.(Shape); !ok {
			return false
		}
	}
	return len(all) > 0
}

func isBasic(t types.Type, info types.BasicInfo) bool {
	all := shapes(t)
	for _, shape := range all {
		if basic, ok := shape.(*types.Basic); !ok || basic.Info()&info == 0 {
			return false
		}
	}
	return len(all) > 0
}

func isFloat(t types.Type) bool { return isBasic(t, types.IsFloat|types.IsComplex) }

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func isGameHandle(t types.Type) bool {
	switch typeName(t) {
	case gameType, "*" + simPath + ".World", "*" + simPath + ".Rand", module + "/anim/puppet.Writer", "*" + module + "/anim/puppet.Stage":
		return true
	}
	return false
}

func isNum(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Num" && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == fixedPath
}

// typeName tells the types in an interface apart. It is empty for one that a type parameter may stand for.
func typeName(t types.Type) string {
	t, isPointer := pointee(t)
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || named.Obj().Pkg() == nil {
		return ""
	}
	name := named.Obj().Pkg().Path() + "." + named.Obj().Name()
	if isPointer {
		return "*" + name
	}
	return name
}

// canPoint reports whether a value of the type can hold a pointer or a function.
func (s *summarizer) canPoint(t types.Type) bool {
	result, known := s.carries[t]
	if known {
		return result
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		result = u.Kind() == types.UnsafePointer
	case *types.Array:
		result = s.canPoint(u.Elem())
	case *types.Struct:
		for field := range u.Fields() {
			result = result || s.canPoint(field.Type())
		}
	case *types.Tuple:
		for v := range u.Variables() {
			result = result || s.canPoint(v.Type())
		}
	default:
		result = true
	}
	s.carries[t] = result
	return result
}
