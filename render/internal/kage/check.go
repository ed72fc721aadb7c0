// Package kage finds the mistakes that Ebitengine's Kage compiler lets through.
//
// Those reach the graphics driver on Ebitengine's own thread, at the first draw,
// and end the game in a way that cannot be recovered from. What the compiler
// refuses by itself is left to it, so a type that is not plain to see passes.
package kage

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// The limits past which a shader is refused.
const (
	// MaxElements bounds an array, and the vectors of all uniforms together.
	MaxElements = 16000
	// MaxCalls bounds the calls in a shader once each function is written out where it is used, as drivers do.
	MaxCalls = 1 << 16
	// maxDepth bounds how deep statements and expressions nest, since a driver's parser has a small stack.
	maxDepth = 1000
	// maxBits bounds a whole constant, which the compiler would grow until memory ran out.
	maxBits = 4096
)

type function struct {
	decl            *ast.FuncDecl
	params, results []value
	calls           []*function
	// fault is the first mistake in its body. It matters only if the function is used, as no other reaches the driver.
	fault error
	// open is set while its calls are being counted, and size is their number.
	open bool
	size int
}

type checker struct {
	files     *token.FileSet
	functions map[string]*function
	scopes    []map[string]value
	current   *function
	loops     int
	// insertions is text to add to the source, by offset.
	insertions map[int]string
	err        error
}

// Shader is a source that has passed.
type Shader struct {
	// Source has the conversions that only some drivers make by themselves, with each line where it was.
	Source []byte
	// Uniforms has how many floats each uniform variable holds.
	Uniforms map[string]int
}

// Check returns the first such mistake, with its line and column.
func Check(source []byte) (Shader, error) {
	c := &checker{files: token.NewFileSet(), functions: map[string]*function{}, scopes: []map[string]value{{}}, insertions: map[int]string{}}
	// Resolving names is what bounds how deep scopes nest.
	file, err := parser.ParseFile(c.files, "", source, 0)
	if err != nil {
		return Shader{}, err
	}
	if c.checkDepth(file); c.err != nil {
		return Shader{}, c.err
	}
	var functions []*function
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.GenDecl:
			c.declare(decl)
		case *ast.FuncDecl:
			functions = append(functions, &function{decl: decl})
		}
	}
	uniforms := c.uniforms(file)
	for _, f := range functions {
		c.current, c.functions[f.decl.Name.Name] = f, f
		f.params, f.results = c.fields(f.decl.Type.Params), c.fields(f.decl.Type.Results)
	}
	for _, f := range functions {
		c.function(f)
	}
	if fragment := c.functions["Fragment"]; fragment != nil {
		c.follow(fragment)
	}
	return Shader{c.converted(source), uniforms}, c.err
}

func (c *checker) checkDepth(file *ast.File) {
	ast.PreorderStack(file, nil, func(n ast.Node, around []ast.Node) bool {
		if len(around) > maxDepth {
			c.failNow(n, "this nests deeper than the limit of %d, where each term of a sum is a level; keep parts of it in variables", maxDepth)
		}
		return c.err == nil
	})
}

// spellOut converts a scalar of the other base, as in "var x float = 1", which the compiler passes on as it is.
func (c *checker) spellOut(e ast.Expr, v, to value) {
	if to.size == 1 && to.length == 0 && v.base != to.base && v.base >= integer && to.base >= integer {
		c.insertions[c.files.File(e.Pos()).Offset(e.Pos())] = [...]string{integer: "int(", float: "float("}[to.base]
		c.insertions[c.files.File(e.Pos()).Offset(e.End())] = ")"
	}
}

func (c *checker) converted(source []byte) (out []byte) {
	done := 0
	for _, at := range slices.Sorted(maps.Keys(c.insertions)) {
		out, done = append(append(out, source[done:at]...), c.insertions[at]...), at
	}
	return append(out, source[done:]...)
}

// fail notes a mistake that the driver would find.
func (c *checker) fail(at ast.Node, format string, args ...any) {
	if c.current == nil {
		c.failNow(at, format, args...)
	} else if c.current.fault == nil {
		c.current.fault = c.errorAt(at, format, args...)
	}
}

// failNow notes a mistake that does harm even in a function that is not used.
func (c *checker) failNow(at ast.Node, format string, args ...any) {
	if c.err == nil {
		c.err = c.errorAt(at, format, args...)
	}
}

func (c *checker) errorAt(at ast.Node, format string, args ...any) error {
	return fmt.Errorf("%s: %s", c.files.Position(at.Pos()), fmt.Sprintf(format, args...))
}

func (c *checker) uniforms(file *ast.File) map[string]int {
	floats, vectors := map[string]int{}, 0
	for _, name := range slices.Sorted(maps.Keys(c.scopes[0])) {
		if v := c.scopes[0][name]; v.uniform {
			columns := max(v.length, 1) * max(v.columns, 1)
			floats[name] = columns * v.size
			if vectors += columns; vectors > MaxElements {
				c.failNow(file, "the uniforms hold more than the limit of %d vectors", MaxElements)
			}
		}
	}
	return floats
}

func (c *checker) follow(f *function) {
	switch {
	case f.open:
		c.failNow(f.decl, "%s calls itself, which a shader cannot do; use a loop", f.decl.Name)
	case f.fault != nil && c.err == nil:
		c.err = f.fault
	}
	if f.size > 0 || c.err != nil {
		return
	}
	f.open = true
	size := 1
	for _, callee := range f.calls {
		c.follow(callee)
		if size += callee.size; size > MaxCalls {
			c.failNow(f.decl, "%s makes more than the limit of %d calls", f.decl.Name, MaxCalls)
			break
		}
	}
	f.open, f.size = false, size
}

