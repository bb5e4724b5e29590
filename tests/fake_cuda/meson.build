if host_machine.system() == 'windows'
  fake_cuda_names = ['nvcuda', 'nvptxJitCompiler64']
  fake_cuda_settings = {'link_args': self_contained + '-Wl,--exclude-libs,ALL', 'name_prefix': ''}
else
  fake_cuda_names = ['cuda', 'nvidia-ptxjitcompiler']
  fake_cuda_settings = {'soversion': '1'}
endif

fake_cuda_library = shared_library(
  fake_cuda_names[0],
  ['devices.c', 'images.c', 'memory.c', 'modules.c'],
  dependencies: os_dep,
  include_directories: [public_include, private_include, test_include],
  kwargs: fake_cuda_settings,
)
fake_cuda_dep = declare_dependency(
  compile_args: '-DFAKE_CUDA_DIRECTORY="@0@"'.format(meson.current_build_dir()),
  include_directories: [public_include, private_include, test_include],
  link_with: fake_cuda_library,
)

fake_assembler_library = shared_library(
  fake_cuda_names[1],
  'assembler.c',
  include_directories: test_include,
  kwargs: fake_cuda_settings,
)
