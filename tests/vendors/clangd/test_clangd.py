"""Usage: test_clangd.py CLKILN GROMACS_ROOT [TEST...]

Gives the output of --format compile-commands to clangd. Every file also gets one true error at its
end, so a clangd that parsed nothing cannot pass.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

from lsp import ERROR, WARNING, start_editor

CLKILN, GROMACS = sys.argv[1:3]
TOP = Path(__file__).resolve().parents[3]
DEMO = ["nbody.cl", "--root", str(TOP / "docs/examples/demo/kernels"), "--precision", "single",
        "-DTIME_STEP=0.01f", "-DSOFTENING=0.1f"]
GROMACS_MANIFEST = ["--manifest", str(TOP / "tests/real/gromacs.json"), "--root", GROMACS]
PLANTED = "\nvoid planted(void) { not_declared++; }"


class Case(unittest.TestCase):
    maxDiff = 0  # the diagnostics say more

    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="my kernéls ")).resolve()
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, files: dict[str, str]) -> None:
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def manifest(self, *programs: dict[str, Any], **top: Any) -> list[str]:
        self.write({"kernels.json": json.dumps({**top, "programs": programs})})
        return ["--manifest", "kernels.json"]

    def clkiln(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        variables = {**os.environ, "CLKILN_CACHE_DIR": str(self.folder / "the cache")}
        return subprocess.run([CLKILN, *arguments], cwd=self.folder, env=variables, text=True,
                              capture_output=True, check=False)

    def describe(self, *arguments: str) -> list[Path]:
        """Writes the database, and returns its files."""
        result = self.clkiln("build", "--format", "compile-commands", *arguments)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.write({"compile_commands.json": result.stdout})
        return [Path(entry["file"]) for entry in json.loads(result.stdout)]

    def check(self, files: list[Path], count: int, worst: int = WARNING) -> None:
        texts = {path: path.read_text() + PLANTED for path in files}
        self.assertEqual(len(texts), count, files)
        with start_editor(self.folder) as editor:
            shown = editor.open(texts, worst)
        planted = sorted((path.name, text.count("\n") + 1) for path, text in texts.items())
        self.assertEqual([problem[:2] for problem in shown], planted, shown)


class Device(Case):
    def test_demo(self) -> None:
        self.check(self.describe(*DEMO), 2)
        self.assertEqual(json.loads(self.clkiln("cache", "stats", "--json").stdout)["programs"], 0)

    def test_gromacs(self) -> None:
        self.check(self.describe(*GROMACS_MANIFEST), 16, ERROR)

    def test_settings_reach_clangd_as_they_reach_the_compiler(self) -> None:
        self.write({
            "src/main.cl": """\ufeff#include <in_include.h>\r
                #include "in_root.h"
                #if EARLY != 1 || LATE != 2 || FORCED != 2 || defined(GONE) || !CLKILN_VENDOR_ARM
                #error order
                #endif
                #if __OPENCL_C_VERSION__ != 110 || !__FAST_RELAXED_MATH__ || !__OPENCL_VERSION__
                #error options
                #endif
                constant char text[sizeof TEXT == 16 ? 1 : -1] = {0};
                kernel void k(global number *out) { *out = SUM(INCLUDED, ROOTED) + x; }""",
            "src/in clude/in_include.h": "#define INCLUDED LATE\n",
            "src/in_root.h": "#define ROOTED INCLUDED\n",
            "src/common.h": "#ifdef LATE\n#error order\n#endif\ntypedef float number;\n",
            "src/forced.h": "#if LATE == 2\n#define FORCED 2\n#endif\nnumber forced(void);\n"})
        arguments = self.manifest({
            "file": "main.cl", "include": "in clude", "c_version": "1.1", "math": "fast",
            "preamble": '#include "common.h"\n#define EARLY CLKILN_DEVICE_GPU\n#define GONE\n'
                        "#define LATE 1",
            "options": "-include forced.h", "as": "arm-gpu",
            "defines": {"LATE": 2, "GONE": False, "x": 3, "SUM(a, b)": "((a) +\n (b))",
                        "TEXT": r'"a \"$b\" \\ /* é\n"'}}, root="src")
        self.check(self.describe(*arguments), 5)
        built = self.clkiln("build", *arguments)
        self.assertEqual(built.returncode, 0, built.stdout)

    def test_header_follows_what_its_includers_declare(self) -> None:
        self.write({
            "main.cl": '#include "lib/all.h"\nkernel void k(global T *x) { *x = TILE; }\n',
            "lib/all.h": """#ifndef ALL
                #define ALL
                #define NAME "type.h"
                #include NAME
                /*
                #endif */
                #if TILE == 8
                #define WRONG
                #  else
                #define ONE 1
                #include "get.h"
                #endif
                #endif""",
            "lib/type.h": "typedef int T;\n",
            "lib/get.h": "#pragma once\n#ifdef WRONG\n#error branch\n#endif\n"
                         "static T get(T x) { return x + ONE + TILE; }\n"})
        self.check(self.describe("main.cl", "-DTILE=8"), 4, ERROR)

    def test_first_variant_counts(self) -> None:
        first = "#if N != 1\n#error variant\n#endif\n"
        self.write({"k.cl": '#include "k.h"\n' + first, "k.h": first})
        files = self.describe(*self.manifest({"file": "k.cl", "matrix": {"N": [1, 2, 3]}}))
        self.assertEqual([path.name for path in files], ["k.cl"] * 3 + ["k.h"])
        self.check(files, 2)

    def test_extensions_are_the_devices(self) -> None:
        device = json.loads(self.clkiln("info", "--json").stdout)["devices"][0]
        has = device["extensions"]
        tests = [f"#if defined({name}) != {int(name in has)}\n#error {name}\n#endif\n"
                 for name in ("cl_khr_fp64", "cl_khr_fp16", "cl_amd_media_ops", "cl_khr_spir")]
        self.write({"k.cl": "".join(tests)})
        for version in ("1.2", "highest"):
            self.check(self.describe("k.cl", "--c-version", version), 1)

    def test_recording(self) -> None:
        self.write({"text-1.cl": '#include "inc/a.h"\nkernel void k(global T *x) { *x = f(N); }\n',
                    "text-2.cl": '#include <a.h>\nkernel void k(global T *x) { *x = f(N); }\n',
                    "a-3.h": '#include "../b.h"\nstatic T f(T x) { return x + N; }\n',
                    "b-4.h": "typedef int T;\n"})
        shared = {"directory": "/gone", "files": {"inc/a.h": "a-3.h", "b.h": "b-4.h"}}
        self.check(self.describe(*self.manifest(
            {"source": "text-1.cl", "defines": {"N": 1}, **shared},
            {"file": "text-2.cl", "verbatim": True, "options": "-I inc -DN=2", **shared})), 4)
        with start_editor(self.folder) as editor:
            main = self.folder / "text-2.cl"
            editor.open({main: main.read_text()})
            self.assertEqual(editor.defining_file(main, 2, 35), self.folder / "a-3.h")

    def test_missing_file_fails_and_leaves_the_others(self) -> None:
        self.write({"k.cl": ""})
        result = self.clkiln("build", "--format", "compile-commands", "gone.cl", "k.cl")
        self.assertEqual(result.returncode, 2)
        self.assertIn("cannot find the kernel file gone.cl", result.stderr)
        self.assertEqual([entry["output"] for entry in json.loads(result.stdout)], ["k.cl"])

    def test_refusals(self) -> None:
        self.write({"k.cl": "", "the cache/editor/planted": ""})
        (self.folder / "the cache/editor").chmod(0o777)
        for command, message in (("warm", "use it with `clkiln build`"), ("build", "not yours")):
            result = self.clkiln(command, "--format", "compile-commands", "k.cl")
            self.assertEqual((result.returncode, result.stdout), (2, ""))
            self.assertIn(message, result.stderr)


