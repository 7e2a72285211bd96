package script

import (
	"path"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

func (s *scope) call(n *js.CallExpr) Value {
	var receiver, callee Value
	method := ""
	if dot, ok := n.X.(*js.DotExpr); ok {
		receiver, method = s.value(dot.X), dot.Y.String()
		callee = member(receiver, method)
	} else {
		callee = s.value(n.X)
	}
	arguments := s.arguments(n.Args)
	switch {
	case receiver.Kind == List:
		return s.listMethod(receiver, method, arguments)
	case callee.function != nil:
		return callee.function.call(s, arguments.parts.values).doubted(callee.Guessed)
	case callee.module != "":
		return s.packageCall(callee, arguments)
	}
	return unknown
}

func (s *scope) arguments(args js.Args) Value {
	list := listValue(nil)
	for _, argument := range args.List {
		s.add(list, s.value(argument.Value), argument.Rest)
	}
	return list
}

// packageMember names a part of a package or a global. The environment is
// taken to be that of a production build, with nothing else set.
func packageMember(v Value, key string) Value {
	switch {
	case v.module == "process" && v.name == "env" && key == "NODE_ENV":
		return stringValue("production")
	case v.module == "process" && v.name == "env":
		return Value{Guessed: true}
	}
	v.name = key
	return v
}

func (s *scope) importMeta() Value {
	meta := objectValue()
	meta.parts.open = true
	meta.parts.set("url", stringValue("file:///"+s.module.path))
	meta.parts.set("dirname", stringValue(path.Join("/", path.Dir(s.module.path))))
	meta.parts.set("env", Value{Kind: Unknown, module: "process", name: "env"})
	return meta
}

// newURL reads new URL("./x", import.meta.url) as a path.
func (s *scope) newURL(n *js.NewExpr) Value {
	if n.Args == nil || s.value(n.X).module != "URL" {
		return unknown
	}
	arguments := s.arguments(*n.Args)
	if file, ok := strings.CutPrefix(arguments.At(1).Text(), "file://"); ok && arguments.At(0).Kind == String {
		return s.joinPaths(path.Dir(file), arguments.parts.values[:1])
	}
	return unknown
}

// packageCall knows the few functions of Node and of the language that
// configurations use to spell values. Any other call keeps its arguments.
func (s *scope) packageCall(callee, arguments Value) Value {
	first := arguments.At(0)
	switch name := callee.module + "." + callee.name; {
	case name == "require." && first.Kind == String:
		return s.require(s.module.path, first.text)
	case name == "module.createRequire":
		return Value{Kind: Unknown, module: "require"}
	case name == "require.resolve" && strings.HasPrefix(first.Text(), "."):
		return s.joinPaths(path.Join("/", path.Dir(s.module.path)), []Value{first})
	case name == "require.resolve", name == "Object.freeze":
		return first
	case name == "path.resolve":
		return s.joinPaths(path.Join("/", s.dir), arguments.parts.values)
	case name == "path.join":
		return s.joinPaths("", arguments.parts.values)
	case name == "path.dirname" && first.Kind == String:
		return stringValue(path.Dir(first.text)).doubted(first.Guessed)
	case name == "url.fileURLToPath" && first.Kind == String:
		return stringValue(strings.TrimPrefix(first.text, "file://")).doubted(first.Guessed)
	case name == "Boolean.":
		return unary(js.NotToken, unary(js.NotToken, first))
	case callee.module == "Object":
		return s.objectFunction(callee.name, arguments)
	case strings.HasPrefix(callee.name, "define") && first.Kind == Object:
		return first
	}
	callee.parts = arguments.parts
	return callee
}

// joinPaths starts again at each absolute path if there is a base to resolve against.
func (s *scope) joinPaths(base string, pieces []Value) Value {
	joined := stringValue(base)
	for _, piece := range pieces {
		if piece.Kind != String || !s.spend(1+(len(joined.text)+len(piece.text))/16) {
			return unknown
		}
		if base != "" && path.IsAbs(piece.text) {
			joined.text = ""
		}
		// Cleaned as a relative path, so that one which leaves the project still shows it.
		whole := strings.TrimPrefix(joined.text+"/", "/") + piece.text
		if path.IsAbs(joined.text) || path.IsAbs(piece.text) && joined.text == "" {
			joined.text = "/" + path.Clean("./"+whole)
		} else {
			joined.text = path.Clean(whole)
		}
		joined.Guessed = joined.Guessed || piece.Guessed
	}
	return joined
}

func (s *scope) objectFunction(name string, arguments Value) Value {
	first := arguments.At(0)
	if first.Kind != Object && first.Kind != List || !s.spend(len(first.parts.values)) {
		return unknown
	}
	result := listValue(nil)
	switch {
	case name == "fromEntries" && first.Kind == List:
		result = objectValue()
		for _, entry := range first.Items() {
			if key, ok := entry.At(0).printed(); ok {
				result.parts.set(key, entry.At(1))
			} else {
				result.parts.open = true
			}
		}
	case first.Kind != Object:
		return unknown
	case name == "assign":
		for _, other := range arguments.parts.values[1:] {
			s.merge(first, other)
		}
		return first
	case name == "keys" || name == "values" || name == "entries":
		for key, field := range first.Fields() {
			switch name {
			case "keys":
				field = stringValue(key)
			case "entries":
				field = listValue([]Value{stringValue(key), field})
			}
			s.add(result, field, false)
		}
	default:
		return unknown
	}
	result.parts.open = result.parts.open || !first.Complete()
	return result
}

func (s *scope) listMethod(list Value, method string, arguments Value) Value {
	if method == "push" || method == "unshift" {
		s.insert(list, arguments, method == "unshift")
		return unknown
	}
	if !s.spend(len(list.parts.values)) {
		return unknown
	}
	result := listValue(nil)
	result.parts.open = !list.Complete()
	switch callback := arguments.At(0); method {
	case "concat":
		for _, item := range append([]Value{list}, arguments.parts.values...) {
			s.add(result, item, item.Kind == List || item.Kind == Unknown)
		}
	case "map", "flatMap", "forEach":
		for i, item := range list.Items() {
			mapped := s.apply(callback, item, i)
			s.add(result, mapped, method == "flatMap" && mapped.Kind == List)
		}
	case "filter":
		for i, item := range list.Items() {
			if keep := s.apply(callback, item, i); keep.truthy() || keep.Kind == Unknown {
				s.add(result, item.doubted(!keep.Certain() && item.Certain()), false)
			} else if keep.Guessed {
				result.parts.open = true
			}
		}
	case "slice":
		return slice(list, arguments)
	default:
		return unknown
	}
	return result
}

func (s *scope) insert(list, items Value, atStart bool) {
	switch {
	case s.skipped:
		list.parts.open = true
	case !atStart:
		s.add(list, items.doubted(s.doubtful), true)
	case s.spend(len(list.parts.values)):
		list.parts.values = slices.Concat(items.doubted(s.doubtful).Items(), list.parts.values)
	}
}

func (s *scope) apply(callback, item Value, index int) Value {
	switch {
	case callback.function != nil:
		return callback.function.call(s, []Value{item, numberValue(float64(index))})
	case callback.module == "Boolean":
		return item
	}
	return unknown
}

func slice(list, arguments Value) Value {
	items := list.Items()
	length := float64(len(items))
	bounds := [2]float64{0, length}
	for i := range bounds {
		if n, ok := arguments.At(i).number(); ok && n < 0 {
			bounds[i] = max(length+n, 0)
		} else if ok {
			bounds[i] = min(n, length)
		} else if arguments.At(i).Kind != Missing {
			return unknown
		}
	}
	return listValue(items[int(bounds[0]):int(max(bounds[0], bounds[1]))]).doubted(!list.Complete())
}
