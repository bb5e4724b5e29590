"""CUDA only: a sweep over heavy headers, an edit to one linked part, and --split-compile."""

import dataclasses
import json
import os
import subprocess
from pathlib import Path

from racing import (
    Goal,
    Sample,
    Track,
    print_figure,
    print_ratio,
    print_row,
    race,
    require_hits,
    values,
)
from workloads import Shape, Workload, generated, kernel

NAMES = ["headers", "linked", "split"]
VARIANTS = 32
PARTS = 8
SPLIT_KERNELS = 16

INCLUDES = """#include <cuda_fp16.h>
#include <cooperative_groups.h>
#include <cuda/std/complex>
"""
KERNEL = """extern "C" __global__ void k0(float *values)
{
    const unsigned i = cooperative_groups::this_thread_block().thread_rank();
    const cuda::std::complex<float> z(values[i], VARIANT);
    values[i] = __half2float(__float2half(abs(z * z)));
}
"""
HELPER = """static __device__ float helper(float x, int count)
{
    for (int i = 0; i < count; i++)
        x = 0.3f * x + expf(-x * x) + powf(fabsf(x), 1.3f) / (1 + x * x + i);
    return x;
}
"""


def with_variables(track: Track, **variables: str) -> Track:
    return dataclasses.replace(track, variables=track.variables | variables)


def variants(track: Track, count: int, options: str = "") -> Workload:
    folder = track.new_folder()
    file = folder / "main.cu"
    file.write_text(INCLUDES + KERNEL)
    programs = [(file, f"-DVARIANT={variant}{options}") for variant in range(count)]
    return Workload("heavy headers", folder, programs).save()


def variants_for_bare(track: Track, count: int) -> Workload:
    """NVRTC alone does not know where the toolkit's headers are. Its own cache would slow it."""
    include = Path(track.variables.get("CUDA_HOME", "/usr/local/cuda")) / "include"
    return variants(track, count, f" -I{include} -I{include}/cccl --no-cache")


def variants_for_cupy(track: Track) -> Workload:
    """Written in the one way that lets CuPy share a header: with the define after the includes."""
    folder = track.new_folder()
    files = [folder / f"variant{variant}.cu" for variant in range(VARIANTS)]
    for variant, file in enumerate(files):
        file.write_text(f"{INCLUDES}#pragma nv_hdrstop\n#define VARIANT {variant}\n{KERNEL}")
    return Workload("heavy headers", folder, [(file, "") for file in files]).save()


def sweep(track: Track, rounds: int) -> None:
    """Bare NVRTC is by far the slowest, and runs once."""
    ours = variants(track, VARIANTS)
    entries = {
        "API in a loop": (track, "single", ours),
        "batch of one worker": (with_variables(track, CLKILN_JOBS="1"), "batch", ours),
        "batch": (track, "batch", ours),
        "off": (with_variables(track, CLKILN_NO_PCH="1"), "batch", ours),
    }
    if "CuPy" in track.peers:
        cupy = with_variables(track, CUPY_NVRTC_USE_PCH="1")
        entries["CuPy"] = (cupy, "CuPy", variants_for_cupy(track))
    times = race(
        list(entries),
        rounds,
        lambda name: entries[name][0].run(*entries[name][1:], track.new_folder()),
    )
    bare = [track.run("bare", variants_for_bare(track, VARIANTS), track.new_folder())["ms"]]
    case = f"{track.name}, {VARIANTS} variants with heavy headers"
    for name in "API in a loop", "batch of one worker", "batch":
        require_hits(times[name], 0)
        print_ratio(case, f"bare / {name}", bare, values(times[name]), Goal(at_least=3))
    what = "CLKILN_NO_PCH=1 / default, batch"
    print_ratio(case, what, values(times["off"]), values(times["batch"]), Goal())
    if "CuPy" in times:
        goal = Goal(at_least=2) if len(os.sched_getaffinity(0)) >= 16 else Goal()
        what = "CuPy with precompiled headers / batch"
        print_ratio(case, what, values(times["CuPy"]), values(times["batch"]), goal)


def alone(track: Track, rounds: int) -> None:
    ours, bare = variants(track, 1), variants_for_bare(track, 1)
    times = race(
        ["bare", "single", "batch"],
        rounds,
        lambda way: track.run(way, bare if way == "bare" else ours, track.new_folder()),
    )
    case = f"{track.name}, one program with heavy headers"
    for way, name in ("single", "API"), ("batch", "batch"):
        require_hits(times[way], 0)
        figures = values(times[way]), values(times["bare"])
        print_ratio(case, f"{name} / bare", *figures, Goal(at_most=1.15))