class Architectures(Case):
    def check_kernel(self, name: str, arch: str, text: str) -> None:
        """The vendor's compiler must agree that the text is right."""
        self.write({name: text})
        self.check(self.describe(name, "--arch", arch), 1)
        built = self.clkiln("build", name, "--arch", arch)
        self.assertEqual(built.returncode, 0, built.stdout)

    def test_amd(self) -> None:
        self.check_kernel("k.cl", "gfx1030", """
            #if !__AMDGCN__ || !__gfx1030__ || __AMDGCN_WAVEFRONT_SIZE != 32
            #error target
            #endif
            #pragma OPENCL EXTENSION cl_khr_fp16 : enable
            kernel void k(global half *h, global uint *u)
            {
                *h = sqrt(*h);
                *u = __builtin_amdgcn_readfirstlane(amd_bfe(*u, 1u, 2u));
            }""")

    def test_intel(self) -> None:
        self.check_kernel("k.cl", "dg2", """
            #ifdef __AMDGCN__
            #error target
            #endif
            __attribute__((intel_reqd_sub_group_size(16)))
            kernel void k(global uint *u)
            {
                *u = intel_sub_group_shuffle(*u, get_sub_group_id());
            }""")

    def test_gromacs(self) -> None:
        for arch in ("gfx90a", "dg2"):
            files = self.describe(*GROMACS_MANIFEST, "--arch", arch)
            self.check([path for path in files if path.suffix == ".cl"], 2, ERROR)

    def test_opencl_for_cuda(self) -> None:
        self.check(self.describe(*DEMO, "--arch", "sm_90"), 2)

    def test_cuda(self) -> None:
        self.check_kernel("k.cu", "sm_90", """
            #include <clkiln/prelude.h>
            #include <cassert>
            #include <cmath>
            #include <cooperative_groups.h>
            #include <cstdint>
            #include <cstdlib>
            #include <cstring>
            #include <cuda_fp16.h>
            #include <type_traits>
            static_assert(std::is_same_v<decltype(std::sqrt(2) * M_PI * INFINITY), double>);
            static_assert(__CUDA_ARCH__ == 900, "");
            template <class T> T twice(T x) { return 2 * x; }
            extern "C" __global__ void __launch_bounds__(64) k(float4 *v, __half *h, uint32_t *u)
            {
                extern __shared__ float tile[];
                tile[threadIdx.x] = twice(rsqrtf(v->x)) + __half2float(*h) + min(1, warpSize);
                cooperative_groups::this_thread_block().sync();
                *v = make_float4(__shfl_down_sync(~0u, *tile, 1), 0, 0, atomicAdd(u, UINT8_MAX));
                asm("mov.u32 %0, %%laneid;" : "=r"(*u));
                assert(printf("%u", *u));
            }""")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
