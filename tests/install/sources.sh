# shellcheck shell=bash disable=SC2154  # `check` sets the variables
# Gets clkiln's source the ways that users do, and installs it.

# Commits the working tree, so that changes are tested before they are committed.
make_repository() {
    step git init repository
    step git -C repository --work-tree="$checkout" add --all
    step git -C repository -c user.name=test -c user.email=test@example.invalid commit -m Snapshot
    step git -C repository reset --hard
}

# The argument is the directory to make.
unpack_archive() {
    make_repository
    step meson setup dist repository -Dtests=disabled -Dmpi=disabled
    step meson dist -C dist --no-tests --formats=gztar
    mkdir "$1"
    step tar -xf dist/meson-dist/clkiln-*.tar.gz -C "$1" --strip-components=1
    rm -rf dist repository
}

# A source directory, then options. Nothing but the installation is left.
install_from() {
    step meson setup build "$@" --buildtype=plain -Dtests=disabled
    step meson install -C build
    rm -rf build "$1"
}
