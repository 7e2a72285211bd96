package revise_test

import "testing"

func TestRenameHeading(t *testing.T) {
	runAll(t, map[string]example{
		"later twins are numbered anew": {do: rename("docs/a.md", "usage", "## Größe"), site: `
-- docent.yaml --
golden_queries:
  - {query: usage, expect: "/a#usage«-1→»"}
-- docs/a.md --
# A

## «Usage→Größe» ##

[own](#«usage→größe») [next](#usage«-1→») ´[code](#usage)´

## Usage
-- docs/b.md --
## Usage

[own](#usage) [a](a.md?q#«usage→größe») [a][r]

[r]: ./a.md#usage«-1→»
`},
		"a new twin shifts a later one": {do: rename("docs/a.md", "one", "Two"), site: `
-- docs/a.md --
«One→Two»
===

## Two

[1](#«one→two») [2](#two«→-1»)
`},
		"setext over two lines": {do: rename("docs/a.md", "one-two", "New"), site: `
-- docs/a.md --
---
title: T
---

«One
two→New»
---

[1](#«one-two→new»)
`},
		"an explicit id stays": {do: rename("docs/a.mdx", "kept", "New"), site: `
-- docs/a.mdx --
## «Old→New» {/* #kept */}

[1](#kept)
`},
		"unless another is given": {do: rename("docs/a.md", "old", "New {#fresh}"), site: `
-- docs/a.md --
## «Old {#old}→New {#fresh}»

[1](#«old→fresh»)
`},
		"an id in a tag stays, and the generated one follows": {do: rename("docs/a.md", "tag", "New"), site: `
-- docs/a.md --
## «Old→New»<a name="tag"></a>

[1](#tag) [2](#«old→new»)
`},
		"an id between the site's own delimiters stays": {do: rename("docs/a.md", "kept", "New"), site: `
-- docs/.vitepress/config.js --
export default {markdown: {attrs: {leftDelimiter: '%{', rightDelimiter: '}%'}}}
-- docs/a.md --
## «Old→New» %{#kept}%

[1](#kept)
`},
		"in a partial, and an include of its section": {do: rename("docs/part.md", "old", "New"), site: `
-- docs/.vitepress/config.js --
export default {}
-- docs/part.md --
## «Old→New»

Text.
-- docs/a.md --
# A

<!--@include: ./part.md-->
-- docs/b.md --
[a](./a#«old→new»)

<!--@include: ./part.md#«old→new»-->
`},
	})
}
