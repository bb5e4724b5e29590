kernel_headers = files(
  'clkiln/opencl_as_cuda.h',
  'clkiln/prelude.h',
)

builtin_table = custom_target(
  input: kernel_headers,
  output: 'builtin.c',
  command: [find_program('../tools/embed-headers'), '@OUTPUT@', '@INPUT@'],
)
