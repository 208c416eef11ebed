name: Headwater
description: Annotates what a change breaks in the documents, and the passages that it makes untrue.

inputs:
  root:
    description: The governed folder.
    default: .
  strict-drift:
    description: Whether a passage that the change made untrue fails the step.
    default: "false"

runs:
  using: composite
  steps:
    - name: Build Headwater, unless it is on the PATH
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        command -v headwater && exit 0
        rustup toolchain install stable --profile minimal --no-self-update
        cargo +stable install --locked --path cli
    - name: Check the documents
      shell: bash
      working-directory: ${{ inputs.root }}
      env:
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        STRICT_DRIFT: ${{ inputs.strict-drift }}
      run: '"$GITHUB_ACTION_PATH/.github/action/check.sh"'