// fields returns a value for each parameter or result.
func (c *checker) fields(list *ast.FieldList) (values []value) {
	if list != nil {
		for _, field := range list.List {
			values = append(values, slices.Repeat([]value{c.typeOf(field.Type)}, max(len(field.Names), 1))...)
		}
	}
	return values
}

func (c *checker) function(f *function) {
	c.current = f
	defer c.enter()()
	for _, list := range []*ast.FieldList{f.decl.Type.Params, f.decl.Type.Results} {
		if list != nil {
			for _, field := range list.List {
				for _, name := range field.Names {
					c.define(name, c.typeOf(field.Type))
				}
			}
		}
	}
	if f.decl.Body != nil {
		c.statement(f.decl.Body)
	}
}

func (c *checker) enter() (leave func()) {
	c.scopes = append(c.scopes, map[string]value{})
	return func() { c.scopes = c.scopes[:len(c.scopes)-1] }
}

func (c *checker) define(name *ast.Ident, v value) {
	v.uniform = c.current == nil
	v.constant, v.untyped, v.assignable = nil, false, !v.uniform
	if v.uniform && v.base == boolean {
		c.fail(name, "the uniform %s is a bool, which Ebitengine cannot set; make it a float", name)
	}
	c.scopes[len(c.scopes)-1][name.Name] = v
}

func (c *checker) declare(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok {
			continue
		}
		values := c.values(spec.Values, len(spec.Names))
		for i, name := range spec.Names {
			v := values[i]
			if spec.Type != nil {
				to := c.typeOf(spec.Type)
				if decl.Tok == token.VAR && v.untyped && i < len(spec.Values) {
					c.spellOut(spec.Values[i], v, to)
				}
				v = c.convert(spec, v, to)
			}
			if decl.Tok == token.CONST {
				v.untyped, v.mistyped = spec.Type == nil && v.isNumber(), false
				c.scopes[len(c.scopes)-1][name.Name] = v
			} else {
				c.define(name, c.convert(spec, v, v))
			}
		}
	}
}

func (c *checker) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		defer c.enter()()
		for _, inner := range s.List {
			c.statement(inner)
		}
	case *ast.DeclStmt:
		if decl, ok := s.Decl.(*ast.GenDecl); ok {
			c.declare(decl)
		}
	case *ast.ExprStmt:
		c.expression(s.X)
	case *ast.AssignStmt:
		c.assignment(s)
	case *ast.IncDecStmt:
		c.target(s.X)
	case *ast.ReturnStmt:
		for i, v := range c.values(s.Results, len(c.current.results)) {
			c.convert(s, v, c.current.results[i])
		}
	case *ast.IfStmt:
		defer c.enter()()
		c.statement(s.Init)
		c.expression(s.Cond)
		c.statement(s.Body)
		c.statement(s.Else)
	case *ast.ForStmt:
		c.loop(s)
	case *ast.BranchStmt:
		if c.loops == 0 {
			c.fail(s, "%s is not in a loop", s.Tok)
		}
	}
}

func (c *checker) loop(s *ast.ForStmt) {
	defer c.enter()()
	if start, ok := s.Init.(*ast.AssignStmt); ok && c.expression(start.Rhs[0]).constant == nil {
		c.fail(start, "a loop must start at a constant")
	}
	c.statement(s.Init)
	c.expression(s.Cond)
	c.statement(s.Post)
	if post, ok := s.Post.(*ast.AssignStmt); ok && c.expression(post.Rhs[0]).isZero() {
		c.fail(post, "the loop's step is 0")
	}
	c.loops++
	c.statement(s.Body)
	c.loops--
}

func (c *checker) assignment(s *ast.AssignStmt) {
	for i, v := range c.values(s.Rhs, len(s.Lhs)) {
		if name, ok := s.Lhs[i].(*ast.Ident); ok && s.Tok == token.DEFINE {
			c.define(name, c.convert(s, v, v))
			continue
		}
		target := c.target(s.Lhs[i])
		c.convert(s, v, target)
		if s.Tok != token.ASSIGN {
			c.needNumber(s, s.Tok, target)
		}
	}
}

func (c *checker) target(e ast.Expr) value {
	v := c.expression(e)
	if name, ok := e.(*ast.Ident); !v.assignable && (!ok || name.Name != "_") {
		c.fail(e, "cannot assign to this: only to a local variable, and to each of its parts once")
	}
	return v
}

// convert returns v as the type that it is used as.
func (c *checker) convert(at ast.Node, v, to value) value {
	if v.mistyped && (to.mistyped || to.base == integer) {
		c.fail(at, "a constant division mixes an int and a float; convert the int with float()")
	}
	to.constant, to.untyped, to.mistyped = nil, false, false
	if v.constant == nil {
		return to
	}
	switch to.base {
	case integer:
		to.constant = constant.ToInt(v.constant)
		if to.constant.Kind() == constant.Int && constant.BitLen(to.constant) > 32 {
			c.fail(at, "%.40s does not fit an int", v.constant)
		}
	case float:
		to.constant = constant.ToFloat(v.constant)
	}
	return to
}

func repeatsALetter(text string) bool {
	return strings.ContainsFunc(text, func(letter rune) bool { return strings.Count(text, string(letter)) > 1 })
}
