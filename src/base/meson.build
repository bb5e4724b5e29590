library_sources += files(
  'arena.c',
  'driver_variables.c',
  'environment.c',
  'error.c',
  'files.c',
  'hash.c',
  'logger.c',
  'map.c',
  'paths.c',
  'text.c',
  'wire.c',
)
