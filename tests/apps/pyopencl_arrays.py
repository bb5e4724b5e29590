"""Prints a hash of four operations on arrays. The argument is the OpenCL platform's name."""

import hashlib
import importlib
import sys

numpy = importlib.import_module("numpy")
cl = importlib.import_module("pyopencl")
array = importlib.import_module("pyopencl.array")
clmath = importlib.import_module("pyopencl.clmath")

platform = next(each for each in cl.get_platforms() if each.name == sys.argv[1])
queue = cl.CommandQueue(cl.Context(platform.get_devices()[:1]))
angles = numpy.linspace(0, 3, 10_000, dtype=numpy.float32)
sines = clmath.sin(array.to_device(queue, angles))
expected = numpy.sin(angles.astype(numpy.float64))
digest = hashlib.sha256()
for ours, theirs in (
    (sines, expected),
    (array.sum(sines), expected.sum()),
    (array.max(sines), expected.max()),
    (array.cumsum(sines), expected.cumsum()),
):
    numpy.testing.assert_allclose(ours.get(), theirs, rtol=1e-4)
    digest.update(ours.get().tobytes())
print(digest.hexdigest())
