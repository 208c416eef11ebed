name: Release binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95 --profile minimal --no-self-update
      - run: cargo +1.95 install --locked --path cli --root dist
      - name: Try it, and pack it
        run: |
          dist/bin/headwater check --strict
          cp LICENSE-APACHE LICENSE-MIT README.md dist/bin
          # An archive keeps the executable bit, which an artifact loses.
          tar -czf "headwater-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C dist/bin .
      - uses: actions/upload-artifact@v4
        with:
          name: headwater-${{ runner.os }}-${{ runner.arch }}
          path: headwater-*.tar.gz
