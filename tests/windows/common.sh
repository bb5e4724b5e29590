# shellcheck shell=bash
# For a script whose arguments are BUILD FILE... It works in a new folder that has the files in
# bin/, with a Wine prefix of its own, as the tests change the registry.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
build=$(realpath "$1")
scratch=$(mktemp --directory)
work="$scratch/a café"
mkdir -p "$work/bin"
cp "${@:2}" "$work/bin"
cd "$work"

unset CUDA_HOME CUDA_PATH WINEPATH
export WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
export POCL_CACHE_DIR=$scratch/pocl
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$scratch"' EXIT
mkdir "$WINEPREFIX"
# Wine's services would keep a command's output open, so they start apart from it.
{ wineserver --persistent && wine wineboot --init; } </dev/null &>/dev/null

# Prints the folder, as Windows spells it.
fetch() {
    local folder
    folder=$("$here/../real/fetch" "$1" "$build/tests/windows")
    echo "Z:${folder//\//\\}"
}

clkiln() { wine bin/clkiln.exe "$@"; }

# Usage: expect STATUS PATTERN COMMAND...
expect() {
    local status=0 output
    output=$("${@:3}" 2>&1) || status=$?
    [[ $status == "$1" && $output =~ $2 ]] && return
    printf '%s\n' "${*:3}" "should end with $1 and print: $2" "but ended with $status:" "$output" >&2
    return 1
}
