# `headwater install harness` wrote this file, and will overwrite an edit.
name: Headwater guards

on:
  pull_request:
  merge_group:

permissions:
  contents: read

jobs:
  guard:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          # The merge base may lie any distance back.
          fetch-depth: 0
          persist-credentials: false
      - name: Install Headwater
        working-directory: ${{ runner.temp }}
        env:
          HEADWATER_URL: unset
        run: |
          : "${HEADWATER_URL:?set this variable of the repository, or run headwater install harness --from GIT_URL}"
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable install --locked --git="$HEADWATER_URL" ${HEADWATER_REV:+"--rev=$HEADWATER_REV"} headwater
      - name: Check the documents
        run: headwater check --strict
      - name: Run the guards
        env:
          BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        run: headwater guard --base "$BASE"
      - name: Prove the guards
        run: headwater prove
