# What others build against: headers, pkg-config files and the CMake package.
has_mpi = mpi.found()

install_subdir(
  '../include/clkiln',
  exclude_files: has_mpi ? [] : ['mpi.h'],
  install_dir: get_option('includedir'),
)
install_data('../fortran/clkiln.f90', install_dir: data_dir)

is_darwin = host_machine.system() == 'darwin'
program_suffix = host_machine.system() == 'windows' ? '.exe' : ''
# What comes before and after a shared library's name.
shared_name = {
  'darwin': ['lib', '.dylib'],
  'linux': ['lib', '.so.' + meson.project_version()],
  'windows': ['', '.dll'],
}[host_machine.system()]

static_libs = []
if has_run_path
  # The run path tells a static program where the worker is. The system's own needs no telling.
  static_libs += get_option('prefix') == '/usr' ? [] : ['-Wl,-rpath,${libdir}']
  # Not -pthread: pkgconf leaves a space in the run path unescaped beside it.
  static_libs += ['-lpthread', '-ldl']
else
  static_libs += '-lntdll'
endif

package = {
  'OPENCL_PACKAGE': is_darwin ? '' : 'OpenCL',
  'OPENCL_FRAMEWORK': is_darwin ? ' -framework OpenCL' : '',
  'VERSION': meson.project_version(),
  'LIB_TO_BIN': relative['lib to bin'],
  'LIB_TO_DATA': relative['lib to data'],
  'LIB_TO_INCLUDE': relative['lib to include'],
  'LIB_TO_PREFIX': relative['lib to prefix'],
  'LIB_TO_WORKER': relative['lib to worker'],
  'HAS_CLI': jansson.found().to_string(),
  'HAS_MPI': has_mpi.to_string(),
  'CLI': 'clkiln' + program_suffix,
  'WORKER': 'clkiln-worker' + program_suffix,
  'SHARED_START': shared_name[0],
  'SHARED_END': shared_name[1],
  'STATIC_LIBS': ' '.join(static_libs),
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
