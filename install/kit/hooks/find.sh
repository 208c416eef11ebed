# shellcheck shell=sh
# Finds the binary for the other scripts. A host or a git client seldom has the PATH of a terminal.

# Puts the binary on the PATH. The project's own copy comes first, since the project pins it.
find_headwater() {
    use_project "$1" && return
    # A linked worktree borrows what is installed in the main one.
    [ -f "$1/.git" ] && read -r _ git_folder <"$1/.git" && use_project "$git_folder/../../.." && return
    command -v headwater >/dev/null ||
        use_folder "${VIRTUAL_ENV:-/no}/bin" "${HOME:-/no}/.local/bin" "${HOME:-/no}/.cargo/bin"
}

use_project() {
    # The launcher in `.bin` starts Node, which takes longer than a hook does.
    [ -d "$1/node_modules/headwater-docs" ] &&
        use_folder "$1/node_modules/headwater-docs/bin/$(uname -s)-$(uname -m)" && return
    use_folder "$1/node_modules/.bin" "$1/.venv/bin" "$1/.venv/Scripts" "$1/venv/bin" "$1/venv/Scripts"
}

use_folder() {
    for folder; do
        [ -x "$folder/headwater" ] && PATH=$folder:$PATH && return
    done
    return 1
}

# Makes the folder that git ignores, in the project `$1`.
make_cache() {
    [ -f "$1/.headwater/cache/.gitignore" ] ||
        { mkdir -p "$1/.headwater/cache" && echo '*' >"$1/.headwater/cache/.gitignore"; } 2>/dev/null
}

# Prints that the binary is missing, the first time in the project `$1` for the audience `$2`.
say_missing() {
    [ ! -e "$1/.headwater/cache/missing-$2" ] && make_cache "$1" &&
        true 2>/dev/null >"$1/.headwater/cache/missing-$2" &&
        echo "Headwater is not installed here, so its hooks do nothing. This is said only once."
}
