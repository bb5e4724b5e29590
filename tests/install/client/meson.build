project('client', 'c')

executable(
  'c-meson',
  'client.c',
  dependencies: dependency('clkiln'),
  install: true,
  install_rpath: '$ORIGIN/../lib',
)
install_subdir('kernels', install_dir: get_option('datadir') / 'heat/opencl', strip_directory: true)

# The manual's example of embedding, which needs the command too.
subproject('heat')
