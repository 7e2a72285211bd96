package revise_test

import "testing"

func TestMove(t *testing.T) {
	runAll(t, map[string]example{
		"every form of link, and no code": {do: move("docs/old_page.md", "docs/sub/new page.md"), listed: []string{"docs/sub/new page.md:5: gone.md"}, site: `
-- docent.yaml --
golden_queries:
  - query: docs/old_page.md # stays
    expect: "docs/«old_page→sub/new%20page».md#top-part"
-- docs/«old_page→sub/new page».md --
# Top part

[a](«./→../»index.md?x=1#home) ![i](«→../»img/a\_b.png "t") [self](#top-part) [me](«old_page→new%20page».md)
<img src="«→../»img/a_b.png" srcset="«→../»img/a_b.png 1x, «→../»img/c.png 2x"> [dir](«→../»img/) [code](«→../»../main.go)
[broken](gone.md) [web](https://example.org/old_page.md)
-- docs/index.md --
# Home

[a](«old\_page→sub/new%20page».md) [b](<./«old_page→sub/new page».md#top-part> 'old_page.md') [old_page.md][r] ´[c](old_page.md)´
[d](/docs/«old_page→sub/new%20page».md) <a href='«old_page→sub/new%20page».md'>old_page.md</a> ´´ ´ [c](old_page.md) ´´

    [indented](old_page.md)

- item

    [in a list](«old_page→sub/new%20page».md)

> ~~~
> [fenced](old_page.md)
> ~~~

<!-- [comment](old_page.md) -->
\[escaped\](old_page.md) [^n]

[^n]: old_page.md

[r]:
  «old_page→sub/new%20page».md
[unused]: «old_page→sub/new%20page».md "title"
-- docs/draft.md --
---
draft: true
---
[a](«old_page→sub/new%20page».md)
-- docs/img/a_b.png --
-- docs/img/c.png --
-- main.go --
`},
		"MkDocs: the browser's way, snippets and the site's own URL": {do: move("docs/a/x.md", "docs/a/b/x.md"), site: `
-- mkdocs.yml --
site_name: S
site_url: https://example.com/base/
markdown_extensions: [pymdownx.snippets, admonition]
-- docs/a/«→b/»x.md --
# X

[y](«→../»../y/) [y](«→../»y.md) <img src="«→../»../i.png"> ![](«→../»i.png)

!!! note

    [y](«→../»y.md)
-- docs/a/y.md --
# Y

See https://example.com/base/a/«→b/»x/#x, <https://example.com/base/a/«→b/»x> or ´https://example.com/base/a/x/´.
[other](https://example.com/a/x/) [x](../«→b/»x/)
-- docs/z.md --
--8<-- "docs/a/«→b/»x.md:1:2"
-- docs/a/i.png --
`},
		"Docusaurus: imports, components, partials and versions": {do: move("docs/a.mdx", "docs/deep/b.mdx"), site: `
-- docusaurus.config.js --
export default {title: 'S', url: 'https://example.com', baseUrl: '/', presets: [['classic', {docs: {}}]]}
-- versions.json --
["1.0"]
-- docs/«a→deep/b».mdx --
---
image: «./→../»pic.png
---
import Part from '«./→../»_part.mdx';
import Widget from "«→../»../src/Widget";
import Tabs from '@theme/Tabs';
import Raw from '!!raw-loader!«./→../»code.js';

<Part />
<img src={require('«./→../»pic.png').default} />

´´´js
import Part from './_part.mdx';
´´´
-- docs/_part.mdx --
[back](./«a→deep/b».mdx)
-- docs/c.mdx --
import A from '@site/docs/«a→deep/b».mdx';

<Link to="/docs/next/«a→deep/b»">A</Link> [released](/docs/a) [bare](«a→deep/b»)
<Card
  title="a"
  href={"./«a→deep/b»"}
/>
<Cards items={[{href: '/docs/next/«a→deep/b»', path: '/docs/next/a'}]} />
-- docs/pic.png --
-- versioned_docs/version-1.0/a.mdx --
# Old
-- versioned_docs/version-1.0/c.mdx --
[a](./a.mdx) [next](/docs/next/«a→deep/b»)
`},
		"VitePress: to an index, with includes": {do: move("docs/g/a.md", "docs/g/a/index.md"), site: `
-- docs/.vitepress/config.js --
export default {base: '/base/'}
-- docs/g/«a→a/index».md --
# A

<<< «./→../»code.ts#part{1}

<!--@include: «./→../»b.md{1,1}-->
[b](«./→../»b) [home](«→../»../)
-- docs/g/b.md --
# B

[a](«./a→/g/a/»#a) must suit the page that includes this too. [a](/g/a«.html→/») [a](a«→/index».md)
-- docs/g/c.md --
[a](./a«→/»#a)
-- docs/index.md --
---
hero:
  actions:
    - link: /g/a«→/»
---
-- docs/g/code.ts --
// #region part
x
// #endregion part
`},
		"mdBook: above the book's root": {do: move("src/a.md", "src/sub/a.md"), site: `
-- book.toml --
[book]
title = "B"
-- src/SUMMARY.md --
- [A](«→sub/»a.md)
- [B](b.md)
-- src/«→sub/»a.md --
# A

[std](«→../»../std/index.html) [b](«→../»b.html)

´´´rust
{{#rustdoc_include «→../»../listings/main.rs:1}}
´´´
-- src/b.md --
[a](«→sub/»a.html#a)
-- listings/main.rs --
fn main() {}
`},
		"Hugo: refs name files, even where the address stays": {do: move("content/docs/a.md", "content/guide/b.md"), site: `
-- hugo.toml --
baseURL = 'https://example.com/'
-- content/«docs/a→guide/b».md --
---
url: /docs/a/
---
# A
-- content/docs/c.md --
[a]({{< ref "«a→../guide/b».md" >}}#a) [a]({{% relref "/«docs/a→guide/b».md#a" %}}) [a](/docs/a/) {{</* ref "a.md" */>}}
`},
		"Mintlify: a snippet": {do: move("snippets/a.mdx", "snippets/sub/b.mdx"), site: `
-- docs.json --
{"name": "S", "navigation": {"pages": ["index"]}}
-- snippets/«a→sub/b».mdx --
[home](/index)
-- index.mdx --
import A from '/snippets/«a→sub/b».mdx';

<A />
<Snippet file="«a→sub/b».mdx" />
`},
		"a partial outside the docs is listed": {do: move("docs/a.md", "docs/b.md"), listed: []string{"NOTES.md:1: a.md"}, site: `
-- mkdocs.yml --
site_name: S
markdown_extensions: [pymdownx.snippets]
-- docs/«a→b».md --
# A
-- docs/index.md --
--8<-- "NOTES.md"
-- NOTES.md --
[a](a.md)
`},
	})
}

func TestDelete(t *testing.T) {
	runAll(t, map[string]example{
		"links keep an anchor that the other page has": {do: remove("docs/a.md", "docs/sub/b.md"), site: `
-- «docs/a.md→deleted» --
# A
## Both
## Own
[self](a.md)
-- docs/sub/b.md --
# B
## Both
-- docs/index.md --
[a](./«a→sub/b».md#both) [a](«a.md#own→sub/b.md»)
`},
		"or take the one that is given": {do: remove("docs/a.md", "/b#part"), site: `
-- «docs/a.md→deleted» --
# A
-- docs/b.md --
# B
## Part
-- docs/index.md --
[a](«a.md→b.md#part») [a](«a.md#a→b.md#part»)
`},
	})
}
