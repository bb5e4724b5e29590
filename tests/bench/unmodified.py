"""Unmodified applications under `clkiln run`, as whole processes, against the same alone."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from racing import Goal, print_ratio

sys.path.append(str(Path(__file__).resolve().parent.parent / "apps"))
from running import INTEL_CPU as INTEL_CPU, Caches, Runner as Runner

NAMES = {"gmx": "GROMACS", "openmm": "OpenMM"}
SECOND_RUN_GOALS = {"gmx": 80, "openmm": 9}
NEW_NODE_GOALS = {"PoCL": 12, "NVIDIA": 4}
WARM_ROUNDS = 9


def take_turns(rounds: int, *ways: Callable[[], float]) -> list[list[float]]:
    times: list[list[float]] = [[] for _ in ways]
    for turn in range(rounds):
        for index, way in list(enumerate(ways))[:: -1 if turn % 2 else 1]:
            times[index].append(way())
    return times


def second_run(runner: Runner, driver: str, rounds: int) -> None:
    """On a driver that has no cache of its own."""
    case, caches = f"{driver}, {NAMES[runner.name]}", runner.empty()
    runner.expect(runner.report(caches), "compiled")
    runner.expect(runner.report(caches), "cache")
    first, alone, second = take_turns(
        rounds,
        lambda: runner.under_clkiln(runner.empty()),
        lambda: runner.alone(caches),
        lambda: runner.under_clkiln(caches),
    )
    print_ratio(f"{case}, first run", "run / alone", first, alone, Goal(at_most=1.1))
    goal = Goal(at_least=SECOND_RUN_GOALS[runner.name])
    print_ratio(f"{case}, second run", "alone / run", alone, second, goal)


def warming(runner: Runner, case: str, rounds: int, recording: Path) -> Caches:
    """Gives the caches that a `clkiln run --warm` left."""
    by_running = [runner.empty() for _ in range(rounds)]
    by_recording = [runner.empty() for _ in range(rounds)]
    one, other = iter(by_running), iter(by_recording)
    running, recorded = take_turns(
        rounds,
        lambda: runner.under_clkiln(next(one), "--warm"),
        lambda: runner.use_recording("warm", recording, next(other))[1],
    )
    runner.expect(runner.report(by_recording[0]), "cache")
    goal = Goal(at_least=3 if len(os.sched_getaffinity(0)) >= 16 else None)
    print_ratio(f"{case}, warming", "run --warm / recording", running, recorded, goal)
    return by_running[0]


def with_drivers_cache(runner: Runner, driver: str, rounds: int) -> None:
    case, recording = f"{driver}, {NAMES[runner.name]}", runner.new_folder()
    unwarmed = runner.empty()
    runner.expect(runner.report(unwarmed, "--record", recording), "compiled")
    warmed = warming(runner, case, rounds, recording)
    runner.expect(runner.report(Caches(warmed.clkiln, runner.new_folder())), "cache")

    first, alone, new_node = take_turns(
        rounds,
        lambda: runner.under_clkiln(runner.empty()),
        lambda: runner.alone(runner.empty()),
        lambda: runner.under_clkiln(Caches(warmed.clkiln, runner.new_folder())),
    )
    print_ratio(f"{case}, first run", "run / alone", first, alone, Goal(at_most=1.1))
    goal = Goal(at_least=NEW_NODE_GOALS.get(driver))
    print_ratio(f"{case}, new node", "alone / run", alone, new_node, goal)

    own = runner.empty()
    runner.alone(own)
    runner.under_clkiln(warmed)
    second, alone, all_warm = take_turns(
        WARM_ROUNDS,
        lambda: runner.under_clkiln(unwarmed),
        lambda: runner.alone(own),
        lambda: runner.under_clkiln(warmed),
    )
    for name, times in ("not warmed", second), ("warm", all_warm):
        print_ratio(f"{case}, {name}", "run / driver's cache", times, alone, Goal(at_most=1.05))
