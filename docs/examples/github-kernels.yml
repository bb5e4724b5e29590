# Compiles every kernel variant with AMD's, Intel's and NVIDIA's compilers, and fails on a spill.
# Copy this file to .github/workflows/ and set the values under `env`.
name: kernels

on: [push, pull_request]

permissions:
  contents: read

env:
  KERNEL_MANIFEST: kernels.json
  KERNEL_ARCHS: gfx90a,gfx1030,dg2,sm_90
  CLKILN_CHECKOUT: subprojects/clkiln # a submodule or a copy

jobs:
  check:
    runs-on: ubuntu-24.04
    container: debian:12 # it pins the releases of comgr and ocloc, and so their figures
    timeout-minutes: 30
    steps:
      - name: Install AMD's and Intel's compilers, and the build tools
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends libamd-comgr2 intel-opencl-icd \
            ca-certificates gcc git libc6-dev libjansson-dev libxxhash-dev meson \
            ocl-icd-opencl-dev pkgconf python3-pip

      - name: Install NVIDIA's compiler
        run: |
          python3 -m pip install --target "$RUNNER_TEMP/cuda" 'nvidia-cuda-nvrtc==13.0.*' \
            'nvidia-nvjitlink==13.0.*' \
            'nvidia-cuda-runtime==13.0.*' 'nvidia-cuda-crt==13.0.*' 'nvidia-cuda-cccl==13.0.*'
          echo "CUDA_HOME=$RUNNER_TEMP/cuda/nvidia/cu13" >> "$GITHUB_ENV"

      - uses: actions/checkout@v4
        with:
          submodules: true

      - name: Build clkiln
        run: |
          meson setup "$RUNNER_TEMP/clkiln-build" "$CLKILN_CHECKOUT" \
            --prefix "$RUNNER_TEMP/clkiln" -Dcli=enabled -Dtests=disabled
          meson install -C "$RUNNER_TEMP/clkiln-build"
          echo "$RUNNER_TEMP/clkiln/bin" >> "$GITHUB_PATH"

      - name: Check the kernels
        run: |
          clkiln build --manifest "$KERNEL_MANIFEST" --arch "$KERNEL_ARCHS" \
            --resources --limit spill_bytes=0 --werror --timeout 300 --format github
