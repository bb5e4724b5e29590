private_include = include_directories('.')

# Outside src/os/ the C library declares only what C11 has. For glibc, _REENTRANT asks for POSIX.
plain_c_args = ['-U_GNU_SOURCE', '-U_REENTRANT', '-Werror=implicit-function-declaration']

library_args = strict_warnings + plain_c_args + [
  '-DKILN_VERSION="@0@"'.format(meson.project_version()),
  '-DKILN_WORKER_FROM_LIBDIR="@0@"'.format(relative['shared to worker']),
  '-DKILN_WORKER_FROM_BINDIR="@0@"'.format(relative['bin to worker']),
]
# On Windows any user may create the prefix, if it is not there.
if has_run_path
  library_args += '-DKILN_WORKER_INSTALLED="@0@"'.format(get_option('prefix') / worker_dir)
endif
if meson.is_subproject()
  library_args += [
    '-DKILN_PARENT_BUILD_TREE="@0@"'.format(meson.global_build_root()),
    '-DKILN_WORKER_BUILT="@0@"'.format(meson.current_build_dir()),
  ]
endif

# Each folder includes only those before it.
library_sources = []
foreach folder : ['os', 'base', 'device', 'source', 'translate', 'task', 'cache', 'compiler',
                  'runtime', 'executor', 'pipeline', 'api']
  subdir(folder)
endforeach
# The collective build needs no MPI itself; libclkiln-mpi gives it a transport.
library_sources += files(
  'mpi/client.c',
  'mpi/collective.c',
  'mpi/contents.c',
  'mpi/folders.c',
  'mpi/message.c',
  'mpi/root.c',
)

# Compiled once, for the shared and static libraries, the worker, and tests of the inside.
internal_library = static_library(
  'clkiln-internal',
  library_sources,
  builtin_table,
  standard_table,
  c_args: library_args,
  dependencies: [opencl, threads, xxhash],
  gnu_symbol_visibility: 'hidden',
  include_directories: [public_include, private_include],
  objects: os_library.extract_all_objects(recursive: true),
  pic: true,
)
clkiln_internal_dep = declare_dependency(
  dependencies: [opencl, threads],
  include_directories: [public_include, private_include],
  link_with: internal_library,
)

# An installation has both libraries. A subproject has the one that default_library asks for.
library_kinds = ['shared_library', 'static_library']
if meson.is_subproject()
  library_kinds = [get_option('default_library') == 'static' ? 'static_library' : 'shared_library']
endif
library_settings = {
  'shared_library': {'install': true, 'version': meson.project_version()},
  'static_library': {'install': not meson.is_subproject()},
}

libraries = []
foreach kind : library_kinds
  libraries += build_target(
    'clkiln',
    objects: internal_library.extract_all_objects(recursive: true),
    dependencies: [opencl, threads],
    target_type: kind,
    kwargs: library_settings[kind] + (kind == 'shared_library' ? link_settings['library'] : {}),
  )
endforeach
clkiln_dep = declare_dependency(
  dependencies: opencl,
  include_directories: public_include,
  link_with: libraries[0],
  variables: {
    'fortran_module': meson.project_source_root() / 'fortran' / 'clkiln.f90',
    'kernel_includedir': meson.project_source_root() / 'cl',
  },
)
meson.override_dependency('clkiln', clkiln_dep)

worker = executable(
  'clkiln-worker',
  'executor/worker_main.c',
  c_args: library_args,
  dependencies: [clkiln_internal_dep, program_dep],
  install: true,
  install_dir: worker_dir,
  link_with: supervisor_library,
)

if has_layer
  subdir('layer')
endif
subdir('cli')
subdir('mpi')
