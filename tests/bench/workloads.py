"""The programs that the benchmarks build."""

import itertools
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REAL = Path(__file__).resolve().parent.parent / "real"


@dataclass(frozen=True)
class Workload:
    """Files with their options, which every contender gets alike."""

    name: str
    folder: Path
    programs: list[tuple[Path, str]]

    def save(self) -> "Workload":
        """Writes the list that the contenders read, and the same as a manifest."""
        lines = [
            f"{file}\t{options}\t{self.folder / f'{index}.bin'}\n"
            for index, (file, options) in enumerate(self.programs)
        ]
        (self.folder / "list").write_text("".join(lines))
        programs = [
            {"name": f"p{index}", "file": str(file), "options": options}
            for index, (file, options) in enumerate(self.programs)
        ]
        (self.folder / "manifest.json").write_text(json.dumps({"programs": programs}))
        return self


def variants(root: Path, program: dict[str, Any]) -> list[str]:
    """The option string of each combination in a manifest's program."""
    shared = [f"-I{root / folder}" for folder in [*program.get("include", []), ""]]
    shared += program.get("options", "").split()
    result = []
    for combination in itertools.product(*program.get("matrix", {}).values()):
        pairs = [
            pair for group in (program.get("defines", {}), *combination) for pair in group.items()
        ]
        result.append(
            " ".join(
                shared + [f"-D{name}={1 if value is True else value}" for name, value in pairs]
            )
        )
    return result


def real(name: str, folder: Path, store: Path, vendor: str) -> Workload:
    """GROMACS's, or pyFAI's and silx's, in a place with no space: bare drivers cannot take one.

    `vendor` is that of the GPU, in capitals, or "" for a CPU.
    """
    fetched = subprocess.run(
        [REAL / "fetch", name, store], check=True, stdout=subprocess.PIPE, text=True
    )
    root = folder / "kernels"
    shutil.copytree(fetched.stdout.strip(), root)
    flags = ""
    if name == "gromacs":
        flags = " -cl-fast-relaxed-math -cl-denorms-are-zero" * (vendor != "INTEL")
        flags += f" -D_{vendor}_SOURCE_" * bool(vendor)
    programs = [
        (root / program["file"], f"-I{(root / program['file']).parent} {options}{flags}")
        for program in json.loads((REAL / f"{name}.json").read_text())["programs"]
        for options in variants(root, program)
    ]
    return Workload(
        {"gromacs": "GROMACS", "python": "pyFAI and silx"}[name], folder, programs
    ).save()


def kernel(index: int, steps: int, is_cuda: bool) -> str:
    """Text like a real kernel's, with comments, a macro and a conditional."""
    head = 'extern "C" __global__ void' if is_cuda else "__kernel void"
    point = "blockIdx.x * blockDim.x + threadIdx.x" if is_cuda else "get_global_id(0)"
    body = "".join(
        f"    for (int j = 0; j < {3 + step % 5}; j++) // refine the estimate\n"
        f"        x = x * {1 + (index + step) % 7} / (8.0f + x * x) + sqrt(fabs(x) + WEIGHT_{index}(j));\n"
        for step in range(steps)
    )
    return (
        f"/* Kernel {index}.\n * It relaxes each value towards a fixed point, and adds that up.\n */\n"
        f"#ifndef WEIGHT_{index}\n#    define WEIGHT_{index}(j) (0.25f * (j) + VARIANT)\n#endif\n"
        f"{head} k{index}({'' if is_cuda else '__global '}float *values)\n{{\n"
        f"    const int i = {point};\n    float x = values[i] + i;\n{body}    values[i] += x;\n}}\n\n"
    )


@dataclass(frozen=True)
class Shape:
    programs: int = 1
    kernels: int = 1
    steps: int = 1
    headers: int = 0
    defines: int = 0


def generated(name: str, folder: Path, shape: Shape, is_cuda: bool = False) -> Workload:
    """With headers, each holds one more kernel."""
    text = "".join(kernel(index, shape.steps, is_cuda) for index in range(shape.kernels))
    for index in range(shape.kernels, shape.kernels + shape.headers):
        (folder / f"part{index}.h").write_text(kernel(index, shape.steps, is_cuda))
        text += f'#include "part{index}.h"\n'
    file = folder / ("main.cu" if is_cuda else "main.cl")
    file.write_text(text)
    options = "".join(f" -DSETTING_{index}={index}" for index in range(shape.defines))
    options += f" -I{folder}" * (shape.headers > 0)
    programs = [(file, f"-DVARIANT={variant}{options}") for variant in range(shape.programs)]
    return Workload(name, folder, programs).save()
