"""Usage: bare_vendors.py ARCH LIBRARY LIST

Compiles each program of a workload with AMD's comgr 2 or with NVRTC. Neither comes as a program, so
this is the least that a developer would write around them.
"""

import ctypes
import sys
from pathlib import Path

# comgr 2's own header is precompiled, and conda's build of it is damaged.
OPENCL_HEADER = Path(__file__).resolve().parents[2] / "src/compiler/comgr/base.clh"
SOURCE, OPENCL_1_2 = 1, 1
COMPILE_WITH_LIBRARIES, GENERATE_CODE, LINK = 15, 6, 9


def call(library: ctypes.CDLL, name: str, *arguments: object) -> None:
    if getattr(library, name)(*arguments) != 0:
        sys.exit(f"{name} failed")


def texts(words: list[str]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * len(words))(*(word.encode() for word in words))


def create(comgr: ctypes.CDLL, kind: str, *arguments: int) -> ctypes.c_uint64:
    handle = ctypes.c_uint64()
    call(comgr, f"amd_comgr_create_{kind}", *arguments, ctypes.byref(handle))
    return handle


def compile_for_amd(comgr: ctypes.CDLL, arch: str, source: bytes, options: list[str]) -> None:
    data, inputs = create(comgr, "data", SOURCE), create(comgr, "data_set")
    call(comgr, "amd_comgr_set_data", data, ctypes.c_size_t(len(source)), source)
    call(comgr, "amd_comgr_set_data_name", data, b"source.cl")
    call(comgr, "amd_comgr_data_set_add", inputs, data)
    built_ins = ["-Xclang", "-fdeclare-opencl-builtins", "-include", str(OPENCL_HEADER)]
    steps: list[tuple[int, list[str]]] = [
        (COMPILE_WITH_LIBRARIES, ["-O3", "-mllvm", "-amdgpu-prelink", *built_ins, *options]),
        (GENERATE_CODE, ["-O3", "-mllvm", "-amdgpu-internalize-symbols"]),
        (LINK, []),
    ]
    for action, words in steps:
        info, outputs = create(comgr, "action_info"), create(comgr, "data_set")
        setter = "amd_comgr_action_info_set_"
        call(comgr, setter + "isa_name", info, f"amdgcn-amd-amdhsa--{arch}".encode())
        call(comgr, setter + "language", info, OPENCL_1_2)
        call(comgr, setter + "option_list", info, texts(words), ctypes.c_size_t(len(words)))
        call(comgr, "amd_comgr_do_action", action, info, inputs, outputs)
        inputs = outputs


def compile_for_nvidia(nvrtc: ctypes.CDLL, arch: str, source: bytes, options: list[str]) -> None:
    program = ctypes.c_void_p()
    words = [f"-arch={arch}", "--ptxas-options=-v", "--no-cache", *options]
    call(nvrtc, "nvrtcCreateProgram", ctypes.byref(program), source, b"source.cu", 0, None, None)
    call(nvrtc, "nvrtcCompileProgram", program, len(words), texts(words))


def main() -> None:
    arch, library, programs = sys.argv[1:]
    compile_one = compile_for_amd if arch.startswith("gfx") else compile_for_nvidia
    loaded = ctypes.CDLL(library)
    for line in Path(programs).read_text().splitlines():
        file, options, _ = line.split("\t")
        compile_one(loaded, arch, Path(file).read_bytes(), options.split())


if __name__ == "__main__":
    main()
