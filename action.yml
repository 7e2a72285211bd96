name: Docent doctor
description: Find broken links and other faults in Markdown docs that would mislead an AI agent.

inputs:
  source:
    description: The docs, as a folder from the workspace. By default they are found as docent doctor finds them.
    default: ""
  since:
    description: Report only what is new since this git ref, which the checkout must have fetched.
    default: ""
  sarif:
    description: Also write the findings to this SARIF file, for code scanning.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false # its key would be the go.sum of the workspace, not Docent's

    - name: Build Docent
      shell: bash
      env:
        CGO_ENABLED: "0"
        GOWORK: "off"
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$RUNNER_TEMP/docent-action/" ./cmd/docent

    # Inputs arrive in the environment, so that no branch or folder name is read as script.
    - name: Check the docs
      shell: bash
      env:
        SOURCE: ${{ inputs.source }}
        SINCE: ${{ inputs.since }}
        SARIF: ${{ inputs.sarif }}
      run: |
        doctor() { "$RUNNER_TEMP/docent-action/docent" doctor --format="$1" --since="$SINCE" -- ${SOURCE:+"$SOURCE"}; }

        if [ -n "$SARIF" ]; then
          # Exit code 1 stands for errors in the docs, which the annotations below report.
          report=$(doctor sarif) || [ $? -eq 1 ] || exit 2
          mkdir -p -- "$(dirname -- "$SARIF")"
          printf '%s\n' "$report" > "$SARIF"
        fi
        doctor github
