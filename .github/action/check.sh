#!/usr/bin/env bash
# The step of the GitHub Action. BASE is the commit that the event changes, if it has one.
set -euo pipefail

base=${BASE:-}
# A pull request is checked out as a merge into the newest base, which the event may not name.
if [[ ${GITHUB_EVENT_NAME:-} == pull_request ]]; then
    read -r -d '' -a parents < <(git cat-file -p HEAD | sed -n '/^$/q; s/^parent //p') || true
    ((${#parents[@]} != 2)) || base=${parents[0]}
fi

since=()
# The first push of a branch names a commit of zeros.
if [[ $base == *[1-9a-f]* ]]; then
    if git cat-file -e "$base^{commit}" 2>/dev/null || git fetch -q --no-tags --depth=1 origin "$base"; then
        since=(--base "$base")
    else
        echo "::warning::Cannot fetch the base $base, so every error counts. Check out with fetch-depth: 0."
    fi
fi

status=0
headwater check ${since[@]+"${since[@]}"} --strict --format github || status=1
headwater check ${since[@]+"${since[@]}"} --quiet --format markdown >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
if ((${#since[@]})); then
    [[ ${STRICT_DRIFT:-} != true ]] || since+=(--strict)
    headwater drift "${since[@]}" --format github || status=1
fi
exit "$status"
