# shellcheck shell=sh
# For the scripts here, which start in a scratch folder.

fail() {
    echo "$*" >&2
    exit 1
}

# Usage: expect PATTERN COMMAND...
# The command must succeed, and print a line with that pattern. Its output is left in `output`.
expect() {
    pattern=$1
    shift
    "$@" >output 2>&1 || fail "$* failed: $(cat output)"
    grep -q -e "$pattern" output || fail "$* did not print \"$pattern\": $(cat output)"
}

# What follows cannot be served by PoCL's own cache.
forget_in_pocl() {
    POCL_CACHE_DIR=$(mktemp -d "$PWD/pocl.XXXXXX")
    export POCL_CACHE_DIR
}

# Usage: warm_batch CLKILN
# Without a worker that works, clkiln warns and compiles in its own process.
warm_batch() {
    for name in first second; do
        echo "kernel void $name(global int *out) { *out = 1; }" >$name.cl
    done
    expect '2 compiled, 0 cached' "$1" build --warm --jobs 2 --timeout 600 first.cl second.cl
    ! grep -e worker output || fail 'the batch did without workers'
    forget_in_pocl
    expect '0 compiled, 2 cached' "$1" build first.cl second.cl
}
