libm = cc.find_library('m', required: false)
demo_kernel_dir = meson.current_source_dir() / 'kernels'
demo_reference = declare_dependency(
  sources: files('reference.c'),
  dependencies: libm,
  include_directories: include_directories('.'),
)
demo = executable(
  'nbody',
  'nbody.c',
  c_args: strict_warnings + ['-DKERNEL_DIR="@0@"'.format(demo_kernel_dir)],
  dependencies: [clkiln_dep, demo_reference],
)
demo_script = find_program('show')
