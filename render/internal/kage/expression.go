package kage

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"
	"strings"
)

type base uint8

const (
	unknown base = iota
	boolean
	integer
	float
)

// value is what is known of an expression.
type value struct {
	base base
	// size is 1, or the numbers in a vector. columns is 0 but for a matrix, and length but for an array.
	size, columns, length int

	constant                     constant.Value
	untyped, uniform, assignable bool
	// mistyped marks a quotient such as 1.0/len(a). The compiler takes it for an int, and writes it as a float.
	mistyped bool
}

func (v value) isNumber() bool {
	return v.constant != nil && (v.constant.Kind() == constant.Int || v.constant.Kind() == constant.Float)
}

func (v value) isZero() bool { return v.isNumber() && constant.Sign(v.constant) == 0 }

func (v value) plain() value {
	return value{base: v.base, size: v.size, columns: v.columns, length: v.length}
}

func named(typeName string) value {
	switch typeName {
	case "bool":
		return value{base: boolean, size: 1}
	case "int":
		return value{base: integer, size: 1}
	case "float":
		return value{base: float, size: 1}
	case "vec2", "vec3", "vec4":
		return value{base: float, size: int(typeName[3] - '0')}
	case "ivec2", "ivec3", "ivec4":
		return value{base: integer, size: int(typeName[4] - '0')}
	case "mat2", "mat3", "mat4":
		return value{base: float, size: int(typeName[3] - '0'), columns: int(typeName[3] - '0')}
	}
	return value{}
}

func (c *checker) typeOf(e ast.Expr) value { return c.sizedType(e, 0) }

// sizedType takes listed as the length of a [...] array.
func (c *checker) sizedType(e ast.Expr, listed int) value {
	switch e := e.(type) {
	case *ast.Ident:
		return named(e.Name)
	case *ast.ArrayType:
		length := int64(listed)
		if _, open := e.Len.(*ast.Ellipsis); !open {
			given := c.expression(e.Len)
			if !given.isNumber() || given.constant.Kind() != constant.Int {
				return value{}
			}
			length, _ = constant.Int64Val(given.constant)
		}
		if length < 1 || length > MaxElements {
			c.fail(e, "an array needs a length from 1 to %d", MaxElements)
			return value{}
		}
		v := c.typeOf(e.Elt)
		v.length = int(length)
		return v
	}
	return value{}
}

// values returns count values: those of the expressions, or the results of a single call.
func (c *checker) values(list []ast.Expr, count int) []value {
	var values []value
	for _, e := range list {
		if call, ok := e.(*ast.CallExpr); ok {
			values = append(values, c.call(call)...)
		} else {
			values = append(values, c.expression(e))
		}
	}
	return append(values, make([]value, max(count-len(values), 0))...)[:count]
}

func (c *checker) expression(e ast.Expr) value {
	switch e := e.(type) {
	case *ast.BasicLit:
		v := value{base: float, size: 1, untyped: true, constant: constant.MakeFromLiteral(e.Value, e.Kind, 0)}
		if e.Kind == token.INT {
			v.base = integer
		}
		if v.constant.Kind() == constant.Unknown {
			c.fail(e, "the constant is too large or too small")
		}
		return v
	case *ast.Ident:
		return c.lookUp(e)
	case *ast.ParenExpr:
		return c.expression(e.X)
	case *ast.UnaryExpr:
		return c.unary(e)
	case *ast.BinaryExpr:
		return c.binary(e)
	case *ast.CallExpr:
		return c.values([]ast.Expr{e}, 1)[0]
	case *ast.SelectorExpr:
		v := c.expression(e.X)
		return value{base: v.base, size: len(e.Sel.Name), assignable: v.assignable && !repeatsALetter(e.Sel.Name[:min(len(e.Sel.Name), 4)])}
	case *ast.IndexExpr:
		return c.index(e)
	case *ast.CompositeLit:
		return c.array(e)
	}
	return value{}
}

func (c *checker) lookUp(name *ast.Ident) value {
	for _, scope := range slices.Backward(c.scopes) {
		if v, found := scope[name.Name]; found {
			return v
		}
	}
	if name.Name == "true" || name.Name == "false" {
		return named("bool")
	}
	if strings.HasPrefix(name.Name, "__t") {
		c.fail(name, "%s is Ebitengine's own; read images with imageSrc0At", name)
	}
	// The compiler refuses an unknown name, and says so better.
	return value{assignable: !strings.HasPrefix(name.Name, "__")}
}

func (c *checker) needNumber(at ast.Node, op token.Token, v value) {
	if v.base == boolean || v.length > 0 {
		c.fail(at, "%s needs a number, a vector or a matrix", op)
	}
}

func (c *checker) unary(e *ast.UnaryExpr) value {
	v := c.expression(e.X)
	if e.Op != token.NOT {
		c.needNumber(e, e.Op, v)
	} else if v.base != unknown && v.plain() != named("bool") {
		c.fail(e, "! needs a bool")
	}
	if v.isNumber() && (e.Op == token.ADD || e.Op == token.SUB || e.Op == token.XOR && v.constant.Kind() == constant.Int) {
		v.constant = constant.UnaryOp(e.Op, v.constant, 0)
		return v
	}
	return v.plain()
}

