private_include = include_directories('.')
worker_dir = get_option('libexecdir') / 'clkiln'

library_sources = files(
  'backend/cuda/dialect.c',
  'backend/cuda/driver.c',
  'backend/cuda/headers.c',
  'backend/cuda/image.c',
  'backend/cuda/names.c',
  'backend/cuda/arch.c',
  'backend/cuda/symbols.c',
  'backend/cuda/opencl_declarations.c',
  'backend/cuda/opencl_lexer.c',
  'backend/cuda/opencl_syntax.c',
  'backend/cuda/opencl_tokens.c',
  'backend/unit.c',
  'base/arena.c',
  'base/error.c',
  'base/hash.c',
  'base/map.c',
  'base/text.c',
  'base/wire.c',
)

# Compiled once, for the shared and static libraries, the worker, and tests of the inside.
internal_library = static_library(
  'clkiln-internal',
  library_sources,
  builtin_table,
  c_args: strict_warnings + ['-DKILN_VERSION="@0@"'.format(meson.project_version())],
  dependencies: [opencl, threads, xxhash],
  gnu_symbol_visibility: 'hidden',
  include_directories: [public_include, private_include],
  pic: true,
)
clkiln_internal_dep = declare_dependency(
  dependencies: [opencl, threads],
  include_directories: [public_include, private_include],
  link_with: internal_library,
)

libraries = both_libraries(
  'clkiln',
  objects: internal_library.extract_all_objects(recursive: false),
  dependencies: [opencl, threads],
  install: true,
  version: meson.project_version(),
)
clkiln_dep = declare_dependency(
  dependencies: opencl,
  include_directories: public_include,
  link_with: libraries.get_shared_lib(),
)
