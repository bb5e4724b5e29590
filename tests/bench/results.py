"""Time to a kernel's result. Only generated workloads can be launched."""

import dataclasses
from pathlib import Path

from racing import (
    Goal,
    Track,
    print_process,
    print_ratio,
    race,
    require_hits,
    require_one_result,
    values,
)
from startup import NAMES
from workloads import Workload

ROUNDS = 5


def our_way(workload: Workload) -> str:
    return "single" if len(workload.programs) == 1 else "batch"


def warm_application(track: Track, workload: Workload) -> Path:
    """One run with CLKILN_WARM=1 that launches its kernel. Returns its home."""
    home = track.new_folder()
    warming = dataclasses.replace(track, variables=track.variables | {"CLKILN_WARM": "1"})
    warming.run(our_way(workload), workload, home, "result")
    return home


def first_run(track: Track, workload: Workload, rounds: int) -> None:
    ours = our_way(workload)
    times = race(
        ["bare", ours], rounds, lambda way: track.run(way, workload, track.new_folder(), "result")
    )
    require_hits(times[ours], 0)
    case = f"{track.name}, {workload.name}, first run"
    print_process(case, f"bare / {NAMES[ours]}", times["bare"], times[ours])


def warm(track: Track, workload: Workload) -> None:
    ours, home = our_way(workload), warm_application(track, workload)
    race(["bare", ours], 1, lambda way: track.run(way, workload, home, "result"))
    times = race(["bare", ours], ROUNDS, lambda way: track.run(way, workload, home, "result"))
    require_hits(times[ours], len(workload.programs))
    case = f"{track.name}, {workload.name}, warm"
    print_process(case, f"driver's cache / {NAMES[ours]}", times["bare"], times[ours])


def new_node(track: Track, workload: Workload) -> None:
    """After warming the application: with the driver's cache emptied, and with it kept."""
    ours, home = our_way(workload), warm_application(track, workload)
    # Each side has its own clkiln cache, so that the warm one cannot improve the other's.
    kept = warm_application(track, workload)
    track.run(ours, workload, kept, "result")
    times = race(
        ["new", "kept"],
        ROUNDS,
        lambda node: track.run(ours, workload, home, "result", node=track.new_folder())
        if node == "new"
        else track.run(ours, workload, kept, "result"),
    )
    for samples in times.values():
        require_hits(samples, len(workload.programs))
    case = f"{track.name}, {workload.name}, new node"
    print_process(case, "new node / all warm", times["new"], times["kept"])


def kernel_speed(track: Track, workload: Workload, home: Path) -> None:
    """Both sides have run the kernel before, so each has all that its caches can give."""
    race(["bare", "single"], 1, lambda way: track.run(way, workload, home / "shared", "steps"))
    times = race(
        ["bare", "single"], 5, lambda way: track.run(way, workload, home / "shared", "steps")
    )
    require_hits(times["single"], 1)
    require_one_result(*times.values())
    for key, what in ("first_ms", "first result"), ("step_ms", "kernel time"):
        case = f"{track.name}, {workload.name}, {what}"
        # Equal code times equally only to within noise.
        goal = Goal(at_most=1 if key == "first_ms" else 1.05)
        print_ratio(
            case, "cache / source", values(times["single"], key), values(times["bare"], key), goal
        )
