# The release archives. docs/install.md says how to make them.
version: 2
project_name: docent

env:
  - CGO_ENABLED=0

before:
  hooks:
    - rm -rf .release
    - mkdir -p .release/completions
    - go build -trimpath -o .release/ ./cmd/docent
    - sh -c '.release/docent completion bash > .release/completions/docent.bash'
    - sh -c '.release/docent completion zsh > .release/completions/_docent'
    - sh -c '.release/docent completion fish > .release/completions/docent.fish'
    - sh -c '.release/docent completion powershell > .release/completions/docent.ps1'
    # Vendoring gathers the licence files of every package that any system's build uses.
    - go mod vendor -o .release/modules
    - sh -c 'mkdir .release/modules/go && cp "$(go env GOROOT)/LICENSE" .release/modules/go'

builds:
  - main: ./cmd/docent
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - src: .release/completions/*
        dst: completions
      - src: .release/modules/**/{LICENSE,LICENCE,COPYING,NOTICE,PATENTS}*
        dst: licenses

checksum:
  name_template: checksums.txt

changelog:
  disable: true # CHANGELOG.md is written for its readers

release:
  disable: true # the archives stay in dist/
