package script

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

func (s *scope) value(expression js.IExpr) Value {
	defer s.leave()
	if !s.enter() {
		return unknown
	}
	switch n := expression.(type) {
	case nil:
		return Value{}
	case *js.LiteralExpr:
		s.spend(len(n.Data) / 16)
		return literal(n)
	case *js.Var:
		return s.lookup(n.String())
	case *js.GroupExpr:
		return s.value(n.X)
	case *js.TemplateExpr:
		return s.template(n)
	case *js.ArrayExpr:
		list := listValue(nil)
		for _, element := range n.List {
			s.add(list, s.value(element.Value), element.Spread)
		}
		return list
	case *js.ObjectExpr:
		return s.object(n)
	case *js.DotExpr:
		return member(s.value(n.X), n.Y.String())
	case *js.IndexExpr:
		object, key := s.value(n.X), s.value(n.Y)
		if name, ok := key.printed(); ok {
			return member(object, name).doubted(key.Guessed)
		}
	case *js.CallExpr:
		return s.call(n)
	case *js.NewExpr:
		return s.newURL(n)
	case *js.ImportMetaExpr:
		return s.importMeta()
	case *js.UnaryExpr:
		return unary(n.Op, s.value(n.X))
	case *js.BinaryExpr:
		return s.binary(n)
	case *js.CondExpr:
		return s.conditional(n)
	case *js.CommaExpr:
		var last Value
		for _, item := range n.List {
			last = s.value(item)
		}
		return last
	case *js.ArrowFunc:
		return s.closure(n.Params, n.Body)
	case *js.FuncDecl:
		return s.closure(n.Params, n.Body)
	case *js.MethodDecl:
		return s.closure(n.Params, n.Body)
	}
	return unknown
}

func (s *scope) closure(params js.Params, body js.BlockStmt) Value {
	return Value{Kind: Unknown, function: &function{params: params, body: body.List, scope: s}}
}

// lookup takes a name that nothing declares for a global, such as process.
func (s *scope) lookup(name string) Value {
	if owner := s.owner(name); owner != nil {
		return owner.names[name]
	}
	return Value{Kind: Unknown, module: name}
}

func member(v Value, key string) Value {
	switch {
	case v.Kind == Unknown && v.module != "" && v.parts == nil:
		return packageMember(v, key)
	case v.Kind == List && key == "length" && v.Complete():
		return numberValue(float64(len(v.parts.values)))
	case v.Kind == List:
		if i, err := strconv.Atoi(key); err == nil {
			return v.At(i)
		}
	case v.Kind == Object || v.Kind == Missing:
		return v.Get(key)
	}
	return unknown
}

// add appends an item to a list, or with spread the items of another.
func (s *scope) add(list, item Value, spread bool) {
	switch {
	case !spread:
		list.parts.values = append(list.parts.values, item)
		return
	case item.Kind != List:
		list.parts.values = append(list.parts.values, unknown)
	case s.spend(len(item.parts.values)):
		list.parts.values = append(list.parts.values, item.Items()...)
	}
	list.parts.open = list.parts.open || !item.Complete()
}

func (s *scope) object(n *js.ObjectExpr) Value {
	object := objectValue()
	for _, property := range n.List {
		name := property.Name
		if method, ok := property.Value.(*js.MethodDecl); ok {
			name = &method.Name.PropertyName
		}
		if property.Spread {
			s.merge(object, s.value(property.Value))
		} else if key, ok := s.key(name); ok {
			object.parts.set(key, s.value(property.Value))
		} else {
			object.parts.open = true
		}
	}
	return object
}

func (s *scope) merge(object, other Value) {
	object.parts.open = object.parts.open || !other.Complete()
	for key, field := range other.Fields() {
		if !s.spend(1) {
			return
		}
		object.parts.set(key, field)
	}
}

