"""Start-up on a real driver, against that driver alone and the peers."""

import os
from pathlib import Path

from racing import Goal, Samples, Track, print_process, print_ratio, race, require_hits, values
from workloads import Shape, Workload, generated

NAMES = {"single": "API", "isolated": "isolated API", "batch": "batch", "cli": "CLI"}
WARM_ROUNDS = 15


def batch_goal(track: Track) -> Goal:
    if len(os.sched_getaffinity(0)) < 16:
        return Goal(at_least=1)
    return Goal(at_least=2 if track.name == "PoCL" else 3)


def page_in(track: Track) -> None:
    """The first contender must not be the one that reads the compiler from disk."""
    workload = generated("tiny", track.new_folder(), Shape(), track.backend == "cuda")
    for way in "bare", "cli", *track.peers:
        track.run(way, workload, track.new_folder())


def first_run(track: Track, workload: Workload, rounds: int, home: Path) -> None:
    """Every cache is empty. The peers run once, and leave their caches in `home`."""
    case = f"{track.name}, {workload.name}, first run"
    is_one = len(workload.programs) == 1
    ways = ["single", "isolated", "cli"] if is_one else ["batch", "cli"]
    times = race(["bare", *ways], rounds, lambda way: track.run(way, workload, track.new_folder()))
    for way in ways:
        require_hits(times[way], 0)
        if is_one:
            goal = Goal(at_most=1.15 if way == "single" else 1.35)
            print_ratio(
                case, f"{NAMES[way]} / bare", values(times[way]), values(times["bare"]), goal
            )
        else:
            print_ratio(
                case,
                f"bare / {NAMES[way]}",
                values(times["bare"]),
                values(times[way]),
                batch_goal(track),
            )
    print_process(case, f"bare / {NAMES[ways[0]]}", times["bare"], times[ways[0]])
    for peer in track.peers:
        goal = Goal(at_least=5 if track.name == "PoCL" else 1 if is_one else 3)
        cold = [track.run(peer, workload, home / peer)["ms"]]
        print_ratio(case, f"{peer} / {NAMES[ways[0]]}", cold, values(times[ways[0]]), goal)


def second_run(track: Track, workload: Workload, rounds: int, home: Path) -> None:
    """PoCL's own cache is warm, and nobody has warmed clkiln's."""
    ways = ["bare", "single" if len(workload.programs) == 1 else "batch", "cli"]
    race(ways, 1, lambda way: track.run(way, workload, home / way))
    times = race(ways, rounds, lambda way: track.run(way, workload, home / way))
    for way in ways[1:]:
        case = f"{track.name}, {workload.name}, not warmed"
        print_ratio(
            case,
            f"{NAMES[way]} / driver's cache",
            values(times[way]),
            values(times["bare"]),
            Goal(),
        )


def print_warm(
    track: Track, workload: Workload, times: dict[str, Samples], ways: list[str]
) -> None:
    case = f"{track.name}, {workload.name}, warm"
    ours = values(times[ways[0]])
    for way in ways:
        require_hits(times[way], len(workload.programs))
        print_ratio(
            case,
            f"{NAMES[way]} / floor",
            values(times[way]),
            values(times["floor"]),
            Goal(at_most=1.25),
        )
    goals = {
        "bare": Goal(at_least=5 if track.name == "PoCL" or workload.name == "GROMACS" else None),
        "probe": Goal(at_least=10 if track.name == "PoCL" else None),
    }
    goals |= {peer: Goal(at_least=5 if peer == "CuPy" else 1) for peer in track.peers}
    for way, goal in goals.items():
        name = {"bare": "driver's cache", "probe": "with probe"}.get(way, way)
        if way in times:
            print_ratio(case, f"{name} / {NAMES[ways[0]]}", values(times[way]), ours, goal)
    print_process(case, f"driver's cache / {NAMES[ways[0]]}", times["bare"], times[ways[0]])


def warm(track: Track, workload: Workload, home: Path) -> None:
    ways = ["single", "cli"] if len(workload.programs) == 1 else ["batch", "single", "cli"]
    baselines = ["floor", "bare"] + ["probe"] * (track.backend == "opencl")
    homes = {
        way: home / (way if way in track.peers else "shared")
        for way in [*ways, *baselines, *track.peers]
    }
    race(["save", "warm"], 1, lambda way: track.run(way, workload, home / "shared"))
    race(list(homes), 1, lambda way: track.run(way, workload, homes[way]))
    # Opening a GPU takes far longer than what is measured.
    rounds = WARM_ROUNDS if track.name == "PoCL" else WARM_ROUNDS // 3
    print_warm(
        track,
        workload,
        race(list(homes), rounds, lambda way: track.run(way, workload, homes[way])),
        ways,
    )


def new_node(track: Track, workload: Workload, rounds: int, home: Path) -> None:
    """clkiln's cache is warm, and the driver's own is empty."""
    times = race(
        ["floor", "batch"],
        rounds,
        lambda way: track.run(way, workload, home / "shared", node=track.new_folder()),
    )
    require_hits(times["batch"], len(workload.programs))
    case = f"{track.name}, {workload.name}, new node"
    print_ratio(
        case,
        "cached PTX / batch",
        values(times["floor"]),
        values(times["batch"]),
        Goal(at_least=100),
    )
    print_process(case, "cached PTX / batch", times["floor"], times["batch"])


def new_node_unwarmed(track: Track, workload: Workload, rounds: int, home: Path) -> None:
    """As above, but clkiln's cache holds only what an ordinary first run left: PTX."""
    track.run("batch", workload, home / "unwarmed")
    times = race(
        ["floor", "batch"],
        rounds,
        lambda way: track.run(way, workload, home / "unwarmed", node=track.new_folder()),
    )
    require_hits(times["batch"], len(workload.programs))
    case = f"{track.name}, {workload.name}, new node, not warmed"
    print_ratio(case, "cached PTX / batch", values(times["floor"]), values(times["batch"]), Goal())
