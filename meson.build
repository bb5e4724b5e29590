project(
  'clkiln',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DCL_TARGET_OPENCL_VERSION=120', language: 'c')

# For the product's source; `./dev lint` makes them errors.
strict_warnings = cc.get_supported_arguments(
  '-Wconversion',
  '-Wformat=2',
  '-Wmissing-prototypes',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)

if host_machine.system() == 'darwin'
  # Not a loader that pkg-config may know: the headers are the framework's.
  opencl = declare_dependency(link_args: ['-framework', 'OpenCL'])
  add_project_arguments('-DCL_SILENCE_DEPRECATION', language: 'c')
else
  opencl = dependency('OpenCL')
endif
# Before glibc 2.34, threads and dlopen() were libraries of their own.
libdl = host_machine.system() == 'linux' ? cc.find_library('dl') : []
threads = declare_dependency(dependencies: [dependency('threads'), libdl])
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

public_include = include_directories('include')

subdir('packaging/layout')
subdir('cl')
subdir('src')
if not meson.is_subproject()
  subdir('packaging')
  subdir('docs/examples/demo')
endif
if not get_option('tests').disabled() and not meson.is_subproject()
  subdir('tests')
endif
