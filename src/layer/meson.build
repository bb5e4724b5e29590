# The layer defines kiln_cl itself, so the linker takes neither compiler/opencl/loader.c nor the
# OpenCL loader. It is never unloaded: a driver's table and its exit handlers point into it.
layer_library = static_library(
  'clkiln-layer-parts',
  'build.c',
  'build_calls.c',
  'entry.c',
  'extension_calls.c',
  'forward.c',
  'hooks.c',
  'inherit.c',
  'kernel_calls.c',
  'patch.c',
  'program_calls.c',
  'programs.c',
  'reading.c',
  'routes.c',
  c_args: library_args + ['-UCL_TARGET_OPENCL_VERSION', '-DCL_TARGET_OPENCL_VERSION=300'],
  dependencies: [opencl.partial_dependency(compile_args: true, includes: true), threads, xxhash],
  include_directories: [public_include, private_include],
  pic: true,
)

layer = shared_library(
  'clkiln-layer',
  dependencies: threads,
  install: true,
  link_with: internal_library,
  objects: layer_library.extract_all_objects(recursive: false),
  kwargs: link_settings['layer'],
)
