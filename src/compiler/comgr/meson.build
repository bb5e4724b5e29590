library_sources += files(
  'archs.c',
  'compile.c',
  'compiler.c',
  'library.c',
  'log.c',
  'metadata.c',
  'rocm.c',
)
library_sources += custom_target(
  input: 'base.clh',
  output: 'base.c',
  command: [embed_headers, '@OUTPUT@', 'comgr', '@INPUT@'],
)
