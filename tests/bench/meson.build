executable(
  'contender',
  'bare_cuda.c',
  'bare_opencl.c',
  'main.c',
  'plumbing.c',
  dependencies: [clkiln_dep, libdl],
)
