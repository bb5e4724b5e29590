# What others build against: headers, pkg-config files and the CMake package.
has_mpi = mpi.found()

install_subdir(
  '../include/clkiln',
  exclude_files: has_mpi ? [] : ['mpi.h'],
  install_dir: get_option('includedir'),
)
install_data('../fortran/clkiln.f90', install_dir: data_dir)

is_darwin = host_machine.system() == 'darwin'
package = {
  'OPENCL_PACKAGE': is_darwin ? '' : 'OpenCL',
  'OPENCL_FRAMEWORK': is_darwin ? ' -framework OpenCL' : '',
  'SHARED_SUFFIX': is_darwin ? '.dylib' : '.so.' + meson.project_version(),
  'VERSION': meson.project_version(),
  'LIB_TO_BIN': relative['lib to bin'],
  'LIB_TO_DATA': relative['lib to data'],
  'LIB_TO_INCLUDE': relative['lib to include'],
  'LIB_TO_PREFIX': relative['lib to prefix'],
  'LIB_TO_WORKER': relative['lib to worker'],
  'HAS_CLI': jansson.found().to_string(),
  'HAS_MPI': has_mpi.to_string(),
  # The run path tells a static program where the worker is. The system's own needs no telling.
  'STATIC_RUN_PATH': get_option('prefix') == '/usr' ? '' : '-Wl,-rpath,${libdir}',
}
foreach name : ['clkiln.pc'] + (has_mpi ? ['clkiln-mpi.pc'] : [])
  configure_file(
    input: name + '.in',
    output: name,
    configuration: package,
    install_dir: lib_dir / 'pkgconfig',
  )
endforeach

cmake_dir = lib_dir / 'cmake' / 'clkiln'
foreach name : ['clkiln-config.cmake', 'clkiln-config-version.cmake']
  configure_file(input: name + '.in', output: name, configuration: package, install_dir: cmake_dir)
endforeach
install_data('clkiln-embed.cmake', install_dir: cmake_dir)
