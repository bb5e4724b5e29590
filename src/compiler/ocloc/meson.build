library_sources += files(
  'compile.c',
  'compiler.c',
  'families.c',
  'library.c',
  'locate.c',
  'ze_info.c',
  'zebin.c',
)
