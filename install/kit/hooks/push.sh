#!/bin/sh
# Keeps a branch, and whatever an agent pushes, off the remote's default branch. It takes what git
# gives `pre-push`: the remote's name, and a line for each ref on standard input.
remote=${1:-origin}
trunk=$(git symbolic-ref -q "refs/remotes/$remote/HEAD")
current=$(git symbolic-ref -q HEAD)

while read -r source _ target _; do
    case $trunk in
        '') case $target in refs/heads/main | refs/heads/master) ;; *) continue ;; esac ;;
        *) [ "$target" = "refs/heads/${trunk#"refs/remotes/$remote/"}" ] || continue ;;
    esac
    [ "$source" = HEAD ] && source=$current
    # Each of these is set by a coding agent for the commands that it runs.
    if [ "$source" != "$target" ] || [ -n "$CLAUDECODE$CODEX_THREAD_ID$COPILOT_CLI$CURSOR_AGENT" ]; then
        echo "Refused: only a person pushes to ${target#refs/heads/}, and only from that branch." >&2
        echo "Push a branch of its own, and open a pull request." >&2
        exit 1
    fi
done
