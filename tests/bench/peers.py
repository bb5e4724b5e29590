"""Usage: peers.py pyopencl|cupy LIST. Builds each program as that library's users do."""

import importlib
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

Builder = Callable[[str, list[str]], int]


def open_pyopencl() -> Builder:
    cl = importlib.import_module("pyopencl")
    platforms = {platform.name: platform for platform in cl.get_platforms()}
    context = cl.Context([platforms[os.environ["CLKILN_PLATFORM"]].get_devices()[0]])
    return lambda source, options: len(cl.Program(context, source).build(options).all_kernels())


def open_cupy() -> Builder:
    cupy = importlib.import_module("cupy")
    cupy.cuda.runtime.free(0)

    def build(source: str, options: list[str]) -> int:
        module = cupy.RawModule(code=source, options=tuple(options))
        count = source.count("__global__")
        return len([module.get_function(f"k{index}") for index in range(count)])

    return build


def main() -> None:
    build = open_cupy() if sys.argv[1] == "cupy" else open_pyopencl()
    lines = [line.split("\t") for line in Path(sys.argv[2]).read_text().splitlines()]
    start = time.perf_counter()
    kernels = sum(build(Path(file).read_text(), options.split()) for file, options, _ in lines)
    print(json.dumps({"ms": (time.perf_counter() - start) * 1e3, "kernels": kernels}))


if __name__ == "__main__":
    main()
