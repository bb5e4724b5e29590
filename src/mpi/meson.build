if get_option('mpi').disabled()
  mpi = dependency('', required: false)
  subdir_done()
endif
mpi = dependency('mpi', language: 'c', required: false)
if not mpi.found()
  # Older releases of Meson do not know this one.
  mpi = dependency('mpich', required: get_option('mpi'))
endif
if not mpi.found()
  subdir_done()
endif
# Its headers are not ours to warn about.
mpi = mpi.as_system()

mpi_sources = files('mpi.c')
mpi_libraries = []
foreach kind : library_kinds
  mpi_libraries += build_target(
    'clkiln-mpi',
    mpi_sources,
    c_args: strict_warnings + plain_c_args,
    dependencies: [clkiln_dep, mpi],
    gnu_symbol_visibility: 'hidden',
    include_directories: private_include,
    install_rpath: origin,
    objects: [internal_library.extract_objects(error_source), mpi_os_objects],
    target_type: kind,
    kwargs: library_settings[kind] + (kind == 'shared_library' ? link_settings['mpi'] : {}),
  )
endforeach
clkiln_mpi_dep = declare_dependency(
  dependencies: [clkiln_dep, mpi],
  link_with: mpi_libraries[0],
)
meson.override_dependency('clkiln-mpi', clkiln_mpi_dep)
