"""Runs contenders in fresh processes, in turns, and prints ratios."""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from workloads import Workload

Sample = dict[str, float]
Samples = list[Sample]


@dataclass(frozen=True)
class Track:
    """One driver, and where the programs that race on it are."""

    name: str
    backend: str
    variables: dict[str, str]  # the whole environment
    build: Path
    scratch: Path
    peers: dict[str, list[str]]

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def command(self, way: str, workload: Workload) -> list[str]:
        if way == "cli":
            manifest = str(workload.folder / "manifest.json")
            cli = str(self.build / "src/cli/clkiln")
            return [cli, "build", "--json", "--backend", self.backend, "--manifest", manifest]
        own = [str(self.build / "tests/bench/contender"), self.backend, way]
        return [*self.peers.get(way, own), str(workload.folder / "list")]

    def run(
        self, way: str, workload: Workload, home: Path, *more: str, node: Path | None = None
    ) -> Sample:
        """Every cache is under `home`; the driver's own is under `node`, if that is given.

        "process_ms" runs from before the process starts to the contender's first result, or with
        no launch to its last kernel. For the command line and the peers it runs to their exit.
        """
        places = {"CLKILN_FILE_PATH": workload.folder}
        places |= {"HOME": home, "XDG_CACHE_HOME": home / "cache", "CUPY_CACHE_DIR": home / "cupy"}
        places |= {
            "POCL_CACHE_DIR": (node or home) / "pocl",
            "CUDA_CACHE_PATH": (node or home) / "nvidia",
        }
        variables = self.variables | {name: str(place) for name, place in places.items()}
        start_ms = time.monotonic() * 1e3
        done = subprocess.run(
            [*self.command(way, workload), *more], env=variables, capture_output=True, text=True
        )
        exit_ms = time.monotonic() * 1e3
        if done.returncode != 0:
            raise RuntimeError(
                f"{way} failed on {workload.name}: {done.stderr[-500:]}{done.stdout[-500:]}"
            )
        output = json.loads(done.stdout)
        process = {"process_ms": output.get("done_at_ms", exit_ms) - start_ms}
        if way != "cli":
            return dict(output) | process
        # The reason is silent on the parts if all of them were compiled.
        some_parts = re.search(r"\((\d+) of \d+ parts\)", output["programs"][0].get("reason") or "")
        return process | {
            "parts": int(some_parts[1]) if some_parts else len(workload.programs),
            "ms": output["ms"],
            "kernels": sum(len(program["kernels"]) for program in output["programs"]),
            "hits": sum(program["origin"] == "cache" for program in output["programs"]),
        }


def race(ways: Sequence[str], rounds: int, run: Callable[[str], Sample]) -> dict[str, Samples]:
    results: dict[str, Samples] = {way: [] for way in ways}
    for turn in range(rounds):
        for way in ways[:: -1 if turn % 2 else 1]:
            results[way].append(run(way))
    if len({sample["kernels"] for samples in results.values() for sample in samples}) != 1:
        raise RuntimeError(f"the contenders made different numbers of kernels: {results}")
    return results


def require_hits(samples: Samples, count: int) -> None:
    if any(sample["hits"] != count for sample in samples):
        raise RuntimeError(f"expected {count} programs from the cache: {samples}")


def require_one_result(*contenders: Samples) -> None:
    if len({sample.get("result") for samples in contenders for sample in samples}) != 1:
        raise RuntimeError(f"the kernel's results differ: {contenders}")


def values(samples: Samples, key: str = "ms") -> list[float]:
    return [sample[key] for sample in samples]


def short(number: float) -> str:
    return f"{number:.0f}" if number >= 100 else f"{number:.3g}"


@dataclass(frozen=True)
class Goal:
    at_most: float | None = None
    at_least: float | None = None

    def judge(self, figure: float) -> str:
        if self.at_most is not None:
            return f"≤ {self.at_most:g}" + ("" if figure <= self.at_most else " **missed**")
        if self.at_least is not None:
            return f"≥ {self.at_least:g}" + ("" if figure >= self.at_least else " **missed**")
        return ""


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |")
    sys.stdout.flush()


def print_figure(case: str, what: str, figures: list[float], goal: Goal, basis: str) -> None:
    middle = statistics.median(figures)
    spread = f" ({short(min(figures))}–{short(max(figures))})" if len(figures) > 1 else ""
    print_row(case, what, short(middle) + spread, goal.judge(middle), basis)


def print_ratio(
    case: str, what: str, top: list[float], bottom: list[float], goal: Goal, unit: str = "ms"
) -> None:
    """Samples of one round are paired. A list of one stands for every round."""
    count = max(len(top), len(bottom))
    ratios = [top[turn % len(top)] / bottom[turn % len(bottom)] for turn in range(count)]
    basis = f"{short(statistics.median(top))} / {short(statistics.median(bottom))} {unit}"
    print_figure(case, what, ratios, goal, basis)


def print_process(case: str, what: str, top: Samples, bottom: Samples) -> None:
    """The ratio of whole processes: to their first result if they launch a kernel."""
    end = "first result" if "result" in top[0] else "last kernel"
    require_one_result(top, bottom)
    figures = values(top, "process_ms"), values(bottom, "process_ms")
    print_ratio(case, f"{what}, process to {end}", *figures, Goal())