def opencl_sweep(track: Track, rounds: int) -> None:
    workload = generated("OpenCL C", track.new_folder(), Shape(programs=VARIANTS))
    tracks = {"on": track, "off": with_variables(track, CLKILN_NO_PCH="1")}
    times = race(
        list(tracks), rounds, lambda name: tracks[name].run("single", workload, track.new_folder())
    )
    case = f"{track.name}, {VARIANTS} variants of tiny OpenCL C"
    what = "CLKILN_NO_PCH=1 / default, API in a loop"
    print_ratio(case, what, values(times["off"]), values(times["on"]), Goal(at_least=1))


def linked_program(track: Track) -> Workload:
    """Each part has a kernel, which calls a function of the next part."""
    folder = track.new_folder()
    files = [folder / f"part{index}.cu" for index in range(PARTS)]
    for index, file in enumerate(files):
        weight = f"weight{(index + 1) % PARTS}"
        file.write_text(
            f"__device__ float weight{index}(int j) {{ return 0.25f * j; }}\n"
            f"__device__ float {weight}(int j);\n"
            f"#define WEIGHT_{index}(j) {weight}(j)\n{kernel(index, 30, True)}"
        )
    program = {"file": str(files[0]), "link": [str(file) for file in files[1:]]}
    (folder / "manifest.json").write_text(json.dumps({"programs": [program]}))
    return Workload("linked", folder, [(file, "") for file in files])


def edit_one_part(track: Track, rounds: int) -> None:
    """On one thread, where the time tells how much is compiled."""
    track = with_variables(track, CLKILN_JOBS="0")
    first: list[Sample] = []
    edited: list[Sample] = []
    for _ in range(rounds):
        workload, home = linked_program(track), track.new_folder()
        first.append(track.run("cli", workload, home))
        file = workload.programs[3][0]
        file.write_text(file.read_text().replace("0.25f * j;", "0.5f * j;"))
        edited.append(track.run("cli", workload, home))
    require_hits(first + edited, 0)
    case = f"{track.name}, one of {PARTS} linked parts edited"
    print_figure(case, "parts compiled", values(edited, "parts"), Goal(at_most=1), "")
    what = "all parts / after the edit, on one thread"
    print_ratio(case, what, values(first), values(edited), Goal())


def machine_code(workload: Workload) -> bytes:
    """The rest of a cubin has a note of the options, so it always differs."""
    sections = [f"--hex-dump=.text.k{index}" for index in range(SPLIT_KERNELS)]
    command = ["readelf", *sections, str(workload.folder / "0.bin")]
    return subprocess.run(command, check=True, capture_output=True).stdout


def kernel_with_helper(index: int) -> str:
    body = "".join(
        f"    for (int j = 0; j < gridDim.y; j++)\n"
        f"        x = helper(x * {index + step}.5f + j, {step + index % 2}) + sinf(x);\n"
        for step in range(4)
    )
    return (
        f'extern "C" __global__ void k{index}(float *values)\n{{\n'
        "    const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
        f"    float x = 1 + i % 7;\n{body}    values[i] += x;\n}}\n"
    )


def split_compile(track: Track, rounds: int, shares_helper: bool) -> None:
    """Bare NVRTC with and without the option. It is what docs/cuda.md bases its default on."""
    shape = Shape(kernels=SPLIT_KERNELS, steps=25)
    file, options = generated("large", track.new_folder(), shape, True).programs[0]
    if shares_helper:
        file.write_text(HELPER + "".join(map(kernel_with_helper, range(SPLIT_KERNELS))))
    workloads = {
        name: Workload(name, track.new_folder(), [(file, f"{options} --no-cache{more}")]).save()
        for name, more in (("plain", ""), ("split", " --split-compile=0"))
    }
    times = race(
        list(workloads),
        rounds,
        lambda name: track.run("save", workloads[name], track.new_folder(), "steps"),
    )
    kind = "that share a function" if shares_helper else "that share nothing"
    case = f"{track.name}, {SPLIT_KERNELS} kernels {kind}, --split-compile=0"
    for key, what in ("ms", "compile time"), ("step_ms", "kernel time"):
        figures = values(times["split"], key), values(times["plain"], key)
        print_ratio(case, f"{what}, with / without", *figures, Goal())
    code = {machine_code(workload) for workload in workloads.values()}
    results = {sample["result"] for samples in times.values() for sample in samples}
    for what, kinds in ("machine code", len(code)), ("results", len(results)):
        print_row(case, what, "equal" if kinds == 1 else "differ", "", "")
