# The clkiln command uses these too.
command_base_sources = files('arena.c', 'error.c', 'paths.c', 'text.c')

library_sources += command_base_sources + files(
  'driver_variables.c',
  'environment.c',
  'files.c',
  'hash.c',
  'logger.c',
  'map.c',
  'wire.c',
)
