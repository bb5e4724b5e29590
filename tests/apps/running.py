"""Runs an application on one driver, alone or under clkiln, and compares every result."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from applications import APPLICATIONS, Site

INTEL_CPU = "intel_cpu"
Arguments = Sequence[str | Path]
Programs = list[dict[str, Any]]  # of a JSON report


def fetch(name: str, store: Path) -> Path:
    command: Arguments = [Path(__file__).resolve().parent.parent / "real/fetch", name, store]
    return Path(subprocess.check_output(command, text=True).strip())


def intel_cpu_variables(store: Path, vendors: Path) -> dict[str, str]:
    """Makes Intel's CPU runtime the only driver. `vendors` is an empty folder."""
    libraries = fetch(INTEL_CPU, store) / "lib"
    (vendors / "intel.icd").write_text(f"{libraries}/intel-ocl-cpu/libintelocl.so\n")
    return {"OCL_ICD_VENDORS": f"{vendors}/", "LD_PRELOAD": f"{libraries}/libstdc++.so.6"}


@dataclass(frozen=True)
class Caches:
    clkiln: Path
    node: Path  # the driver's own cache


class Runner:
    """`driver` is part of a platform's name, or INTEL_CPU. `store` keeps the fetched packages."""

    def __init__(self, name: str, driver: str, clkiln: Path, store: Path, scratch: Path) -> None:
        self.name, self.clkiln, self.scratch = name, clkiln, scratch
        self.variables = {key: text for key, text in os.environ.items() if "CLKILN_" not in key}
        if driver == INTEL_CPU:
            self.variables |= intel_cpu_variables(store, self.new_folder())
            driver = "Intel"
        listing, _ = self.start([clkiln, "info", "--json", "--backend", "opencl"], self.empty())
        devices = json.loads(listing)["devices"]
        platforms = list(dict.fromkeys(device["platform"] for device in devices))
        platform = next((each for each in platforms if driver in each), None)
        if platform is None:
            raise RuntimeError(f"no platform has {driver} in its name: {platforms}")
        self.site = Site(fetch(name, store), scratch / "work", platform, platforms.index(platform))
        self.first_result: str | None = None

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def empty(self) -> Caches:
        return Caches(self.new_folder(), self.new_folder())

    def start(
        self,
        command: Arguments,
        caches: Caches,
        variables: dict[str, str] | None = None,
        work: Path | None = None,
    ) -> tuple[str, float]:
        """Gives the standard output and the milliseconds.

        The home directory is new each time, so a cache of the application's own is always empty.
        """
        home, temporary = self.new_folder(), self.new_folder()
        places = {"HOME": home, "XDG_CACHE_HOME": home, "TMPDIR": temporary}
        places |= {"CLKILN_CACHE_DIR": caches.clkiln, "POCL_CACHE_DIR": caches.node / "pocl"}
        places |= {"CUDA_CACHE_PATH": caches.node / "nvidia"}
        variables = self.variables | (variables or {}) | {key: str(places[key]) for key in places}
        start = time.monotonic()
        done = subprocess.run(
            command, env=variables, cwd=work or home, capture_output=True, text=True
        )
        milliseconds = (time.monotonic() - start) * 1e3
        if done.returncode != 0:
            output = done.stdout[-2000:] + done.stderr[-2000:]
            raise RuntimeError(f"{command} ended with {done.returncode}:\n{output}")
        if left := list(temporary.glob("clkiln*")):
            raise RuntimeError(f"{command} left {left}")
        return done.stdout, milliseconds

    def alone(self, caches: Caches, prefix: Arguments = ()) -> float:
        """Fails unless the result is that of the first run. Gives the milliseconds."""
        self.site.work.mkdir()
        self.application = application = APPLICATIONS[self.name](self.site)
        output, milliseconds = self.start(
            [*prefix, *application.command], caches, application.variables, self.site.work
        )
        result = application.result(output)
        shutil.rmtree(self.site.work)
        self.first_result = self.first_result or result
        if not application.agree(result, self.first_result):
            raise RuntimeError(f"{self.name} gave {self.first_result}, and then {result}")
        return milliseconds

    def under_clkiln(self, caches: Caches, *options: str | Path) -> float:
        return self.alone(caches, [self.clkiln, "run", *options, "--"])

    def report(self, caches: Caches, *options: str | Path) -> Programs:
        file = self.new_folder() / "report.json"
        self.under_clkiln(caches, "--report", file, *options)
        return list(json.loads(file.read_text())["programs"])

    def use_recording(self, verb: str, recording: Path, caches: Caches) -> tuple[Programs, float]:
        """`verb` is build or warm."""
        command: Arguments = [self.clkiln, verb, "--json", "--manifest", recording / "kernels.json"]
        output, milliseconds = self.start(command, caches, {"CLKILN_PLATFORM": self.site.platform})
        return json.loads(output)["programs"], milliseconds

    def expect(self, programs: Programs, origin: str) -> None:
        """Each of the application's programs has this origin, the first time that it is built."""
        firsts: dict[object, str] = {}
        for index, program in enumerate(programs):
            firsts.setdefault(program.get("key") or index, program["origin"])
        if list(firsts.values()) != [origin] * self.application.programs:
            seen = "".join(f"\n  {each['origin']}: {each.get('reason')}" for each in programs)
            raise RuntimeError(f"expected {self.application.programs} times {origin}:{seen}")
