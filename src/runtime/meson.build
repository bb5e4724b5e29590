library_sources += files(
  'cuda/driver.c',
  'cuda/image.c',
  'cuda/runtime.c',
  'opencl/address.c',
  'opencl/describe.c',
  'opencl/layers.c',
  'opencl/offline.c',
  'opencl/runtime.c',
  'runtimes.c',
)
