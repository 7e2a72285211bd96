name: Docent
description: Serve the Markdown docs that you already have to AI agents over MCP.
golden_queries:
  - { query: connect Cursor, expect: /connect }
  - { query: fail CI on a broken link, expect: /doctor }
  - { query: open a draft pull request, expect: /publishing }
  - { query: require a token, expect: /auth }
  - { query: preview a branch, expect: "/web#previewing-a-branch" }