func (c *checker) binary(e *ast.BinaryExpr) value {
	a, b := c.expression(e.X), c.expression(e.Y)
	result := wider(a, b)
	if !a.isNumber() || !b.isNumber() {
		c.convert(e, a, result)
		c.convert(e, b, result)
	}
	if e.Op.Precedence() <= token.EQL.Precedence() {
		return named("bool")
	}
	c.needNumber(e, e.Op, a)
	c.needNumber(e, e.Op, b)
	if !a.isNumber() || !b.isNumber() {
		return result
	}
	result.constant, result.untyped = c.fold(e, a.constant, b.constant), a.untyped && b.untyped
	if !isArithmetic(e.Op) { // Unlike Go, Kage gives such a constant a type.
		result.base, result.untyped = integer, false
	}
	switch {
	case result.untyped || result.base != integer || !result.isNumber():
	case e.Op == token.QUO && result.constant.Kind() == constant.Float:
		result.base, result.mistyped = float, true
	default:
		result.constant = constant.ToInt(result.constant)
	}
	return result
}

func isArithmetic(op token.Token) bool {
	return op == token.ADD || op == token.SUB || op == token.MUL || op == token.QUO
}

// wider returns the type of arithmetic on a and b.
func wider(a, b value) value {
	switch {
	case a.base == unknown || b.base == unknown:
		return value{}
	case a.untyped && (!b.untyped || b.base == float):
		return b.plain()
	case b.size > a.size, a.columns > 0 && b.columns == 0 && b.size > 1:
		return b.plain()
	}
	return a.plain()
}

// fold returns nil for what the compiler refuses by itself.
func (c *checker) fold(e *ast.BinaryExpr, a, b constant.Value) (result constant.Value) {
	wholeA, wholeB := constant.ToInt(a), constant.ToInt(b)
	switch {
	case (e.Op == token.QUO || e.Op == token.REM) && constant.Sign(b) == 0:
		c.failNow(e, "division by zero")
		return nil
	case e.Op == token.QUO && a.Kind() == constant.Int && b.Kind() == constant.Int:
		result = constant.BinaryOp(a, token.QUO_ASSIGN, b) // This asks for whole division.
	case isArithmetic(e.Op):
		result = constant.BinaryOp(a, e.Op, b)
	case wholeA.Kind() != constant.Int || wholeB.Kind() != constant.Int:
		return nil
	case e.Op == token.SHL || e.Op == token.SHR:
		shift, exact := constant.Int64Val(wholeB)
		if !exact || shift < 0 || shift > maxBits {
			c.failNow(e, "cannot shift by %.40s", b)
			return nil
		}
		result = constant.Shift(wholeA, e.Op, uint(shift))
	default:
		result = constant.BinaryOp(wholeA, e.Op, wholeB)
	}
	if result.Kind() == constant.Unknown || result.Kind() == constant.Int && constant.BitLen(result) > maxBits {
		c.failNow(e, "the constant is too large")
		return nil
	}
	return result
}

func (c *checker) index(e *ast.IndexExpr) value {
	v, index := c.expression(e.X), c.expression(e.Index)
	if index.constant != nil {
		c.spellOut(e.Index, index, named("int"))
	} else if index.base != unknown && index.plain() != named("int") {
		c.fail(e.Index, "an index must be an int; convert it with int()")
	}
	element := value{base: v.base, size: 1, assignable: v.assignable}
	if v.length > 0 {
		element.size, element.columns = v.size, v.columns
	} else if v.columns > 0 {
		element.size = v.size
	}
	return element
}

func (c *checker) array(e *ast.CompositeLit) value {
	if len(c.scopes) == 1 {
		c.failNow(e, "an array literal must be in a function's body")
	}
	array := c.sizedType(e.Type, len(e.Elts))
	element := array
	element.length = 0
	for _, item := range e.Elts {
		v := c.expression(item)
		c.convert(item, v, element)
		if v.plain() == named("int") && element == named("float") {
			c.spellOut(item, v, element)
		} else if v.constant == nil && v.base != unknown && element.base != unknown && v.plain() != element {
			c.fail(item, "this is not of the array's type")
		}
	}
	return array
}

func (c *checker) call(e *ast.CallExpr) []value {
	name, ok := ast.Unparen(e.Fun).(*ast.Ident)
	if !ok {
		return nil
	}
	if f := c.functions[name.Name]; f != nil {
		c.current.calls = append(c.current.calls, f)
		for i, v := range c.values(e.Args, len(f.params)) {
			c.convert(e, v, f.params[i])
		}
		return f.results
	}
	return []value{c.builtIn(e, name.Name, c.values(e.Args, max(len(e.Args), 1)))}
}

func (c *checker) builtIn(e *ast.CallExpr, name string, args []value) value {
	if to := named(name); to.size == 1 {
		args[0].mistyped = false
		return c.convert(e, args[0], to)
	} else if to.base != unknown {
		for _, arg := range args {
			c.convert(e, arg, to)
		}
		return to
	}
	switch {
	case name == "len" || name == "cap":
		return c.convert(e, value{constant: constant.MakeInt64(int64(max(args[0].length, 1)))}, named("int"))
	case name == "length" || name == "distance" || name == "dot":
		return named("float")
	case strings.HasPrefix(name, "image") && strings.HasSuffix(name, "At"):
		return named("vec4")
	case strings.HasPrefix(name, "image") && (strings.HasSuffix(name, "Origin") || strings.HasSuffix(name, "Size")):
		return named("vec2")
	}
	result := args[0]
	for _, arg := range args[1:] {
		untyped := result.untyped && arg.untyped
		result = wider(result, arg)
		result.untyped = untyped
	}
	takesInts := slices.Contains([]string{"abs", "sign", "min", "max", "clamp"}, name)
	if takesInts {
		for _, arg := range args {
			c.convert(e, arg, result)
		}
	}
	if !takesInts && result.base == integer {
		result.base = float
	} else if result.untyped {
		return value{}
	}
	return result.plain()
}