func (s *scope) key(name *js.PropertyName) (string, bool) {
	switch {
	case name == nil:
		return "", false
	case name.Computed != nil:
		return s.value(name.Computed).printed()
	case name.Literal.TokenType == js.StringToken:
		return unquote(name.Literal.Data), true
	}
	return string(name.Literal.Data), true
}

func (s *scope) template(n *js.TemplateExpr) Value {
	if n.Tag != nil {
		return unknown
	}
	var pieces []Value
	for _, part := range n.List {
		pieces = append(pieces, stringValue(unquote(part.Value[:len(part.Value)-1])), s.value(part.Expr))
	}
	return s.concatenate(append(pieces, stringValue(unquote(n.Tail)))...)
}

func (s *scope) concatenate(pieces ...Value) Value {
	var joined strings.Builder
	guessed := false
	for _, piece := range pieces {
		text, ok := piece.printed()
		if !ok || !s.spend(len(text)/16) {
			return unknown
		}
		joined.WriteString(text)
		guessed = guessed || piece.Guessed
	}
	return stringValue(joined.String()).doubted(guessed)
}

func unary(operator js.TokenType, v Value) Value {
	n, isNumber := v.number()
	switch {
	case operator == js.AwaitToken:
		return v
	case operator == js.VoidToken:
		return Value{}
	case operator == js.NotToken && v.Kind != Unknown:
		return boolValue(!v.truthy()).doubted(v.Guessed)
	case operator == js.NegToken && isNumber:
		return numberValue(-n).doubted(v.Guessed)
	}
	return unknown
}

func (s *scope) binary(n *js.BinaryExpr) Value {
	if n.Op == js.EqToken {
		v := s.value(n.Y)
		s.assign(n.X, v)
		return v
	}
	x := s.value(n.X)
	switch n.Op {
	case js.OrToken:
		return s.either(x, x.truthy(), n.Y)
	case js.NullishToken:
		return s.either(x, x.Kind > Unknown, n.Y)
	case js.AndToken:
		return s.either(x, !x.truthy(), n.Y)
	case js.AddToken:
		return s.sum(x, s.value(n.Y))
	case js.AddEqToken:
		s.assign(n.X, s.sum(x, s.value(n.Y)))
	case js.OrEqToken, js.NullishEqToken, js.AndEqToken:
		s.assign(n.X, s.value(&js.BinaryExpr{Op: plainOperators[n.Op], X: n.X, Y: n.Y}))
	case js.EqEqToken, js.EqEqEqToken:
		return equal(x, s.value(n.Y))
	case js.NotEqToken, js.NotEqEqToken:
		return unary(js.NotToken, equal(x, s.value(n.Y)))
	}
	return unknown
}

var plainOperators = map[js.TokenType]js.TokenType{js.OrEqToken: js.OrToken, js.NullishEqToken: js.NullishToken, js.AndEqToken: js.AndToken}

func (s *scope) either(first Value, decides bool, second js.IExpr) Value {
	if decides {
		return first
	}
	return s.value(second).doubted(!first.Certain())
}

func (s *scope) sum(x, y Value) Value {
	if x.Kind == String || y.Kind == String {
		return s.concatenate(x, y)
	}
	return unknown
}

func equal(x, y Value) Value {
	if x.Kind == Unknown || y.Kind == Unknown || x.parts != nil && y.parts != nil {
		return unknown
	}
	return boolValue(x.Kind == y.Kind && x.text == y.text).doubted(x.Guessed || y.Guessed)
}

// conditional takes an unknown condition for false, unless only the other branch can be read.
func (s *scope) conditional(n *js.CondExpr) Value {
	condition := s.value(n.Cond)
	if condition.truthy() {
		return s.value(n.X).doubted(!condition.Certain())
	}
	v := s.value(n.Y)
	if condition.Kind == Unknown && v.Kind == Unknown {
		v = s.value(n.X)
	}
	return v.doubted(!condition.Certain())
}
