package script

import (
	"cmp"

	"github.com/tdewolff/parse/v2/js"
)

// A scope holds the names of one block.
type scope struct {
	*reader
	module *module
	parent *scope
	names  map[string]Value
	frame  *frame
	// doubtful marks a branch that is taken on a guess.
	doubtful bool
	// skipped marks a branch that is not taken, but might be in a run. It
	// changes nothing, and casts doubt on all that it would change.
	skipped bool
}

// A frame is the outcome of one function call.
type frame struct {
	result            Value
	returned, doubted bool
}

func (s *scope) child() *scope {
	inner := *s
	inner.parent, inner.names = s, map[string]Value{}
	return &inner
}

func (s *scope) owner(name string) *scope {
	for ; s != nil; s = s.parent {
		if _, ok := s.names[name]; ok {
			return s
		}
	}
	return nil
}

func (s *scope) run(statements []js.IStmt) {
	if !s.spend(len(statements)) {
		return
	}
	for _, statement := range statements {
		s.hoist(statement)
	}
	for _, statement := range statements {
		if s.frame.returned {
			return
		}
		s.statement(statement)
	}
	// A list of exports may come before the declarations that it names.
	for _, statement := range statements {
		if export, ok := statement.(*js.ExportStmt); ok && export.Decl == nil {
			s.exportList(export)
		}
	}
}

func (s *scope) hoist(statement js.INode) {
	switch n := statement.(type) {
	case *js.ImportStmt:
		exports := s.require(s.module.path, unquote(n.Module))
		if n.Default != nil {
			s.names[string(n.Default)] = defaultOf(exports)
		}
		for _, alias := range n.List {
			s.names[string(alias.Binding)] = imported(exports, alias)
		}
	case *js.ExportStmt:
		s.hoist(n.Decl)
	case *js.FuncDecl:
		if n.Name != nil {
			s.names[n.Name.String()] = s.value(n)
		}
	}
}

func imported(exports Value, alias js.Alias) Value {
	switch name := cmp.Or(string(alias.Name), string(alias.Binding)); name {
	case "*":
		return exports
	case "default":
		return defaultOf(exports)
	default:
		return member(exports, name)
	}
}

func (s *scope) statement(statement js.IStmt) {
	defer s.leave()
	if !s.enter() {
		return
	}
	switch n := statement.(type) {
	case *js.VarDecl:
		s.declare(n, func(name string, v Value) { s.names[name] = v })
	case *js.ExprStmt:
		s.value(n.Value)
	case *js.ExportStmt:
		s.export(n)
	case *js.BlockStmt:
		s.child().run(n.List)
	case *js.TryStmt:
		s.statement(n.Body)
	case *js.ReturnStmt:
		s.frame.doubted = s.frame.doubted || s.skipped || s.doubtful
		if !s.skipped {
			s.frame.result, s.frame.returned = s.value(n.Value), true
		}
	case *js.IfStmt:
		s.branch(n)
	case *js.SwitchStmt:
		for _, clause := range n.List {
			s.skip(clause.List...)
		}
	case *js.ForStmt:
		s.skip(n.Body)
	case *js.ForInStmt:
		s.skip(n.Body)
	case *js.ForOfStmt:
		s.skip(n.Body)
	case *js.WhileStmt:
		s.skip(n.Body)
	case *js.DoWhileStmt:
		s.skip(n.Body)
	}
}

func (s *scope) branch(n *js.IfStmt) {
	condition := s.value(n.Cond)
	taken, other := n.Else, n.Body
	if condition.truthy() {
		taken, other = other, taken
	}
	inner := s.child()
	if !condition.Certain() {
		s.skip(other)
		inner.doubtful = true
	}
	inner.statement(taken)
}

func (s *scope) skip(statements ...js.IStmt) {
	inner := s.child()
	inner.skipped = true
	inner.run(statements)
}

func (s *scope) export(n *js.ExportStmt) {
	if n.Default {
		s.module.export("default", s.value(n.Decl))
		return
	}
	switch declaration := n.Decl.(type) {
	case *js.VarDecl:
		s.declare(declaration, func(name string, v Value) {
			s.names[name] = v
			s.module.export(name, v)
		})
	case *js.FuncDecl:
		if declaration.Name != nil {
			s.module.export(declaration.Name.String(), s.value(declaration))
		}
	}
}

func (s *scope) exportList(n *js.ExportStmt) {
	for _, alias := range n.List {
		name := string(alias.Binding)
		if n.Module == nil {
			s.module.export(name, s.lookup(cmp.Or(string(alias.Name), name)))
			continue
		}
		v := imported(s.require(s.module.path, unquote(n.Module)), alias)
		if name != "*" {
			s.module.export(name, v)
			continue
		}
		for key, field := range v.Fields() {
			if s.spend(1) && key != "default" {
				s.module.export(key, field)
			}
		}
	}
}

func (s *scope) declare(n *js.VarDecl, define func(string, Value)) {
	for _, element := range n.List {
		s.bind(js.BindingElement{Binding: element.Binding}, s.value(element.Default), define)
	}
}

// bind gives the names of a pattern their parts of v.
func (s *scope) bind(element js.BindingElement, v Value, define func(string, Value)) {
	if !s.spend(1) {
		return
	}
	if v.Kind == Missing && element.Default != nil {
		v = s.value(element.Default).doubted(v.Guessed)
	}
	switch pattern := element.Binding.(type) {
	case *js.Var:
		define(pattern.String(), v)
	case *js.BindingArray:
		for i, item := range pattern.List {
			s.bind(item, v.At(i), define)
		}
		s.bind(js.BindingElement{Binding: pattern.Rest}, unknown, define)
	case *js.BindingObject:
		for _, item := range pattern.List {
			field := unknown
			if key, ok := s.key(item.Key); ok {
				field = member(v, key)
			}
			s.bind(item.Value, field, define)
		}
		if pattern.Rest != nil {
			define(pattern.Rest.String(), unknown)
		}
	}
}

// assign stores v in a name or in a field of an object.
func (s *scope) assign(target js.IExpr, v Value) {
	replace := func(old Value) Value {
		if s.skipped {
			return old.doubted(true)
		}
		return v.doubted(s.doubtful)
	}
	var object, key Value
	switch n := target.(type) {
	case *js.Var:
		if owner := s.owner(n.String()); owner != nil {
			owner.names[n.String()] = replace(owner.names[n.String()])
		}
	case *js.DotExpr:
		object, key = s.value(n.X), stringValue(n.Y.String())
	case *js.IndexExpr:
		object, key = s.value(n.X), s.value(n.Y)
	}
	if name, known := key.printed(); object.Kind == Object && known {
		object.parts.set(name, replace(object.Get(name)))
	} else if object.parts != nil {
		object.parts.open = true
	}
}

func (f *function) call(caller *scope, arguments []Value) Value {
	s := f.scope.child()
	s.frame, s.skipped = &frame{}, caller.skipped
	define := func(name string, v Value) { s.names[name] = v }
	for i, parameter := range f.params.List {
		s.bind(parameter, listValue(arguments).At(i), define)
	}
	s.bind(js.BindingElement{Binding: f.params.Rest}, listValue(arguments[min(len(arguments), len(f.params.List)):]), define)
	s.run(f.body)
	if !s.frame.returned && s.frame.doubted {
		return unknown
	}
	return s.frame.result.doubted(s.frame.doubted)
}
