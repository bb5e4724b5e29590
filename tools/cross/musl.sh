# shellcheck shell=bash disable=SC2154 # run sets build and toolchain
# Debian's musl-gcc builds, and the programs run natively. No real driver is built for musl.

# musl-gcc sees nothing in /usr/include.
link_kernel_headers() {
    ln -s /usr/include/{linux,asm-generic,"$(gcc -print-multiarch)"/asm} .
}

build_loader() {
    download_sources ocl-icd
    tar --extract --strip-components=1 --file ocl-icd_*.orig.tar.gz
    if ! { autoreconf --install && ./configure CC=musl-gcc && make stamp-generator &&
        make libOpenCL.la; } >build.log 2>&1; then
        cat build.log >&2
        return 1
    fi
    describe_opencl "$PWD" "-L$PWD/.libs -lOpenCL"
    echo "libdir=$PWD/.libs" >>pkgconfig/OpenCL.pc
}

set_up() {
    once "$toolchain/include" link_kernel_headers
    once "$toolchain/opencl" build_loader
    set_up_build "$build" -Dtests=enabled -Doptimization=0 -Ddebug=false <<END
[binaries]
c = [$(launcher)'musl-gcc']
cpp = 'false'
ar = 'ar'
strip = 'strip'
pkgconfig = 'pkg-config'

[built-in options]
c_args = ['-isystem', '$toolchain/include']
c_link_args = ['-Wl,-rpath,$toolchain/opencl/.libs']

[properties]
needs_exe_wrapper = false
pkg_config_libdir = '$toolchain/opencl/pkgconfig'

$(describe_linux "$(uname --machine)")
END
}

# This machine's drivers and NVRTC need glibc.
check() {
    test_all_but ":(driver|demo)|$needs_nvrtc" "$@"
}
