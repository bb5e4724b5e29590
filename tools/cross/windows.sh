# shellcheck shell=bash disable=SC2154 # run sets build and toolchain
# MinGW-w64 builds, and Wine runs. Wine's opencl.dll leads to this machine's PoCL.

tools=x86_64-w64-mingw32
export WINEPREFIX=${WINEPREFIX:-$toolchain/wine} WINEDEBUG=-all
# Without Mono and Gecko, Wine downloads nothing.
export WINEDLLOVERRIDES='mscoree,mshtml='

# Debian's Wine has no preloader, so one start in thousands finds the heap at an address that
# Windows fixes, and exits without a word. A container may forbid turning randomisation off.
at_fixed_addresses() {
    if setarch --addr-no-randomize true 2>/dev/null; then
        setarch --addr-no-randomize "$@"
    else
        "$@"
    fi
}

make_import_library() {
    gendef - "$(dpkg -L libwine | grep -m 1 'x86_64-windows/opencl\.dll$')" >opencl.def 2>/dev/null
    $tools-dlltool --input-def opencl.def --dllname OpenCL.dll --output-lib libOpenCL.a
    describe_opencl "$PWD" "-L$PWD -lOpenCL"
}

set_up() {
    once "$toolchain/opencl" make_import_library
    once "$WINEPREFIX" at_fixed_addresses wineboot --init
    set_up_build "$build" -Dtests=enabled -Doptimization=0 -Ddebug=false <<END
[binaries]
c = [$(launcher)'$tools-gcc-posix']
cpp = [$(launcher)'$tools-g++-posix']
ar = '$tools-ar'
windres = '$tools-windres'
strip = '$tools-strip'
pkgconfig = 'pkg-config'
exe_wrapper = ['$PWD/tools/cross/wine/wine-test', '$WINEPREFIX', '$build']

[built-in options]
# These are the guards of GCC's and Clang's <x86intrin.h>. <windows.h> includes it, nothing here
# uses it, and it takes three quarters of the time of the compiler and the linter.
c_args = ['-D_X86INTRIN_H_INCLUDED', '-D__X86INTRIN_H']

[properties]
pkg_config_libdir = '$toolchain/opencl/pkgconfig'

[host_machine]
system = 'windows'
cpu_family = 'x86_64'
cpu = 'x86_64'
endian = 'little'
END
    # For ./dev lint.
    printf '%s\n' -p "$build" "--extra-arg=--target=$tools" {} >"$build/tidy-arguments"
}

check() {
    BUILD_DIR=$build at_fixed_addresses ./dev test "$@"
}
