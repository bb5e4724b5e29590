"""Prints what CLBlast's axpy, gemv, gemm and dot give. Small integers keep the results exact."""

import hashlib
from ctypes import CDLL, byref, c_float, c_size_t, c_uint64, c_void_p, sizeof

SIZE = 24
ALL_DEVICES, READ_WRITE_AND_COPY = c_uint64(0xFFFFFFFF), c_uint64(1 | 32)
ROW_MAJOR, NOT_TRANSPOSED = 101, 111
Matrix = c_float * SIZE**2

cl = CDLL("libclblast.so.1")  # it brings the OpenCL loader with it
for maker in cl.clCreateContext, cl.clCreateCommandQueue, cl.clCreateBuffer:
    maker.restype = c_void_p
platform, device = c_void_p(), c_void_p()
assert cl.clGetPlatformIDs(1, byref(platform), None) == 0
assert cl.clGetDeviceIDs(platform, ALL_DEVICES, 1, byref(device), None) == 0
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
queue = c_void_p(cl.clCreateCommandQueue(context, device, c_uint64(0), None))
size, whole = c_size_t(SIZE), c_size_t(sizeof(Matrix))


def buffer(period: int) -> tuple[c_void_p, c_size_t]:
    """A buffer and an offset into it."""
    values = Matrix(*(index % period for index in range(SIZE**2)))
    memory = cl.clCreateBuffer(context, READ_WRITE_AND_COPY, whole, values, None)
    return c_void_p(memory), c_size_t(0)


def call(routine: str, *arguments: object) -> None:
    assert getattr(cl, f"CLBlastS{routine}")(*arguments, byref(queue), None) == 0


def read(memory: c_void_p) -> bytes:
    values = Matrix()
    assert cl.clEnqueueReadBuffer(queue, memory, 1, c_size_t(0), whole, values, 0, None, None) == 0
    assert any(values)
    return bytes(values)


a, b, c, x, y, dot = map(buffer, (3, 5, 1, 7, 1, 1))
step, one, two = c_size_t(1), c_float(1), c_float(2)
plain = ROW_MAJOR, NOT_TRANSPOSED
call("axpy", size, two, *x, step, *y, step)
call("gemv", *plain, size, size, two, *a, size, *x, step, one, *y, step)
call("gemm", *plain, NOT_TRANSPOSED, size, size, size, two, *a, size, *b, size, one, *c, size)
call("dot", size, *dot, *x, step, *y, step)
print(hashlib.sha256(b"".join(read(memory) for memory, _ in (y, c, dot))).hexdigest())
