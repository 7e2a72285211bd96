package script

import (
	"io/fs"
	"strings"
	"testing"
)

// show writes a value compactly: "?" is unknown, "~" guessed, "…" perhaps more.
func show(v Value) string {
	var parts []string
	for _, item := range v.Items() {
		parts = append(parts, show(item))
	}
	for key, field := range v.Fields() {
		parts = append(parts, key+":"+show(field))
	}
	if v.parts != nil && v.parts.open {
		parts = append(parts, "…")
	}
	shown := v.text
	switch v.Kind {
	case Unknown:
		return "?"
	case Missing:
		shown = "-"
	case List:
		shown = "[" + strings.Join(parts, " ") + "]"
	case Object:
		shown = "{" + strings.Join(parts, " ") + "}"
	}
	if v.Guessed {
		return "~" + shown
	}
	return shown
}

var neighbours = map[string]string{
	"site/names.ts":       "export const a: string = 'A'; export default {b: 2} satisfies object; export function pair(x) { return [x, x] }",
	"site/parts/index.js": "export * from '../names.js'; export {default as whole} from '../names'",
	"site/list.json":      `["3.0", "2.0", "1.0"]`,
	"site/common.cjs":     "exports.c = 3",
	"site/broken.js":      "export default {",
	"site/loop.js":        "import self from './loop.js'; export default [self.x]",
}

func read(name, code string) (File, error) {
	return Read(name, "site", func(wanted string) (string, error) {
		if wanted == name {
			return code, nil
		} else if content, ok := neighbours[wanted]; ok {
			return content, nil
		}
		return "", fs.ErrNotExist
	}, "rules")
}

var cases = []struct{ name, code, want string }{
	{"literals", `export default {a: 'x', "b c": -1.5, 3: true, d: null, e: [1_000, undefined]}`, "{a:x b c:-1.5 3:true d:- e:[1000 -]}"},
	{"escapes", `export default ['\x41\u0042\u{43}\'\\\é', "\uD83D\uDE00"]`, `[ABC'\é 😀]`},
	{"CommonJS", `const c = {a: 1}; module.exports = c; module.exports.b = 2`, "{a:1 b:2}"},
	{"templates", "const v = 2, p = `v${v}`; export default [`/${p}/${'x'}/`, '/' + p, `${nothing}`]", "[/v2/x/ /v2 ?]"},
	{"wrappers", `import {defineConfig} from 'a'; import wrap from 'b'; export default wrap({})(defineConfig({a: defineConfig({b: 1})}))`, "{a:{b:1}}"},
	{"function", `export default async function () { return {a: await side('/x')} }; function side(base, n = 1) { return [base, n] }`, "{a:[/x 1]}"},
	{"methods", `export default {async rules() { return [1] }, other() { return 2 }}`, "{rules:[1] other:?}"},
	{"spreads", `const a = {x: 1, y: 1}, l = [1]; export default {...a, y: 2, l: [0, ...l, ...f()], ...g()}`, "{x:1 y:2 l:[0 1 ? …] …}"},
	{"patterns", `const {a, b: [c], d = 4} = {a: 1, b: [2]}; export default [a, c, d]`, "[1 2 4]"},
	{"fallbacks", `export default [process.env.A || 'a', f() ?? 'b', '' || 'c', 0 ?? 'd']`, "[~a ~b c 0]"},
	{"conditions", `export default [process.env.NODE_ENV === 'production' ? 1 : 2, process.env.P ? 1 : 2, f() ? 1 : g()]`, "[1 ~2 ~1]"},
	{"branch not taken", `let base = '/'; const l = []; if (process.env.P) { base = '/p/'; l.push(1) } export default [base, l]`, "[~/ […]]"},
	{"early return", `function f() { if (g()) return 1; return 2 } function h() { switch (g()) { case 1: return 1 } } export default [f(), h()]`, "[~2 ?]"},
	{"loops", `const o = {}; for (const k of f()) o[k] = 1; export default o`, "{…}"},
	{"lists", `const l = ['a', 'b']; l.push('c'); export default [l.map(x => '/' + x), l.slice(-1), [0, 1].filter(Boolean).concat([2], 3)]`, "[[/a /b /c] [c] [1 2 3]]"},
	{"entries", `export default Object.fromEntries(Object.keys({a: 1}).map(k => [k, {k}]))`, "{a:{k:a}}"},
	{"imports", `import d, {a, pair as p} from './names'; import * as all from './parts'; import l from './list.json'; export default [d, p(a), all.a, all.whole.b, l[0], require('./common.cjs').c]`, "[{b:2} [A A] A 2 3.0 3]"},
	{"bad imports", `import a from './broken.js'; import b from './absent'; import c from './loop.js'; export default [a, b, c]`, "[? ? [-]]"},
	{"paths", `import path from 'node:path'; import {fileURLToPath} from 'url'; export default [path.resolve(__dirname, '../docs'), path.resolve('a'), path.join('a', 'b'), require.resolve('./s.js'), fileURLToPath(new URL('./x', import.meta.url)), path.resolve('../../out')]`, "[/docs /site/a a/b /site/s.js /site/x /../out]"},
	{"cycle", `const a = {}; a.a = a; export default a`, "{a:?}"},
	{"recursion", `const f = () => f(); export default [f(), 1]`, "[? 1]"},
	{"JSX", `export default {icon: <b>x</b>, a: 1}`, "{icon:? a:1}"},
}

