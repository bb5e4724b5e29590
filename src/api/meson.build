library_sources += files(
  'batch.c',
  'build.c',
  'cuda.c',
  'handle.c',
  'opencl.c',
  'run/buffer.c',
  'run/cuda.c',
  'run/launch.c',
  'run/opencl.c',
  'run/program.c',
  'run/queue.c',
  'sized_structs.c',
)
