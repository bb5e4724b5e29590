private_include = include_directories('.')

library_args = strict_warnings + [
  '-DKILN_VERSION="@0@"'.format(meson.project_version()),
  '-DKILN_WORKER_INSTALLED="@0@"'.format(get_option('prefix') / worker_dir),
  '-DKILN_WORKER_FROM_LIBDIR="@0@"'.format(relative['lib to worker']),
  '-DKILN_WORKER_FROM_BINDIR="@0@"'.format(relative['bin to worker']),
]
if meson.is_subproject()
  library_args += [
    '-DKILN_PARENT_BUILD_TREE="@0@"'.format(meson.global_build_root()),
    '-DKILN_WORKER_BUILT="@0@"'.format(meson.current_build_dir()),
  ]
endif

library_sources = files(
  'backend/cuda/api.c',
  'backend/cuda/arch.c',
  'backend/cuda/backend.c',
  'backend/cuda/compile.c',
  'backend/cuda/dialect.c',
  'backend/cuda/driver.c',
  'backend/cuda/headers.c',
  'backend/cuda/image.c',
  'backend/cuda/names.c',
  'backend/cuda/nvrtc.c',
  'backend/cuda/opencl_kernels.c',
  'backend/cuda/opencl_lexer.c',
  'backend/cuda/opencl_local.c',
  'backend/cuda/opencl_syntax.c',
  'backend/cuda/opencl_tokens.c',
  'backend/cuda/state.c',
  'backend/cuda/symbols.c',
  'backend/cuda/toolkit.c',
  'backend/device.c',
  'backend/opencl/api.c',
  'backend/opencl/cubin.c',
  'backend/opencl/describe.c',
  'backend/opencl/dialect.c',
  'backend/opencl/errors.c',
  'backend/opencl/product.c',
  'backend/opencl/program.c',
  'backend/opencl/query.c',
  'backend/unit.c',
  'base/arena.c',
  'base/capacity.c',
  'base/environment.c',
  'base/error.c',
  'base/files.c',
  'base/hash.c',
  'base/logger.c',
  'base/map.c',
  'base/paths.c',
  'base/scratch.c',
  'base/system.c',
  'base/text.c',
  'base/wire.c',
  'build/background.c',
  'build/batch.c',
  'build/batch_threads.c',
  'build/collective/asker.c',
  'build/collective/collective.c',
  'build/collective/outcome.c',
  'build/collective/post.c',
  'build/collective/proxy.c',
  'build/collective/reader.c',
  'build/collective/request.c',
  'build/compile.c',
  'build/dump.c',
  'build/handle.c',
  'build/job.c',
  'build/load.c',
  'build/recipe.c',
  'build/report.c',
  'build/single.c',
  'build/stored.c',
  'build/turns.c',
  'build/warp.c',
  'cache/cache.c',
  'cache/key.c',
  'cache/lock.c',
  'cache/maintain.c',
  'cache/record.c',
  'device/choices.c',
  'device/profile.c',
  'device/select.c',
  'device/vendors.c',
  'run/buffer.c',
  'run/cuda/kernels.c',
  'run/cuda/memory.c',
  'run/cuda/queue.c',
  'run/launch.c',
  'run/opencl/kernels.c',
  'run/opencl/memory.c',
  'run/opencl/queue.c',
  'run/program.c',
  'run/queue.c',
  'source/decode.c',
  'source/defines.c',
  'source/expand.c',
  'source/includes.c',
  'source/lexer.c',
  'source/log_parse.c',
  'source/log_unstage.c',
  'source/macro_includes.c',
  'source/macros.c',
  'source/options.c',
  'source/reader.c',
  'source/render.c',
  'source/render_unpinned.c',
  'source/root.c',
  'source/scan.c',
  'source/snapshot.c',
  'source/stage.c',
  'source/table.c',
  'worker/find.c',
  'worker/protocol.c',
  'worker/worker.c',
)

# Compiled once, for the shared and static libraries, the worker, and tests of the inside.
internal_library = static_library(
  'clkiln-internal',
  library_sources,
  builtin_table,
  c_args: library_args,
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

# An installation has both libraries. A subproject has the one that default_library asks for.
library_kind = 'both_libraries'
if meson.is_subproject()
  library_kind = get_option('default_library') == 'static' ? 'static_library' : 'shared_library'
endif
version_script = meson.current_source_dir() / 'exports.map'
library_settings = {'target_type': library_kind}
if library_kind != 'static_library'
  library_settings += {
    'install': true,
    'link_args': '-Wl,--version-script=' + version_script,
    'link_depends': version_script,
    'version': meson.project_version(),
  }
endif

libraries = build_target(
  'clkiln',
  objects: internal_library.extract_all_objects(recursive: false),
  dependencies: [opencl, threads],
  kwargs: library_settings,
)
clkiln_dep = declare_dependency(
  dependencies: opencl,
  include_directories: public_include,
  link_with: libraries,
  variables: {
    'fortran_module': meson.project_source_root() / 'fortran' / 'clkiln.f90',
    'kernel_includedir': meson.project_source_root() / 'cl',
  },
)
meson.override_dependency('clkiln', clkiln_dep)

worker = executable(
  'clkiln-worker',
  'worker/main.c',
  'worker/serve.c',
  c_args: library_args,
  dependencies: clkiln_internal_dep,
  install: true,
  install_dir: worker_dir,
)

subdir('cli')
subdir('mpi')
