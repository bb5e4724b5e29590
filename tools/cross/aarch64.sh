# shellcheck shell=bash disable=SC2154 # run sets build and toolchain
# Debian's cross compiler builds, and QEMU runs each program, on Debian's PoCL for arm64.

tools=aarch64-linux-gnu
root=$toolchain/root

unpack_system() {
    mkdir -p packages/partial
    private_apt deb arm64 install --download-only --no-install-recommends --yes \
        -o "Dir::Cache::Archives=$PWD/packages" pocl-opencl-icd ocl-icd-opencl-dev
    for package in packages/*.deb; do
        dpkg -x "$package" .
    done
    rm -r packages
    describe_opencl "$PWD" "$PWD/usr/lib/$tools/libOpenCL.so"
    echo "libdir=$PWD/usr/lib/$tools" >>pkgconfig/OpenCL.pc
}

# The Clang within PoCL starts a linker of this name.
wrap_linker() {
    cat >aarch64-unknown-linux-gnu-ld <<END
#!/bin/sh
exec $tools-ld "\$@" -L'$(dirname "$($tools-gcc -print-libgcc-file-name)")'
END
    chmod +x ./*-ld
}

install_nvrtc() {
    python3 -m pip install --quiet --no-deps --only-binary :all: --platform manylinux2014_aarch64 \
        --target . nvidia-cuda-{nvrtc,runtime,crt,cccl}'==13.0.*' 'nvidia-nvjitlink==13.0.*'
}

set_up() {
    once "$toolchain/nvrtc" install_nvrtc
    once "$toolchain/bin" wrap_linker
    once "$root" unpack_system
    set_up_build "$build" -Dtests=enabled -Doptimization=1 -Ddebug=false <<END
[binaries]
c = ['$PWD/tools/cross/emulated-cc', '$root', $(launcher)'$tools-gcc']
cpp = 'false'
ar = '$tools-ar'
strip = '$tools-strip'
pkgconfig = 'pkg-config'

[built-in options]
# PoCL finds its files beside its library, so that must be loaded under its real name.
c_link_args = ['-Wl,--disable-new-dtags', '-Wl,-rpath,$root/usr/lib/$tools']

[properties]
needs_exe_wrapper = false
is_emulated = true
pkg_config_libdir = '$root/pkgconfig'

$(describe_linux aarch64)
END
}

# These copy a program, or have the product start its own file, which needs a binfmt handler.
needs_binfmt='/ (opencl-roots|layer-command|generic-(batch|host_linux|isolation|worker))$'
# The script that starts QEMU changes signals' settings, and QEMU hides why a spawn has failed.
needs_kernel='/ (layer-job|generic-job|workers-fallbacks)$'

check() {
    export PATH=$toolchain/bin:$PATH CUDA_HOME=$toolchain/nvrtc/nvidia/cu13
    test_all_but "$needs_nvrtc|$needs_binfmt|$needs_kernel" --timeout-multiplier=5 "$@"
}
