//go:build services

package shell

import (
	"strings"
	"testing"
)

// basic makes a basic expression, unquoted, that cannot match nothing. After an empty
// match GNU's sed steps into the middle of a character, and its grep -w overlooks some.
func (d dice) basic() string {
	atom := func() string {
		return d.pick("kiln", "K", "build", "é", "caf", "日本", "a", "o", "1", " ", ".", ".", `\.`, "[a-f]", "[^ ]", "[]|[]", "[[:upper:]]", "[[:digit:],]", "[[:punct:]]",
			"[[:alpha:]]", `\w`, `\W`, `\s`, `\S`, `\(foo\|foo_b\)`, `\(-\|, \)`, "[0-9]")
	}
	optional := func() string { return d.pick("", "", atom()+d.pick("", "*", `\?`, `\{,2\}`)) }
	expression := optional() + atom() + d.pick("", "", `\+`, `\{2\}`, `\{1,3\}`) + optional()
	return d.pick("", "", "", "", "^", `\<`, `\b`, `config\|`) + expression + d.pick("", "", "", "", "$", `\>`, `\b`, `\|the`)
}

func (d dice) extended() string {
	return strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|", `\+`, "+", `\?`, "?", `\{`, "{", `\}`, "}").Replace(d.basic())
}

func (d dice) grepPattern() string {
	return d.pick("'"+d.basic()+"'", "'"+d.basic()+"'", "-E '"+d.extended()+"'", "-e kiln -e '"+d.basic()+"'", d.pick("kiln", "build", "CAFÉ", "foo", "one", "absent", "''", "'^$'", "-- --frozen"),
		"-F "+d.pick("'[y]'", "'a|b'", "'*'", "build.target", "-e a -e of"), "-P "+d.pick(`'\d+\.\d'`, `'k.*?n'`, `'(?i)kiln\s'`, `'(?:foo|the)[_ ]'`),
		d.pick("'*'", "'a|b'", "'(x)'", `'\(x'`, `'x\)'`, "'[a'", "'[:space:]'", "'[z-a]'", `'a\{1'`, `'a\'`, "'^*'", "'a^'", `'\(^#\)'`, "-E 'a{'", "-E 'x)'", "-E '(x'", "-E 'a|'", "-E 'a+?'", "-E -F a"))
}

func TestGrepAgreesWithGNU(t *testing.T) {
	lines := func(d dice) string {
		return d.some("-i", "-v", "-w", "-n", "-h", "-H", "-m2", "--color=never", "--line-number") + " " + d.pick("", "", "-A1", "-B 2", "-C1", "-2", "-A0", "--context=1 -A3", "-x")
	}
	summary := func(d dice) string {
		return d.some("-i", "-v", "-w", "-s", "-Z", "-m 3", "-m0", "-h") + " " + d.pick("-c", "-c", "-l", "-L", "-q", "-cl", "--files-without-match")
	}
	compareWithGNU(t,
		func(d dice) string { return "grep " + lines(d) + " " + d.grepPattern() + " " + d.files() },
		func(d dice) string {
			return "grep -o " + d.some("-i", "-n", "-m1", "-A1", "-v") + " " + d.grepPattern() + " " + d.files()
		},
		func(d dice) string {
			return "grep " + summary(d) + " " + d.grepPattern() + " " + d.files() + d.pick("", "", " api")
		},
		func(d dice) string {
			return "cat " + d.files() + " | grep " + d.pick(lines(d), summary(d)) + " " + d.grepPattern() + d.pick("", "", " - index.md")
		},
		func(d dice) string {
			return d.pick("grep", "egrep", "fgrep") + d.pick(" -r ", " -Rn ", " -rl ", " -rc ", " -rho ") +
				d.some("--include='*.md'", "--include='c*'", "--exclude='in*'", "--exclude-dir=deep", "--exclude-dir={api,guide/}", "--exclude='api/*'") + " " +
				d.pick("kiln", "'a|b'", "o") + " " + d.pick("", ".", "guide/", "api guide", "index.md", "./api/config.md", "guide/deep") + " | sort"
		})
}

func TestSedAgreesWithGNU(t *testing.T) {
	address := func(d dice) string {
		one := func() string {
			return d.pick("1", "3", "7", "20", "$", "/kiln/", "/^#/", "/^$/", "/KILN/I", `\,a\,,`, "/[/1]/")
		}
		return d.pick(one(), one()+","+one(), one()+","+one(), one()+",+2", "0,/a/", "2~3", "") + d.pick("", "", "", "!", " ")
	}
	substitution := func(d dice, expression string) string {
		return "s/" + expression + "/" + d.pick("", "X", "<&>", `\&\/`, `a\nb`, "é") + "/" + d.pick("", "g", "g", "p", "gp", "2", "2g", "I")
	}
	step := func(d dice) string {
		return d.pick(address(d)+d.pick("p", "p", "d", "=", "{p;=}", "{/a/d;p;}", substitution(d, "a")), d.pick("5q", "/the/q", "3q7", "4Q", "$q"))
	}
	compareWithGNU(t,
		func(d dice) string { return "sed " + d.pick("-n ", "") + "'" + step(d) + "' " + d.files() },
		func(d dice) string {
			return "sed -n -e '" + step(d) + "' -e '" + step(d) + ";" + step(d) + "' " + d.files()
		},
		func(d dice) string { return "cat " + d.files() + " | sed '" + substitution(d, d.basic()) + "'" },
		func(d dice) string { return "sed -E '" + substitution(d, d.extended()) + "' " + d.file() },
		func(d dice) string {
			return "sed " + d.pick(`-E 's/(\w+) (\w+)/\2 \1/g'`, `-n 's/^#* \(.*\)$/\1/p'`, `-r 's|(a)\|(b)|[\2]|g'`, `'/[éï日]/!s/a*/-/g'`, `'/kiln/s//oven/'`, `'s/\t/ /g;s/ /\n/;s/^./>/g'`, `'s/[ \t]*$//'`,
				`'s/a/\1/'`, `'s/a/b'`, `'s/a/b/z'`, `'0p'`, `'{p'`, `'p}'`, `'1,p'`, `'pp'`, `3`, `'1,2q'`, `'p # why'`) + " " + d.files()
		})
}
