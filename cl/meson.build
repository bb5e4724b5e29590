kernel_headers = files(
  'clkiln/opencl_as_cuda.h',
  'clkiln/opencl_as_cuda/casts.h',
  'clkiln/opencl_as_cuda/constants.h',
  'clkiln/opencl_as_cuda/conversions.h',
  'clkiln/opencl_as_cuda/geometry.h',
  'clkiln/opencl_as_cuda/half.h',
  'clkiln/opencl_as_cuda/half_bits.h',
  'clkiln/opencl_as_cuda/half_conversions.h',
  'clkiln/opencl_as_cuda/half_math.h',
  'clkiln/opencl_as_cuda/integers.h',
  'clkiln/opencl_as_cuda/keywords.h',
  'clkiln/opencl_as_cuda/math.h',
  'clkiln/opencl_as_cuda/operators.h',
  'clkiln/opencl_as_cuda/relations.h',
  'clkiln/opencl_as_cuda/swizzles.h',
  'clkiln/opencl_as_cuda/vectors.h',
  'clkiln/opencl_as_cuda/work_items.h',
  'clkiln/prelude.h',
)

embed_headers = find_program('../tools/embed-headers')
builtin_table = custom_target(
  input: kernel_headers,
  output: 'builtin.c',
  command: [embed_headers, '@OUTPUT@', 'builtin', '@INPUT@'],
)

# The library has its own copy; these are for editors.
if not meson.is_subproject()
  install_subdir('clkiln', install_dir: data_dir / 'cl', exclude_files: 'opencl_as_cuda/.clang-format')
endif
