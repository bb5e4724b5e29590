fake_cuda_library = shared_library(
  'cuda',
  ['devices.c', 'images.c', 'memory.c', 'modules.c'],
  dependencies: threads,
  include_directories: [public_include, private_include, test_include],
  soversion: '1',
)
fake_cuda_dep = declare_dependency(
  compile_args: '-DFAKE_CUDA_DIRECTORY="@0@"'.format(meson.current_build_dir()),
  include_directories: [public_include, private_include, test_include],
  link_with: fake_cuda_library,
)

fake_assembler_library = shared_library(
  'nvidia-ptxjitcompiler',
  'assembler.c',
  include_directories: test_include,
  soversion: '1',
)
