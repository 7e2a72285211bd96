package config

import (
	"reflect"
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	got, err := Parse("website/docent.yaml", "---\nformat: 1\nname:\u00a0Kiln\nversion: 1.10\nroot: ..\\manual\nexclude: internal/\nrequire_version: yes\ndescription:\n")
	want := Config{Format: 1, Name: "Kiln", Version: "1.10", Root: "manual", Exclude: []string{"internal/"}, RequireVersion: true}
	if got.keys = nil; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	for _, empty := range []string{"", "# nothing yet\n", "---\n"} {
		if got, err := Parse("docent.yaml", empty); err != nil || len(got.keys) > 0 {
			t.Errorf("%q: got %+v, %v", empty, got, err)
		}
	}
}

func TestFaultsNameLineAndRemedy(t *testing.T) {
	for content, want := range map[string]string{
		"name: a\nintructions: b\n":        `docent.yaml:2: unknown key "intructions"; did you mean "instructions"?`,
		"requireVersion: true\n":           `docent.yaml:1: unknown key "requireVersion"; did you mean "require_version"?`,
		"Name: a\n":                        `did you mean "name"?`,
		"zzz: 1\n":                         `the keys are checks, description, `,
		"\nauth:\n  issuer: x\n":           `docent.yaml:2: "auth" is the operator's setting`,
		"allow-publish: true\n":            `"allow-publish" is the operator's setting`,
		"name: a\nname: b\n":               `docent.yaml:2: "name" is set on line 1 already`,
		"require_version: perhaps\n":       `docent.yaml:1: require_version: expected true or false`,
		"name: [a]\n":                      `docent.yaml:1: name: expected text`,
		"- a\n":                            `docent.yaml:1: expected lines of the form`,
		"name: a\nroot: b: c\n":            `docent.yaml:2: mapping values are not allowed`,
		"name: a\n---\nroot: b\n":          `docent.yaml:2: a second document`,
		"root: ../elsewhere\n":             `docent.yaml:1: root: "../elsewhere" is outside the project`,
		"root: /etc\n":                     `is outside the project`,
		"root: C:\\docs\n":                 `is outside the project`,
		"url: example.com\n":               `docent.yaml:1: url: expected an address`,
		"url: https://u:p@a.test\n":        `without credentials`,
		"exclude:\n\t- a\n":                `docent.yaml:2: found character that cannot start any token; indent with spaces`,
		"```yaml\nname: a\n```\n":          `docent.yaml:1: it starts with a code fence`,
		"versions:\n- name: a\n  pth: b\n": `docent.yaml:3: unknown key "pth"; did you mean "path"?`,
		"projects:\n- {name: a, path: x}\n- {name: A, path: ../y}\n": `docent.yaml:3: projects[1]: the name "A" is used on line 2`,
		"locales:\n- name: fr\n":                                     `docent.yaml:2: locales[0]: give its "path"`,
		"redirects:\n- from: a\n":                                    `docent.yaml:2: redirects[0]: give "from"`,
		"diagnostics:\n  pattern: 'E(\\d'\n":                         `docent.yaml:2: diagnostics.pattern: error parsing regexp: missing closing )`,
		"diagnostics:\n  pattern: '\\d*'\n":                          `it matches an empty text`,
		"symbols: {file: ../a.json}\n":                               `is outside the project`,
		"format: 2\n":                                                `reads format 1, not 2`,

		"instructions: " + strings.Repeat("é", MaxInstructions+1): "4001 characters and the limit is 4000",
	} {
		if _, err := Parse("docent.yaml", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", content, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("name: a\nexclude: &x [a, *x]\nroot: b\n")
	f.Fuzz(func(t *testing.T, content string) {
		if c, err := Parse("docent.yaml", content); err == nil && (strings.HasPrefix(c.Root+"/", "../") || strings.HasPrefix(c.Root, "/")) {
			t.Errorf("root %q is outside the project", c.Root)
		}
	})
}
