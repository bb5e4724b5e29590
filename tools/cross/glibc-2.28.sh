# shellcheck shell=bash disable=SC2154 # run sets build and toolchain
# GCC 7, as on SLES 15, builds for the glibc of RHEL 8. Every program names that glibc's dynamic
# linker and libraries, and so runs on them. The tests are a short list, unless there are arguments:
# `--all` runs the usual suites.

tools=$toolchain/gcc7/bin/x86_64-conda-linux-gnu
runtime=$toolchain/runtime
# What depends most on the C library: loading, processes, locks, exit handlers, and pinned keys.
chosen_tests=(linux-{demo-batch-run,old-glibc,old-loader,search-path} text text-locale
    cache-{format,sharing} source-verbatim_keys workers-{batch,host,isolation} layer-{command,entry}
    cuda-exit)

# The run path must lead to glibc and PoCL's prefix, and not to GCC 7's own old libraries.
gather_runtime() {
    local libraries=$toolchain/gcc7/x86_64-conda-linux-gnu/sysroot/lib64
    ln -s "$libraries"/{ld-linux-x86-64.so.2,lib{c,dl,m,pthread,rt,util}.so.?} .
    ln -s "$toolchain"/pocl7/lib/lib{OpenCL.so,OpenCL.so.1,gcc_s.so.1} .
    describe_opencl "$PWD" "-L$PWD -lOpenCL"
}

set_up() {
    for name in gcc7 pocl7 old_loader; do
        tests/real/fetch $name "$toolchain" >/dev/null
    done
    once "$runtime" gather_runtime
    set_up_build "$build" -Dtests=enabled -Doptimization=0 -Ddebug=false <<END
[binaries]
c = [$(launcher)'$tools-gcc']
cpp = 'false'
ar = '$tools-ar'
strip = '$tools-strip'
pkgconfig = 'pkg-config'

[built-in options]
# GCC 7 warns of a local variable named main, and of nested designated initializers.
c_args = ['-Wno-main', '-Wno-missing-field-initializers']
c_link_args = ['-Wl,--dynamic-linker=$runtime/ld-linux-x86-64.so.2', '-Wl,--disable-new-dtags',
               '-Wl,-rpath,$runtime:$toolchain/pocl7/lib']

[properties]
needs_exe_wrapper = false
glibc = '2.28'
old_loader = '$toolchain/old_loader/libOpenCL.so.1'
pkg_config_libdir = '$runtime/pkgconfig'

$(describe_linux x86_64)
END
}

check() {
    export CLKILN_TEST_ICD=$toolchain/pocl7/etc/OpenCL/vendors/pocl.icd
    if (($# == 0)); then
        set -- "${chosen_tests[@]}"
    elif [[ $1 == --all ]]; then
        shift
    fi
    BUILD_DIR=$build ./dev test "$@"
}
