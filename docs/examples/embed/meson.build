project('heat', 'c')

kernels = custom_target(
  output: ['heat_kernels.c', 'heat_kernels.h'],
  depfile: 'heat_kernels.d',
  command: [
    find_program('clkiln'), 'embed', '--name', 'heat_kernels',
    '--root', meson.current_source_dir() / 'kernels', 'heat.cl',
    '--output', '@OUTPUT0@', '--header', '@OUTPUT1@', '--depfile', '@DEPFILE@',
  ],
)
executable('heat', 'heat.c', kernels, dependencies: dependency('clkiln'), install: true)
