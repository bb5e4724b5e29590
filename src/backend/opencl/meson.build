library_sources += files(
  'address.c',
  'api.c',
  'compiler.c',
  'cubin.c',
  'describe.c',
  'dialect.c',
  'errors.c',
  'product.c',
  'program.c',
  'query.c',
)
