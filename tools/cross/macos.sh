# shellcheck shell=bash disable=SC2154 # run sets build and toolchain
# Zig's Clang compiles and links against the headers of macOS that come with it. Nothing can run, so
# the check reads the files.

zig=$toolchain/zig/ziglang/zig
sdk=$toolchain/sdk
framework=/System/Library/Frameworks/OpenCL.framework/Versions/A/OpenCL
oldest_macos=11.0
export ZIG_GLOBAL_CACHE_DIR=$toolchain/zig-cache ZIG_LOCAL_CACHE_DIR=$toolchain/zig-cache

install_zig() {
    python3 -m pip install --quiet --no-deps --only-binary :all: --no-compile --target . \
        ziglang==0.15.2
}

# Like Apple's, the headers end at OpenCL 1.2 whatever the program asks for, have no extensions or
# dispatch table, and call each function deprecated. Apple has the query of doubles in cl_ext.h.
write_framework_headers() {
    local header
    for header in cl.h cl_platform.h; do
        sed -e 's|<CL/|<OpenCL/|' -e '/define CL_API_SUFFIX_COMMON/d' \
            -e '/define CL_DEVICE_DOUBLE_FP_CONFIG/d' "/usr/include/CL/$header" >"$1/$header"
    done
    cat >"$1/cl_version.h" <<'END'
#define CL_VERSION_1_0 1
#define CL_VERSION_1_1 1
#define CL_VERSION_1_2 1
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#ifdef CL_SILENCE_DEPRECATION
#define CL_API_SUFFIX_COMMON
#else
#define CL_API_SUFFIX_COMMON __attribute__((deprecated))
#endif
END
}

# The framework exports the functions that those headers declare.
write_sdk() {
    local functions
    mkdir -p OpenCL.framework/Headers include
    write_framework_headers OpenCL.framework/Headers
    functions=$("$zig" cc -target aarch64-macos -E -P -F . OpenCL.framework/Headers/cl.h |
        sed -n 's/^\(cl[A-Z][A-Za-z0-9]*\) *(.*/_\1/p' | paste -s -d ,)
    cat >OpenCL.framework/OpenCL.tbd <<END
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos, x86_64-macos ]
install-name: '$framework'
exports:
  - targets: [ arm64-macos, x86_64-macos ]
    symbols: [ ${functions//,/, } ]
...
END
    # Zig leaves out this header of the system.
    printf '%s\n' '#include <sys/types.h>' '#include <uuid/uuid.h>' \
        'int mbr_uid_to_uuid(uid_t user, uuid_t named);' >include/membership.h
}

# Usage: set_up_for FOLDER CPU
set_up_for() {
    set_up_build "$build/$1" -Dtests=disabled -Doptimization=0 -Ddebug=false <<END
[binaries]
c = ['$PWD/tools/cross/macos-cc', '$zig', '$2-macos.$oldest_macos']
ar = 'llvm-ar'
strip = 'llvm-strip'
pkgconfig = 'pkg-config'

[built-in options]
c_args = ['-iframework', '$sdk', '-isystem', '$sdk/include']
c_link_args = ['-F$sdk']

[properties]
pkg_config_libdir = '$sdk'

[host_machine]
system = 'darwin'
cpu_family = '$2'
cpu = '$2'
endian = 'little'
END
}

set_up() {
    once "$toolchain/zig" install_zig
    once "$sdk" write_sdk
    set_up_for arm64 aarch64
    set_up_for x86_64 x86_64
    # For ./dev lint.
    printf '%s\n' {} -- -target "arm64-apple-macos$oldest_macos" -std=c11 -Isrc -nostdlibinc \
        -isystem "${zig%/*}/lib/libc/include/any-macos-any" -isystem "$sdk/include" \
        >"$build/tidy-arguments"
}

# Usage: expect WHAT FOUND WANTED
expect() {
    [[ $2 != "$3" ]] || return 0
    echo "$1: not as expected" >&2
    diff <(echo "$3") <(echo "$2") >&2
}

read_macho() {
    llvm-objdump --macho "$@" | tail -n +2
}

# Usage: check_file FILE ARCHITECTURE LIBRARY...
# A library lists its own install name among those that it needs.
check_file() {
    expect "The architecture of $1" \
        "$(llvm-readobj --file-headers "$1" | sed -n 's/^Format: Mach-O \(64-bit \)\?//p')" \
        "${2/_/-}"
    expect "The oldest system for $1" \
        "$(read_macho --private-headers "$1" | awk '$1 == "minos" { print $2 }')" "$oldest_macos"
    expect "The libraries of $1" "$(read_macho --dylibs-used "$1" | awk '{ print $1 }' | sort)" \
        "$(printf '%s\n' /usr/lib/libSystem.B.dylib "${@:3}" | sort)"
}

# The library exports what it does on Linux. Zig's linker adds two symbols of its own.
check_exports() {
    expect "The exports of $1" \
        "$(llvm-nm --extern-only --defined-only --just-symbol-name "$1" |
            grep -v -x -e '_clkiln_private_.*' -e ___dso_handle -e __mh_dylib_header | sort)" \
        "$(sed -n 's/^ *\(clkiln_[a-z0-9_]*\);$/_\1/p' src/exports.map | sort)"
}

check_build() {
    local tree=$build/$1 name=@rpath/libclkiln.0.dylib
    local library=$tree/src/libclkiln.dylib cli=$tree/src/cli/clkiln
    ninja -C "$tree" --quiet
    check_file "$library" "$1" "$name" "$framework"
    check_file "$tree/src/clkiln-worker" "$1" "$framework"
    check_file "$cli" "$1" "$name" "$framework"
    check_file "$tree/docs/examples/demo/nbody" "$1" "$name"
    check_exports "$library"
    expect "The run path of $cli" "$(read_macho --rpaths "$cli" | grep '^@')" @loader_path/..
    expect 'What pkg-config links' \
        "$(PKG_CONFIG_LIBDIR=$tree/packaging pkg-config --libs clkiln | grep -o ' -l.*[^ ]')" \
        ' -lclkiln -framework OpenCL'
    echo "macOS $1: the library, worker, command and demo link"
}

check() {
    check_build arm64
    check_build x86_64
}
