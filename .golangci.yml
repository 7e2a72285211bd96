version: "2"

run:
  build-tags: [clients, services]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - errorlint
    - forcetypeassert
    - gocritic
    - gosec
    - intrange
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # Printing to a terminal, tidying up, and closing what was only read.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - os.RemoveAll
        - (io.Closer).Close
        - (*github.com/fsnotify/fsnotify.Watcher).Close
        - (net.Listener).Close
        - (net.Conn).Close
        - (*io.PipeWriter).Close
        - (*os.File).Close
        - (*github.com/docent-mcp/docent/internal/feedback.Store).Close
        - (*database/sql.Stmt).Close
        - (*database/sql.Rows).Close
        - (*github.com/go-git/go-git/v5/storage/filesystem.ObjectStorage).Close
        - (*github.com/modelcontextprotocol/go-sdk/mcp.ClientSession).Close
    gosec:
      excludes:
        - G104 # errcheck has this
        - G115 # offsets are narrowed on purpose; the limit on a file's size bounds them
        - G204 # only tests and the benchmark start programs, which their user names
        - G304 # reading the files that the operator names is the job
        - G703 # the same
        - G404 # property tests are seeded
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/docent-mcp/docent]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
