library_sources += files(
  'buffer.c',
  'cuda/kernels.c',
  'cuda/memory.c',
  'cuda/queue.c',
  'launch.c',
  'opencl/kernels.c',
  'opencl/memory.c',
  'opencl/queue.c',
  'program.c',
  'queue.c',
)
