library_sources += files(
  'cuda/driver.c',
  'cuda/image.c',
  'cuda/runtime.c',
  'opencl/address.c',
  'opencl/compiler_identity.c',
  'opencl/describe.c',
  'opencl/layers.c',
  'opencl/runtime.c',
  'runtimes.c',
)
