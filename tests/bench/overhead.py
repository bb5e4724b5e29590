"""clkiln's own work, on the fake driver."""

import dataclasses
from pathlib import Path

from racing import Goal, Samples, Track, print_figure, print_ratio, race, require_hits, values
from workloads import Shape, Workload, generated

ROUNDS = 5


def prepared(track: Track, shape: Shape) -> tuple[Workload, Path]:
    workload = generated("generated", track.new_folder(), shape)
    home = track.new_folder()
    for way in "save", "single":
        track.run(way, workload, home)
    return workload, home


def excess(
    times: dict[str, Samples], way: str, baseline: str, key: str, scale: float
) -> list[float]:
    return [(ours[key] - theirs[key]) * scale for ours, theirs in zip(times[way], times[baseline])]


def hit(track: Track) -> None:
    workload, home = prepared(track, Shape(kernels=4, steps=10))
    times = race(
        ["single", "floor"], ROUNDS, lambda way: track.run(way, workload, home, "repeat", "2000")
    )
    require_hits(times["single"], 1)
    figures = excess(times, "single", "floor", "ms", 1e3)
    print_figure(
        "own work, one-file hit", "µs above the floor", figures, Goal(at_most=100), "open handle"
    )


def source_files(workload: Workload) -> list[Path]:
    return [file for file in workload.folder.iterdir() if file.suffix in (".cl", ".h")]


def source_size(workload: Workload) -> int:
    return sum(file.stat().st_size for file in source_files(workload))


def throughput(track: Track) -> None:
    """The floor is to read the same files into fresh memory, and do nothing with them."""
    shapes = {"one file": Shape(kernels=4000, steps=10), "200 files": Shape(headers=200, steps=200)}
    for name, shape in shapes.items():
        workload = generated("generated", track.new_folder(), shape)
        files = Workload(
            "files", track.new_folder(), [(file, "") for file in source_files(workload)]
        )
        lists = {"inspect": workload, "read": files.save()}
        times = race(
            list(lists), 3 * ROUNDS, lambda way: track.run(way, lists[way], workload.folder)
        )
        size = source_size(workload) / 1e6
        rates = [size / own for own in excess(times, "inspect", "read", "ms", 1)]
        case = f"scanning and hashing, {name}"
        print_figure(case, "GB/s", rates, Goal(at_least=1), f"{size:.1f} MB")
        rates = [size / whole for whole in values(times["inspect"])]
        print_figure(case, "GB/s, with reading", rates, Goal(), f"{size:.1f} MB")


def scaling(track: Track) -> None:
    bases = {
        "files": ("headers", Shape(headers=300, steps=10)),
        "bytes": ("steps", Shape(kernels=10, steps=2000)),
        "defines": ("defines", Shape(defines=5000)),
        "programs": ("programs", Shape(programs=100, steps=50)),
    }
    for name, (field, shape) in bases.items():
        sizes = [
            prepared(track, dataclasses.replace(shape, **{field: getattr(shape, field) * factor}))
            for factor in (1, 10)
        ]
        small: Samples = []
        large: Samples = []
        for _ in range(ROUNDS):
            for samples, (workload, home) in zip((small, large), sizes):
                samples.append(track.run("batch", workload, home))
        print_ratio(
            f"ten times the {name}", "time of a hit", values(large), values(small), Goal(at_most=12)
        )
        print_ratio(
            f"ten times the {name}",
            "memory",
            values(large, "kib"),
            values(small, "kib"),
            Goal(at_most=12),
            "KiB",
        )


def memory(track: Track) -> None:
    workload, home = prepared(track, Shape(kernels=100, steps=1000))
    size = source_size(workload) + (workload.folder / "0.bin").stat().st_size
    warm = race(["single", "floor"], 1, lambda way: track.run(way, workload, home))
    cold = race(["single", "bare"], 1, lambda way: track.run(way, workload, track.new_folder()))
    for case, times, baseline in ("hit", warm, "floor"), ("first build", cold, "bare"):
        figures = excess(times, "single", baseline, "kib", 1024 / size)
        print_figure(
            f"own memory, {case}",
            "/ (snapshot + binary)",
            figures,
            Goal(at_most=3),
            f"{size / 1e6:.1f} MB",
        )


def crowding(track: Track) -> None:
    homes = {count: track.new_folder() for count in (10, 10000)}
    for count, home in homes.items():
        track.run("single", generated("filler", track.new_folder(), Shape(programs=count)), home)
    times: dict[tuple[str, int], list[float]] = {}
    for turn in range(3 * ROUNDS):
        fresh = generated("fresh", track.new_folder(), Shape(programs=20, steps=2 + turn))
        for action in "store", "hit":
            for count, home in homes.items():
                times.setdefault((action, count), []).append(
                    track.run("single", fresh, home)["ms"] / 20
                )
    for action in "hit", "store":
        print_ratio(
            "10,000 entries / 10",
            f"time of a {action}",
            times[action, 10000],
            times[action, 10],
            Goal(),
        )
