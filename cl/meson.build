kernel_headers = files(
  'clkiln/opencl_as_cuda.h',
  'clkiln/opencl_as_cuda/casts.h',
  'clkiln/opencl_as_cuda/choices.h',
  'clkiln/opencl_as_cuda/constants.h',
  'clkiln/opencl_as_cuda/conversions.h',
  'clkiln/opencl_as_cuda/geometry.h',
  'clkiln/opencl_as_cuda/half.h',
  'clkiln/opencl_as_cuda/half_bits.h',
  'clkiln/opencl_as_cuda/half_choices.h',
  'clkiln/opencl_as_cuda/half_conversions.h',
  'clkiln/opencl_as_cuda/half_literals.h',
  'clkiln/opencl_as_cuda/half_math.h',
  'clkiln/opencl_as_cuda/integers.h',
  'clkiln/opencl_as_cuda/keywords.h',
  'clkiln/opencl_as_cuda/math.h',
  'clkiln/opencl_as_cuda/operators.h',
  'clkiln/opencl_as_cuda/packed.h',
  'clkiln/opencl_as_cuda/relations.h',
  'clkiln/opencl_as_cuda/structs.h',
  'clkiln/opencl_as_cuda/swizzles.h',
  'clkiln/opencl_as_cuda/vectors.h',
  'clkiln/opencl_as_cuda/windows.h',
  'clkiln/opencl_as_cuda/work_items.h',
  'clkiln/prelude.h',
)

embed_headers = find_program('../tools/embed-headers')
builtin_table = custom_target(
  input: kernel_headers,
  output: 'builtin.c',
  command: [embed_headers, '@OUTPUT@', 'builtin', '@INPUT@'],
)

# What NVRTC lacks of the C and C++ libraries.
standard_headers = files(
  'standard/algorithm',
  'standard/array',
  'standard/assert.h',
  'standard/atomic',
  'standard/bit',
  'standard/bitset',
  'standard/cassert',
  'standard/cfloat',
  'standard/cinttypes',
  'standard/climits',
  'standard/cmath',
  'standard/complex',
  'standard/concepts',
  'standard/cstdarg',
  'standard/cstddef',
  'standard/cstdint',
  'standard/cstdio',
  'standard/cstdlib',
  'standard/cstring',
  'standard/float.h',
  'standard/functional',
  'standard/initializer_list',
  'standard/inttypes.h',
  'standard/iterator',
  'standard/limits',
  'standard/limits.h',
  'standard/math.h',
  'standard/new',
  'standard/numbers',
  'standard/numeric',
  'standard/optional',
  'standard/ratio',
  'standard/span',
  'standard/stdarg.h',
  'standard/stdbool.h',
  'standard/stddef.h',
  'standard/stdint.h',
  'standard/stdio.h',
  'standard/stdlib.h',
  'standard/string.h',
  'standard/tuple',
  'standard/type_traits',
  'standard/utility',
  'standard/variant',
)
# Their text can be part of a key, so Windows gets an edited copy and not an #if.
standard_edits = host_machine.system() == 'windows' ? ['--edit', files('standard/windows.sed')] : []
standard_table = custom_target(
  input: standard_headers,
  output: 'standard.c',
  command: [embed_headers, standard_edits, '@OUTPUT@', 'standard', '@INPUT@'],
)

# The library has its own copy; these are for editors.
if not meson.is_subproject()
  install_subdir('clkiln', install_dir: data_dir / 'cl', exclude_files: 'opencl_as_cuda/.clang-format')
endif