func TestValues(t *testing.T) {
	for _, c := range cases {
		for _, name := range []string{"site/config.js", "site/config.tsx"} {
			file, err := read(name, c.code)
			if got := show(file.Default); err != nil || got != c.want {
				t.Errorf("%s in %s: got %s, %v; want %s", c.name, name, got, err, c.want)
			}
		}
	}
}

func TestCallsToPackagesKeepTheirOptions(t *testing.T) {
	file, err := read("site/config.ts", `import theme from '@x/theme'; export default {plugins: [theme({title: 'T'} as const)]}`)
	if err != nil {
		t.Fatal(err)
	}
	options, ok := file.Default.Get("plugins").At(0).CallTo("@x/theme")
	if !ok || show(options) != "[{title:T}]" {
		t.Errorf("got %s, %v", show(options), ok)
	}
}

func TestNamelessExportIsSkipped(t *testing.T) {
	if file, err := read("site/config.js", "export async function(){}; export default 1"); err != nil || show(file.Exports) != "{default:1}" {
		t.Errorf("got %s, %v", show(file.Exports), err)
	}
}

func TestErrors(t *testing.T) {
	doubling := func(step string) string {
		return "let a = ['0123456789abcdef'], s = a[0];" + strings.Repeat(step+";", 80) + "export default a"
	}
	for _, c := range []struct{ code, want string }{
		{"export default {\n a: 1,\n b: }", "line 3"},
		{"[]#", "line 1"},
		{doubling("a = [a, a]"), "too many steps"},
		{doubling("a = [...a, ...a]"), "too many steps"},
		{doubling("s = s + s"), "too many steps"},
		{"const f = () => [f(), f()]; export default f()", "too many steps"},
		{"export default " + strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "nested"},
		{"const a: T = " + strings.Repeat("!", 100_000) + "b", "nested too deeply"},
		{strings.Repeat("[", maxTypedBytes+1), "larger than"},
	} {
		if _, err := read("site/config.ts", c.code); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s: got %v, want %q", c.code, err, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c.code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		for _, name := range []string{"site/config.js", "site/config.ts", "site/config.json"} {
			first, _ := read(name, code)
			if second, _ := read(name, code); show(first.Default) != show(second.Default) {
				t.Errorf("%s reads as %s and then as %s", name, show(first.Default), show(second.Default))
			}
		}
	})
}
