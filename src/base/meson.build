# libclkiln-mpi uses the first too, and the clkiln command all of these.
error_source = files('error.c')
command_base_sources = error_source + files('arena.c', 'paths.c', 'text.c')

library_sources += command_base_sources + files(
  'driver_variables.c',
  'environment.c',
  'files.c',
  'hash.c',
  'logger.c',
  'map.c',
  'wire.c',
)
