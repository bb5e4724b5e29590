library_sources += files(
  'kernels.c',
  'lexer.c',
  'local.c',
  'revision.c',
  'syntax.c',
  'tokens.c',
)
