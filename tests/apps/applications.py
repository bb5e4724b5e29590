"""Packaged programs that know nothing of clkiln, and how to get a result out of each."""

import hashlib
import math
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
LIBRARIES = "lib/x86_64-linux-gnu"


@dataclass(frozen=True)
class Site:
    """Where an application is, and which OpenCL platform it is to use."""

    package: Path
    work: Path
    platform: str
    platform_index: int


def last_line(output: str) -> str:
    return output.splitlines()[-1]


@dataclass(frozen=True)
class Application:
    command: list[str | Path]
    variables: dict[str, str]
    programs: int  # different ones that it builds from source
    result: Callable[[str], str] = last_line  # from its standard output
    tolerance: float | None = None  # of a result that is a number
    links: bool = False  # it compiles and then links, which is left to the driver

    def agree(self, one: str, other: str) -> bool:
        if self.tolerance is None:
            return one == other
        return math.isclose(float(one), float(other), abs_tol=self.tolerance)


def python(site: Site, script: str, *arguments: str) -> tuple[list[str | Path], dict[str, str]]:
    return [sys.executable, HERE / script, *arguments], {"PYTHONPATH": str(site.package)}


def openmm(site: Site) -> Application:
    command, variables = python(site, "openmm_water.py", str(site.platform_index))
    return Application(command, variables, 19, tolerance=0.05)


def pyopencl(site: Site) -> Application:
    return Application(*python(site, "pyopencl_arrays.py", site.platform), 8)


def opencv(site: Site) -> Application:
    command, variables = python(site, "opencv_filters.py")
    return Application(command, variables | {"OPENCV_OPENCL_DEVICE": f"{site.platform}:ALL:"}, 5)


def clblast(site: Site) -> Application:
    command, _ = python(site, "clblast_routines.py")
    return Application(command, {"LD_LIBRARY_PATH": str(site.package / LIBRARIES)}, 4)


def ffmpeg(site: Site) -> Application:
    libraries = site.package / LIBRARIES
    filters = "format=yuv420p,hwupload,unsharp_opencl,transpose_opencl,avgblur_opencl,hwdownload"
    arguments = f"""-v error -init_hw_device opencl=cl:{site.platform_index}.0 -filter_hw_device cl
        -f lavfi -i testsrc=size=128x96 -frames 3 -vf {filters},format=yuv420p -f md5 -"""
    return Application(
        [site.package / "bin/ffmpeg", *arguments.split()],
        {"LD_LIBRARY_PATH": f"{libraries}:{libraries}/pulseaudio"},
        3,
    )


def hashcat(site: Site) -> Application:
    """Finds the four letters behind a hash. It names its includes with macros."""
    # Outside /usr/bin it wants its data beside it, and writes its own cache there.
    folder = site.work / "hashcat"
    shutil.copytree(site.package / "share/hashcat/OpenCL", folder / "OpenCL")
    shutil.copy(site.package / "bin/hashcat", folder)
    for part in "lib/hashcat/modules", "share/hashcat/tunings", "share/hashcat/hashcat.hcstat2":
        (folder / Path(part).name).symlink_to(site.package / part)
    arguments = "--quiet --force --potfile-disable --backend-ignore-cuda -O -m 0 -a 3"
    return Application(
        [folder / "hashcat", *arguments.split(), hashlib.md5(b"kiln").hexdigest(), "?l?l?l?l"],
        {"LD_LIBRARY_PATH": str(site.package / LIBRARIES)},
        3,
        links=True,
    )


TOPOLOGY = """\
#include "oplsaa.ff/forcefield.itp"
#include "oplsaa.ff/spce.itp"
[ system ]
water
[ molecules ]
"""
PARAMETERS = """\
nsteps = 2
coulombtype = PME
rcoulomb = 0.8
rvdw = 0.8
"""


def gmx(site: Site) -> Application:
    """GROMACS. Its energies are wrong on PoCL, with or without clkiln."""
    program = site.package / "bin.AVX2_256/gmx"
    (site.work / "topol.top").write_text(TOPOLOGY)
    (site.work / "grompp.mdp").write_text(PARAMETERS)
    for step in "solvate -cs spc216 -box 2.1 2.1 2.1 -o conf.gro -p topol.top", "grompp":
        subprocess.run([program, *step.split()], cwd=site.work, check=True, capture_output=True)

    def potential(_: str) -> str:
        log = (site.work / "md.log").read_text()
        names, numbers = re.findall(r"(.*  Potential  .*)\n(.*)", log)[1]  # after the last step
        end = names.index("Potential") + len("Potential")
        return str(numbers[:end].split()[-1])

    return Application(
        [program, *"mdrun -nobackup -nb gpu -pme cpu -ntmpi 1 -ntomp 1".split()],
        {"GMX_OCL_FORCE_CPU": "1", "GMX_GPU_DISABLE_COMPATIBILITY_CHECK": "1"},
        3,
        potential,
        tolerance=0.1,
    )


# By the name that tests/real/fetch knows. Each prepares the working directory.
APPLICATIONS = {
    each.__name__: each for each in (clblast, ffmpeg, gmx, hashcat, opencv, openmm, pyopencl)
}
