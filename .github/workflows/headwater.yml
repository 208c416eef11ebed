# `headwater install github` wrote this file, and will overwrite an edit.
name: Headwater

on:
  push:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      actions: read
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          # A pull request is checked out as a merge, whose first parent is the base.
          fetch-depth: 2
          persist-credentials: false
      - name: Install Headwater
        working-directory: ${{ runner.temp }}
        env:
          HEADWATER_URL: "${{ github.server_url }}/${{ github.repository }}"
          HEADWATER_REV: "${{ github.sha }}"
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable install --locked --git="$HEADWATER_URL" ${HEADWATER_REV:+"--rev=$HEADWATER_REV"} headwater
      - name: Check the documents
        id: gate
        run: |
          set --
          case $GITHUB_EVENT_NAME in pull_request | merge_group) set -- --base HEAD^1 ;; esac
          headwater check "$@" --format sarif --quiet >"$RUNNER_TEMP/headwater.sarif"
          echo "has_report=true" >>"$GITHUB_OUTPUT"
          headwater check "$@" --format markdown --quiet >>"$GITHUB_STEP_SUMMARY"
          [ $# = 0 ] || headwater drift "$@" --format github
          headwater check "$@" --strict
          headwater generate --check --if-used
      - name: Upload the findings
        if: ${{ !cancelled() && steps.gate.outputs.has_report }}
        # Code scanning is off in many private repositories, and the verdict does not need it.
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/headwater.sarif
          category: headwater
