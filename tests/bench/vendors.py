"""One `clkiln build --arch` against the vendors' compilers, called one after another."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import workloads
from racing import Goal, Track, print_ratio
from unmodified import take_turns
from workloads import Shape, Workload

NAME = "vendors"
UNCHANGED_ROUNDS = 9


def fetch(name: str, store: Path) -> Path:
    command: list[str | Path] = [workloads.REAL / "fetch", name, store]
    return Path(subprocess.check_output(command, text=True).strip())


def variables_for(store: Path) -> dict[str, str]:
    return {
        "CLKILN_COMGR": str(fetch("comgr6", store) / "libamd_comgr.so.2"),
        "CLKILN_OCLOC": str(fetch("neo", store) / "libocloc.so"),
    }


def run(command: list[str | Path], variables: dict[str, str], folder: Path) -> str:
    done = subprocess.run(command, env=variables, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"{command[:4]} failed: {done.stderr[-500:]}{done.stdout[-500:]}")
    return done.stdout


@dataclass(frozen=True)
class Check:
    """One manifest for clkiln, and the same programs as each architecture's compiler takes them."""

    name: str
    arguments: list[str | Path]
    by_arch: dict[str, Workload]


def generated(track: Track, name: str, shape: Shape) -> Check:
    """NVRTC alone cannot take OpenCL C, so it gets the same kernels in CUDA."""
    opencl = workloads.generated(name, track.new_folder(), shape)
    cuda = workloads.generated(name, track.new_folder(), shape, True)
    by_arch = {"gfx90a": opencl, "gfx1100": opencl, "dg2": opencl, "sm_90": cuda}
    return Check(name, ["--manifest", opencl.folder / "manifest.json"], by_arch)


def gromacs(track: Track, store: Path) -> Check:
    amd = workloads.real("gromacs", track.new_folder(), store, "AMD")
    intel = workloads.real("gromacs", track.new_folder(), store, "INTEL")
    manifest = workloads.REAL / "gromacs.json"
    by_arch = {"gfx90a": amd, "gfx1100": amd, "dg2": intel}
    return Check(amd.name, ["--manifest", manifest, "--root", amd.folder / "kernels"], by_arch)


def with_clkiln(track: Track, check: Check, cache: Path) -> float:
    command: list[str | Path] = [track.build / "src/cli/clkiln", "build", "--json", "--resources"]
    command += [*check.arguments, "--arch", ",".join(check.by_arch), "--cache-dir", cache]
    origin = "cache" if any(cache.iterdir()) else "compiled"
    start = time.monotonic()
    output = run(command, track.variables, track.scratch)
    milliseconds = (time.monotonic() - start) * 1e3
    origins = [program["origin"] for program in json.loads(output)["programs"]]
    if origins != [origin] * sum(len(each.programs) for each in check.by_arch.values()):
        raise RuntimeError(f"expected the origin {origin} for each program: {origins}")
    return milliseconds


def bare_commands(
    track: Track, workload: Workload, arch: str, store: Path
) -> list[list[str | Path]]:
    if not arch.startswith(("gfx", "sm_")):
        ocloc: list[str | Path] = [fetch("ocloc", store) / "ocloc", "compile", "-device", arch]
        return [
            [*ocloc, "--format", "zebin", "-file", file, "-options", options]
            for file, options in workload.programs
        ]
    info = run([track.build / "src/cli/clkiln", "info", "--json"], track.variables, track.scratch)
    compilers = json.loads(info)["compilers"]
    libraries = [each["library"] for each in compilers if arch in each.get("archs", [])]
    if not libraries:
        raise RuntimeError(f"no compiler knows {arch}")
    script = Path(__file__).with_name("bare_vendors.py")
    return [[sys.executable, script, arch, libraries[0], workload.folder / "list"]]


def race(track: Track, check: Check, store: Path, rounds: int) -> None:
    commands = [
        command
        for arch, workload in check.by_arch.items()
        for command in bare_commands(track, workload, arch, store)
    ]
    variables = track.variables | {"LD_LIBRARY_PATH": str(fetch("neo", store))}

    def one_after_another() -> float:
        folder, start = track.new_folder(), time.monotonic()
        for command in commands:
            run(command, variables, folder)
        return (time.monotonic() - start) * 1e3

    kept = track.new_folder()
    with_clkiln(track, check, kept)
    bare, cold = take_turns(
        rounds, one_after_another, lambda: with_clkiln(track, check, track.new_folder())
    )
    unchanged = [with_clkiln(track, check, kept) for _ in range(UNCHANGED_ROUNDS)]
    case = f"{','.join(check.by_arch)}, {check.name}"
    print_ratio(f"{case}, first run", "one after another / CLI", bare, cold, Goal(at_least=1.5))
    print_ratio(f"{case}, unchanged", "one after another / CLI", bare, unchanged, Goal(at_least=50))
