# Compiles every kernel variant on PoCL, with the defines of three GPUs.
# Copy this file to .github/workflows/ and set the two paths under `env`.
name: kernels

on: [push, pull_request]

permissions:
  contents: read

env:
  KERNEL_MANIFEST: kernels.json
  CLKILN_CHECKOUT: subprojects/clkiln # a submodule or a copy

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true

      - name: Install PoCL and the build tools
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends meson pkgconf \
            libjansson-dev libxxhash-dev ocl-icd-opencl-dev pocl-opencl-icd

      - name: Build clkiln
        run: |
          meson setup "$RUNNER_TEMP/clkiln-build" "$CLKILN_CHECKOUT" \
            --prefix "$RUNNER_TEMP/clkiln" -Dcli=enabled -Dtests=disabled
          meson install -C "$RUNNER_TEMP/clkiln-build"
          echo "$RUNNER_TEMP/clkiln/bin" >> "$GITHUB_PATH"

      - name: Check the kernels
        run: |
          clkiln build --manifest "$KERNEL_MANIFEST" --as amd-gpu,nvidia-gpu,intel-gpu \
            --werror --timeout 300 --format github
