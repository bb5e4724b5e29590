# shellcheck shell=bash disable=SC2154  # `check` sets the variables
# Builds and runs programs against the clkiln that the environment points to.

# pkg-config escapes spaces with a backslash, which `read` undoes.
# shellcheck disable=SC2162
path_of() {
    local path
    read path < <(pkg-config --variable="$1" clkiln)
    echo "$path"
}

copy_clients() {
    cp -r "$checkout/tests/install/client" .
    cp -r "$examples"/{first.f90,kernels,cluster/squares.c} client
    cp "$examples/cluster/squares.cl" client/kernels
    mkdir client/subprojects
}

# Replaces a worker with a script that leaves a mark, and then becomes that worker.
watch_worker() {
    mv "$1" "$1.real"
    printf '#!/bin/sh\n: >"%s"\nexec "%s" "$@"\n' "$work/worker-ran" "$(realpath "$1.real")" >"$1"
    chmod +x "$1"
}

# Like expect(), and the watched worker must have served.
run_client() {
    rm -rf "$work/worker-ran" "$XDG_CACHE_HOME/clkiln"
    CLKILN_JOBS=1 expect "$@"
    [[ -e $work/worker-ran ]] || fail "${*:2} did not use the worker"
}

# shared or static, then a program.
check_linkage() {
    local linkage=static
    [[ $(readelf --dynamic "$2") != *'[libclkiln'* ]] || linkage=shared
    [[ $linkage == "$1" ]] || fail "$2 is $linkage"
}

# The client's name, its package, the compiler, then objects. The commands are the manual's.
# shellcheck disable=SC2162
link_both_ways() {
    local name=$1 package=$2 libdir flags archives
    libdir=$(path_of libdir)
    read -a flags < <(pkg-config --cflags --libs "$package")
    step "${@:3}" "${flags[@]}" -Wl,-rpath,"$libdir" -o "app/bin/$name-pkg-shared"
    read -a flags < <(pkg-config --static --cflags --libs "$package")
    archives=("$libdir/lib$package.a" "$libdir/libclkiln.a")
    step "${@:3}" "${archives[@]}" -Wl,--as-needed "${flags[@]}" -o "app/bin/$name-pkg-static"
}

# shellcheck disable=SC2162
build_with_pkg_config() {
    local flags
    read -a flags < <(pkg-config --cflags clkiln)
    link_both_ways c clkiln cc client/client.c
    step c++ -std=c++17 "${flags[@]}" -c client/client.cpp
    link_both_ways cpp clkiln c++ client.o
    link_both_ways fortran clkiln gfortran "$(path_of fortran_module)" client/first.f90
    if pkg-config --exists clkiln-mpi; then
        link_both_ways mpi clkiln-mpi mpicc client/squares.c
    fi
}

check_clients() {
    local client tool linkage
    copy_clients
    step cmake -S client -B build -G Ninja -DCMAKE_INSTALL_PREFIX="$work/app"
    step cmake --build build --target install
    build_with_pkg_config
    mkdir -p app/share/heat
    mv client/kernels app/share/heat/opencl
    rm -rf build client
    mv app 'moved app'

    watch_worker "$(path_of worker)"
    for tool in pkg cmake; do
        for linkage in shared static; do
            for client in 'moved app'/bin/*-"$tool-$linkage"; do
                check_linkage "$linkage" "$client"
            done
            run_client 42 "moved app/bin/c-$tool-$linkage"
            run_client 42 "moved app/bin/cpp-$tool-$linkage"
            run_client $'built scale.cl\nbuilt scale.cl' "moved app/bin/fortran-$tool-$linkage"
            if pkg-config --exists clkiln-mpi; then
                CLKILN_FILE_PATH='moved app/share/heat/opencl' \
                    step mpirun -np 1 "moved app/bin/mpi-$tool-$linkage"
            fi
        done
    done
}

# The argument is meson, or a CMake generator.
check_embedding() {
    local build=(cmake --build heat-build) gain='heat source/kernels/constants/gain.h'
    cp -r "$examples/embed" 'heat source'
    if [[ $1 == meson ]]; then
        PATH=$(path_of bindir):$PATH step meson setup heat-build 'heat source'
        build=(ninja -C heat-build)
    else
        step cmake -S 'heat source' -B heat-build -G "$1"
    fi
    step "${build[@]}"
    expect 42 heat-build/heat

    echo '#define GAIN 3' >"$gain"
    step "${build[@]}"
    step "${build[@]}"
    ! grep -E 'Generating|Embedding' "$work/step.log" || fail "$1 embeds again with no change"
    echo '#define GAIN 4' >"$gain"
    mv 'heat source/kernels' edited
    mv heat-build/heat heat
    rm -rf 'heat source' heat-build
    expect 63 ./heat
    CLKILN_FILE_PATH=edited expect 84 ./heat
    rm -r edited heat
}
